//! How the work tree stood at each pause on this checkout. Drift is measured from there.

use super::shelf::{self, Shelf, names};
use super::snapshots::{Floods, floods_in};
use crate::agents;
use crate::base::error::Result;
use crate::base::files::Durability;
use crate::base::ids;
use crate::base::time::Time;
use crate::handoff::Handoff;
use crate::project::Project;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const KEPT: usize = 50;

#[derive(Serialize, Deserialize)]
pub(crate) struct Baseline {
    /// To the millisecond, so that counts are exact within the pause's own second.
    pub at: Time,
    /// The agent session that paused.
    pub session: Option<String>,
    /// Each dirty file's fingerprint; `None` if git could not tell.
    pub files: Option<BTreeMap<String, String>>,
    /// Their files have no fingerprints, and do not count as drift.
    #[serde(default)]
    pub floods: Floods,
    /// The commit that each sub-repository was at, by its folder.
    #[serde(default)]
    pub sub_repo_heads: BTreeMap<String, String>,
}

fn record_name(handoff: &Handoff) -> Option<String> {
    let head = ids::short_commit(handoff.paused_head().unwrap_or_default());
    let key = format!("{}-{}", handoff.paused_at?.seconds(), ids::slug(head));
    Some(shelf::record(names::BASELINES, &key))
}

/// `None` when this handoff's pause was made elsewhere.
pub(crate) fn of(project: &Project, handoff: &Handoff) -> Option<Baseline> {
    Shelf::of(project).load(&record_name(handoff)?)
}

pub(super) fn save(project: &Project, handoff: &Handoff) -> Result<()> {
    let Some(name) = record_name(handoff) else {
        return Ok(());
    };
    let floods = floods_in(project);
    let files = project.dirty().map(|dirty| {
        dirty
            .iter()
            .filter(|file| floods.holding(&file.path).is_none())
            .map(|file| (file.path.clone(), file.fingerprint(&project.root)))
            .collect()
    });
    let sub_repo_heads = project
        .parts()
        .filter(|part| part.is_sub_repo())
        .filter_map(|part| Some((part.folder.to_owned(), part.project.head()?.to_owned())))
        .collect();
    let baseline = Baseline {
        at: project.now,
        session: agents::calling_session(project.environment()).map(str::to_owned),
        files,
        floods,
        sub_repo_heads,
    };
    let shelf = Shelf::of(project);
    shelf.save(&name, &baseline, Durability::Fast)?;
    shelf.keep_newest(names::BASELINES, KEPT)
}

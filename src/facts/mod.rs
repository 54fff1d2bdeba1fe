//! Everything that the rules judge, gathered once from the handoff, git, the planning tree and the system.

pub(crate) mod claims;
pub(crate) mod commits;
mod doubt;
pub(crate) mod drift;
pub(crate) mod elsewhere;
mod items;
pub(crate) mod jobs;
pub(crate) mod work;

pub(crate) use doubt::Doubt;
pub(crate) use items::ItemFacts;

use crate::base::error::Result;
use crate::base::evidence::Evidence;
use crate::base::time::Time;
use crate::base::warning::Warning;
use crate::formats::phase_id::PhaseId;
use crate::formats::wording::say_the_same;
use crate::git::{DirtyFile, Operation};
use crate::handoff::{Handoff, Item};
use crate::memory::drafts::{self, Draft};
use crate::memory::{self, Loaded};
use crate::planning::{Phase, Tree};
use crate::project::Project;
use drift::Drift;
use elsewhere::OtherHandoff;
use std::collections::HashSet;

/// When more planning files than this have changed, it was a bulk commit and singles nothing out.
const MAX_CHANGED_PLANNING_FILES: usize = 30;

pub(crate) struct Facts<'p> {
    pub now: Time,
    pub loaded: Loaded,
    pub handoff_path: String,
    pub tree: &'p Tree,
    /// `None` when there is no git or it could not tell.
    pub dirty: Option<Vec<&'p DirtyFile>>,
    pub branch: Option<&'p str>,
    pub unfinished_operation: Option<Operation>,
    /// The commit of the pause is no longer in this branch's history.
    pub history_rewritten: bool,
    pub drift: Drift,
    pub other_handoffs: Vec<OtherHandoff>,
    /// Newest first.
    pub drafts: Vec<Draft>,
    pub warnings: Vec<Warning>,
    item_facts: Vec<ItemFacts>,
    live_phase_paths: HashSet<&'p str>,
    changed_planning_files: HashSet<String>,
}

impl<'p> Facts<'p> {
    pub fn gather(project: &'p Project) -> Result<Self> {
        project.start_status();
        let tree = project.tree();
        let loaded = memory::load(project)?;
        let handoff = &loaded.handoff;
        let item_facts = items::gather(project, handoff);
        let drift = drift::measure(project, &loaded);

        let mut warnings = loaded.warnings.clone();
        warnings.extend_from_slice(&project.settings().warnings);
        warnings.extend_from_slice(&tree.warnings);
        warnings.extend(project.git_trouble());

        Ok(Self {
            now: project.now,
            handoff_path: project.handoff_path(),
            tree,
            dirty: project.dirty(),
            branch: project.branch(),
            unfinished_operation: project
                .repo
                .as_ref()
                .and_then(|repo| repo.unfinished_operation()),
            history_rewritten: is_history_rewritten(project, handoff),
            other_handoffs: elsewhere::find(project, handoff),
            drafts: drafts::pending(project),
            warnings,
            item_facts,
            live_phase_paths: live_phase_paths(tree, handoff),
            changed_planning_files: changed_planning_files(project, &drift),
            drift,
            loaded,
        })
    }

    pub fn handoff(&self) -> &Handoff {
        &self.loaded.handoff
    }

    /// Each item with its index and its facts.
    pub fn items(&self) -> impl Iterator<Item = (usize, &Item, &ItemFacts)> {
        let items = self.handoff().in_flight.iter().enumerate();
        items.map(|(index, item)| (index, item, &self.item_facts[index]))
    }

    /// The handoff as evidence for what it says.
    pub fn handoff_says(&self, text: &str) -> Evidence {
        Evidence::file(&self.handoff_path).saying(text)
    }

    /// Whether an open item already speaks of this, so that it need not be shown twice.
    pub fn is_an_item(&self, text: &str) -> bool {
        self.handoff()
            .open_items()
            .any(|item| say_the_same(&item.text, text))
    }

    /// Whether a file of this phase is listed by itself, instead of being counted with the rest.
    pub fn is_live(&self, phase: &Phase, path: &str) -> bool {
        self.live_phase_paths.contains(phase.path.as_str()) || self.has_changed(path)
    }

    /// Whether a planning file has changed since the pause.
    pub fn has_changed(&self, path: &str) -> bool {
        self.changed_planning_files.contains(path)
    }
}

fn is_history_rewritten(project: &Project, handoff: &Handoff) -> bool {
    let (Some(repo), Some(paused_head)) = (&project.repo, handoff.paused_head()) else {
        return false;
    };
    if project.head() == Some(paused_head) {
        return false;
    }
    match repo.commit(paused_head) {
        Some(commit) => !repo.reaches(&commit.id),
        None => project.dirty().is_some() && !repo.is_shallow(),
    }
}

/// The current phase, the last executed one, and any that an open item names.
fn live_phase_paths<'p>(tree: &'p Tree, handoff: &Handoff) -> HashSet<&'p str> {
    let mut live: Vec<&Phase> = handoff
        .open_items()
        .flat_map(|item| PhaseId::named_in(&item.wording()))
        .filter_map(|id| tree.phase(&id))
        .collect();
    live.extend(tree.current());
    live.extend(tree.last_executed().filter(|phase| !tree.is_shipped(phase)));
    live.into_iter().map(|phase| phase.path.as_str()).collect()
}

fn changed_planning_files(project: &Project, drift: &Drift) -> HashSet<String> {
    let mut changed: HashSet<String> = drift
        .changed_paths
        .iter()
        .filter(|path| project.root.join(path).starts_with(&project.planning))
        .cloned()
        .collect();
    if changed.len() > MAX_CHANGED_PLANNING_FILES {
        changed.clear();
    }
    changed
}

//! The parts of a project's plans that are in a form that cannot be read.
//!
//! Each gets a warning, so that a project which was not understood never passes for an idle one.

use super::roadmap::Unread;
use super::{Phase, Tree};
use crate::base::warning::Warning;
use std::path::Path;

/// The folder of GSD 2. Upstream keeps a few files of its own there, but none of these.
const FOREIGN_FOLDER: &str = ".gsd";
const FOREIGN_FILES: &[&str] = &[
    "STATE.md",
    "ROADMAP.md",
    "PROJECT.md",
    "milestones",
    "gsd.db",
];

pub(super) fn unread_parts(tree: &Tree, root: &Path) -> Vec<Warning> {
    let path_of = |name: &str| format!("{}/{name}", tree.base);
    let mut warnings = Vec::new();
    if !tree.is_gsd_project() && has_foreign_plans(root) {
        let folder = FOREIGN_FOLDER.to_owned();
        warnings.push(Warning::ForeignLayout { folder });
    }
    if tree
        .state
        .as_ref()
        .is_some_and(|state| !state.gives_position)
    {
        let path = path_of("STATE.md");
        warnings.push(Warning::NoPosition { path });
    }
    let path = path_of("ROADMAP.md");
    match &tree.roadmap.unread {
        Unread::Nothing => {}
        Unread::Everything => warnings.push(Warning::NoRoadmapPhases { path }),
        Unread::Ids(names) => warnings.push(Warning::UnreadPhaseIds {
            path,
            names: names.clone(),
        }),
    }
    let lost = tree
        .phases
        .iter()
        .filter(|phase| is_out_of_reach(tree, phase));
    let names: Vec<String> = lost.map(|phase| phase.name.clone()).collect();
    if !names.is_empty() {
        let path = path_of("phases");
        warnings.push(Warning::UnreadPhaseIds { path, names });
    }
    warnings
}

fn has_foreign_plans(root: &Path) -> bool {
    let folder = root.join(FOREIGN_FOLDER);
    folder.is_dir() && FOREIGN_FILES.iter().any(|name| folder.join(name).exists())
}

/// It has plans to run, and neither a number nor STATE.md leads to them.
fn is_out_of_reach(tree: &Tree, phase: &Phase) -> bool {
    if phase.id.is_some() || phase.unexecuted().next().is_none() {
        return false;
    }
    let is_current = tree
        .current()
        .is_some_and(|current| current.path == phase.path);
    // Beside numbered phases, `v2.0-ideas` is a draft for a milestone and no phase.
    let is_a_draft = matches!(phase.name.as_bytes(), [b'v', b'0'..=b'9', ..])
        && tree.phases.iter().any(|other| other.id.is_some());
    !is_current && !is_a_draft
}

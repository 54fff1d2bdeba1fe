//! What is worth knowing about where the project was found.

use crate::base::warning::Warning;
use crate::handoff::Handoff;
use crate::memory;
use crate::project::Project;

pub(super) fn remarks(project: &Project, handoff: &Handoff) -> Vec<Warning> {
    let mut remarks = project.sub_repo_troubles();
    remarks.extend(project.borrowing_notice());
    remarks.extend(hidden_project(project, handoff));
    remarks
}

/// A subfolder's project has lost its planning folder, and the one above has taken its place.
/// If the folder was only moved up, its items are here, and there is nothing to say.
fn hidden_project(project: &Project, here: &Handoff) -> Option<Warning> {
    let former = project.former_project_below()?;
    let theirs = memory::load(&former).ok()?.handoff;
    if theirs.paused_at.is_some() && theirs.paused_at < here.paused_at {
        return None;
    }
    let unseen = theirs
        .open_items()
        .filter(|item| here.item(&item.id).is_none());
    match unseen.count() {
        0 => None,
        open => Some(Warning::PlanningRemoved {
            folder: project.relative(&former.planning),
            open,
        }),
    }
}

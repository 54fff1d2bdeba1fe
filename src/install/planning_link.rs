//! An install is the user's word that a linked planning folder is theirs.

use super::changes::ChangeSet;
use super::{InstallAction, InstallRequest, Reach};
use crate::base::error::Result;
use crate::memory::planning_link;
use crate::project::Project;

/// An uninstall records nothing, so it may not write through a link that is not recorded.
pub(super) fn check(request: &InstallRequest, project: &Project, set: &ChangeSet) -> Result<()> {
    let mut paths = set.list().into_iter().map(|(_, path)| path);
    if !records_link(request) && paths.any(|path| path.starts_with(&project.planning)) {
        return planning_link::ensure_followed(project);
    }
    Ok(())
}

/// Returns a note if there was a new target to record.
pub(super) fn record(request: &InstallRequest, project: &Project) -> Result<Option<String>> {
    let Some(target) = project.planning_link_target() else {
        return Ok(None);
    };
    if !records_link(request) || planning_link::is_recorded(project, &target) {
        return Ok(None);
    }
    let verb = if request.dry_run {
        "would"
    } else {
        planning_link::record(project, &target)?;
        "will"
    };
    Ok(Some(format!(
        "{} is a link to {}; gsd {verb} write there from now on.",
        project.relative(&project.planning),
        target.display()
    )))
}

fn records_link(request: &InstallRequest) -> bool {
    matches!(request.action, InstallAction::Install(_)) && request.reach == Reach::Project
}

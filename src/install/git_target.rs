//! What `gsd install git` sets up: the pre-commit hook and the merge driver.

use super::changes::ChangeSet;
use super::scope::{InstallScope, Reach};
use super::{git_hook, merge_driver};
use crate::base::error::Result;

pub(super) fn install(scope: &InstallScope) -> Result<ChangeSet> {
    let mut changes = git_hook::install(scope)?;
    if scope.reach == Reach::User {
        let note = "The merge driver belongs to a clone: run `gsd install git` in each one.";
        changes.notes.push(note.into());
        return Ok(changes);
    }
    merge_driver::install(scope.project, scope.repo()?, &mut changes)?;
    Ok(changes)
}

pub(super) fn uninstall(scope: &InstallScope) -> Result<ChangeSet> {
    let mut changes = git_hook::uninstall(scope)?;
    if scope.reach != Reach::User {
        merge_driver::uninstall(scope.repo()?, &mut changes)?;
    }
    Ok(changes)
}

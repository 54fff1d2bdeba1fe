//! A planning folder that is a symbolic link out of the project.
//!
//! A clone can bring such a link, so nothing is written through it until `gsd install` has recorded
//! where it leads. The record is in the git directory, where a clone cannot supply it.

use super::shelf::{self, Shelf, names};
use crate::agents;
use crate::base::error::{Error, Result};
use crate::base::files::Durability;
use crate::base::ids;
use crate::project::Project;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Serialize, Deserialize)]
struct Followed {
    target: String,
}

fn record_name(target: &Path) -> String {
    let key = ids::digest(target.as_os_str().as_encoded_bytes());
    shelf::record(names::PLANNING_LINKS, &key)
}

pub(crate) fn record(project: &Project, target: &Path) -> Result<()> {
    let followed = Followed {
        target: target.display().to_string(),
    };
    Shelf::shared(project).save(&record_name(target), &followed, Durability::Synced)
}

pub(crate) fn is_recorded(project: &Project, target: &Path) -> bool {
    let followed: Option<Followed> = Shelf::shared(project).load(&record_name(target));
    followed.is_some_and(|followed| followed.target == target.display().to_string())
}

/// Fails if the planning folder is a link that may not, or cannot, be followed.
pub(crate) fn ensure_followed(project: &Project) -> Result<()> {
    let name = project.relative(&project.planning);
    if let Ok(target) = project.planning.read_link()
        && !project.planning.is_dir()
    {
        let message = format!(
            "a symbolic link to {}, which is no folder",
            target.display()
        );
        return Err(Error::not_found(message)
            .in_file(name)
            .hint("create that folder, or remove the link"));
    }
    let Some(target) = project.planning_link_target() else {
        return Ok(());
    };
    if is_recorded(project, &target) {
        return Ok(());
    }
    let message = format!(
        "a symbolic link out of the project, to {}, which `gsd install` has not recorded",
        target.display()
    );
    let example = match project.repo {
        Some(_) => "git",
        None => agents::DEFAULT.name,
    };
    Err(Error::refused(message).in_file(name).hint(format!(
        "if that folder is yours, run `gsd install {example}`; any other target records it too"
    )))
}

/// Fails if writing the handoff or its history would follow a link that it should not.
pub(super) fn ensure_writable(project: &Project) -> Result<()> {
    ensure_followed(project)?;
    project.ensure_inside(&project.handoff_file())?;
    project.ensure_inside(&project.history_dir())
}

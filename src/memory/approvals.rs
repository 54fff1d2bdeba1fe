//! Which commands may run here, and how each last went. A handoff arrives with a clone, so a
//! command in it is a stranger's until it is typed or approved on this checkout.

use crate::base::error::Result;
use crate::base::files::Durability;
use crate::base::time::Time;
use crate::project::Project;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Approval {
    command: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Run {
    pub passed: bool,
    pub at: Time,
    /// See [`tree_fingerprint`].
    pub tree: Option<String>,
}

fn record_name(folder: &str, command: &str) -> String {
    format!("{folder}/{}.json", crate::base::ids::digest(command))
}

pub(crate) fn approve(project: &Project, commands: &[String]) -> Result<()> {
    commands.iter().try_for_each(|command| {
        crate::memory::shelf::Shelf::of(project).save(
            &record_name("approved", command),
            &Approval {
                command: command.clone(),
            },
            Durability::Fast,
        )
    })
}

pub(crate) fn is_approved(project: &Project, command: &str) -> bool {
    crate::memory::shelf::Shelf::of(project)
        .load::<Approval>(&record_name("approved", command))
        .is_some_and(|approval| approval.command == command)
}

pub(crate) fn remember(project: &Project, command: &str, run: &Run) -> Result<()> {
    crate::memory::shelf::Shelf::of(project).save(
        &record_name("verified", command),
        run,
        Durability::Fast,
    )
}

pub(crate) fn last_run(project: &Project, command: &str) -> Option<Run> {
    crate::memory::shelf::Shelf::of(project).load(&record_name("verified", command))
}

/// Changes with HEAD or any uncommitted file; `None` when git cannot tell.
pub(crate) fn tree_fingerprint(project: &Project) -> Option<String> {
    let dirty: Vec<String> = project
        .dirty()?
        .iter()
        .map(|change| format!("{} {}", change.path, change.fingerprint(&project.root)))
        .collect();
    Some(crate::base::ids::digest(format!(
        "{:?} {dirty:?}",
        project.head()
    )))
}

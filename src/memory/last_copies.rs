//! The last handoff that `gsd` wrote on each branch. It stands in when the file is damaged or reset.

use super::shelf::{self, Shelf, names};
use crate::base::error::Result;
use crate::base::files::Durability;
use crate::base::ids;
use crate::base::time::Time;
use crate::handoff::{self, Handoff};
use crate::project::Project;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct LastCopy {
    pub branch: Option<String>,
    pub written: Time,
    pub text: String,
}

impl LastCopy {
    /// `None` when the copy is itself damaged.
    pub fn handoff(&self) -> Option<Handoff> {
        Some(handoff::parse(&self.text).ok()?.handoff)
    }
}

fn record_name(project: &Project) -> String {
    shelf::record(
        names::LAST_COPIES,
        &ids::slug(project.branch().unwrap_or("HEAD")),
    )
}

pub(super) fn of_this_branch(project: &Project) -> Option<LastCopy> {
    Shelf::of(project).load(&record_name(project))
}

pub(crate) fn of_other_branches(project: &Project) -> Vec<LastCopy> {
    let mut copies: Vec<LastCopy> = Shelf::of(project).load_all(names::LAST_COPIES);
    copies.retain(|copy| copy.branch.as_deref() != project.branch());
    copies
}

pub(super) fn save(project: &Project, text: &str) -> Result<()> {
    let copy = LastCopy {
        branch: project.branch().map(str::to_owned),
        written: project.now,
        text: text.to_owned(),
    };
    Shelf::of(project).save(&record_name(project), &copy, Durability::Synced)
}

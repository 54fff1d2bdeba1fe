//! How each `verify` command went when it was last run on this checkout.

use super::shelf::{self, Shelf, names};
use crate::base::error::Result;
use crate::base::files::Durability;
use crate::base::ids;
use crate::base::time::Time;
use crate::project::Project;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct VerifyRun {
    pub passed: bool,
    /// It timed out or was not found, which says nothing about the work.
    #[serde(default)]
    pub gave_no_answer: bool,
    pub at: Time,
    /// The work tree's fingerprint after the run.
    pub tree: Option<String>,
}

fn record_name(command: &str) -> String {
    shelf::record(names::VERIFY_RUNS, &ids::digest(command))
}

pub(crate) fn save(project: &Project, command: &str, run: &VerifyRun) -> Result<()> {
    Shelf::of(project).save(&record_name(command), run, Durability::Fast)
}

pub(crate) fn last(project: &Project, command: &str) -> Option<VerifyRun> {
    Shelf::of(project).load(&record_name(command))
}

//! Drafts: the facts of sessions that ended or were compacted with no pause.
//!
//! A session has one pending draft. The next pause retires it, and `gsd log` still shows it.

use super::shelf::{self, Shelf, names};
use crate::base::error::Result;
use crate::base::files::{self, Durability};
use crate::base::ids;
use crate::base::time::Time;
use crate::project::Project;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

const KEPT_RETIRED: usize = 50;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Draft {
    pub session: String,
    pub at: Time,
    pub branch: Option<String>,
    pub last_request: Option<String>,
    pub commits: Vec<String>,
    pub uncommitted: Vec<String>,
    pub edited: Vec<String>,
    pub failed_commands: Vec<String>,
    pub running_jobs: Vec<String>,
    pub open_todos: Vec<String>,
    pub issues: Vec<String>,
    pub drift: Option<String>,
}

/// Replaces the pending draft of the same session.
pub(crate) fn save(project: &Project, draft: &Draft) -> Result<()> {
    let name = shelf::record(names::DRAFTS, &ids::slug(&draft.session));
    Shelf::of(project).save(&name, draft, Durability::Synced)
}

/// Newest first.
pub(crate) fn pending(project: &Project) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Shelf::of(project).load_all(names::DRAFTS);
    drafts.sort_by_key(|draft| Reverse(draft.at));
    drafts
}

/// Oldest first.
pub(crate) fn retired(project: &Project) -> Vec<Draft> {
    Shelf::of(project).load_all(names::RETIRED_DRAFTS)
}

pub(crate) fn retire_all(project: &Project) -> Result<()> {
    let shelf = Shelf::of(project);
    let retired = shelf.path(names::RETIRED_DRAFTS);
    for file in files::list(&shelf.path(names::DRAFTS))? {
        if !file.name.ends_with(".json") {
            continue;
        }
        // The time comes first, so that names sort by age.
        let name = format!("{}-{}", project.now.millis(), file.name);
        files::create_dir(&retired)?;
        files::rename(&file.path, &retired.join(name))?;
    }
    shelf.keep_newest(names::RETIRED_DRAFTS, KEPT_RETIRED)
}

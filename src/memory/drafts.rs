//! Drafts.

use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::time::Time;
use crate::project::Project;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) const PENDING: &str = "drafts";
const RETIRED: &str = "retired-drafts";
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
/// Newest first.
pub(crate) fn pending(project: &Project) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = crate::memory::shelf::Shelf::of(project).load_all(PENDING);
    drafts.sort_by_key(|draft| std::cmp::Reverse(draft.at));
    drafts
}

/// Oldest first.
pub(crate) fn retired(project: &Project) -> Vec<Draft> {
    crate::memory::shelf::Shelf::of(project).load_all(RETIRED)
}

pub(crate) fn retire_all(project: &Project) -> Result<()> {
    let folder = crate::memory::shelf::Shelf::of(project).dir.join(RETIRED);
    for draft in files::list(&crate::memory::shelf::Shelf::of(project).dir.join(PENDING))?
        .iter()
        .filter(|file| file.name.ends_with(".json"))
    {
        files::create_dir(&folder)?;
        let target = folder.join(format!("{}-{}", project.now.millis(), draft.name));
        std::fs::rename(&draft.path, &target)
            .map_err(|cause| Error::io("move", &draft.path, &cause))?;
    }
    files::list(&folder)?
        .iter()
        .rev()
        .skip(KEPT_RETIRED)
        .try_for_each(|old| files::remove(&old.path))
}

//! The last handoff of each branch, as versions of `gsd` that had no memory kept it.

use super::shelf::{Shelf, names};
use crate::base::error::Result;
use crate::base::files::{self, Durability};
use crate::base::time::Time;
use crate::project::Project;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct EarlierCopy {
    pub branch: Option<String>,
    written: Time,
    pub text: String,
}

/// Those of every worktree, oldest first.
pub(super) fn all(project: &Project) -> Vec<EarlierCopy> {
    let shelves = Shelf::of_every_worktree(project).into_iter();
    let mut copies: Vec<EarlierCopy> = shelves
        .flat_map(|shelf| shelf.load_all(names::LAST_COPIES))
        .collect();
    copies.sort_by_key(|copy| copy.written);
    copies
}

/// Replaces the text of each copy for which `rewrite` gives a new one.
pub(super) fn rewrite(project: &Project, rewrite: impl Fn(&str) -> Option<String>) -> Result<()> {
    for shelf in Shelf::of_every_worktree(project) {
        for file in files::list(&shelf.path(names::LAST_COPIES))? {
            let name = format!("{}/{}", names::LAST_COPIES, file.name);
            if let Some(copy) = shelf.load::<EarlierCopy>(&name)
                && let Some(text) = rewrite(&copy.text)
            {
                shelf.save(&name, &EarlierCopy { text, ..copy }, Durability::Synced)?;
            }
        }
    }
    Ok(())
}

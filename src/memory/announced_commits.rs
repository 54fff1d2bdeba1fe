//! The commits that the reminder has dealt with, so that it speaks of each at most once.

use super::shelf::{Shelf, names};
use crate::base::error::Result;
use crate::base::files::Durability;
use crate::project::Project;

const KEPT_COMMITS: usize = 100;

/// Notes a commit, and says whether it is new.
pub(crate) fn insert(project: &Project, commit: &str) -> Result<bool> {
    let shelf = Shelf::of(project);
    let mut newest_first: Vec<String> = shelf.load(names::ANNOUNCED_COMMITS).unwrap_or_default();
    if newest_first.iter().any(|known| known == commit) {
        return Ok(false);
    }
    newest_first.insert(0, commit.to_owned());
    newest_first.truncate(KEPT_COMMITS);
    shelf.save(names::ANNOUNCED_COMMITS, &newest_first, Durability::Fast)?;
    Ok(true)
}

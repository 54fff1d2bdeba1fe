//! Whether `gsd` is used privately in this clone, so that nothing of ours may show in `git status`.

use super::shelf::{Shelf, names};
use crate::base::error::Result;
use crate::base::files::{self, Durability};
use crate::project::Project;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Default, Serialize, Deserialize)]
struct PrivateUse {
    targets: BTreeSet<String>,
}

pub(crate) fn is_on(project: &Project) -> bool {
    Shelf::shared(project).path(names::PRIVATE).exists()
}

/// The names of what was installed privately.
pub(crate) fn targets(project: &Project) -> BTreeSet<String> {
    let record: Option<PrivateUse> = Shelf::shared(project).load(names::PRIVATE);
    record.unwrap_or_default().targets
}

/// Switches private use on, or with no targets off.
pub(crate) fn set_targets(project: &Project, targets: BTreeSet<String>) -> Result<()> {
    let shelf = Shelf::shared(project);
    if targets.is_empty() {
        return files::remove(&shelf.path(names::PRIVATE));
    }
    shelf.save(names::PRIVATE, &PrivateUse { targets }, Durability::Synced)
}

//! Whether `gsd` is used privately in this clone, so that nothing of ours may show in `git status`.

use super::shelf::{Shelf, names};
use crate::project::Project;

pub(crate) fn is_on(project: &Project) -> bool {
    Shelf::shared(project).path(names::PRIVATE).exists()
}

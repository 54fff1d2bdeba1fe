//! Where the viewer's pages are kept, unless the user names a folder.

use super::shelf::{Shelf, names};
use crate::project::Project;
use std::path::PathBuf;

pub(crate) fn folder(project: &Project) -> PathBuf {
    Shelf::of(project).path(names::PAGES)
}

//! What the automatic handoff has to tell the user.
//! A notice stays until it is dismissed, or until the user's own next `/clear`.

use super::shelf::{Shelf, names};
use crate::base::error::Result;
use crate::base::files::{self, Durability};
use crate::base::text;
use crate::project::Project;

const KEPT_NOTICES: usize = 3;

/// Oldest first.
pub(crate) fn all(project: &Project) -> Vec<String> {
    Shelf::of(project).load(names::NOTICES).unwrap_or_default()
}

/// A notice that is there already becomes the newest.
pub(crate) fn post(project: &Project, notice: &str) -> Result<()> {
    let mut notices = all(project);
    notices.retain(|known| known != notice);
    notices.push(text::one_line(notice));
    notices.drain(..notices.len().saturating_sub(KEPT_NOTICES));
    Shelf::of(project).save(names::NOTICES, &notices, Durability::Fast)
}

pub(crate) fn dismiss(project: &Project) -> Result<()> {
    files::remove(&Shelf::of(project).path(names::NOTICES))
}

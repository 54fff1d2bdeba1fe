//! What the automatic handoff has to tell the user. A notice stays until dismissed or the user's own next `/clear`.

use crate::base::error::Result;
use crate::base::files::{self, Durability};
use crate::project::Project;
use std::path::Path;

const FILE: &str = "notices.json";

pub(crate) fn all(project: &Project) -> Vec<String> {
    crate::memory::shelf::Shelf::of(project)
        .load(FILE)
        .unwrap_or_default()
}

pub(crate) fn post(project: &Project, notice: &str) -> Result<()> {
    let mut notices = all(project);
    notices.retain(|known| known != notice);
    notices.push(crate::base::text::one_line(notice));
    crate::memory::shelf::Shelf::of(project).save(
        FILE,
        &&notices[notices.len().saturating_sub(3)..],
        Durability::Fast,
    )
}

pub(crate) fn dismiss(project: &Project) -> Result<()> {
    files::remove(&crate::memory::shelf::Shelf::of(project).dir.join(FILE))
}

/// A terminal hyperlink where those work (`FORCE_HYPERLINK=1` forces it), else the address itself.
pub(crate) fn link(page: &Path) -> String {
    let address = crate::viewer::file_url(page);
    if supports_hyperlinks::supports_hyperlinks() {
        format!("\x1b]8;;{address}\x1b\\open the page\x1b]8;;\x1b\\")
    } else {
        address
    }
}

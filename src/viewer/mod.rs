//! Today's table and the earlier handoffs as web pages, written to a folder or served.
//!
//! Each page stands alone: it has no script and makes no outside request.

mod http;
mod prose;
mod server;
mod site;
mod timeline;
mod today;

pub(crate) use server::Server;

use crate::base::error::Result;
use crate::base::files::{self, Durability};
use crate::base::paths;
use crate::memory::pages;
use crate::project::Project;
use site::{INDEX, Site};
use std::path::{Path, PathBuf};

/// Writes every page, by default into the local state, and returns the first one's path.
pub(crate) fn write(project: &Project, folder: Option<&Path>) -> Result<PathBuf> {
    let folder = match folder {
        Some(folder) => folder.to_path_buf(),
        None => pages::folder(project),
    };
    let site = Site::read(project)?;
    for page in site.pages() {
        let file = folder.join(site.file_name(page));
        paths::ensure_inside(&folder, &file)?;
        files::write_atomic(&file, site.render(page)?.as_bytes(), Durability::Fast)?;
    }
    Ok(folder.join(INDEX))
}

/// The `file:` address of a page, given its absolute path.
pub(crate) fn file_url(page: &Path) -> String {
    let path = paths::with_slashes(page);
    // A colon stays, for the drive letter on Windows.
    let escaped = paths::percent_encoded(path.trim_start_matches('/')).replace("%3A", ":");
    format!("file:///{escaped}")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_address_escapes_what_would_end_it_or_steer_a_terminal() {
        assert_eq!(
            file_url(Path::new("/my work/#1?/é%\x1b/index.html")),
            "file:///my%20work/%231%3F/%C3%A9%25%1B/index.html"
        );
    }
}

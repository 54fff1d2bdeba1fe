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
use std::path::{self, Path, PathBuf};
use url::Url;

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

/// The `file:` address of a page. A path that can have none is shown as it is.
pub(crate) fn file_url(page: &Path) -> String {
    if let Ok(absolute) = path::absolute(page)
        && let Ok(url) = Url::from_file_path(absolute)
    {
        return url.into();
    }
    page.display().to_string()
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

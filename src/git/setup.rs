//! How git is set up, for the installers and `gsd doctor`.

use super::{Repo, run};
use crate::base::error::Result;
use std::path::{Path, PathBuf};

/// What `git --version` prints.
pub(crate) fn version(folder: &Path) -> Result<String> {
    run::text(run::command(folder, &["--version"]))
}

/// The hooks folder that all of the user's repositories share, if there is one.
pub(crate) fn global_hooks_folder(folder: &Path) -> Option<PathBuf> {
    let args = ["config", "--global", "--type=path", "core.hooksPath"];
    // git fails when the key is not set.
    let setting = run::text(run::command(folder, &args)).ok()?;
    let hooks = PathBuf::from(setting);
    // A relative path names another folder in each repository.
    if hooks.is_absolute() {
        Some(hooks)
    } else {
        None
    }
}

impl Repo {
    /// Where git looks for this repository's hooks.
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        let args = ["rev-parse", "--path-format=absolute", "--git-path", "hooks"];
        let folder = run::text(run::command(&self.work_tree, &args))?;
        Ok(PathBuf::from(folder))
    }

    pub fn ignores(&self, path: &str) -> bool {
        run::yes_or_no(self.git(&["check-ignore", "-q", "--", path])).unwrap_or(false)
    }

    pub fn tracks_anything_in(&self, folder: &str) -> Result<bool> {
        let tracked = run::text(self.git(&["ls-files", "--", folder]))?;
        Ok(!tracked.is_empty())
    }
}

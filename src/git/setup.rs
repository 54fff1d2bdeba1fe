//! How git is set up, for the installers and `gsd doctor`.

use super::{Repo, run};
use crate::base::error::Result;
use crate::base::paths;
use std::path::{Path, PathBuf};

/// As major and minor number.
pub(crate) const OLDEST_VERSION: (u32, u32) = (2, 30);

/// What `git --version` prints.
pub(crate) fn version(folder: &Path) -> Result<String> {
    run::text(run::command(folder, &["--version"]))
}

/// The major and minor number in a text such as "git version 2.39.3 (Apple Git-146)".
pub(crate) fn version_number(printed: &str) -> Option<(u32, u32)> {
    let mut numbers = printed.strip_prefix("git version ")?.split(['.', ' ']);
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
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
        let args = ["rev-parse", "--git-path", "hooks"];
        let folder = run::text(self.git_in(&self.work_tree, &args))?;
        Ok(paths::resolve(&self.work_tree.join(folder)))
    }

    /// The clone's own settings. This and the lists in `info/` hold for all of its worktrees.
    pub fn config_file(&self) -> PathBuf {
        self.common_dir.join("config")
    }

    pub fn exclude_file(&self) -> PathBuf {
        self.common_dir.join("info").join("exclude")
    }

    pub fn attributes_file(&self) -> PathBuf {
        self.common_dir.join("info").join("attributes")
    }

    /// The command of the merge driver that the clone's own settings have under this name.
    pub fn merge_driver(&self, name: &str) -> Result<Option<String>> {
        let key = format!("merge.{name}.driver");
        run::text_if_any(self.git(&["config", "--local", "--get", &key]))
    }

    pub fn set_merge_driver(&self, name: &str, command: &str) -> Result<()> {
        let key = format!("merge.{name}.driver");
        run::silently(self.git(&["config", "--local", "--replace-all", &key, command]))
    }

    pub fn remove_merge_driver(&self, name: &str) -> Result<()> {
        let section = format!("merge.{name}");
        run::silently(self.git(&["config", "--local", "--remove-section", &section]))
    }

    /// What the attributes say about merging a file, which is mostly a driver's name.
    pub fn merge_attribute(&self, path: &str) -> Result<Option<String>> {
        let answer = run::text(self.git(&["check-attr", "merge", "--", path]))?;
        match answer.rsplit_once(": ") {
            Some((_, "unspecified")) | None => Ok(None),
            Some((_, value)) => Ok(Some(value.to_owned())),
        }
    }

    pub fn ignores(&self, path: &str) -> bool {
        run::yes_or_no(self.git(&["check-ignore", "-q", "--", path])).unwrap_or(false)
    }

    pub fn tracks_anything_in(&self, folder: &str) -> Result<bool> {
        let tracked = run::text(self.git(&["ls-files", "--", folder]))?;
        Ok(!tracked.is_empty())
    }
}

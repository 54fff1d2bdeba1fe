//! The changes that one target needs, and carrying them out.

use super::marked_block::BlockName;
use super::scope::{InstallScope, Reach};
use super::{InstallAction, MARKER, agent_settings, git_hook, merge_driver};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Durability};
use crate::git::Repo;
use crate::memory::originals::{InstalledFile, OriginalStore};
use schemars::JsonSchema;
use serde::Serialize;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ChangeKind {
    Create,
    Update,
    Remove,
    Move,
}

#[derive(Default)]
pub(super) struct ChangeSet {
    files: Vec<FileChange>,
    pub set_aside: Option<SetAside>,
    pub merge_driver: Option<DriverChange>,
    pub notes: Vec<String>,
}

/// In `before` and `after`, `None` means that there is no file.
pub(super) struct FileChange {
    pub role: FileRole,
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FileRole {
    /// Wholly ours.
    Own,
    /// The user's, with entries of ours. An uninstall gives it back as it was.
    Shared,
    /// It must be executable, and is in a folder that git chooses.
    GitHook,
    /// One of the lists in git's own `info/` folder.
    GitList,
}

impl FileRole {
    fn is_placed_by_git(self) -> bool {
        matches!(self, Self::GitHook | Self::GitList)
    }
}

pub(super) struct DriverChange {
    pub config_file: PathBuf,
    /// `None` removes the driver.
    pub command: Option<String>,
}

/// A file of the user's that an install moves out of its place, and an uninstall moves back.
pub(super) struct SetAside {
    pub place: PathBuf,
    pub kept_as: PathBuf,
}

/// A file's text with nothing changed, not even its line ends. `None` when there is no file.
pub(super) fn read_exact(path: &Path) -> Result<Option<String>> {
    let Some(bytes) = files::read_bytes(path)? else {
        return Ok(None);
    };
    String::from_utf8(bytes).map(Some).map_err(|_| {
        Error::invalid("not UTF-8 text, so it was left alone")
            .in_file(path.display())
            .hint("save it as UTF-8")
    })
}

impl ChangeSet {
    /// A change that changes nothing is left out.
    pub fn push(&mut self, change: FileChange) {
        if change.before != change.after {
            self.files.push(change);
        }
    }

    pub fn take_files(&mut self) -> Vec<FileChange> {
        std::mem::take(&mut self.files)
    }

    pub fn write_own(&mut self, path: PathBuf, content: String) -> Result<()> {
        let before = read_exact(&path)?;
        if before.as_ref().is_some_and(|text| !text.contains(MARKER)) {
            let error = Error::refused("this file is not gsd's, so it was left alone");
            return Err(error
                .in_file(path.display())
                .hint("move it away, then install again"));
        }
        self.push(FileChange {
            role: FileRole::Own,
            path,
            before,
            after: Some(content),
        });
        Ok(())
    }

    /// Somebody else's file of the same name stays.
    pub fn remove_own(&mut self, path: PathBuf) -> Result<()> {
        let before = read_exact(&path)?;
        if before.as_ref().is_some_and(|text| text.contains(MARKER)) {
            self.push(FileChange {
                role: FileRole::Own,
                path,
                before,
                after: None,
            });
        }
        Ok(())
    }

    pub fn edit_shared(&mut self, path: PathBuf, before: Option<String>, after: Option<String>) {
        self.push(FileChange {
            role: FileRole::Shared,
            path,
            before,
            after,
        });
    }

    /// A list with nothing left in it is removed.
    pub fn edit_git_list(&mut self, path: PathBuf, before: Option<String>, after: String) {
        self.push(FileChange {
            role: FileRole::GitList,
            path,
            before,
            after: if after.is_empty() { None } else { Some(after) },
        });
    }

    pub fn remove_from_git_list(&mut self, path: PathBuf, block: &BlockName) -> Result<()> {
        let before = read_exact(&path)?;
        if let Some(after) = block.remove_from(before.as_deref().unwrap_or_default()) {
            self.edit_git_list(path, before, after);
        }
        Ok(())
    }

    /// Each change, with the file that it concerns.
    pub fn list(&self) -> Vec<(ChangeKind, &Path)> {
        let mut list = Vec::new();
        if let Some(set_aside) = &self.set_aside {
            list.push((ChangeKind::Move, set_aside.kept_as.as_path()));
        }
        for change in &self.files {
            let kind = match (&change.before, &change.after) {
                (_, None) => ChangeKind::Remove,
                (None, Some(_)) => ChangeKind::Create,
                (Some(_), Some(_)) => ChangeKind::Update,
            };
            list.push((kind, change.path.as_path()));
        }
        if let Some(driver) = &self.merge_driver {
            list.push((ChangeKind::Update, driver.config_file.as_path()));
        }
        list
    }

    /// Refuses a change that a link would lead out of the project.
    pub fn check(&self, scope: &InstallScope) -> Result<()> {
        if scope.reach == Reach::User {
            return Ok(());
        }
        for change in &self.files {
            if !change.role.is_placed_by_git() {
                scope.project.ensure_inside(&change.path)?;
            }
        }
        Ok(())
    }

    pub fn apply(&self, scope: &InstallScope, action: InstallAction) -> Result<()> {
        let root = scope.root()?;
        let originals = scope.originals();
        if let Some(driver) = &self.merge_driver {
            driver.carry_out(scope.repo()?)?;
        }
        match action {
            InstallAction::Install(_) => self.install(&root, &originals),
            InstallAction::Uninstall => self.uninstall(&root, &originals),
        }
    }

    fn install(&self, root: &Path, originals: &OriginalStore) -> Result<()> {
        if let Some(SetAside { place, kept_as }) = &self.set_aside {
            files::rename(place, kept_as)?;
        }
        for change in &self.files {
            if change.role == FileRole::Shared {
                change.keep_original(originals)?;
            }
            change.carry_out(root)?;
        }
        Ok(())
    }

    fn uninstall(&self, root: &Path, originals: &OriginalStore) -> Result<()> {
        for change in &self.files {
            change.carry_out(root)?;
            if change.role == FileRole::Shared {
                originals.forget(&change.path)?;
            }
        }
        if let Some(SetAside { place, kept_as }) = &self.set_aside {
            files::rename(kept_as, place)?;
        }
        Ok(())
    }
}

impl DriverChange {
    fn carry_out(&self, repo: &Repo) -> Result<()> {
        match &self.command {
            Some(command) => repo.set_merge_driver(merge_driver::NAME, command),
            None => repo.remove_merge_driver(merge_driver::NAME),
        }
    }
}

impl FileChange {
    /// Keeps what the file held before the first install, as long as giving that back is safe.
    /// With no original, an uninstall only takes our entries out.
    fn keep_original(&self, originals: &OriginalStore) -> Result<()> {
        let before = match originals.load(&self.path) {
            None => self.before.clone(),
            Some(earlier) if earlier.is_untouched(self.before.as_deref()) => earlier.before,
            // The user has edited it between two installs.
            Some(_) => return originals.forget(&self.path),
        };
        // It came with our entries in it, as from a teammate's install.
        if before.as_deref().is_some_and(agent_settings::mentions_gsd) {
            return originals.forget(&self.path);
        }
        // An install that has moved our entries elsewhere has given it back already.
        if before == self.after {
            return originals.forget(&self.path);
        }
        let after = self.after.clone();
        originals.save(&self.path, &InstalledFile { before, after })
    }

    fn carry_out(&self, root: &Path) -> Result<()> {
        let Some(text) = &self.after else {
            files::remove(&self.path)?;
            if !self.role.is_placed_by_git() {
                remove_emptied_folders(&self.path, root);
            }
            return Ok(());
        };
        files::write_atomic(&self.path, text.as_bytes(), Durability::Synced)?;
        if self.role == FileRole::GitHook && !git_hook::is_executable(&self.path) {
            files::make_executable(&self.path)?;
        }
        Ok(())
    }
}

/// Goes upward from a removed file, to `root` or the first folder that is not empty.
fn remove_emptied_folders(removed: &Path, root: &Path) {
    for folder in removed.ancestors().skip(1) {
        if folder == root || fs::remove_dir(folder).is_err() {
            return;
        }
    }
}

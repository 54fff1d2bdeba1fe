//! Linked worktrees that git still lists, though their folders are not there.

use super::Repo;
use crate::base::files;
use std::path::PathBuf;

pub(crate) struct MissingWorktree {
    pub git_dir: PathBuf,
    /// `git worktree lock` says that the folder will be back, as on a drive that is not mounted.
    pub is_locked: bool,
}

impl Repo {
    /// Starts no process.
    pub fn missing_worktrees(&self) -> Vec<MissingWorktree> {
        let present = self.linked_git_dirs();
        let listed = files::list(&self.common_dir.join("worktrees")).unwrap_or_default();
        listed
            .into_iter()
            .filter(|entry| !present.contains(&entry.path))
            .map(|entry| MissingWorktree {
                is_locked: entry.path.join("locked").exists(),
                git_dir: entry.path,
            })
            .collect()
    }
}

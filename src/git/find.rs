//! Finds the repository that a folder is in, and that repository's other worktrees.

use super::history::HistoryCache;
use super::status::StatusCache;
use super::{Repo, run};
use crate::base::paths;
use std::fs;
use std::path::{Path, PathBuf};

impl Repo {
    /// The repository that holds the project at `root`. Starts no process, so hooks can afford it.
    pub fn around(root: &Path) -> Option<Self> {
        let (work_tree, git_dir) = root
            .ancestors()
            .find_map(|folder| Some((folder, git_dir_of(folder)?)))?;
        let mut prefix = paths::relative(work_tree, root);
        if !prefix.is_empty() {
            prefix.push('/');
        }
        Some(Self {
            work_tree: work_tree.to_path_buf(),
            common_dir: common_dir_of(&git_dir),
            git_dir,
            prefix,
            root: root.to_path_buf(),
            history: HistoryCache::default(),
            status: StatusCache::default(),
        })
    }

    /// The project's folder in each other worktree of this repository.
    pub fn other_worktrees(&self) -> Vec<PathBuf> {
        let has_linked_worktrees = self.git_dir.join("worktrees").exists();
        let is_linked_worktree = self.git_dir.join("commondir").exists();
        if !has_linked_worktrees && !is_linked_worktree {
            return Vec::new();
        }
        let Ok(listing) = run::text(self.git(&["worktree", "list", "--porcelain"])) else {
            return Vec::new();
        };
        listing
            .lines()
            .filter_map(|line| line.strip_prefix("worktree "))
            // git goes on listing a worktree whose folder was deleted.
            .filter_map(|folder| dunce::canonicalize(folder).ok())
            .filter(|work_tree| *work_tree != self.work_tree)
            .map(|work_tree| self.project_folder_in(&work_tree))
            .collect()
    }

    /// The top of the main worktree. `None` unless this is a linked one, of a repository that has one.
    pub fn main_worktree(&self) -> Option<PathBuf> {
        if self.common_dir == self.git_dir {
            return None;
        }
        let top = self.common_dir.parent()?;
        if paths::resolve(&git_dir_of(top)?) != self.common_dir {
            return None;
        }
        Some(top.to_path_buf())
    }

    fn project_folder_in(&self, work_tree: &Path) -> PathBuf {
        // Going through the components drops the prefix's trailing `/`.
        work_tree.join(&self.prefix).components().collect()
    }
}

fn common_dir_of(git_dir: &Path) -> PathBuf {
    match fs::read_to_string(git_dir.join("commondir")) {
        Ok(pointer) => paths::resolve(&git_dir.join(pointer.trim())),
        Err(_) => git_dir.to_path_buf(),
    }
}

/// `None` unless `folder` is the top of a work tree.
fn git_dir_of(folder: &Path) -> Option<PathBuf> {
    let dot_git = folder.join(".git");
    if dot_git.join("HEAD").exists() {
        return Some(dot_git);
    }
    // In a linked worktree or a submodule, `.git` is a file that says where the folder is.
    let pointer = fs::read_to_string(dot_git).ok()?;
    let target = pointer.strip_prefix("gitdir:")?.trim();
    Some(folder.join(target))
}

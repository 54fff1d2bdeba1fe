//! Finds the repository that a folder is in, and that repository's other worktrees.

use super::Repo;
use super::history::HistoryCache;
use super::status::StatusCache;
use crate::base::environment::Environment;
use crate::base::{files, paths};
use std::fs;
use std::path::{Path, PathBuf};

impl Repo {
    /// The repository that holds the project at `root`. Starts no process, so hooks can afford it.
    pub fn around(root: &Path) -> Option<Self> {
        let (work_tree, git_dir) = root
            .ancestors()
            .find_map(|folder| Some((folder, git_dir_of(folder)?)))?;
        Some(Self::new(root, work_tree, git_dir))
    }

    /// The repository that `GIT_DIR` and `GIT_WORK_TREE` name, if its work tree holds `root`.
    pub fn named_by(environment: &Environment, cwd: &Path, root: &Path) -> Option<Self> {
        let named = |variable| dunce::canonicalize(cwd.join(environment.path(variable)?)).ok();
        let (git_dir, work_tree) = (named("GIT_DIR")?, named("GIT_WORK_TREE")?);
        if !root.starts_with(&work_tree) || !git_dir.join("HEAD").exists() {
            return None;
        }
        let repo = Self::new(root, &work_tree, git_dir.clone());
        let variables = vec![("GIT_DIR", git_dir), ("GIT_WORK_TREE", work_tree)];
        Some(Self { variables, ..repo })
    }

    fn new(root: &Path, work_tree: &Path, git_dir: PathBuf) -> Self {
        let mut prefix = paths::relative(work_tree, root);
        if !prefix.is_empty() {
            prefix.push('/');
        }
        Self {
            variables: Vec::new(),
            work_tree: work_tree.to_path_buf(),
            common_dir: common_dir_of(&git_dir),
            git_dir,
            prefix,
            root: root.to_path_buf(),
            history: HistoryCache::default(),
            status: StatusCache::default(),
        }
    }

    /// The project's folder in each other worktree of this repository. Starts no process.
    pub fn other_worktrees(&self) -> Vec<PathBuf> {
        let linked = self.linked_git_dirs().into_iter();
        let linked = linked.filter_map(|git_dir| linked_work_tree(&git_dir));
        self.main_worktree()
            .into_iter()
            .chain(linked)
            .filter(|work_tree| *work_tree != self.work_tree)
            .map(|work_tree| self.project_folder_in(&work_tree))
            .collect()
    }

    /// The git directories of the linked worktrees. git keeps one whose folder was deleted by hand
    /// until it prunes, and that one is left out.
    pub fn linked_git_dirs(&self) -> Vec<PathBuf> {
        let listed = files::list(&self.common_dir.join("worktrees")).unwrap_or_default();
        let git_dirs = listed.into_iter().map(|entry| entry.path);
        git_dirs
            .filter(|git_dir| linked_work_tree(git_dir).is_some())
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

/// `gitdir` names the `.git` file at the top of the worktree.
fn linked_work_tree(git_dir: &Path) -> Option<PathBuf> {
    let pointer = fs::read_to_string(git_dir.join("gitdir")).ok()?;
    let dot_git = dunce::canonicalize(git_dir.join(pointer.trim_end())).ok()?;
    Some(dot_git.parent()?.to_path_buf())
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

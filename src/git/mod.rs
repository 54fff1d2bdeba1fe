//! The only code that knows git. The work tree is asked of the `git` program, which alone knows the
//! user's filters and sparse rules; history is asked of git2, which needs no process.

pub(crate) mod example;
mod history;
pub(crate) mod path;
mod search;
mod snapshot;
mod staged;
mod status;

pub(crate) use history::{Commit, Head};
pub(crate) use search::{Stash, Touch, parent_of};
pub(crate) use snapshot::{Saved, Snapshot};
pub(crate) use staged::StagedFile;
pub(crate) use status::DirtyFile;

use crate::base::error::{Error, Result};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

pub(crate) struct Repo {
    pub work_tree: PathBuf,
    pub git_dir: PathBuf,
    /// The project's folder within the work tree: empty, or with a trailing `/`.
    pub prefix: String,
    root: PathBuf,
    library: OnceCell<Option<git2::Repository>>,
    head: OnceCell<Head>,
    folders: RefCell<HashMap<(String, Vec<u8>), history::Listing>>,
    running_status: Cell<Option<Child>>,
    status: OnceCell<Result<Vec<DirtyFile>>>,
}

use crate::base::process::forget_repository;

fn command(folder: &Path, args: &[&str]) -> Command {
    let mut git = Command::new("git");
    forget_repository(&mut git);
    git.arg("-C")
        .arg(folder)
        .arg("--no-optional-locks")
        .args(args)
        .env("GIT_NO_LAZY_FETCH", "1");
    git.stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    git
}

fn finish(output: std::io::Result<Output>) -> Result<Vec<u8>> {
    let output = output.map_err(|cause| {
        Error::invalid(format!("cannot run git: {cause}")).hint("install git, or put it on PATH")
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let message = if output.stderr.is_empty() {
        &output.stdout
    } else {
        &output.stderr
    };
    Err(Error::invalid(crate::base::text::shorten(
        &String::from_utf8_lossy(message),
        400,
    )))
}

fn run(mut git: Command) -> Result<String> {
    finish(git.output()).map(|bytes| String::from_utf8_lossy(&bytes).trim_end().to_owned())
}

fn run_with_input(mut git: Command, input: &[u8]) -> Result<Vec<u8>> {
    finish(git.stdin(Stdio::piped()).spawn().and_then(|mut child| {
        let stdin = child.stdin.take();
        std::thread::scope(|scope| {
            // If git stops reading, its exit status says why.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output()
        })
    }))
}

fn nul_fields(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split(|byte| *byte == 0)
        .filter(|field| !field.is_empty())
}

impl Repo {
    pub fn around(root: &Path) -> Option<Self> {
        let (work_tree, git_dir) = root.ancestors().find_map(|folder| {
            let dot_git = folder.join(".git");
            if dot_git.join("HEAD").exists() {
                return Some((folder, dot_git));
            }
            let pointer = std::fs::read_to_string(dot_git).ok()?;
            Some((folder, folder.join(pointer.strip_prefix("gitdir:")?.trim())))
        })?;
        let inside = crate::base::paths::relative(work_tree, root);
        Some(Self {
            work_tree: work_tree.to_path_buf(),
            git_dir,
            prefix: if inside.is_empty() {
                inside
            } else {
                inside + "/"
            },
            root: root.to_path_buf(),
            library: OnceCell::new(),
            head: OnceCell::new(),
            folders: RefCell::default(),
            running_status: Cell::new(None),
            status: OnceCell::new(),
        })
    }

    fn git(&self, args: &[&str]) -> Command {
        command(&self.root, args)
    }

    fn ask(&self, args: &[&str]) -> Result<String> {
        run(self.git(args))
    }

    fn bytes(&self, args: &[&str]) -> Result<Vec<u8>> {
        finish(self.git(args).output())
    }

    /// The merge, rebase or the like that is waiting to be finished.
    pub fn unfinished_operation(&self) -> Option<Operation> {
        let markers = [
            ("rebase-merge", Operation::Rebase),
            ("rebase-apply/applying", Operation::Am),
            ("rebase-apply", Operation::Rebase),
            ("MERGE_HEAD", Operation::Merge),
            ("CHERRY_PICK_HEAD", Operation::CherryPick),
            ("REVERT_HEAD", Operation::Revert),
        ];
        markers
            .into_iter()
            .find(|(marker, _)| self.git_dir.join(marker).exists())
            .map(|(_, name)| name)
    }

    /// The project's folder in each other worktree of this repository.
    pub fn other_worktrees(&self) -> Vec<PathBuf> {
        if !self.git_dir.join("worktrees").exists() && !self.git_dir.join("commondir").exists() {
            return Vec::new();
        }
        let listing = self
            .ask(&["worktree", "list", "--porcelain"])
            .unwrap_or_default();
        let folders = listing
            .lines()
            .filter_map(|line| dunce::canonicalize(line.strip_prefix("worktree ")?).ok());
        folders
            .filter(|folder| *folder != self.work_tree)
            .map(|folder| folder.join(&self.prefix).components().collect())
            .collect()
    }

    pub fn ignores(&self, path: &str) -> bool {
        self.ask(&["check-ignore", "-q", "--", path]).is_ok()
    }

    /// Commits these paths alone, whatever else is staged.
    pub fn commit_only(&self, paths: &[&str], message: &str) -> Result<()> {
        self.ask(&[&["add", "--"], paths].concat())?;
        self.ask(&[&["commit", "-q", "--only", "-m", message, "--"], paths].concat())
            .map(drop)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Operation {
    Merge,
    Rebase,
    Am,
    CherryPick,
    Revert,
}

impl Operation {
    /// The git command that started it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Merge => "merge",
            Self::Rebase => "rebase",
            Self::Am => "am",
            Self::CherryPick => "cherry-pick",
            Self::Revert => "revert",
        }
    }
}

pub(crate) fn version(folder: &Path) -> Result<String> {
    run(command(folder, &["--version"]))
}

/// The hooks folder that all of the user's repositories share, if there is one.
pub(crate) fn global_hooks_folder(folder: &Path) -> Option<PathBuf> {
    run(command(
        folder,
        &["config", "--global", "--type=path", "core.hooksPath"],
    ))
    .ok()
    .map(PathBuf::from)
    .filter(|folder| folder.is_absolute())
}

/// A commit that `git commit` made, as opposed to an amend, a merge, a rebase or a cherry-pick.
pub(crate) struct NewCommit {
    pub id: String,
    pub made_at: crate::base::time::Time,
}

impl Repo {
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        run(command(
            &self.work_tree,
            &["rev-parse", "--path-format=absolute", "--git-path", "hooks"],
        ))
        .map(PathBuf::from)
    }

    pub fn tracks_anything_in(&self, folder: &str) -> Result<bool> {
        Ok(!self.ask(&["ls-files", "--", folder])?.is_empty())
    }

    /// `None` unless HEAD's last move was a new commit.
    pub fn last_new_commit(&self) -> Option<NewCommit> {
        let (id, logged, reason) = self.last_move()?;
        let made_at =
            crate::base::time::Time::modified(&self.git_dir.join("logs/HEAD")).unwrap_or(logged);
        let is_new = (reason.starts_with("commit:") || reason.starts_with("commit (initial)"))
            && self.unfinished_operation().is_none();
        is_new.then_some(NewCommit { id, made_at })
    }
}

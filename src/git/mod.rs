//! The only code that knows git. The work tree is asked of the `git` program, which alone knows the
//! user's filters and sparse rules; history is asked of git2, which needs no process.

mod history;
pub(crate) mod path;
mod search;
mod snapshot;
mod staged;
mod status;

pub(crate) use history::{Commit, Head};
pub(crate) use search::Touch;
pub(crate) use snapshot::{Saved, Snapshot};
pub(crate) use staged::StagedFile;
pub(crate) use status::Change;

use crate::error::{Error, Result};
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
    status: OnceCell<Result<Vec<Change>>>,
}

/// Inside a git hook these name the repository being committed to, and would mislead git anywhere else.
pub(crate) fn forget_repository(command: &mut Command) {
    for name in [
        "GIT_DIR",
        "GIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_PREFIX",
        "GIT_COMMON_DIR",
        "GIT_OBJECT_DIRECTORY",
    ] {
        if std::env::var_os(name).is_some() {
            command.env_remove(name);
        }
    }
}

pub(crate) fn command(folder: &Path, args: &[&str]) -> Command {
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
        Error::new(format!("cannot run git: {cause}")).hint("install git, or put it on PATH")
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let message = if output.stderr.is_empty() {
        &output.stdout
    } else {
        &output.stderr
    };
    Err(Error::new(crate::text::shorten(
        &String::from_utf8_lossy(message),
        400,
    )))
}

pub(crate) fn run(mut git: Command) -> Result<String> {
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
        let inside = crate::project::relative(work_tree, root);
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

    pub fn ask(&self, args: &[&str]) -> Result<String> {
        run(self.git(args))
    }

    fn bytes(&self, args: &[&str]) -> Result<Vec<u8>> {
        finish(self.git(args).output())
    }

    /// The merge, rebase or the like that is waiting to be finished.
    pub fn unfinished_operation(&self) -> Option<&'static str> {
        let markers = [
            ("rebase-merge", "rebase"),
            ("rebase-apply/applying", "am"),
            ("rebase-apply", "rebase"),
            ("MERGE_HEAD", "merge"),
            ("CHERRY_PICK_HEAD", "cherry-pick"),
            ("REVERT_HEAD", "revert"),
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

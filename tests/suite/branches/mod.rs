//! One memory for every branch, worktree and clone: nothing is dropped between them.

mod forget;
mod hand_edits;
mod history;
mod merging;
mod private;
#[cfg(unix)]
mod read_only;
mod resets;
mod splices;
mod table;

use crate::support::*;

/// What git does with the handoff and its history.
#[derive(Clone, Copy, Debug)]
enum Kept {
    Tracked,
    Untracked,
    Ignored,
}

impl Kept {
    /// A repository that has paused on `main`, with the item "Base".
    fn paused(self) -> Sandbox {
        let repo = Sandbox::new();
        if let Self::Ignored = self {
            repo.commit_file(".gitignore", ".planning\n", "Ignore");
        }
        self.pause(&repo, "--next Base");
        repo
    }

    /// Pauses, and leaves a commit on the branch.
    fn pause(self, repo: &Sandbox, options: &str) {
        if let Self::Tracked = self {
            repo.gsd(&format!("pause --commit {options}"));
            return;
        }
        repo.gsd(&format!("pause {options}"));
        // Within one second, two branches would otherwise make the very same commit.
        let branch = repo.git("branch --show-current");
        repo.git(&format!("commit -q --allow-empty -m 'Work on {branch}'"));
    }

    /// Pauses on a new branch, and comes back to `main`.
    fn pause_on(self, repo: &Sandbox, branch: &str, options: &str) {
        repo.git(&format!("switch -qc {branch}"));
        self.pause(repo, options);
        repo.git("switch -q main");
    }
}

/// Makes three tests of a function that takes a `Kept`.
macro_rules! however_kept {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            use super::Kept;
            #[test]
            fn tracked() { super::$name(Kept::Tracked) }
            #[test]
            fn untracked() { super::$name(Kept::Untracked) }
            #[test]
            fn ignored() { super::$name(Kept::Ignored) }
        }
    )*};
}
use however_kept;

fn paused() -> Sandbox {
    Kept::Tracked.paused()
}

fn worktree(repo: &Sandbox, branch: &str) -> Sandbox {
    repo.git(&format!("worktree add -q -b {branch} ../{branch}"));
    repo.at(&format!("../{branch}"))
}

/// The handoff and its history, as one text.
fn written(repo: &Sandbox) -> String {
    texts_under(&repo.path(".planning")).concat()
}

#[track_caller]
fn is_open(repo: &Sandbox, text: &str) {
    assert_eq!(repo.resume().row(text)["priority"], "next");
}

#[track_caller]
fn is_not_open(repo: &Sandbox, text: &str) {
    for row in repo.resume_all().rows() {
        let is_it = row["item"].as_str().unwrap().contains(text);
        assert!(!is_it || row["priority"] == "done", "{row:#}");
    }
}

/// The item has no row of its own, and is named by the row of this branch.
#[track_caller]
fn is_folded(repo: &Sandbox, branch: &str, text: &str) {
    let report = repo.resume();
    let row = report.row(text);
    assert_eq!(row["priority"], "deferred", "{row:#}");
    let start = format!("On {branch}: {text}");
    assert_holds(row["item"].as_str().unwrap(), &start);
}

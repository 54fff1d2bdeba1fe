//! Whether a commit has just been made, as told by git's log of HEAD's moves.

use super::{Repo, log, run};
use crate::base::time::Time;

/// How git's reason for a move starts after a plain `git commit`.
const NEW_COMMIT_REASONS: [&str; 2] = ["commit:", "commit (initial)"];

/// A commit that `git commit` made, as opposed to an amend, a merge, a rebase or a cherry-pick.
#[derive(Debug, PartialEq)]
pub(crate) struct NewCommit {
    pub id: String,
    pub made_at: Time,
}

impl Repo {
    /// `None` unless HEAD's last move was a new commit.
    pub fn last_new_commit(&self) -> Option<NewCommit> {
        let mut git = self.git(&["log", "-g", "-1", "--no-show-signature"]);
        git.args(["--date=unix", "--format=%H %gd %gs", "HEAD", "--"]);
        let mut commit = parse_move(&run::text(git).ok()?)?;
        if self.unfinished_operation().is_some() {
            return None;
        }
        // The logged time is the committer's date, which can be set to anything.
        if let Some(written) = Time::modified(&self.git_dir.join("logs/HEAD")) {
            commit.made_at = written;
        }
        Some(commit)
    }
}

/// Reads `ID HEAD@{SECONDS} REASON`. `None` for any move but a new commit.
fn parse_move(line: &str) -> Option<NewCommit> {
    let (id, rest) = line.split_once(" HEAD@{")?;
    let (seconds, reason) = rest.split_once("} ")?;
    let is_new = NEW_COMMIT_REASONS
        .iter()
        .any(|start| reason.starts_with(start));
    if !is_new {
        return None;
    }
    Some(NewCommit {
        id: id.to_owned(),
        made_at: log::parse_time(seconds)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_or_first_commit_is_new() {
        let moved_by = |reason| parse_move(&format!("abc HEAD@{{70}} {reason}"));
        let new = Some(NewCommit {
            id: "abc".into(),
            made_at: Time::from_seconds(70),
        });
        assert_eq!(moved_by("commit: Fix {it} now"), new);
        assert_eq!(moved_by("commit (initial): Start"), new);
        assert_eq!(moved_by("commit (amend): Fix"), None);
        assert_eq!(moved_by("cherry-pick: commit: Fix"), None);
    }
}

//! A branch's life, as its reflog tells it: how it was made, renamed and committed to.
//!
//! A reflog follows its branch through a rename and dies with it, which a name does not.

use super::{Repo, run};
use serde::{Deserialize, Serialize};
use std::fs;

/// One line of a reflog. It is stored, to find the same reflog again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Move {
    /// The commit that the reference was moved to.
    pub to: String,
    pub seconds: i64,
    reason: String,
}

/// Oldest first. There are none where reflogs are switched off.
pub(crate) struct Moves(Vec<Move>);

impl Repo {
    pub fn moves_of_branch(&self, branch: &str) -> Moves {
        let reference = format!("refs/heads/{branch}");
        self.moves(&self.common_dir, &reference)
    }

    pub fn moves_of_head(&self) -> Moves {
        self.moves(&self.git_dir, "HEAD")
    }

    /// For a branch that has not moved since it was made: how many commits were made under its name
    /// in that same second. They were an earlier branch's, whose reflog started with the same line.
    pub fn commits_of_namesakes(&self, branch: &str, moves: &Moves) -> usize {
        let [birth] = moves.0.as_slice() else {
            return 0;
        };
        if self.head().branch.as_deref() != Some(branch) || self.unfinished_operation().is_some() {
            return 0;
        }
        let on_it = self.moves_of_head().while_on(branch, birth.seconds).0;
        on_it
            .iter()
            .filter(|step| step.is_own_commit() && step.seconds == birth.seconds)
            .count()
    }

    fn moves(&self, git_dir: &std::path::Path, reference: &str) -> Moves {
        if !self.common_dir.join("reftable").is_dir() {
            let log = fs::read(git_dir.join("logs").join(reference)).unwrap_or_default();
            let log = String::from_utf8_lossy(&log);
            return Moves(log.lines().filter_map(parse_stored).collect());
        }
        let mut git = self.git(&["log", "-g", "--no-show-signature", "--date=unix"]);
        git.args(["--format=%H %gd %gs", reference, "--"]);
        let log = run::text(git).unwrap_or_default();
        Moves(log.lines().rev().filter_map(parse_printed).collect())
    }
}

/// Reads `OLD NEW NAME <MAIL> SECONDS ZONE`, a tab, and a reason.
fn parse_stored(line: &str) -> Option<Move> {
    let (header, reason) = line.split_once('\t').unwrap_or((line, ""));
    Some(Move {
        to: header.split(' ').nth(1)?.to_owned(),
        seconds: header.rsplit(' ').nth(1)?.parse().ok()?,
        reason: without_subject(reason),
    })
}

/// Reads `NEW NAME@{SECONDS} REASON`.
fn parse_printed(line: &str) -> Option<Move> {
    let (to, rest) = line.split_once(' ')?;
    let (seconds, reason) = rest.split_once("@{")?.1.split_once('}')?;
    Some(Move {
        to: to.to_owned(),
        seconds: seconds.parse().ok()?,
        reason: without_subject(reason.trim()),
    })
}

fn without_subject(reason: &str) -> String {
    let kept = if reason.starts_with("commit") {
        "commit"
    } else {
        reason
    };
    kept.to_owned()
}

impl Move {
    /// Whether this move made its branch. An old reflog has lost that line.
    pub fn is_creation(&self) -> bool {
        self.reason.starts_with("branch: Created") || self.reason.ends_with("storing head")
    }

    fn is_own_commit(&self) -> bool {
        ["commit", "cherry-pick", "revert", "am:"]
            .iter()
            .any(|start| self.reason.starts_with(start))
    }

    /// For a switch of HEAD: from what, and to what.
    fn switch(&self) -> Option<(&str, &str)> {
        let names = self.reason.strip_prefix("checkout: moving from ")?;
        names.split_once(" to ")
    }
}

impl Moves {
    pub fn first(&self) -> Option<&Move> {
        self.0.first()
    }

    pub fn last(&self) -> Option<&Move> {
        self.0.last()
    }

    pub fn contains(&self, wanted: &Move) -> bool {
        self.0.contains(wanted)
    }

    pub fn has_own_commit(&self) -> bool {
        self.0.iter().any(Move::is_own_commit)
    }

    pub fn was_named(&self, branch: &str) -> bool {
        let start = format!("Branch: renamed refs/heads/{branch} to ");
        self.0.iter().any(|step| step.reason.starts_with(&start))
    }

    /// Of HEAD's moves: the branch on which `git switch -c` made this one, if HEAD has stayed since.
    pub fn parent_of_new_branch(&self, branch: &str, creation: &Move) -> Option<&str> {
        let index = self.0.iter().rposition(|step| step.switch().is_some())?;
        let (from, to) = self.0[index].switch()?;
        let left_at = &self.0[..index].last()?.to;
        let is_the_creation = to == branch
            && *left_at == creation.to
            && (self.0[index].seconds - creation.seconds).abs() <= 1
            && [from, "HEAD"].contains(&creation.reason.strip_prefix("branch: Created from ")?);
        if is_the_creation { Some(from) } else { None }
    }

    /// Of HEAD's moves: those made while this branch was checked out, from `seconds` on.
    pub fn while_on(&self, branch: &str, seconds: i64) -> Self {
        let mut found = Vec::new();
        let mut is_on_it = false;
        for step in &self.0 {
            if let Some((_, to)) = step.switch() {
                is_on_it = to == branch;
            }
            if is_on_it && step.seconds >= seconds {
                found.push(step.clone());
            }
        }
        Self(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(lines: &[(&str, &str)]) -> Moves {
        let line = |(to, reason)| format!("0 {to} A B <a@b> 70 +0100\t{reason}");
        Moves(
            lines
                .iter()
                .filter_map(|pair| parse_stored(&line(*pair)))
                .collect(),
        )
    }

    #[test]
    fn a_move_reads_the_same_from_a_file_and_from_git() {
        let printed = parse_printed("abc fix@{70} commit: Fix {it}");
        assert_eq!(
            moves(&[("abc", "commit: Fix {it}")]).first(),
            printed.as_ref()
        );
    }

    #[test]
    fn a_branch_has_a_parent_only_if_it_was_made_where_head_stood() {
        let head = moves(&[
            ("a", "commit: x"),
            ("a", "checkout: moving from main to fix"),
        ]);
        let parent = |to, reason| {
            let made = moves(&[(to, reason)]);
            head.parent_of_new_branch("fix", made.first().unwrap())
        };
        assert_eq!(parent("a", "branch: Created from HEAD"), Some("main"));
        assert_eq!(parent("a", "branch: Created from origin/fix"), None);
        assert_eq!(parent("b", "branch: Created from HEAD"), None);
    }
}

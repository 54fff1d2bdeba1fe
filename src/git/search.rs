//! Where a change went: searches through commits, stashes and branches, one `git` call each.

use super::history::{COMMIT_FORMAT, parse_log};
use super::{Commit, Repo, nul_fields, path};
use crate::base::error::Result;
use crate::base::time::Time;

/// A commit and the project's paths that it changes.
pub(crate) struct Touch {
    pub commit: Commit,
    pub paths: Vec<String>,
}

impl Touch {
    fn new(commit: Commit, mut paths: Vec<String>) -> Self {
        paths.sort_unstable();
        Self { commit, paths }
    }

    pub fn changes(&self, file_or_folder: &str) -> bool {
        crate::base::paths::covers_any(file_or_folder, &self.paths, String::as_str)
    }
}

impl Repo {
    fn touches(&self, selection: &[&str]) -> Result<Vec<Touch>> {
        let options = [
            "-c",
            "log.showRoot=true",
            "log",
            "--no-show-signature",
            "--name-only",
            "--no-renames",
            "--relative",
            "-z",
            COMMIT_FORMAT,
        ];
        let log = self.bytes(&[&options, selection, &["--"]].concat())?;
        let names = |rest: &[u8]| {
            nul_fields(rest)
                .map(|name| path::encode(name.strip_prefix(b"\n").unwrap_or(name)))
                .filter(|name| !name.is_empty())
                .collect()
        };
        Ok(parse_log(&log)
            .map(|(commit, rest)| Touch::new(commit, names(rest)))
            .collect())
    }

    /// HEAD's commits that `base` does not have, newest first. With no base, all of them.
    pub fn touches_after(&self, base: Option<&str>) -> Result<Vec<Touch>> {
        match (self.head().commit.as_deref(), base) {
            (None, _) => Ok(Vec::new()),
            (Some(head), Some(base)) if head == base => Ok(Vec::new()),
            (Some(head), Some(base)) => {
                self.touches(&["--end-of-options", &format!("{base}..{head}")])
            }
            (Some(head), None) => self.touches(&[head]),
        }
    }

    pub fn touches_since(&self, time: Time) -> Result<Vec<Touch>> {
        let since = format!("--since={}", time.whole_seconds());
        self.head()
            .commit
            .as_deref()
            .map_or(Ok(Vec::new()), |head| self.touches(&[&since, head]))
    }

    pub fn touched_by(&self, id: &str) -> Result<Vec<String>> {
        Ok(self
            .touches(&["-1", "--end-of-options", id])?
            .into_iter()
            .flat_map(|touch| touch.paths)
            .collect())
    }

    /// Recent commits that only other branches have.
    pub fn touches_elsewhere(&self) -> Result<Vec<Touch>> {
        let mut selection = vec!["-500", "--branches", "--remotes"];
        selection.extend(
            self.head()
                .commit
                .iter()
                .flat_map(|head| ["--not", head.as_str()]),
        );
        self.touches(&selection)
    }

    pub fn branch_holding(&self, id: &str) -> Option<String> {
        let names = self
            .ask(&[
                "for-each-ref",
                "--format=%(refname:short)",
                "--contains",
                id,
                "refs/heads",
                "refs/remotes",
            ])
            .ok()?;
        names.lines().next().map(str::to_owned)
    }

    /// Each stash's name and commit.
    pub fn stashes(&self) -> Result<Vec<Stash>> {
        let listing = self.ask(&["stash", "list", "--format=%gd %H"])?;
        Ok(listing
            .lines()
            .filter_map(|line| line.split_once(' '))
            .map(|(name, id)| Stash {
                name: name.to_owned(),
                id: id.to_owned(),
            })
            .collect())
    }

    /// When a file was last changed in a commit.
    pub fn file_written(&self, name: &str) -> Option<Time> {
        self.ask(&[
            "log",
            "-1",
            "--no-show-signature",
            "--format=%at",
            "--",
            name,
        ])
        .ok()?
        .parse()
        .ok()
        .map(Time::from_seconds)
    }

    /// When a committed line was written; `None` when it is not committed.
    pub fn line_written(&self, name: &str, line: usize) -> Option<Time> {
        let blame = self
            .ask(&[
                "blame",
                "--porcelain",
                &format!("-L{line},{line}"),
                "--",
                name,
            ])
            .ok()
            .filter(|blame| !blame.starts_with("0000000"))?;
        blame
            .lines()
            .find_map(|line| line.strip_prefix("author-time ")?.parse().ok())
            .map(Time::from_seconds)
    }

    /// HEAD's last move, as (commit, time, reason).
    pub(super) fn last_move(&self) -> Option<(String, Time, String)> {
        let line = self
            .ask(&[
                "log",
                "-g",
                "-1",
                "--no-show-signature",
                "--date=unix",
                "--format=%H %gd %gs",
                "HEAD",
                "--",
            ])
            .ok()?;
        let (id, rest) = line.split_once(" HEAD@{")?;
        let (seconds, reason) = rest.split_once("} ")?;
        Some((
            id.to_owned(),
            Time::from_seconds(seconds.parse().ok()?),
            reason.to_owned(),
        ))
    }
}

pub(crate) struct Stash {
    pub name: String,
    pub id: String,
}

impl Stash {
    /// The revision that holds its untracked files.
    pub fn untracked(&self) -> String {
        format!("{}^3", self.id)
    }
}

/// The revision of a commit's first parent.
pub(crate) fn parent_of(id: &str) -> String {
    format!("{id}^")
}

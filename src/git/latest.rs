//! What is uncommitted and what the last commits changed, asked while the caller does other work.

use super::log::{self, Touch};
use super::run::{self, nul_fields};
use super::{Repo, path};
use crate::base::error::Result;
use std::process::Child;

/// What `git status` puts before a path: two letters and a space.
const STATUS_COLUMNS: usize = 3;

pub(crate) struct LatestChanges {
    /// Relative to the project.
    pub uncommitted: Vec<String>,
    /// HEAD and its first parents, newest first. A commit with no parent is given no paths.
    pub commits: Vec<Touch>,
}

/// The two questions, under way.
pub(crate) struct AskedChanges {
    status: Result<Child>,
    log: Result<Child>,
    prefix: String,
}

impl Repo {
    /// Only uncommitted files that match a pattern are listed, which in a large repository is much
    /// quicker than the whole status. In a pattern, `*` also matches `/`.
    pub fn ask_latest_changes(&self, patterns: &[String], commits: usize) -> AskedChanges {
        let mut status = self.git(&["status", "--porcelain=v1", "-z", "-uall", "--no-renames"]);
        status.arg("--").args(patterns);

        let mut log = self.git(&["-c", "log.showRoot=false", "log", "--no-show-signature"]);
        log.args(["--first-parent", "-m", &format!("-{commits}"), log::FORMAT]);
        log.args(["--name-only", "--no-renames", "--relative", "-z"]);
        // Before the first commit, HEAD is missing.
        log.args(["--ignore-missing", "HEAD", "--"]);
        AskedChanges {
            status: run::start(status),
            log: run::start(log),
            prefix: self.prefix.clone(),
        }
    }
}

impl AskedChanges {
    pub fn wait(self) -> Result<LatestChanges> {
        let status = self.status.and_then(run::finish);
        let log = self.log.and_then(run::finish);
        let status = status?;
        let stored = nul_fields(&status).filter_map(|entry| entry.get(STATUS_COLUMNS..));
        let names = stored.filter_map(|path| path.strip_prefix(self.prefix.as_bytes()));
        Ok(LatestChanges {
            uncommitted: names.map(path::encode).collect(),
            commits: log::parse_touches(&log?),
        })
    }
}

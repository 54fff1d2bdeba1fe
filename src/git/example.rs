//! Makes the repository of `gsd demo`.
//!
//! Its commits have a fixed author and date and none of the user's git settings, so their ids are
//! the same everywhere.

use super::run;
use crate::base::error::Result;
use std::path::Path;
use std::process::Command;

const NAME: &str = "gsd demo";
const EMAIL: &str = "demo@example.com";
const DATE: &str = "2026-03-04T12:00:00Z";

pub(crate) fn init(root: &Path) -> Result<()> {
    run::silently(git(root, &["init", "-q", "-b", "main"]))
}

/// Returns the new commit's id.
pub(crate) fn commit_all(root: &Path, subject: &str) -> Result<String> {
    run::silently(git(root, &["add", "-A"]))?;
    run::silently(git(root, &["commit", "-q", "-m", subject]))?;
    run::text(git(root, &["rev-parse", "HEAD"]))
}

fn git(root: &Path, args: &[&str]) -> Command {
    let mut git = run::command(root, args);
    git.env("GIT_CONFIG_GLOBAL", root.join(".git/no-config"))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("GIT_AUTHOR_NAME", NAME)
        .env("GIT_AUTHOR_EMAIL", EMAIL)
        .env("GIT_AUTHOR_DATE", DATE)
        .env("GIT_COMMITTER_NAME", NAME)
        .env("GIT_COMMITTER_EMAIL", EMAIL)
        .env("GIT_COMMITTER_DATE", DATE);
    git
}

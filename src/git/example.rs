//! Makes the repository of `gsd demo`.

use crate::base::error::Result;
use crate::git;
use std::path::Path;

/// With a fixed author and date and none of the user's git settings, the commits are the same everywhere.
fn git(root: &Path, args: &[&str]) -> Result<String> {
    let mut git = git::command(root, args);
    git.env("GIT_CONFIG_GLOBAL", root.join(".git/no-config"))
        .env("GIT_CONFIG_NOSYSTEM", "1");
    for role in ["AUTHOR", "COMMITTER"] {
        git.envs(
            [
                ("NAME", "gsd demo"),
                ("EMAIL", "demo@example.com"),
                ("DATE", "2026-03-04T12:00:00Z"),
            ]
            .map(|(key, value)| (format!("GIT_{role}_{key}"), value)),
        );
    }
    git::run(git)
}

pub(crate) fn init(root: &Path) -> Result<()> {
    git(root, &["init", "-q", "-b", "main"]).map(drop)
}

/// Returns the new commit's id.
pub(crate) fn commit_all(root: &Path, subject: &str) -> Result<String> {
    git(root, &["add", "-A"])?;
    git(root, &["commit", "-q", "-m", subject])?;
    git(root, &["rev-parse", "HEAD"])
}

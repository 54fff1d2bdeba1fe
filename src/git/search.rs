//! Where a change went, and when: searches through commits and branches, one `git` call each.

use super::log::{self, Touch};
use super::{Repo, run};
use crate::base::error::Result;
use crate::base::time::Time;
use std::collections::HashSet;

impl Repo {
    /// HEAD's commits that `base` does not have, newest first. With no base, all of them.
    pub fn touches_after(&self, base: Option<&str>) -> Result<Vec<Touch>> {
        match self.head_unless_it_is(base) {
            Some(head) => self.touches(&["--end-of-options", &log::range(base, head)]),
            None => Ok(Vec::new()),
        }
    }

    /// HEAD's commits from `time` on, newest first.
    pub fn touches_since(&self, time: Time) -> Result<Vec<Touch>> {
        let Some(head) = &self.head().commit else {
            return Ok(Vec::new());
        };
        let since = format!("--since={}", time.whole_seconds());
        self.touches(&[&since, head])
    }

    /// The project's paths that one commit changes.
    pub fn touched_by(&self, id: &str) -> Result<Vec<String>> {
        let touches = self.touches(&["-1", "--end-of-options", id])?;
        Ok(touches.into_iter().flat_map(|touch| touch.paths).collect())
    }

    /// `selection` is the arguments that tell `git log` which commits to show.
    fn touches(&self, selection: &[&str]) -> Result<Vec<Touch>> {
        // A user's settings could hide the first commit's files, or add signatures to the output.
        let mut git = self.git(&["-c", "log.showRoot=true", "log", "--no-show-signature"]);
        git.args(["--name-only", "--no-renames", "--relative", "-z"]);
        git.arg(log::FORMAT).args(selection).arg("--");
        Ok(log::parse_touches(&run::bytes(git)?))
    }

    /// The name of a branch that has this commit, a local one if there is any.
    pub fn branch_holding(&self, id: &str) -> Option<String> {
        let mut git = self.git(&["for-each-ref", "--format=%(refname:short)"]);
        git.args(["--contains", id, "refs/heads", "refs/remotes"]);
        let names = run::text(git).ok()?;
        names.lines().next().map(str::to_owned)
    }

    /// Those of these commits that HEAD's history holds, in one walk.
    pub fn reached_among(&self, ids: &[&str]) -> Result<HashSet<String>> {
        let (Some(head), false) = (&self.head().commit, ids.is_empty()) else {
            return Ok(HashSet::new());
        };
        let mut git = self.git(&["rev-list", "--ignore-missing"]);
        git.args(ids).args(["--not", head, "--"]);
        let listing = run::text(git)?;
        let ahead: HashSet<&str> = listing.lines().collect();
        let is_reached = |id: &&&str| !ahead.contains(**id) && self.commit(id).is_some();
        Ok(ids
            .iter()
            .filter(is_reached)
            .map(|id| id.to_string())
            .collect())
    }

    /// The commits, on any branch or in any reflog, that put this text into a file under these paths.
    pub fn commits_adding(&self, text: &str, paths: &[&str]) -> Result<Vec<String>> {
        let mut git = self.git(&["-c", "log.showRoot=true", "log", "--no-show-signature"]);
        git.args([
            "--name-only",
            "--no-renames",
            "--relative",
            "-z",
            log::FORMAT,
        ]);
        git.args(["--all", "--reflog", "--full-history", "-S", text, "--"]);
        git.args(paths);
        let mut touches = log::parse_touches(&run::bytes(git)?);
        // Those that took it out are found too.
        touches.retain(|touch| {
            let files = touch.paths.iter();
            let mut contents = files.filter_map(|path| self.file_at(&touch.commit.id, path));
            contents.any(|content| memchr::memmem::find(&content, text.as_bytes()).is_some())
        });
        Ok(touches.into_iter().map(|touch| touch.commit.id).collect())
    }

    /// When a file was last changed in a commit.
    pub fn file_written(&self, name: &str) -> Option<Time> {
        let mut git = self.git(&["log", "-1", "--no-show-signature", "--format=%at"]);
        git.args(["--", name]);
        log::parse_time(&run::text(git).ok()?)
    }

    /// When a committed line was written; `None` when it is not committed.
    pub fn line_written(&self, name: &str, line: usize) -> Option<Time> {
        let only_this_line = format!("-L{line},{line}");
        let git = self.git(&["blame", "--porcelain", &only_this_line, "--", name]);
        parse_blame(&run::text(git).ok()?)
    }
}

/// The blame of one line starts with its commit's id, and goes on with `key value` lines.
fn parse_blame(blame: &str) -> Option<Time> {
    let (id, _) = blame.split_once(' ')?;
    if run::is_null_id(id) {
        return None;
    }
    let seconds = blame
        .lines()
        .find_map(|line| line.strip_prefix("author-time "))?;
    log::parse_time(seconds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_committed_line_has_a_time() {
        let blame = |id| format!("{id} 3 3 1\nauthor A\nauthor-time 70\ncommitter-time 90\n\tx");
        assert_eq!(
            parse_blame(&blame("00ab12cd")),
            Some(Time::from_seconds(70))
        );
        assert_eq!(parse_blame(&blame("00000000")), None);
    }
}

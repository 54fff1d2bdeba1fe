//! In which order files were added and changed, along the first-parent line of HEAD.
//!
//! Following first parents gives one line of commits, in which a merge brings its branch's files at once.

use super::raw_diff::{self, Difference};
use super::{Repo, log, run};
use crate::base::error::Result;
use crate::base::time::Time;

const FORMAT: &str = "--format=%x01%H %ct%x02";

pub(crate) struct CommitChanges {
    pub id: String,
    pub committed: Time,
    /// Paths are the project's. A move is a removal and an addition.
    pub differences: Vec<Difference>,
}

impl Repo {
    /// The commits after `base` that change these paths, oldest first. With no base, all of them.
    pub fn changes_along_head(
        &self,
        base: Option<&str>,
        paths: &[&str],
    ) -> Result<Vec<CommitChanges>> {
        let Some(head) = self.head_unless_it_is(base) else {
            return Ok(Vec::new());
        };
        let mut git = self.git(&[
            "-c",
            "log.showRoot=true",
            "-c",
            "log.follow=false",
            "--literal-pathspecs",
        ]);
        git.args([
            "log",
            "--no-show-signature",
            "--first-parent",
            "-m",
            "--reverse",
            FORMAT,
        ]);
        git.args(["--raw", "-z", "--no-abbrev", "--no-renames", "--relative"]);
        git.args(["--end-of-options", &log::range(base, head), "--"])
            .args(paths);
        Ok(parse(&run::bytes(git)?))
    }

    /// Whether following first parents from HEAD leads to this commit.
    pub fn is_on_first_parent_line(&self, id: &str) -> Result<bool> {
        let Some(head) = self.head_unless_it_is(Some(id)) else {
            return Ok(self.head().commit.is_some());
        };
        let range = log::range(Some(id), head);
        let git = self.git(&[
            "rev-list",
            "--first-parent",
            "--parents",
            "--end-of-options",
            &range,
            "--",
        ]);
        // Each line is a commit and its parents, and the oldest comes last.
        let listing = run::text(git)?;
        let oldest = listing.lines().last().unwrap_or_default();
        Ok(oldest.split(' ').nth(1) == Some(id))
    }
}

fn parse(output: &[u8]) -> Vec<CommitChanges> {
    output
        .split(|byte| *byte == 1)
        .filter_map(parse_commit)
        .collect()
}

fn parse_commit(record: &[u8]) -> Option<CommitChanges> {
    let header_end = memchr::memchr(2, record)?;
    let (id, seconds) = std::str::from_utf8(&record[..header_end])
        .ok()?
        .split_once(' ')?;
    Some(CommitChanges {
        id: id.to_owned(),
        committed: log::parse_time(seconds)?,
        differences: raw_diff::parse(&record[header_end + 1..]),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_commit_has_its_own_differences() {
        let output = b"\x01aa 10\x02\0\n:000000 100644 00 b1 A\0one.md\0\x01bb 20\x02\0\n:100644 000000 b1 00 D\0one.md\0";
        let commits = parse(output);
        assert_eq!(commits.len(), 2);
        assert_eq!(commits[0].differences[0].new_blob.as_deref(), Some("b1"));
        assert_eq!(commits[1].id, "bb");
        assert_eq!(commits[1].differences[0].new_blob, None);
    }
}

//! History from the `git` program, for the repositories that git2 cannot read.

use super::{Backend, CommittedFolder, Listing};
use crate::base::error::{Error, Result};
use crate::git::Repo;
use crate::git::run::{self, nul_fields};
use crate::git::{Blob, Commit, log};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

pub(super) struct Program {
    folder: PathBuf,
    variables: Vec<(&'static str, PathBuf)>,
}

impl Program {
    pub fn of(repo: &Repo) -> Self {
        Self {
            folder: repo.root.clone(),
            variables: repo.variables.clone(),
        }
    }

    fn git(&self, args: &[&str]) -> Command {
        let mut git = run::command(&self.folder, args);
        git.envs(self.variables.clone());
        git
    }

    fn log(&self, revisions: &str, limit: usize) -> Result<Vec<Commit>> {
        let mut git = self.git(&["log", "--no-show-signature", log::FORMAT]);
        git.arg(format!("-{limit}"));
        git.args(["--end-of-options", revisions, "--"]);
        Ok(log::parse_commits(&run::bytes(git)?))
    }
}

impl Backend for Program {
    fn is_shallow(&self) -> Result<bool> {
        let answer = run::text(self.git(&["rev-parse", "--is-shallow-repository"]))?;
        Ok(answer == "true")
    }

    fn target_of(&self, reference: &str) -> Result<String> {
        run::text(self.git(&["symbolic-ref", "-q", reference]))
    }

    fn branches(&self) -> Result<BTreeMap<String, String>> {
        let format = "--format=%(refname:lstrip=2) %(objectname)";
        let listing = run::text(self.git(&["for-each-ref", format, "refs/heads/"]))?;
        let pairs = listing.lines().filter_map(|line| line.split_once(' '));
        Ok(pairs.map(|(name, id)| (name.into(), id.into())).collect())
    }

    fn upstream_of(&self, branch: &str) -> Result<String> {
        let upstream = format!("{branch}@{{upstream}}");
        run::text(self.git(&["rev-parse", "--symbolic-full-name", &upstream]))
    }

    fn head_id(&self) -> Result<String> {
        run::text(self.git(&["rev-parse", "-q", "--verify", "HEAD"]))
    }

    fn commit(&self, revision: &str) -> Result<Commit> {
        let found = self.log(&format!("{revision}^{{commit}}"), 1)?;
        let first = found.into_iter().next();
        first.ok_or_else(|| Error::git(format!("`{revision}` is not a commit")))
    }

    fn descends_from(&self, id: &str, ancestor_id: &str) -> Result<bool> {
        let mut git = self.git(&["merge-base", "--is-ancestor"]);
        git.args(["--end-of-options", ancestor_id, id]);
        run::yes_or_no(git)
    }

    fn commits(&self, tip_id: &str, base_id: Option<&str>, limit: usize) -> Result<Vec<Commit>> {
        self.log(&log::range(base_id, tip_id), limit)
    }

    fn list(&self, folder: &CommittedFolder) -> Result<Listing> {
        let mut tree = OsString::from(format!("{}:", folder.revision));
        tree.push(&folder.path);
        let mut git = self.git(&["ls-tree", "-z", "--full-tree", "--end-of-options"]);
        git.arg(tree);
        Ok(parse_listing(&run::bytes(git)?))
    }

    fn blob(&self, id: &str) -> Result<Vec<u8>> {
        run::bytes(self.git(&["cat-file", "blob", id]))
    }
}

/// Each entry is `MODE TYPE ID`, a tab, and a name.
fn parse_listing(output: &[u8]) -> Listing {
    let mut listing = Listing::new();
    for entry in nul_fields(output) {
        let Some(tab) = memchr::memchr(b'\t', entry) else {
            continue;
        };
        let header = String::from_utf8_lossy(&entry[..tab]);
        let name = &entry[tab + 1..];
        if let [mode, _, id] = header.split(' ').collect::<Vec<_>>()[..]
            && let Ok(mode) = u32::from_str_radix(mode, 8)
        {
            let id = id.to_owned();
            listing.insert(name.to_vec(), Blob { id, mode });
        }
    }
    listing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listed_name_may_hold_spaces_tabs_and_any_bytes() {
        let output = b"100644 blob abc\ta b\tc\xe9\x00040000 tree def\tsrc\0";
        let entry = |id: &str, mode| Blob {
            id: id.into(),
            mode,
        };
        let expected = Listing::from([
            (b"a b\tc\xe9".to_vec(), entry("abc", 0o100644)),
            (b"src".to_vec(), entry("def", 0o040000)),
        ]);
        assert_eq!(parse_listing(output), expected);
    }
}

//! A merge, rebase or the like that has stopped halfway, as told by the files that git leaves.

use super::Repo;
use std::fs;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Operation {
    Merge,
    Rebase,
    Am,
    CherryPick,
    Revert,
}

/// The first that exists decides: `am` shares a rebase's folder, and a rebase merges and picks.
const MARKERS: [(&str, Operation); 6] = [
    ("rebase-merge", Operation::Rebase),
    ("rebase-apply/applying", Operation::Am),
    ("rebase-apply", Operation::Rebase),
    ("MERGE_HEAD", Operation::Merge),
    ("CHERRY_PICK_HEAD", Operation::CherryPick),
    ("REVERT_HEAD", Operation::Revert),
];

/// A repository that keeps its references in a table has these there too, and not as files.
const MARKERS_IN_REFTABLE: [&str; 2] = ["CHERRY_PICK_HEAD", "REVERT_HEAD"];

impl Operation {
    /// The git command that started it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Merge => "merge",
            Self::Rebase => "rebase",
            Self::Am => "am",
            Self::CherryPick => "cherry-pick",
            Self::Revert => "revert",
        }
    }
}

impl Repo {
    /// The merge, rebase or the like that is waiting to be finished.
    pub fn unfinished_operation(&self) -> Option<Operation> {
        MARKERS
            .into_iter()
            .find(|(marker, _)| self.has_marker(marker))
            .map(|(_, operation)| operation)
    }

    fn has_marker(&self, marker: &str) -> bool {
        if self.git_dir.join(marker).exists() {
            return true;
        }
        MARKERS_IN_REFTABLE.contains(&marker)
            && self.common_dir.join("reftable").is_dir()
            && self.commit(marker).is_some()
    }

    pub fn commit_being_merged(&self) -> Option<String> {
        Some(self.state_file("MERGE_HEAD")?.lines().next()?.to_owned())
    }

    /// The full name of the reference that is being rebased.
    pub(super) fn reference_being_rebased(&self) -> Option<String> {
        self.state_file("rebase-merge/head-name")
            .or_else(|| self.state_file("rebase-apply/head-name"))
    }

    /// A file that is in the git directory only while its operation is under way.
    pub(super) fn state_file(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.git_dir.join(name)).ok()
    }
}

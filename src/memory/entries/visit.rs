//! What the memory notes of a line while it is checked out.

use super::{LineId, Memory};
use crate::base::time::Time;
use crate::handoff::Item;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// How the line was when it was last checked out.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Visit {
    pub head: Option<String>,
    /// Changes with the handoff, the history and HEAD.
    pub stamp: String,
    /// It has been given what was in flight on the line that it was made from.
    pub has_inherited: bool,
    /// The line's items that its file holds, in order.
    pub listed: Vec<Listed>,
    /// The keys of other lines' closed items that are in the file.
    pub closed_strangers: Vec<String>,
    /// The keys of the entries of which the file holds an earlier version.
    pub outdated: Vec<String>,
    /// The file is another branch's, which came along because it is not committed.
    pub is_carried: bool,
    /// The file's words are not those to show.
    pub has_other_words: bool,
    /// The file has named files or told of a pause behind the memory's back, so with no snapshot.
    pub lacks_snapshot: bool,
    /// The other lines whose work HEAD has, and a digest of the commits that this was true for.
    pub merged: Vec<LineId>,
    pub merged_for: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Listed {
    pub key: String,
    /// The most edits that the file has ever shown of it.
    pub edits: u64,
    /// The same by the clock, for an item that has no revision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_at: Option<Time>,
    pub retiring: bool,
}

impl Listed {
    pub fn of(key: &str, in_file: &Item) -> Self {
        Self {
            key: key.to_owned(),
            edits: in_file.revision.edits(),
            changed_at: in_file.changed_at.filter(|_| in_file.revision.is_empty()),
            retiring: in_file.retiring,
        }
    }

    /// Whether the file once showed a later version. What it has shown is kept for the next time.
    pub fn falls_behind(&mut self, earlier: &Self) -> bool {
        let is_behind = (self.edits, self.changed_at) < (earlier.edits, earlier.changed_at);
        if is_behind {
            self.edits = earlier.edits;
            self.changed_at = earlier.changed_at;
        }
        is_behind
    }
}

impl Memory {
    pub fn take_lack_of_snapshot(&mut self, id: LineId) -> bool {
        let visit = self.lines[id].visit.as_mut();
        visit.is_some_and(|visit| std::mem::take(&mut visit.lacks_snapshot))
    }

    pub(super) fn listed_keys(&self) -> HashSet<String> {
        let visits = self.lines.iter().filter_map(|line| line.visit.as_ref());
        let mut keys = HashSet::new();
        for visit in visits {
            keys.extend(visit.listed.iter().map(|listed| listed.key.clone()));
            keys.extend(visit.closed_strangers.clone());
        }
        keys
    }

    /// Has every branch and file read again.
    pub(super) fn forget_what_was_met(&mut self) {
        self.worktree_files.clear();
        for line in &mut self.lines {
            line.tip_met = None;
            line.visit = None;
        }
    }
}

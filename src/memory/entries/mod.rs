//! The project's memory: every entry that this clone has met, on any branch and in any worktree.
//!
//! HANDOFF.md, the history and each branch's tip are partial copies of it. They are taken in with
//! the one merge of `handoff/`, so nothing is lost by a reset or a merge, and nothing closed returns.
//!
//! - `stored.rs` is one entry, and `lines.rs` the branches that entries belong to.
//! - `intake.rs` takes in one copy of the handoff, and `sources.rs` finds the copies.
//!   `checked_out.rs` is for the one in the work tree, which may be old, edited or another branch's.
//! - `view.rs` says what is seen from one branch, and `file.rs` reads and saves the memory.

mod archive;
mod checked_out;
mod committed;
mod file;
mod intake;
mod lines;
mod merged;
mod sources;
mod stored;
mod view;
mod visit;

pub(super) use file::MemoryFile;
pub(super) use intake::entries_of;
pub(super) use lines::{Line, LineId};
pub(super) use sources::{FileText, Here};
pub(crate) use stored::Version;
pub(crate) use view::{Branch, Guest, Reach};

use crate::handoff::Item;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use stored::Stored;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Memory {
    lines: Vec<Line>,
    /// It was damaged or deleted, and no pause has been made since.
    pub was_rebuilt: bool,
    /// The size and time of each worktree's handoff, as it was last taken in.
    worktree_files: BTreeMap<String, String>,
    /// By key. Until the archive is opened, only those that some table may show.
    entries: BTreeMap<String, Stored>,
    /// How many entries there have been.
    count: u64,
    /// As it was last found.
    default_line: Option<LineId>,

    // These two are empty until the archive is opened.
    /// Each line's last words, as the text of a handoff with no items.
    #[serde(skip)]
    words: BTreeMap<LineId, String>,
    /// The history files that have been taken in, each with the lines that have yet to commit it.
    #[serde(skip)]
    history: BTreeMap<String, Vec<LineId>>,
}

impl Memory {
    /// Every item's id and versions, in the order in which they were met.
    pub fn lives(&self) -> Vec<(&Item, &[Version])> {
        let all = self.in_order().into_iter();
        all.map(|entry| (&entry.item, &entry.past.versions[..]))
            .collect()
    }

    fn in_order(&self) -> Vec<&Stored> {
        let mut all: Vec<&Stored> = self.entries.values().collect();
        all.sort_by_key(|entry| entry.number);
        all
    }

    /// Every text and context that an entry has had.
    pub fn texts_of(&self, key: &str) -> Vec<String> {
        let versions = self.entries.get(key).into_iter();
        let versions = versions.flat_map(|entry| &entry.past.versions);
        versions.flat_map(Version::texts).collect()
    }

    /// The history files that are in no commit yet: this line's, and those of the others.
    pub fn uncommitted_history(&self, line: LineId) -> (Vec<String>, Vec<String>) {
        let (mut own, mut others) = (Vec::new(), Vec::new());
        for (name, lines) in &self.history {
            if lines.contains(&line) {
                own.push(name.clone());
            } else if !lines.is_empty() {
                others.push(name.clone());
            }
        }
        (own, others)
    }

    pub fn knows_history_file(&self, name: &str) -> bool {
        self.history.contains_key(name)
    }

    pub fn add_history_file(&mut self, name: String, uncommitted_on: Vec<LineId>) {
        self.history.insert(name, uncommitted_on);
    }

    pub fn all_words(&mut self) -> impl Iterator<Item = &mut String> {
        self.words.values_mut()
    }
}

//! What a pause adds to the history: whatever its branch's earlier history files do not hold yet.

use super::body::{self, Topic};
use super::{Handoff, Item, Status, merge, notes};
use crate::base::text;
use crate::formats::markdown;
use std::collections::{HashMap, HashSet};

/// The heading under which a history file keeps texts that were edited away.
pub(super) const REPLACED: &str = "Replaced";

/// All that some history files hold.
#[derive(Default)]
pub(crate) struct Logged {
    /// Each entry's versions, merged.
    entries: HashMap<String, Item>,
    /// An older `gsd` wrote no keys, so its closed items are known by their ids.
    closed_ids: HashSet<String>,
    texts: HashSet<String>,
}

impl Logged {
    pub fn add(&mut self, file: &Handoff) {
        let entries = file.in_flight.iter().chain(&file.other_entries).cloned();
        for entry in entries.chain(notes::in_body(&file.body)) {
            self.texts.insert(text::squeeze(&entry.text));
            self.texts
                .extend(entry.context.as_deref().map(text::squeeze));
            if entry.key.is_empty() && !entry.is_open() {
                self.closed_ids.insert(entry.id.clone());
            } else if !entry.key.is_empty() {
                self.add_entry(entry);
            }
        }
        let prose = without_notes(&file.body);
        for section in markdown::sections(&prose, 0) {
            self.texts
                .insert(text::squeeze(&prose[section.body.clone()]));
            if section.title == REPLACED {
                let bullets = markdown::entries(&prose, section.body);
                self.texts
                    .extend(bullets.iter().map(|(_, words)| text::squeeze(words)));
            }
        }
    }

    fn add_entry(&mut self, mut entry: Item) {
        entry.stamp();
        if let Some(known) = self.entries.get(&entry.key) {
            entry = merge(known, &entry);
        }
        self.entries.insert(entry.key.clone(), entry);
    }

    fn holds(&self, entry: &Item) -> bool {
        match self.entries.get(&entry.key) {
            Some(known) => {
                let merged = merge(known, entry);
                merged.revision == known.revision && merged.forgotten == known.forgotten
            }
            None => !entry.is_open() && !entry.forgotten && self.closed_ids.contains(&entry.id),
        }
    }

    /// The history file for a pause.
    pub fn changes(mut self, pause: Pause) -> Handoff {
        let mut changes = Handoff {
            body: String::new(),
            dismissed: Vec::new(),
            imported: Vec::new(),
            ..pause.after.words()
        };
        let mut new_notes = Vec::new();
        for mut entry in pause.entries {
            entry.retiring = false;
            self.texts.insert(text::squeeze(&entry.text));
            if self.holds(&entry) {
                continue;
            }
            if entry.topic().is_none() {
                changes.in_flight.push(entry);
            } else if entry.status == Status::Next && entry.since.is_none() {
                new_notes.push(entry);
            } else {
                changes.other_entries.push(entry);
            }
        }
        self.add(&changes);

        self.add_sections(&mut changes.body, &pause.after.body, "");
        notes::add(&mut changes.body, &new_notes);
        self.add_sections(&mut changes.body, pause.body_before, " (replaced)");
        let mut bullets = String::new();
        for words in pause.replaced_texts {
            if self.texts.insert(text::squeeze(&words)) {
                bullets += &body::bullet(&text::printable(&words));
            }
        }
        if !bullets.is_empty() {
            changes.body += &format!("\n## {REPLACED}\n\n{bullets}");
        }
        changes
    }

    /// Copies the sections whose prose is new. Notes are entries, and no part of it.
    fn add_sections(&mut self, changes: &mut String, body: &str, remark: &str) {
        let prose = without_notes(body);
        for section in markdown::sections(&prose, 0) {
            let content = &prose[section.body.clone()];
            if content.trim().is_empty() || !self.texts.insert(text::squeeze(content)) {
                continue;
            }
            let heading = prose[section.start..section.body.start].trim_end();
            let is_known = Topic::of_section(&section).is_some();
            let remark = if is_known { remark } else { "" };
            let content = content.trim_matches('\n');
            *changes = format!("{}\n\n{heading}{remark}\n\n{content}\n", changes.trim_end());
        }
    }
}

fn without_notes(body: &str) -> String {
    let mut prose = body.to_owned();
    notes::remove(&mut prose, |_| true);
    prose
}

/// Everything that the history should hold after a pause.
pub(crate) struct Pause<'h> {
    /// The handoff, before its body is cut.
    pub after: &'h Handoff,
    pub body_before: &'h str,
    /// All of the branch's items and notes, stamped.
    pub entries: Vec<Item>,
    /// What they have said at any time.
    pub replaced_texts: Vec<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn item(text: &str) -> Item {
        let mut item = Item::new(Status::Next, text);
        item.key = Item::key_from(text);
        item.stamp();
        item
    }

    fn changes(earlier: &Handoff, before: &str, after: &str, entries: Vec<Item>) -> Handoff {
        let mut logged = Logged::default();
        logged.add(earlier);
        logged.changes(Pause {
            after: &Handoff {
                body: after.into(),
                ..Handoff::default()
            },
            body_before: before,
            entries,
            replaced_texts: vec!["kept".into(), "typo".into()],
        })
    }

    #[test]
    fn only_what_the_history_lacks_is_written() {
        let earlier = Handoff {
            in_flight: vec![item("kept")],
            body: "## Goal\n\nG1\n\n## Mine\n\nSame\n".into(),
            ..Handoff::default()
        };
        let changes = changes(
            &earlier,
            "## Goal\n\nG1 and more\n\n## Mine\n\nSame\n",
            "## Goal\n\nG2\n\n## Mine\n\nSame\n",
            vec![item("kept"), item("new")],
        );
        assert_eq!(changes.in_flight, [item("new")]);
        assert_eq!(
            changes.body.trim(),
            "## Goal\n\nG2\n\n## Goal (replaced)\n\nG1 and more\n\n## Replaced\n\n- typo"
        );
    }
}

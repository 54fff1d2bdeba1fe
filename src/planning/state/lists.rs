//! The lists of STATE.md: blockers, todos and deferred items.

use super::file::StateFile;
use crate::base::phrases::Phrases;
use crate::planning::entry::{self, Entry, WhenClosed};
use crate::planning::words;

impl StateFile<'_> {
    pub fn open_entries(&self, titles: &[&str]) -> Vec<Entry> {
        self.titled(titles)
            .filter(|section| !Phrases::of(section.title).has(words::PAST_TITLES))
            .flat_map(|section| {
                entry::open_in(self.source, &self.outline, section, WhenClosed::LeaveOut)
            })
            .collect()
    }

    /// The entries under Blockers/Concerns and the headings within it.
    pub fn blockers(&self) -> Vec<Entry> {
        let mut blockers = Vec::new();
        let mut list_level = None;
        for section in self.outline.sections() {
            let title = Phrases::of(section.title);
            let is_within = list_level.is_some_and(|level| section.level > level);
            let is_list = section.level > 1 && title.has(&["blockers", "blocker", "concerns"]);
            if title.starts_with(words::PAST_TITLES) || !(is_within || is_list) {
                if !is_within {
                    list_level = None;
                }
                continue;
            }
            let mut entries = entry::open_in(self.source, &self.outline, section, WhenClosed::Mark);
            if !is_within {
                list_level = Some(section.level);
                entries.extend(entry::in_prose(self.source, &self.outline, section));
            }
            for entry in &mut entries {
                entry.looks_closed |= title.has(words::PAST_TITLES);
            }
            blockers.extend(entries);
        }
        blockers
    }
}

//! Takes every word of one entry out of a copy of the handoff, for `gsd drop --forget`.

use super::changes::REPLACED;
use super::{Facet, Handoff, Item, body, notes};
use crate::base::text;
use crate::formats::markdown;

/// An entry as it was, and every text that it has had.
pub(crate) struct Forgotten {
    pub entry: Item,
    pub texts: Vec<String>,
}

impl Forgotten {
    /// For an entry that is empty already, whose words only these copies still have.
    pub fn as_found_in<'h>(entry: &Item, copies: impl Iterator<Item = &'h Handoff>) -> Self {
        let mut texts = Vec::new();
        for copy in copies {
            let bullets = if entry.is_note() {
                notes::in_body(&copy.body)
            } else {
                Vec::new()
            };
            let all = copy.in_flight.iter().chain(&copy.other_entries);
            for version in all.chain(&bullets) {
                if version.key == entry.key && !version.forgotten {
                    let prose = version
                        .prose(Facet::Text)
                        .chain(version.prose(Facet::Context));
                    texts.extend(prose.map(str::to_owned));
                }
            }
        }
        Self {
            entry: entry.clone(),
            texts,
        }
    }

    fn had_text(&self, words: &str) -> bool {
        let mut texts = self.texts.iter();
        texts.any(|text| text::has_same_words(text, words))
    }

    fn is(&self, other: &Item) -> bool {
        if other.key.is_empty() {
            self.had_text(&other.text)
        } else {
            other.key == self.entry.key
        }
    }

    /// Returns whether the handoff held any of it.
    pub fn erase_from(&self, handoff: &mut Handoff) -> bool {
        let mut was_held = false;
        let entries = handoff.in_flight.iter_mut();
        for entry in entries.chain(&mut handoff.other_entries) {
            if self.is(entry) && !entry.forgotten {
                *entry = self.entry.erased();
                was_held = true;
            }
        }
        let body_before = handoff.body.clone();
        notes::remove(&mut handoff.body, |note| self.is(note));
        self.erase_replaced_texts(&mut handoff.body);
        was_held || handoff.body != body_before
    }

    fn erase_replaced_texts(&self, body: &mut String) {
        let sections = markdown::sections(body, 0);
        let Some(section) = sections.iter().rfind(|section| section.title == REPLACED) else {
            return;
        };
        let place = section.body.clone();
        let bullets = markdown::entries(body, place.clone());
        if !bullets.iter().any(|(_, words)| self.had_text(words)) {
            return;
        }
        let kept = bullets.iter().filter(|(_, words)| !self.had_text(words));
        let kept: String = kept.map(|(_, words)| body::bullet(words)).collect();
        body.replace_range(place, &format!("\n{kept}"));
    }
}

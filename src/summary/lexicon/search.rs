//! Finds the phrases with some tags in raw text, without cutting all of it into words.
//!
//! The phrases' first words are dealt into 64 groups, one bit each. For each of a word's first few
//! bytes, a table gives the groups that allow that byte there. The lexicon is asked only where one
//! group allows them all: "pend…" may be "pending", but "penc…" cannot.

use super::{LEXICON, Tags};

const PREFIX_BYTES: usize = 4;
const SHORT_BYTES: usize = 2;
const GROUPS: usize = Groups::BITS as usize;
const BYTE_VALUES: usize = 256;

type Groups = u64;

pub(in crate::summary) struct Search {
    tags: Tags,
    /// By a byte's place in the word, then its value.
    allowed: [[Groups; BYTE_VALUES]; PREFIX_BYTES],
    /// By the byte before the word. A group of words allows no letter there.
    allowed_before: [Groups; BYTE_VALUES],
}

/// A place where at least one wanted phrase starts.
pub(in crate::summary) struct Place {
    pub start: usize,
    /// Of all the phrases that start there.
    pub tags: Tags,
}

impl Search {
    pub fn of(tags: Tags) -> Self {
        let mut search = Self {
            tags,
            allowed: [[0; BYTE_VALUES]; PREFIX_BYTES],
            allowed_before: [0; BYTE_VALUES],
        };
        let mut words: Vec<&str> = LEXICON.first_words(tags).collect();
        words.sort_unstable();
        words.dedup();
        // A short word would let nearly anything through a group that it shared. Long words
        // share with those that start alike.
        let (short, long): (Vec<&str>, Vec<&str>) =
            words.iter().partition(|word| word.len() <= SHORT_BYTES);
        let own_groups = short.len().min(GROUPS - 1);
        for (index, word) in short.iter().enumerate() {
            search.allow(word.as_bytes(), 1 << (index % own_groups));
        }
        for (index, word) in long.iter().enumerate() {
            let group = own_groups + index * (GROUPS - own_groups) / long.len();
            search.allow(word.as_bytes(), 1 << group);
        }
        search
    }

    fn allow(&mut self, word: &[u8], group: Groups) {
        let has_edges = word.iter().all(u8::is_ascii_alphanumeric);
        let fits_beside = |byte: u8| !(has_edges && byte.is_ascii_alphanumeric());
        allow_where(&mut self.allowed_before, group, fits_beside);
        for (place, table) in self.allowed.iter_mut().enumerate() {
            match word.get(place) {
                Some(byte) => table[usize::from(*byte)] |= group,
                None if place == word.len() => allow_where(table, group, fits_beside),
                None => allow_where(table, group, |_| true),
            }
        }
    }

    /// In order. `lower` is in lower case.
    pub fn find_in(&self, lower: &str) -> Vec<Place> {
        // With spaces around it, the text has a whole window for each of its bytes.
        let padded = [b" ", lower.as_bytes(), &[b' '; PREFIX_BYTES - 1]].concat();
        let mut places = Vec::new();
        for (start, window) in padded.windows(1 + PREFIX_BYTES).enumerate() {
            let mut groups = self.allowed_before[usize::from(window[0])];
            for (table, byte) in self.allowed.iter().zip(&window[1..]) {
                groups &= table[usize::from(*byte)];
            }
            if groups != 0 {
                places.extend(self.place_at(lower, start));
            }
        }
        places
    }

    #[cold]
    fn place_at(&self, lower: &str, start: usize) -> Option<Place> {
        let phrases = LEXICON.phrases(lower, start);
        let tags = phrases.fold(Tags::default(), |tags, phrase| tags.with(phrase.tags));
        if !tags.overlaps(self.tags) {
            return None;
        }
        Some(Place { start, tags })
    }
}

fn allow_where(table: &mut [Groups; BYTE_VALUES], group: Groups, fits: impl Fn(u8) -> bool) {
    for (byte, groups) in (0..=u8::MAX).zip(table) {
        if fits(byte) {
            *groups |= group;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::summary::lexicon::Tag;

    #[test]
    fn only_whole_phrases_with_the_tag_are_found() {
        let text = "depending, pen, not slow, not run, x⏳ pending";
        let search = Search::of(Tags::of(&[Tag::Open]));
        let found: Vec<&str> = search
            .find_in(text)
            .iter()
            .map(|place| &text[place.start..])
            .collect();
        assert_eq!(found, ["not run, x⏳ pending", "⏳ pending", "pending"]);
    }
}

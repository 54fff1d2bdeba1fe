//! Tells which sections can be skipped unread, which is most of the check's speed.
//!
//! It cannot change a result. A kind is only ever tried where one of its trigger tags is, and a
//! section is skipped only if the lexicon finds none of those tags anywhere in its raw text.

use super::kinds;
use super::lexicon::LEXICON;
use super::text::Page;
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::ops::Range;
use std::sync::LazyLock;

/// Finds the first word of every phrase that has a trigger tag.
static FIRST_WORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::DFA))
        .build(LEXICON.first_words(kinds::TRIGGERS))
        .expect("the lexicon is far below the searcher's limits")
});

#[derive(Clone, Copy)]
pub(super) enum Prefilter {
    On,
    /// For the test that both give the same result.
    #[cfg(test)]
    Off,
}

impl Prefilter {
    pub fn keeps(self, page: &Page, span: Range<usize>) -> bool {
        match self {
            Self::On => page.has_own_phrase_in(&span) || has_trigger(&page.lower, span),
            #[cfg(test)]
            Self::Off => true,
        }
    }
}

fn has_trigger(lower: &str, span: Range<usize>) -> bool {
    let mut words = FIRST_WORDS.find_overlapping_iter(&lower[span.clone()]);
    words.any(|word| {
        let mut phrases = LEXICON.phrases(lower, span.start + word.start());
        phrases.any(|phrase| phrase.tags.overlaps(kinds::TRIGGERS))
    })
}

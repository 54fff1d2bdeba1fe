//! Tells which sections can be skipped unread, and which statements need no tags. That is most of
//! the check's speed.
//!
//! It cannot change a result. A kind is only ever tried where one of its trigger tags is, and text
//! is skipped only if the lexicon finds none of those tags in it. No rule sees what was skipped.

use super::kinds::{TITLE_TRIGGERS, WORD_TRIGGERS};
use super::lexicon::{LEXICON, Tags, words};
use super::text::{Page, Wanted};
use crate::formats::lines::rest_of_line;
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::sync::LazyLock;

/// Finds the first word of every phrase that has a trigger tag.
static FIRST_WORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::DFA))
        .build(LEXICON.first_words(WORD_TRIGGERS.with(TITLE_TRIGGERS)))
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
    pub fn wanted_in(self, page: &Page) -> Wanted {
        match self {
            Self::On => around_triggers(page),
            #[cfg(test)]
            Self::Off => Wanted::Everything,
        }
    }
}

fn around_triggers(page: &Page) -> Wanted {
    let lower = page.lower.as_str();
    let mut statements = page.own_phrases.clone();
    let mut sections = Vec::new();
    // Each line is looked at once, however many titles' words it has.
    let mut end_of_seen_line = 0;
    for word in FIRST_WORDS.find_overlapping_iter(lower) {
        let start = word.start();
        if words::is_inside_word(lower, start) || words::is_inside_word(lower, word.end()) {
            continue;
        }
        let phrases = LEXICON.phrases(lower, start);
        let tags = phrases.fold(Tags::default(), |tags, phrase| tags.with(phrase.tags));
        if tags.overlaps(WORD_TRIGGERS) {
            statements.push(start);
        }
        if tags.overlaps(TITLE_TRIGGERS) && start >= end_of_seen_line {
            let line_start = lower[..start].rfind('\n').map_or(0, |newline| newline + 1);
            let line = rest_of_line(lower, line_start);
            end_of_seen_line = line_start + line.len();
            // Only a heading or a table's head can be a title.
            if line.contains(['#', '|']) {
                sections.push(start);
            }
        }
    }
    statements.sort_unstable();
    Wanted::Around {
        statements,
        sections,
    }
}

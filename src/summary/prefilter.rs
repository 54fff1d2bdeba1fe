//! Tells which sections can be skipped unread, and which statements need no tags. That is most of
//! the check's speed.
//!
//! It cannot change a result. A kind is only ever tried where one of its trigger tags is, and text
//! is skipped only if the lexicon finds none of those tags in it. No rule sees what was skipped.

use super::approval::ANSWERS;
use super::kinds::TRIGGERS;
use super::lexicon::{Tags, search::Search};
use super::text::{Page, Wanted};
use crate::formats::lines::{next_line_start, rest_of_line};
use std::sync::LazyLock;

static TRIGGER_SEARCH: LazyLock<Search> = LazyLock::new(|| {
    Search::of(
        TRIGGERS
            .words
            .with(TRIGGERS.headings)
            .with(TRIGGERS.columns),
    )
});
static ANSWER_SEARCH: LazyLock<Search> = LazyLock::new(|| Search::of(Tags::of(ANSWERS)));

#[derive(Clone, Copy)]
pub(super) enum Prefilter {
    On,
    /// For the test that both give the same result.
    #[cfg(test)]
    Off,
}

impl Prefilter {
    /// Where a kind could fire.
    pub fn around_triggers(self, page: &Page) -> Wanted {
        #[cfg(test)]
        if let Self::Off = self {
            return Wanted::Everything;
        }
        let lower = page.lower.as_str();
        let mut statements = page.own_phrases.clone();
        let mut sections = Vec::new();
        let mut line = Line::default();
        for found in TRIGGER_SEARCH.find_in(lower) {
            if found.start >= line.end {
                line = Line::around(lower, found.start);
            }
            if found.tags.overlaps(TRIGGERS.words) {
                statements.push(found.start);
            }
            if (line.may_be_heading && found.tags.overlaps(TRIGGERS.headings))
                || (line.may_be_table_head && found.tags.overlaps(TRIGGERS.columns))
            {
                sections.push(found.start);
            }
        }
        statements.sort_unstable();
        Wanted::Around {
            statements,
            sections,
        }
    }

    /// Where an approval could be.
    pub fn around_answers(self, page: &Page) -> Wanted {
        #[cfg(test)]
        if let Self::Off = self {
            return Wanted::Everything;
        }
        let answers = ANSWER_SEARCH.find_in(&page.lower);
        Wanted::Around {
            statements: answers.iter().map(|found| found.start).collect(),
            sections: Vec::new(),
        }
    }
}

#[derive(Default)]
struct Line {
    end: usize,
    may_be_heading: bool,
    may_be_table_head: bool,
}

impl Line {
    fn around(text: &str, offset: usize) -> Self {
        let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let end = next_line_start(text, offset);
        let is_in_a_delimiter_row = |c: char| c.is_whitespace() || "|-:>".contains(c);
        let below = rest_of_line(text, end);
        Self {
            end,
            may_be_heading: text[start..offset].contains('#'),
            may_be_table_head: below.contains('-') && below.chars().all(is_in_a_delimiter_row),
        }
    }
}

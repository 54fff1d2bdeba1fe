//! Turns a SUMMARY's text into statements made of tagged tokens, which is all that a rule sees.
//!
//! - `reader` cuts Markdown and frontmatter into statements.
//! - `tagger` cuts a statement into tokens, and looks each up in the lexicon.
//! - `statement` and `token` answer the rules' questions about them.

pub(super) mod reader;
mod statement;
pub(super) mod tagger;
mod token;

pub(super) use statement::{Shape, Statement, Title};
pub(super) use token::{Token, Tokens};

use super::lexicon::words;
use std::ops::Range;

/// A text that is being read.
pub(super) struct Page<'a> {
    pub source: &'a str,
    /// The source in lower case, with the same offsets.
    pub lower: String,
    /// Where the phrases of the setting `check.phrases` start, in order.
    pub own_phrases: Vec<usize>,
}

impl<'a> Page<'a> {
    pub fn of(source: &'a str, own_phrases: &[String]) -> Self {
        let lower = words::fold(source);
        let mut starts = Vec::new();
        for phrase in own_phrases {
            starts.extend(lower.match_indices(phrase).map(|(start, _)| start));
        }
        starts.sort_unstable();
        Self {
            source,
            lower,
            own_phrases: starts,
        }
    }

    pub fn has_own_phrase_in(&self, span: &Range<usize>) -> bool {
        let starts = &self.own_phrases;
        let next = starts.partition_point(|start| *start < span.start);
        starts.get(next).is_some_and(|start| *start < span.end)
    }
}

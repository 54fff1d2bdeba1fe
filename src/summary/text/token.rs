//! A token: one word, phrase or punctuation mark. It has tags and a place, but no text.

use crate::summary::lexicon::{Tag, Tags};
use std::ops::Range;

#[derive(Debug, Clone, Default)]
pub(in crate::summary) struct Token {
    pub tags: Tags,
    pub span: Range<usize>,
    /// Of a number, of `Task 3`, or the last part of an id.
    pub number: Option<u32>,
    /// In code, quotation marks or a link, struck through, or part of a name such as `is_pending`.
    pub is_quoted: bool,
    pub has_capital: bool,
}

impl Token {
    pub fn is(&self, tag: Tag) -> bool {
        self.tags.has(tag)
    }

    pub fn is_any(&self, tags: &[Tag]) -> bool {
        self.tags.has_any(tags)
    }

    /// A comma, a bracket, "and" or the like.
    pub fn ends_clause(&self) -> bool {
        self.is_any(&[Tag::Mark, Tag::Conjunction]) && !self.is_quoted
    }

    /// A word that carries no meaning of its own, such as "is" or "for", or punctuation.
    pub fn is_glue(&self) -> bool {
        use Tag::*;
        self.is_any(&[Mark, Link, Past, Article, Preposition, Conjunction, Until])
    }
}

/// Questions about a run of tokens.
pub(in crate::summary) trait Tokens {
    fn tags(&self) -> Tags;

    /// Whether each token has one of the tags. That is so when there are none.
    fn are_all(&self, tags: &[Tag]) -> bool;

    fn opens_with(&self, tags: &[Tag]) -> bool;

    fn closes_with(&self, tags: &[Tag]) -> bool;

    /// What is left after the leading tokens that have one of the tags.
    fn skipping(&self, tags: &[Tag]) -> &Self;

    /// The leading tokens, up to the end of their clause.
    fn first_clause(&self) -> &Self;

    /// The trailing tokens, from the start of their clause.
    fn last_clause(&self) -> &Self;

    fn has(&self, tag: Tag) -> bool {
        self.tags().has(tag)
    }

    fn has_any(&self, tags: &[Tag]) -> bool {
        self.tags().has_any(tags)
    }
}

impl Tokens for [Token] {
    fn tags(&self) -> Tags {
        self.iter()
            .fold(Tags::default(), |tags, token| tags.with(token.tags))
    }

    fn are_all(&self, tags: &[Tag]) -> bool {
        self.iter().all(|token| token.is_any(tags))
    }

    fn opens_with(&self, tags: &[Tag]) -> bool {
        self.first().is_some_and(|token| token.is_any(tags))
    }

    fn closes_with(&self, tags: &[Tag]) -> bool {
        self.last().is_some_and(|token| token.is_any(tags))
    }

    fn skipping(&self, tags: &[Tag]) -> &Self {
        let skipped = self.iter().take_while(|token| token.is_any(tags)).count();
        &self[skipped..]
    }

    fn first_clause(&self) -> &Self {
        self.split(Token::ends_clause).next().unwrap_or_default()
    }

    fn last_clause(&self) -> &Self {
        self.rsplit(Token::ends_clause).next().unwrap_or_default()
    }
}

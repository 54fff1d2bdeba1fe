//! `[To be filled in Task 2]` anywhere, and `[pending]` as a whole value.

use super::{Hit, Kind, Trigger, UnderStrict, wait};
use crate::summary::SlotKind;
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Shape, Statement, Tokens};
use crate::summary::veto::Veto;
use std::ops::Range;

pub(super) const KIND: Kind = Kind {
    id: "bracketed-slot",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[BracketPrompt]),
    vetoes: &[Veto::Quoted, Veto::Denied],
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let brackets = brackets_from(statement, index)?;
    let is_list = statement.shape == Shape::Key
        && (statement.tokens[brackets.clone()].has(Comma) || statement.label().has(ListKey));
    let is_task = statement.own_task().is_some();
    let is_described = statement.before(index).has(Describes) && !is_task;
    let is_promise = statement.tokens[index].is(Promise);
    if is_list || is_described || !(is_promise || statement.is_whole_value(&brackets)) {
        return None;
    }
    let stands_for_hash = is_task
        && statement.lists_commits()
        && !is_promise
        && !statement.tokens.has_any(wait::PERSONS_STEPS);
    let slot = if stands_for_hash || statement.is_bookkeeping() {
        SlotKind::Bookkeeping
    } else {
        SlotKind::Unfilled
    };
    Some(Hit::plain(statement, slot, brackets))
}

/// From the token that opens a bracket to the one that closes it.
pub(super) fn brackets_from(statement: &Statement, index: usize) -> Option<Range<usize>> {
    let mut rest = statement.tokens[index..].iter();
    let length = rest.position(|token| token.is(ClosingBracket))? + 1;
    Some(index..index + length)
}

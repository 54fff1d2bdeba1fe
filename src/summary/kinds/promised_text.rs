//! A promise in place of the text: "To be filled after the run", "Results will be added here".

use super::{Hit, Kind, Trigger, UnderStrict};
use crate::summary::SlotKind;
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Shape, Statement, Tokens};
use crate::summary::veto::Veto;

pub(super) const KIND: Kind = Kind {
    id: "promised-text",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[Promise]),
    vetoes: &[Veto::Quoted, Veto::Deferred, Veto::OtherWork],
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let (token, before) = (&statement.tokens[index], statement.before(index));
    let is_bookkeeping = statement.is_bookkeeping() || statement.lists_commits();
    if token.is(BracketPrompt) || is_bookkeeping || statement.shape == Shape::Row {
        return None;
    }
    let is_of_results = token.is(PromiseHere)
        && before.closes_with(&[Result])
        && !before.has_any(&[Describes, Condition]);
    if !statement.opens_value(index) && !is_of_results {
        return None;
    }
    Some(Hit::plain(statement, SlotKind::Unfilled, index..index + 1))
}

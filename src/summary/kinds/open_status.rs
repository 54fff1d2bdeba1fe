//! A field that gives a check as open: `Status: Pending` under its heading, or the key
//! `checkpoint_pending: true`.

use super::{Hit, Kind, Strength, Trigger, UnderStrict, wait};
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Shape, Statement, Tokens};

pub(super) const KIND: Kind = Kind {
    id: "open-status",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[Open]),
    vetoes: wait::VETOES,
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    if statement.shape == Shape::Heading && statement.tokens.are_all(&[Awaiting]) {
        return Some(Hit::wait(statement, index, Strength::Faint));
    }
    if !is_raised_flag(statement, index) && !is_open_field(statement, index) {
        return None;
    }
    Some(Hit::wait(statement, index, Strength::Plain))
}

fn is_raised_flag(statement: &Statement, index: usize) -> bool {
    let label = statement.label();
    let value = statement.tokens[label.len()..].skipping(&[Colon]);
    statement.shape == Shape::Key
        && index < label.len()
        && label.has_any(&[Checkpoint, PersonsCheck, Tasks])
        && value.opens_with(&[Yes, Number])
}

fn is_open_field(statement: &Statement, index: usize) -> bool {
    let is_value = statement.opens_value(index) && wait::is_predicate(statement, index);
    if !is_value || statement.shape == Shape::Row {
        return false;
    }
    let label = statement.label().skipping(&[Mark]);
    let title = statement.title;
    let is_about_a_check = statement.is_under_checks() || title.task.is_some();
    if label.is_empty() {
        let is_whole = statement.after(index).first_clause().is_empty();
        return statement.opens_section && is_whole && is_about_a_check;
    }
    if label.are_all(&[Status]) {
        let names_check = statement.after(index).first_clause().has(PersonsCheck);
        return is_about_a_check || title.is_top || names_check;
    }
    // `Result: pending`, unless a product's value is meant.
    let is_result = label.closes_with(&[Result, ChecksTitle]) && !label.has(PersonsCheck);
    let is_verdict = statement.tokens[index].has_capital || is_about_a_check;
    is_result && is_verdict && statement.tokens[index].is(StandIn)
}

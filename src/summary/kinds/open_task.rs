//! A task's own line or row, with an open status: `Task 4: Deploy — not started`.

use super::{Hit, Kind, Strength, Trigger, UnderStrict, wait};
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Statement, Tokens};

pub(super) const KIND: Kind = Kind {
    id: "open-task",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[Open]),
    vetoes: wait::VETOES,
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    statement.own_task()?;
    let before = statement.before(index);
    let is_in_first_sentence = before.len() == index;
    let lead = before.last_clause();
    let opens_clause = lead.are_all(&[Link, Checkpoint, Status]);
    // As in "Add states: draft, pending, paid".
    let is_in_a_list = before.closes_with(&[Comma]) || statement.after(index).opens_with(&[Comma]);
    let follows_and = before[..before.len() - lead.len()].closes_with(&[Conjunction]);
    if !is_in_first_sentence || !opens_clause || is_in_a_list || follows_and {
        return None;
    }
    if !wait::is_predicate(statement, index) || is_in_title(statement, index) {
        return None;
    }
    if lacks_only_a_hash(statement, index) {
        return None;
    }
    Some(Hit::wait(statement, index, Strength::Plain))
}

/// `Task 1: Awaiting review tab`.
fn is_in_title(statement: &Statement, index: usize) -> bool {
    let words = statement.after(index).first_clause();
    let opens_title = statement.opens_value(index) && !words.is_empty();
    opens_title && !words.has_any(&[Human, Checkpoint]) && !words.closes_with(&[Person, Check])
}

/// With nobody to wait for, `pending` in a list of commits stands for the hash.
pub(super) fn lacks_only_a_hash(statement: &Statement, index: usize) -> bool {
    let tokens = &statement.tokens;
    let name = tokens.skipping(&[Mark, NumberedTask, Number]);
    // A task that only verifies has nothing to commit.
    let only_verifies = name.opens_with(&[Check]) && !tokens.has(Commit);
    let is_in_status_column = statement.column_of(index).has(Status);
    tokens[index].is(StandIn)
        && (statement.lists_commits() || tokens.has(Commit))
        && !tokens.has_any(wait::PERSONS_STEPS)
        && !statement.after(index).opens_with(&[Person])
        && !only_verifies
        && !is_in_status_column
}

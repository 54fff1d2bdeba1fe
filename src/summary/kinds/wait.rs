//! What the kinds about awaited work have in common.

use super::Strength;
use crate::summary::lexicon::Tag::{self, *};
use crate::summary::text::{Statement, Token, Tokens};
use crate::summary::veto::Veto;

pub(super) const VETOES: &[Veto] = &[
    Veto::Quoted,
    Veto::DurationLine,
    Veto::CommitSubject,
    Veto::Denied,
    Veto::Hypothetical,
    Veto::History,
    Veto::SinceSettled,
    Veto::Deferred,
    Veto::OtherWork,
    Veto::Product,
];

/// What a plan can wait for.
pub(super) const STEPS: &[Tag] = &[NumberedTask, Checkpoint, PersonsCheck];
/// The steps that only a person can take.
pub(super) const PERSONS_STEPS: &[Tag] = &[Checkpoint, PersonsCheck];

/// How surely a wait in this sentence is for the plan's own step, by what the sentence names.
pub(super) fn strength(statement: &Statement, index: usize) -> Strength {
    let sentence = statement.sentence(index);
    let names_task = sentence.has(NumberedTask) || statement.own_task().is_some();
    if names_task && sentence.has_any(&[Checkpoint, PersonsCheck, Actor]) {
        return Strength::Plain;
    }
    let is_under_checkpoint =
        statement.title.own.has(Checkpoint) && sentence.has_any(&[Actor, Check]);
    if names_task || is_under_checkpoint || sentence.has(Checkpoint) {
        return Strength::Likely;
    }
    // "User approval" is as often a feature, so where it stands matters.
    if sentence.has(PersonsCheck) && (sentence.has(Human) || statement.reports_status()) {
        return Strength::Likely;
    }
    if statement.reports_status() {
        return Strength::Faint;
    }
    Strength::Guess
}

/// "is pending" and "pending until Friday", but not "the pending queue".
pub(super) fn is_predicate(statement: &Statement, index: usize) -> bool {
    let after = statement.after(index);
    !statement.tokens[index].is(Adjective)
        || after.first().is_none_or(Token::is_glue)
        || after.opens_with(&[Person, Checkpoint, NumberedTask])
}

/// The index of the step that the token is said of.
///
/// That is the nearest step before it, if only small words stand between ("Task 3 is still …"), or
/// if a person's step heads the clause ("Manual test of the menu: …").
pub(super) fn subject_of(statement: &Statement, index: usize) -> Option<usize> {
    let before = statement.before(index);
    // A checkpoint's type is usually written as code.
    let is_step = |token: &Token| token.is_any(STEPS) && (!token.is_quoted || token.is(Checkpoint));
    let position = before.iter().rposition(is_step)?;
    let (lead, step, between) = (
        &before[..position],
        &before[position],
        &before[position + 1..],
    );
    let subject = index - before.len() + position;
    if between.closes_with(&[Comma]) && !step.is_any(PERSONS_STEPS) {
        return None;
    }
    if between.are_all(&[
        Mark,
        Link,
        Past,
        Conjunction,
        Status,
        Check,
        Person,
        Filler,
        Number,
    ]) {
        return Some(subject);
    }
    let heads_clause = step.is_any(PERSONS_STEPS)
        && !lead.last_clause().has(Preposition)
        && between.opens_with(&[Mark, Preposition, Link]);
    let last_clause = between.last_clause();
    let is_status = last_clause.are_all(&[Link, Past]) && !between.closes_with(&[Comma]);
    let is_same_clause = last_clause.len() == between.len() && between.closes_with(&[Link, Past]);
    if heads_clause && (is_status || is_same_clause) {
        return Some(subject);
    }
    None
}

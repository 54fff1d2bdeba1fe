//! A checkpoint that is worded as a need: "The checkpoint requires human verification",
//! `## Checkpoint: approval required`.

use super::{Hit, Kind, Strength, Trigger, UnderStrict, wait};
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Shape, Statement, Token, Tokens};

pub(super) const KIND: Kind = Kind {
    id: "needs-person",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[Needs, Needed]),
    vetoes: wait::VETOES,
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let before = statement.before(index);
    let is_in_checkpoint = statement.sentence(index).has(Checkpoint);
    if !is_in_checkpoint || statement.shape == Shape::Key || !asks_for_a_person(statement, index) {
        return None;
    }
    let is_about_it = before.has_any(&[Checkpoint, NumberedTask]);
    let strength = if is_about_it {
        Strength::Likely
    } else {
        Strength::Faint
    };
    Some(Hit::wait(statement, index, strength).may_be_over())
}

/// "requires a person", "the user must" or "human review is required", but not "required a fix".
pub(super) fn asks_for_a_person(statement: &Statement, index: usize) -> bool {
    let (lead, after) = (
        statement.before(index).last_clause(),
        statement.after(index),
    );
    let word = &statement.tokens[index];
    if word.is(Needs) {
        let object = after.skipping(&[Article, Filler]);
        let is_to_be_made =
            lead.has(PersonsCheck) && (word.is(Future) || after.opens_with(&[Future]));
        // Not "requires user write access".
        let rest = object.skipping(&[Actor, Errand]);
        let is_person = object.opens_with(&[Actor]) && rest.first().is_none_or(Token::is_glue);
        return is_person
            || object.opens_with(&[PersonsCheck])
            || word.is(Actor)
            || lead.closes_with(&[Actor])
            || is_to_be_made;
    }
    let needed = statement
        .before(index)
        .iter()
        .rfind(|token| !token.is_any(&[Link, Past, ClosingParen]));
    let is_predicate = after.is_empty() || after.opens_with(&[Mark, Preposition, Conjunction]);
    let is_check = needed.is_some_and(|needed| needed.is_any(wait::PERSONS_STEPS));
    let is_errand = statement.shape == Shape::Heading && lead.has_any(&[Check, Errand]);
    is_predicate && (is_check || is_errand)
}

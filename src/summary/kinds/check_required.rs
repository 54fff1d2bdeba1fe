//! A person is needed, though no checkpoint is named: `## Human Verification Required`,
//! "Task 3 needs a manual test", "Task 3 is left to the user".

use super::needs_person::asks_for_a_person;
use super::{Hit, Kind, Strength, Trigger, UnderStrict, wait};
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Shape, Statement, Tokens};

pub(super) const KIND: Kind = Kind {
    id: "check-required",
    under_strict: UnderStrict::Passes,
    trigger: Trigger::Word(&[Needs, Needed, HandedOver]),
    vetoes: wait::VETOES,
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let (before, sentence) = (statement.before(index), statement.sentence(index));
    let strength = if statement.tokens[index].is(HandedOver) {
        wait::subject_of(statement, index)?;
        Strength::Faint
    } else if statement.shape == Shape::Key || !asks_for_a_person(statement, index) {
        return None;
    } else if statement.shape == Shape::Heading && before.has(Human) && before.has(PersonsCheck) {
        Strength::Likely
    } else if sentence.has(PersonsCheck) && is_about_the_work(statement, index) {
        Strength::Faint
    } else if statement.reports_status() {
        Strength::Guess
    } else {
        return None;
    };
    Some(Hit::wait(statement, index, strength).may_be_over())
}

fn is_about_the_work(statement: &Statement, index: usize) -> bool {
    let sentence = statement.sentence(index);
    sentence.has(NumberedTask) || (sentence.has(Human) && statement.reports_status())
}

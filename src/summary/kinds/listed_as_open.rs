//! A person's task, listed under `## Pending` or `## Remaining Tasks`.

use super::{Hit, Kind, Strength, Trigger, UnderStrict, wait};
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Shape, Statement, Tokens};
use crate::summary::veto::Veto;

pub(super) const KIND: Kind = Kind {
    id: "listed-as-open",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Heading(&[OpenTitle]),
    vetoes: &[Veto::Quoted, Veto::CommitSubject],
    find,
};

fn find(statement: &Statement, first: usize) -> Option<Hit> {
    statement.own_task()?;
    let is_listed = statement.title.opening.has(OpenTitle) && statement.shape != Shape::Heading;
    let sentence = statement.sentence(first);
    let is_over = sentence.has_any(&[Past, Approved, PutOff, Excused])
        || sentence.closes_with(&[Done, Passed]);
    if !is_listed || is_over || !sentence.has_any(wait::PERSONS_STEPS) {
        return None;
    }
    Some(Hit::wait(statement, first, Strength::Plain))
}

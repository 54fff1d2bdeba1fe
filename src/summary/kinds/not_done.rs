//! A step that was left out: "Task 4 (checkpoint:human-verify) was not executed."

use super::{Hit, Kind, Strength, Trigger, UnderStrict, wait};
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Statement, Tokens};
use crate::summary::veto::Veto;

pub(super) const KIND: Kind = Kind {
    id: "not-done",
    under_strict: UnderStrict::Passes,
    trigger: Trigger::Word(&[Undone]),
    vetoes: VETOES,
    find,
};

/// Those of any wait but `History`: what was not done is still not done.
const VETOES: &[Veto] = &[
    Veto::Quoted,
    Veto::DurationLine,
    Veto::CommitSubject,
    Veto::Denied,
    Veto::Hypothetical,
    Veto::SinceSettled,
    Veto::Deferred,
    Veto::OtherWork,
    Veto::Product,
];

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let lead = statement.before(index).last_clause();
    if !lead.has(Past) && !statement.tokens[index].is(Past) {
        return None;
    }
    let subject = wait::subject_of(statement, index)?;
    let strength = match wait::strength(statement, index) {
        Strength::Plain => Strength::Likely,
        Strength::Likely if statement.tokens[subject].is(Checkpoint) => Strength::Likely,
        // A plain task may have been dropped for a good reason, and a manual test optional.
        _ => Strength::Faint,
    };
    Some(
        Hit::wait(statement, index, strength)
            .said_of(subject)
            .may_be_over(),
    )
}

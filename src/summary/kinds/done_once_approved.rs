//! Completion with a condition: "The phase is done once the Task 3 checkpoint is approved."

use super::{Hit, Kind, Strength, Trigger, UnderStrict};
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Statement, Tokens};
use crate::summary::veto::Veto;

pub(super) const KIND: Kind = Kind {
    id: "done-once-approved",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[Until]),
    vetoes: &[Veto::Quoted, Veto::History, Veto::OtherWork, Veto::Product],
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let (sentence, after) = (statement.sentence(index), statement.after(index));
    let condition = after.split(|token| token.is(Comma)).next()?;
    let awaits_a_person = condition.has_any(&[Actor, Checkpoint, PersonsCheck])
        && condition.has_any(&[Approved, Passed, Passes]);
    if !awaits_a_person || sentence.has(Past) {
        return None;
    }
    let lead = statement.before(index).last_clause();
    let claims_done = lead.has_any(&[Done, Undone]) && lead.has_any(&[NumberedTask, Plan, Phase]);
    let names_step = sentence.has_any(&[NumberedTask, Checkpoint]);
    let strength = if names_step && (claims_done || statement.reports_status()) {
        Strength::Likely
    } else if claims_done {
        Strength::Faint
    } else {
        return None;
    };
    Some(Hit::wait(statement, index, strength).may_be_over())
}

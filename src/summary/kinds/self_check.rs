//! `## Self-Check: FAILED`, or such a verdict as the first word under that heading.

use super::{Hit, Kind, Trigger, UnderStrict};
use crate::summary::SlotKind;
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Statement, Tokens};
use crate::summary::veto::Veto;

pub(super) const KIND: Kind = Kind {
    id: "self-check",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[Failed, Open, StandIn]),
    vetoes: &[Veto::Denied, Veto::SinceSettled],
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let before = statement.tokens[..index].skipping(&[Mark]);
    let title = statement.title.own;
    let is_labelled = before.opens_with(&[SelfCheck]);
    let answers_heading = statement.opens_section && title.has(SelfCheck) && !title.has(Passed);
    let is_verdict = before.are_all(&[SelfCheck, Mark, Result, Status]);
    if !is_verdict || !(is_labelled || answers_heading) {
        return None;
    }
    Some(Hit::plain(statement, SlotKind::SelfCheck, index..index + 1))
}

//! `**Result:** TBD`, or a section that says only that.

use super::{Hit, Kind, Trigger, UnderStrict};
use crate::summary::SlotKind;
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Shape, Statement, Tokens};
use crate::summary::veto::Veto;

pub(super) const KIND: Kind = Kind {
    id: "stand-in-value",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[StandIn]),
    vetoes: &[
        Veto::Quoted,
        Veto::SinceSettled,
        Veto::Deferred,
        Veto::OtherWork,
    ],
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let token = &statement.tokens[index];
    let is_whole = statement.opens_value(index) && statement.after(index).first_clause().is_empty();
    // "Pending" is a wait, which `open_status` finds.
    if !is_whole || token.is(Open) || statement.shape == Shape::Row || statement.is_bookkeeping() {
        return None;
    }
    let (label, title) = (statement.label(), statement.title);
    let is_about_checks = statement.is_under_checks() || title.all.has(Result);
    let is_own_slot = if label.is_empty() {
        statement.opens_section && (is_about_checks || title.task.is_some() || token.is(Undecided))
    } else if label.are_all(&[Status]) {
        is_about_checks || title.is_top || title.task.is_some()
    } else {
        label.has_any(&[Result, ChecksTitle, Checkpoint])
            || (is_about_checks && token.is(Undecided))
    };
    if !is_own_slot {
        return None;
    }
    Some(Hit::plain(statement, SlotKind::Unfilled, index..index + 1))
}

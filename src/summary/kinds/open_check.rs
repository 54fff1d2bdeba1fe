//! A task or a check, then an open word: "The checkpoint is still pending", "UAT: not yet run".

use super::open_task::lacks_only_a_hash;
use super::{Hit, Kind, Strength, Trigger, UnderStrict, wait};
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Statement, Tokens};

pub(super) const KIND: Kind = Kind {
    id: "open-check",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[Open]),
    vetoes: wait::VETOES,
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    if !wait::is_predicate(statement, index) {
        return None;
    }
    let Some(subject) = wait::subject_of(statement, index) else {
        return of_anybodys_check(statement, index);
    };
    // What follows `Task 2:` is the task's name or its status, which `open_task` tells apart.
    let is_task_line = statement.own_task().is_some() && statement.tokens[subject].is(NumberedTask);
    let follows_label = statement.tokens[subject + 1].is_any(&[Colon, Dash, CellEnd]);
    if is_task_line && (follows_label || lacks_only_a_hash(statement, index)) {
        return None;
    }
    let hit = Hit::wait(statement, index, wait::strength(statement, index)).said_of(subject);
    if !statement.tokens[index].is(Stopped) {
        return Some(hit);
    }
    // "The checkpoint is paused" is a state, but "the checkpoint paused the run" a story.
    if statement.before(index).closes_with(&[Link, Mark]) {
        return Some(hit.may_be_over());
    }
    None
}

/// "Verification pending", with no word on who is to do it.
fn of_anybodys_check(statement: &Statement, index: usize) -> Option<Hit> {
    let lead = statement.before(index).last_clause();
    let is_bare = lead.has(Check) && lead.are_all(&[Article, Filler, Check, Link]);
    if !is_bare || !statement.reports_status() {
        return None;
    }
    Some(Hit::wait(statement, index, Strength::Faint))
}

//! A stand-in for a hash or a time: `**Plan metadata:** pending`, `duration: Xmin`.

use super::{Hit, Kind, Trigger, UnderStrict};
use crate::summary::SlotKind;
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Shape, Statement, Tokens};

pub(super) const KIND: Kind = Kind {
    id: "unfilled-bookkeeping",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[StandIn, BlankHash, BlankTime]),
    vetoes: &[],
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let is_unfilled = if statement.tokens[index].is(BlankTime) {
        statement.is_bookkeeping()
    } else {
        stands_for_an_entry(statement, index)
    };
    if !is_unfilled {
        return None;
    }
    Some(Hit::plain(
        statement,
        SlotKind::Bookkeeping,
        index..index + 1,
    ))
}

fn stands_for_an_entry(statement: &Statement, index: usize) -> bool {
    let (tokens, before) = (&statement.tokens, &statement.tokens[..index]);
    if !before.is_empty() && !before.closes_with(&[Mark, Commit]) {
        return false;
    }
    if statement.column_of(index).has(Commit) {
        return true;
    }
    let lists_commits = statement.shape != Shape::Row && statement.lists_commits();
    let is_tasks_commit = statement.own_task().is_some() && (lists_commits || tokens.has(Commit));
    let opens_entry = lists_commits && before.closes_with(&[OpeningParen]) && index == 1;
    !tokens.has(Hash) && (statement.is_bookkeeping() || is_tasks_commit || opens_entry)
}

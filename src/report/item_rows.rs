//! Each item's row, as its own status gives it, before any rule has added to it.

use super::Row;
use crate::base::text::shorten;
use crate::base::time::{DAY, Time};
use crate::facts::Doubt;
use crate::handoff::{Handoff, Item, Status};
use crate::rules::{DoneProof, Priority, RowState};

pub(super) fn of(handoff: &Handoff, now: Time) -> Vec<Row> {
    let first_next = handoff
        .in_flight
        .iter()
        .find(|item| item.status == Status::Next);
    let as_row = |item: &Item| Row {
        priority: priority(&item.status),
        state: state(item, first_next, now),
        context: item.context.clone(),
        action: action(item),
        is_found: false,
        ..Row::found(item.id.clone(), item.text.clone())
    };
    handoff.in_flight.iter().map(as_row).collect()
}

fn priority(status: &Status) -> Priority {
    match status {
        Status::Blocking => Priority::Blocking,
        Status::Uncommitted => Priority::Uncommitted,
        Status::Next | Status::Unknown(_) => Priority::Next,
        Status::Deferred => Priority::Deferred,
        Status::Background => Priority::Background,
        Status::Done | Status::Dropped => Priority::Done,
    }
}

fn state(item: &Item, first_next: Option<&Item>, now: Time) -> RowState {
    match &item.status {
        Status::Blocking if item.human => RowState::WaitsForPerson,
        Status::Blocking => RowState::Blocked,
        Status::Uncommitted => RowState::NeedsCommit { files: None },
        Status::Next if item.human => RowState::ForPerson,
        Status::Next if first_next.is_some_and(|first| first.id == item.id) => RowState::InProgress,
        Status::Next => RowState::Queued,
        Status::Deferred => {
            let days = now.seconds_since(item.since.unwrap_or(now)) / DAY;
            RowState::Deferred {
                days: days.max(0) as usize,
            }
        }
        Status::Background => RowState::Unknown(Doubt::NoPid),
        Status::Done => RowState::Done(DoneProof::None),
        Status::Dropped => RowState::Dropped {
            why: item.why.clone(),
        },
        Status::Unknown(word) => RowState::UnknownStatus(word.clone()),
    }
}

fn action(item: &Item) -> Option<String> {
    let id = &item.id;
    let short = shorten(&item.text, 90);
    let name = short.trim_end_matches('.');
    let then_close = format!("Then run `gsd done {id}`.");
    Some(match item.status {
        Status::Blocking if item.human => {
            format!("{} needs you. {then_close}", headline(&item.text))
        }
        Status::Blocking => format!("Unblock: {name}. {then_close}"),
        Status::Uncommitted => format!("Commit: {name}."),
        Status::Next => format!("{name}. {then_close}"),
        Status::Unknown(_) => format!("Give it a status with `gsd edit {id} --status STATUS`."),
        Status::Deferred | Status::Background | Status::Done | Status::Dropped => return None,
    })
}

/// An item's first words, for a sentence about it.
pub(super) fn headline(text: &str) -> String {
    let before_dash = text.split(" — ").next().unwrap_or(text);
    shorten(before_dash, 70).trim_end_matches('.').to_owned()
}

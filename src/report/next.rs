//! The one thing to do next.

use super::Row;
use super::item_rows::headline;
use crate::base::text::shorten;
use crate::planning::Tree;
use crate::rules::{Priority, RowState, RuleId};

pub(super) fn choose(tree: &Tree, rows: &[Row]) -> Option<String> {
    top_action(rows).or_else(|| when_nothing_presses(tree, rows))
}

fn top_action(rows: &[Row]) -> Option<String> {
    let presses = |row: &&Row| {
        row.priority < Priority::Deferred
            || matches!(row.state, RowState::MovedOn | RowState::HandoffElsewhere)
    };
    let top = rows.iter().find(presses)?;

    // A SUMMARY that claims too much is put right by doing the check that it waits for.
    let claims_too_much =
        top.priority == Priority::Contradiction && top.rule == Some(RuleId::UnfilledSummary);
    let is_check =
        |row: &&Row| row.priority == Priority::Blocking && row.state == RowState::WaitsForPerson;
    match rows.iter().find(is_check) {
        Some(check) if claims_too_much && check.is_found => check.action.clone(),
        Some(check) if claims_too_much => Some(format!(
            "{} needs you. Then fill in the SUMMARY and run `gsd done {}`.",
            headline(&check.text),
            check.id
        )),
        _ => top.action.clone(),
    }
}

fn when_nothing_presses(tree: &Tree, rows: &[Row]) -> Option<String> {
    let has_row = |priority: Priority| rows.iter().any(|row| row.priority == priority);
    let state = tree.state.as_ref();
    let suggestion = if state.is_some_and(|state| state.is_between_milestones()) {
        "Start the next milestone".to_owned()
    } else if let Some(state) = state
        && state.phase.is_none()
        && state.calls_complete.is_none()
        && let Some(status) = &state.status
    {
        format!(
            "STATE.md says: {}",
            shorten(status, 80).trim_end_matches('.')
        )
    } else if has_row(Priority::Deferred) {
        "Take up something deferred, or new work".to_owned()
    } else if has_row(Priority::Background) {
        "Wait for the job".to_owned()
    } else {
        return None;
    };
    Some(format!("Nothing is blocking or under way. {suggestion}."))
}

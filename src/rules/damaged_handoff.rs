//! `damaged-handoff`: HANDOFF.md cannot be read.

use super::{Finding, Priority, RowState, RuleId, Turn};
use crate::facts::Facts;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let Some(error) = &facts.loaded.damage else {
        return Vec::new();
    };
    let mut evidence = facts.handoff_says(&error.message);
    evidence.line = error.line;
    // Every copy that `gsd` wrote has a version.
    let has_good_copy = facts.handoff().version != 0;
    let shown = if has_good_copy {
        "Showing the last good copy"
    } else {
        "There is no good copy to show"
    };
    let action = format!(
        "Fix {}: {}. Or run `gsd pause`, which keeps the damaged file in the history.",
        evidence.place(),
        error.hint.as_deref().unwrap_or("see the message")
    );
    let finding = Finding::found("damaged handoff", format!("{error}. {shown}"))
        .rank(Priority::Contradiction, RowState::Damaged)
        .turn(Turn::Repair)
        .rule(RuleId::DamagedHandoff)
        .evidence([evidence])
        .action(action);
    vec![finding]
}

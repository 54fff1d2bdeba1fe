//! An item that has been done on a branch whose work is not here yet. It stays open.

use crate::facts::Facts;
use crate::memory::Branch;
use crate::rules::{Finding, RowState, Turn};

pub(in crate::rules) fn find(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, item, _) in facts.items() {
        let Some(branch) = facts.loaded.done_elsewhere.get(&item.key) else {
            continue;
        };
        let finding = Finding::about_item(index)
            .state(RowState::DoneOn(branch.clone()))
            .evidence([facts.handoff_says(&format!("it was closed on {branch}"))]);
        // Once that branch has gone, its work may never come.
        findings.push(match branch {
            Branch::Deleted(_) => finding,
            _ => finding.turn(Turn::Never).action(format!("Merge {branch}.")),
        });
    }
    findings
}

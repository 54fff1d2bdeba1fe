//! `failed-verify`: the last result of an item's `verify` command, and whether it still holds.

use super::{Finding, Priority};
use crate::base::evidence::Evidence;
use crate::facts::Facts;
use crate::handoff::Status;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let judged = facts
        .items()
        .enumerate()
        .filter_map(|(at, (item, checked))| {
            let command = item
                .verify
                .as_deref()
                .filter(|_| item.status != Status::Dropped)?;
            let finding = Finding::about(at).evidence([
                Evidence::file(&facts.handoff_path).saying(&format!("verify: {command}"))
            ]);
            let Some(run) = &checked.verify else {
                return Some(if item.status == Status::Done {
                    finding.aside("verify not run")
                } else {
                    finding
                });
            };
            let outcome = if run.passed {
                "verify passed"
            } else {
                "verify failed"
            };
            Some(match run.tree_changed {
                Some(true) => finding.aside(format!("{outcome}, tree changed since")),
                _ if !run.passed && item.status == Status::Done => finding
                    .rank(Priority::Contradiction, "VERIFY FAILED")
                    .rule("failed-verify")
                    .action(format!(
                        "Mend it and run `gsd verify {0}`, or reopen it with `gsd edit {0}`.",
                        item.id
                    )),
                Some(false) => finding.aside(outcome),
                None => finding.aside(format!("{outcome} when last run")),
            })
        });
    judged.collect()
}

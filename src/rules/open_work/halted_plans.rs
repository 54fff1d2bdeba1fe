//! Plans whose SUMMARY says that they stopped early, for another reason than a checkpoint.

use crate::base::phrases::Phrases;
use crate::facts::Facts;
use crate::handoff::Status;
use crate::planning::{Phase, Plan};
use crate::rules::{Finding, Fold, Priority, RowState, Turn};
use crate::summary;

pub(in crate::rules) fn find(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for phase in facts.tree.phases.iter().chain(&facts.tree.quick) {
        findings.extend(
            phase
                .plans
                .iter()
                .filter_map(|plan| judge(facts, phase, plan)),
        );
    }
    findings
}

fn judge(facts: &Facts, phase: &Phase, plan: &Plan) -> Option<Finding> {
    let summary = phase.summary_of(plan)?;
    let status = summary.claims.unfinished.as_ref()?;
    let is_halted = summary.claims.halted;

    let has_checkpoint_row = facts
        .wait_in(summary)
        .is_some_and(|wait| !wait.checkpoints.is_empty() && !wait.is_settled());
    let is_reviewed = !is_halted && (phase.is_accepted() || phase.is_verified());
    let is_given_up = Phrases::of(&status.text).has(&["superseded", "abandoned"]);
    let mut items = facts.handoff().open_items();
    let is_an_item =
        items.any(|item| item.status == Status::Blocking && plan.is_mentioned_in(&item.text));
    if has_checkpoint_row || is_reviewed || is_given_up || is_an_item {
        return None;
    }

    let path = &summary.path;
    let word = if is_halted { "halted" } else { "unfinished" };
    let finding = Finding::found(
        format!("halted {path}"),
        format!("Plan {} is {word}, as its SUMMARY says", plan.id),
    )
    .evidence([summary::evidence(path, status)])
    .action(format!(
        "Read {path} for why it stopped, then finish the plan."
    ));
    Some(
        if !facts.workflow.is_in(phase) && !facts.has_changed(path) {
            finding.folded(Fold::UnfinishedSummaries, &plan.id)
        } else if is_halted {
            finding
                .rank(Priority::Blocking, RowState::Halted)
                .turn(Turn::Blocker)
        } else {
            // Upstream counts such a plan as run, so the workflow is not stopped at it.
            finding
                .rank(Priority::Next, RowState::Unfinished)
                .turn(Turn::Leftover)
        },
    )
}

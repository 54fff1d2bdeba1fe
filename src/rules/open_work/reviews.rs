//! VERIFICATION and UAT files that have not passed, and what each says to check.
//!
//! The one that the workflow is stopped at stands for the next step. One that the owner has worked
//! past is kept for later.

use crate::base::text::first_that_fit;
use crate::facts::Facts;
use crate::planning::workflow::{self, Step};
use crate::planning::{Phase, Review, ReviewOutcome};
use crate::rules::finding::file_label;
use crate::rules::{Finding, Fold, Priority, RowState, Turn};

/// How much of a row the list of checks may take.
const CHECKS_CHARS: usize = 160;

pub(in crate::rules) fn find(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for phase in facts.tree.phases.iter().chain(&facts.tree.quick) {
        findings.extend(
            phase
                .reviews
                .iter()
                .filter_map(|review| judge(facts, phase, review)),
        );
    }
    findings
}

fn judge(facts: &Facts, phase: &Phase, review: &Review) -> Option<Finding> {
    if review.outcome == ReviewOutcome::Passed
        || workflow::is_superseded(review, phase, &facts.timeline)
    {
        return None;
    }
    let path = review.at.path.as_deref()?;
    let finding = Finding::found(format!("review {path}"), describe(phase, review, path))
        .evidence([review.at.clone()])
        .action(action(facts, phase, review, path))
        .waiting_since(path);

    let stopped_at = facts.workflow.step.as_ref().and_then(Step::review);
    if stopped_at.is_some_and(|current| current.at.path == review.at.path) {
        return Some(match review.outcome {
            ReviewOutcome::Gaps => finding
                .rank(Priority::Blocking, RowState::GapsFound)
                .turn(Turn::Workflow),
            // The checkpoint's row already asks this person to look at the work.
            _ if has_open_checkpoint(facts, phase) => {
                finding.rank(Priority::Deferred, RowState::StillOpen)
            }
            _ => finding
                .rank(Priority::Blocking, RowState::WaitsForPerson)
                .turn(Turn::Review),
        });
    }
    if review.outcome == ReviewOutcome::Gaps && facts.workflow.is_in(phase) {
        return Some(gaps_being_closed(facts, phase, finding));
    }
    if facts.is_live(phase, path) {
        return Some(finding.rank(Priority::Deferred, RowState::StillOpen));
    }
    Some(finding.folded(Fold::Reviews, &phase.label()))
}

fn has_open_checkpoint(facts: &Facts, phase: &Phase) -> bool {
    facts
        .waits
        .iter()
        .any(|wait| wait.is_current() && wait.has_row() && wait.phase.path == phase.path)
}

/// They stop the phase until its plans have run. Next is the plan or the new review, not this row.
fn gaps_being_closed(facts: &Facts, phase: &Phase, finding: Finding) -> Finding {
    let command = facts.step_command().unwrap_or_default();
    match &facts.workflow.step {
        Some(Step::Execute(running, _)) if running.path == phase.path => finding
            .rank(Priority::Blocking, RowState::GapsFound)
            .turn(Turn::Never)
            .action(format!(
                "Run the plans that are left (`{command}`), then verify again."
            )),
        Some(Step::Verify(_)) => finding
            .rank(Priority::Deferred, RowState::StillOpen)
            .action(format!(
                "Check that the work since has closed them (`{command}`)."
            )),
        _ => finding.rank(Priority::Deferred, RowState::StillOpen),
    }
}

fn describe(phase: &Phase, review: &Review, path: &str) -> String {
    let kind = if review.is_uat { "UAT" } else { "verification" };
    let outcome = match review.outcome {
        ReviewOutcome::Gaps => "found gaps",
        ReviewOutcome::NeedsPerson if !review.is_uat => "needs a person",
        _ => "is unfinished",
    };
    let text = format!("{} {kind} {outcome} ({})", phase.label(), file_label(path));
    match first_that_fit(&review.to_check, CHECKS_CHARS) {
        Some(checks) => format!("{text}: {checks}"),
        None => text,
    }
}

fn action(facts: &Facts, phase: &Phase, review: &Review, path: &str) -> String {
    let label = phase.label().to_lowercase();
    match (review.outcome, &phase.id) {
        (ReviewOutcome::Gaps, Some(id)) => {
            let command = facts.command(&format!("plan-phase {id} --gaps"));
            format!("Plan {label} again, for the gaps in {path} (`{command}`).")
        }
        (_, Some(id)) => {
            let command = facts.command(&format!("verify-work {id}"));
            format!("For you: verify {label} by the checks in {path} (`{command}`).")
        }
        (_, None) => format!("Work through {path}."),
    }
}

//! `state-mismatch`: STATE.md or ROADMAP.md calls a phase complete while a plan there has no
//! SUMMARY, or a halted one.

use super::finding::file_label;
use super::{Finding, Fold, Priority, RowState, RuleId};
use crate::base::evidence::Evidence;
use crate::base::text::some_of;
use crate::base::warning::Warning;
use crate::facts::Facts;
use crate::planning::{Phase, Plan, workflow};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    facts
        .tree
        .phases
        .iter()
        .filter_map(|phase| judge(facts, phase))
        .collect()
}

fn judge(facts: &Facts, phase: &Phase) -> Option<Finding> {
    let unexecuted: Vec<&Plan> = phase.unexecuted().collect();
    let first_plan = unexecuted.first()?;
    let claims = workflow::completion_claims(facts.tree, phase);
    let first_claim = claims.first()?;

    let (halted, missing): (Vec<&Plan>, Vec<&Plan>) =
        unexecuted.iter().partition(|plan| plan.summary.is_some());
    let (plans, fault) = match (missing.len(), halted.len()) {
        (0, 1) => (&halted, "is halted"),
        (0, _) => (&halted, "are halted"),
        (1, _) => (&missing, "has no SUMMARY"),
        (_, _) => (&missing, "have no SUMMARY"),
    };
    let ids: Vec<&str> = plans.iter().map(|plan| plan.id.as_str()).collect();
    let claimant = file_label(first_claim.path.as_deref()?);
    let text = format!(
        "{claimant} calls {} complete, but {} {fault}",
        phase.label(),
        some_of(&ids, 3)
    );
    let action = format!(
        "Finish plan {} and its SUMMARY, or withdraw the claim at {}.",
        first_plan.id,
        first_claim.place()
    );
    let finding = Finding::found(format!("mismatch {}", phase.path), text)
        .rank(Priority::Contradiction, RowState::Contradiction)
        .rule(RuleId::StateMismatch)
        .evidence(claims.into_iter().cloned())
        .evidence(unexecuted.iter().map(|plan| Evidence::file(&plan.path)))
        .action(action);

    // A passed review shows that the work was done and only the paperwork is missing.
    let is_only_paperwork = !missing.is_empty() && (phase.is_verified() || phase.is_accepted());
    let is_live = unexecuted
        .iter()
        .any(|plan| facts.is_live(phase, &plan.path));
    if is_live && !is_only_paperwork {
        return Some(finding);
    }
    Some(finding.folded(Fold::MissingSummaries, &phase.label()))
}

/// A STATE.md that is merely behind contradicts nothing.
pub(super) fn lag(facts: &Facts) -> Option<Warning> {
    let tree = facts.tree;
    let stated = tree.state.as_ref()?.phase_id.as_ref()?;
    let last_executed = tree.last_executed()?;
    let executed = last_executed.id.as_ref()?;
    if executed <= stated || tree.is_shipped(last_executed) {
        return None;
    }
    Some(Warning::StateBehind {
        stated: stated.to_string(),
        executed: executed.to_string(),
    })
}

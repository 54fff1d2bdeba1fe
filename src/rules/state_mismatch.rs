//! `state-mismatch`: STATE.md or ROADMAP.md calls a phase complete while a plan there has no SUMMARY, or a halted one.

use super::{Finding, Fold, Priority, short_name};
use crate::base::evidence::Evidence;
use crate::base::text::some_of;
use crate::facts::Facts;
use crate::planning::{Phase, Plan};

const FOLD: Fold = Fold {
    plural: "earlier phases are called complete with a SUMMARY missing",
    status: "Unverified",
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    facts
        .tree
        .phases
        .iter()
        .filter_map(|phase| judge(facts, phase))
        .collect()
}

/// The lines that call this phase complete.
pub(super) fn claims<'f>(facts: &'f Facts, phase: &Phase) -> Vec<&'f Evidence> {
    let tree = facts.tree;
    let Some(id) = phase
        .id
        .as_ref()
        .filter(|id| tree.phase(id).is_some_and(|own| own.path == phase.path))
    else {
        return Vec::new();
    };
    let by_state = tree
        .state
        .as_ref()
        .filter(|state| state.phase_id.as_ref() == Some(id))
        .and_then(|state| state.calls_complete.as_ref());
    by_state
        .into_iter()
        .chain(
            tree.roadmap
                .phase(id)
                .and_then(|listed| listed.complete.as_ref()),
        )
        .collect()
}

fn judge(facts: &Facts, phase: &Phase) -> Option<Finding> {
    let unexecuted: Vec<&Plan> = phase.unexecuted().collect();
    let first = unexecuted.first()?;
    let claims = claims(facts, phase);
    let claimant = short_name(claims.first()?.path.as_deref()?);
    let is_halted = unexecuted.iter().all(|plan| plan.summary.is_some());
    let ids: Vec<&str> = unexecuted
        .iter()
        .filter(|plan| plan.summary.is_some() == is_halted)
        .map(|plan| plan.id.as_str())
        .collect();
    let fault = match (is_halted, ids.len()) {
        (true, 1) => "is halted",
        (true, _) => "are halted",
        (false, 1) => "has no SUMMARY",
        (false, _) => "have no SUMMARY",
    };
    // A passed verification shows that the work was done and only the paperwork is missing.
    let is_live = unexecuted
        .iter()
        .any(|plan| facts.is_live(phase, &plan.path))
        && (is_halted || !(phase.is_verified() || phase.is_accepted()));
    let finding = Finding::found(
        format!("mismatch {}", phase.path),
        format!(
            "{claimant} calls {} complete, but {} {fault}",
            phase.label(),
            some_of(&ids, 3)
        ),
    )
    .rank(Priority::Contradiction, "CONTRADICTION")
    .rule("state-mismatch")
    .evidence(
        claims
            .iter()
            .copied()
            .cloned()
            .chain(unexecuted.iter().map(|plan| Evidence::file(&plan.path))),
    )
    .action(format!(
        "Finish plan {} and its SUMMARY, or withdraw the claim at {}.",
        first.id,
        claims[0].place()
    ));
    Some(finding.folded_unless(is_live, FOLD, &phase.label()))
}

/// A STATE.md that is merely behind contradicts nothing.
pub(super) fn lag(facts: &Facts) -> Option<String> {
    let stated = facts.tree.state.as_ref()?.phase_id.as_ref()?;
    let executed = facts
        .tree
        .last_executed()
        .filter(|phase| !facts.tree.is_shipped(phase))?
        .id
        .as_ref()?;
    (executed > stated)
        .then(|| format!("STATE.md may be behind: it says phase {stated}, and phase {executed} already has a SUMMARY"))
}

//! The step that the planning tree says comes next: a plan to execute, or a phase to plan.

use super::{Finding, Priority, state_mismatch};
use crate::base::evidence::Evidence;
use crate::base::phrases::Phrases;
use crate::base::text::{count, shorten};
use crate::facts::Facts;
use crate::formats::phase_id::PhaseId;
use crate::planning::{Phase, Plan};

enum Step<'t> {
    Execute(&'t Plan),
    Plan(PhaseId),
}

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let finding = match next_step(facts) {
        Some(Step::Execute(plan))
            if !facts
                .handoff()
                .open_items()
                .any(|item| item.item.contains(&plan.id)) =>
        {
            let objective = plan
                .objective
                .as_deref()
                .map(|objective| format!(": {}", shorten(objective, 90)))
                .unwrap_or_default();
            Finding::found(
                format!("next {}", plan.path),
                format!("Plan {}{objective}", plan.id),
            )
            .rank(
                Priority::Next,
                if underway(facts).is_some() {
                    "In progress"
                } else {
                    "Not started"
                },
            )
            .context((!plan.checkpoints.is_empty()).then(|| {
                format!(
                    "It has {}.",
                    count(plan.checkpoints.len(), "human checkpoint")
                )
            }))
            .evidence([Evidence::file(&plan.path)])
            .action(format!("Execute {}.", plan.path))
        }
        Some(Step::Plan(id)) => {
            let listed = facts.tree.roadmap.phase(&id);
            let name = listed
                .filter(|listed| !listed.name.is_empty())
                .map(|listed| format!(": {}", shorten(&listed.name, 90)))
                .unwrap_or_default();
            Finding::found(format!("next phase {id}"), format!("Plan phase {id}{name}"))
                .rank(Priority::Next, "Not planned")
                .evidence(listed.map(|listed| listed.at.clone()))
                .action(format!("Plan phase {id} (`/gsd:plan-phase {id}`)."))
        }
        _ => return Vec::new(),
    };
    vec![finding]
}

fn next_step<'f>(facts: &'f Facts) -> Option<Step<'f>> {
    let tree = facts.tree;
    let current = tree.current_id();
    if let Some(phase) = tree
        .current()
        .filter(|phase| !phase.plans.is_empty() && !phase.is_finished())
    {
        // Where the phase is called complete, the contradiction's row already names the plan.
        return runnable(facts, phase)
            .filter(|_| state_mismatch::claims(facts, phase).is_empty())
            .map(Step::Execute);
    }
    let state = tree.state.as_ref();
    let has_no_roadmap_yet = state.is_some_and(|state| {
        current.is_none()
            && (state.is_between_milestones()
                || Phrases::of(state.status.as_deref().unwrap_or_default()).has(&["defining"]))
    });
    let calls_complete = |id: &PhaseId| {
        Some(id) == current.as_ref() && state.is_some_and(|state| state.calls_complete.is_some())
    };
    let ahead = tree
        .roadmap
        .phases
        .iter()
        .filter(|listed| listed.complete.is_none() && !listed.deferred && !listed.shipped)
        .map(|listed| &listed.id);
    let unlisted = current
        .iter()
        .chain(
            tree.phases
                .iter()
                .filter(|_| tree.roadmap.phases.is_empty())
                .filter_map(|phase| phase.id.as_ref()),
        )
        .filter(|id| tree.roadmap.phase(id).is_none());
    let is_to_do = |id: &&PhaseId| {
        Some(*id) >= current.as_ref()
            && !calls_complete(id)
            && !tree.phase(id).is_some_and(Phase::is_executed)
    };
    let id = ahead
        .chain(unlisted)
        .filter(is_to_do)
        .min()
        .filter(|_| !has_no_roadmap_yet)?;
    match tree.phase(id).filter(|phase| !phase.plans.is_empty()) {
        Some(phase) => runnable(facts, phase).map(Step::Execute),
        None => Some(Step::Plan(id.clone())),
    }
}

/// The first plan with no SUMMARY that waits neither for a halted plan nor for a job.
fn runnable<'t>(facts: &Facts, phase: &'t Phase) -> Option<&'t Plan> {
    let has_job = |plan: &Plan| {
        facts
            .tree
            .jobs
            .iter()
            .any(|job| job.plan.as_ref() == Some(&plan.id))
    };
    let mut held: Vec<&Plan> = phase
        .unexecuted()
        .filter(|plan| plan.summary.is_some() || has_job(plan))
        .collect();
    let is_named = |name: &String, plan: &Plan| {
        *name == plan.id
            || (!name.contains('-') && name.parse().ok() == plan.number && plan.number.is_some())
    };
    let is_held = |held: &[&Plan], plan: &Plan| held.iter().any(|other| other.path == plan.path);
    while let Some(plan) = phase.unexecuted().find(|plan| {
        !is_held(&held, plan)
            && plan
                .depends_on
                .iter()
                .any(|name| held.iter().any(|other| is_named(name, other)))
    }) {
        held.push(plan);
    }
    phase.unexecuted().find(|plan| !is_held(&held, plan))
}

/// The next plan, if STATE.md says that it is being executed. Plans record no progress of their own.
pub(super) fn underway<'f>(facts: &'f Facts) -> Option<&'f Plan> {
    let (state, phase) = (facts.tree.state.as_ref()?, facts.tree.current()?);
    let plan = runnable(facts, phase)?;
    let status = Phrases::of(state.status.as_deref().unwrap_or_default());
    let is_executing =
        status.has(&["executing", "in progress", "paused", "blocked"]) && !status.has(&["ready"]);
    let is_this_plan = state
        .plan
        .is_none_or(|number| plan.number.is_none_or(|own| own == number));
    (is_this_plan && (is_executing || state.at_checkpoint)).then_some(plan)
}

//! The step that the planning tree says comes next: a plan to execute, or a phase to plan.

use super::{Phase, Plan, State, Tree};
use crate::base::evidence::Evidence;
use crate::base::phrases::Phrases;
use crate::formats::phase_id::PhaseId;

pub(crate) enum Step<'t> {
    Execute(&'t Plan),
    Plan(PhaseId),
}

pub(crate) fn next_step(tree: &Tree) -> Option<Step<'_>> {
    if let Some(phase) = tree.current()
        && !phase.plans.is_empty()
        && !phase.is_finished()
    {
        // Where the phase is called complete, the contradiction's row already names the plan.
        if !completion_claims(tree, phase).is_empty() {
            return None;
        }
        return runnable(tree, phase).map(Step::Execute);
    }
    let id = first_phase_to_do(tree)?;
    match tree.phase(&id) {
        Some(phase) if !phase.plans.is_empty() => runnable(tree, phase).map(Step::Execute),
        _ => Some(Step::Plan(id)),
    }
}

fn status_words(state: &State) -> Phrases {
    Phrases::of(state.status.as_deref().unwrap_or_default())
}

fn first_phase_to_do(tree: &Tree) -> Option<PhaseId> {
    let current = tree.current_id();
    let state = tree.state.as_ref();
    let awaits_roadmap =
        |state: &State| state.is_between_milestones() || status_words(state).has(&["defining"]);
    if current.is_none() && state.is_some_and(awaits_roadmap) {
        return None;
    }
    let mut candidates: Vec<&PhaseId> = Vec::new();
    for listed in &tree.roadmap.phases {
        if listed.complete.is_none() && !listed.deferred && !listed.shipped {
            candidates.push(&listed.id);
        }
    }
    candidates.extend(current.iter().filter(|id| tree.roadmap.phase(id).is_none()));
    if tree.roadmap.phases.is_empty() {
        candidates.extend(tree.phases.iter().filter_map(|phase| phase.id.as_ref()));
    }
    let is_current_complete = state.is_some_and(|state| state.calls_complete.is_some());
    let is_ahead = |id: &PhaseId| {
        Some(id) > current.as_ref() || (Some(id) == current.as_ref() && !is_current_complete)
    };
    candidates.retain(|id| is_ahead(id) && !tree.phase(id).is_some_and(Phase::is_executed));
    candidates.into_iter().min().cloned()
}

/// The first plan with no SUMMARY that waits neither for a halted plan nor for a job.
fn runnable<'t>(tree: &Tree, phase: &'t Phase) -> Option<&'t Plan> {
    let has_job = |plan: &Plan| {
        tree.jobs
            .iter()
            .any(|job| job.plan.as_ref() == Some(&plan.id))
    };
    let (mut held, mut free): (Vec<&Plan>, Vec<&Plan>) = phase
        .unexecuted()
        .partition(|plan| plan.summary.is_some() || has_job(plan));
    while let Some(index) = free
        .iter()
        .position(|plan| held.iter().any(|other| depends_on(plan, other)))
    {
        held.push(free.remove(index));
    }
    free.first().copied()
}

fn depends_on(plan: &Plan, other: &Plan) -> bool {
    let is_its_number = |name: &str| {
        other.number.is_some() && !name.contains('-') && name.parse().ok() == other.number
    };
    plan.depends_on
        .iter()
        .any(|name| *name == other.id || is_its_number(name))
}

/// The next plan, if STATE.md says that it is being executed. Plans record no progress of their own.
pub(crate) fn underway(tree: &Tree) -> Option<&Plan> {
    let state = tree.state.as_ref()?;
    let plan = runnable(tree, tree.current()?)?;
    let status = status_words(state);
    let is_executing =
        status.has(&["executing", "in progress", "paused", "blocked"]) && !status.has(&["ready"]);
    let names_another = state.plan.is_some() && plan.number.is_some() && state.plan != plan.number;
    if names_another || !(is_executing || state.at_checkpoint) {
        return None;
    }
    Some(plan)
}

/// The lines of STATE.md and ROADMAP.md that call this phase complete.
pub(crate) fn completion_claims<'t>(tree: &'t Tree, phase: &Phase) -> Vec<&'t Evidence> {
    let Some(id) = &phase.id else {
        return Vec::new();
    };
    // Where two folders share a number, the claims are about one of them only.
    if tree.phase(id).is_none_or(|own| own.path != phase.path) {
        return Vec::new();
    }
    let mut claims = Vec::new();
    if let Some(state) = &tree.state
        && state.phase_id.as_ref() == Some(id)
    {
        claims.extend(&state.calls_complete);
    }
    claims.extend(
        tree.roadmap
            .phase(id)
            .and_then(|listed| listed.complete.as_ref()),
    );
    claims
}

//! Whether the project has moved past a handoff that another tool left.

use super::{Phase, Plan, Tree, is_archived};
use crate::base::time::{DAY, MINUTE, Time};
use crate::formats::phase_id::PhaseId;
use crate::handoff::import::Import;
use std::fmt::{self, Display};

/// Files written this close in time belong to one pause.
pub(crate) const SAME_PAUSE_SECONDS: i64 = 30 * MINUTE;
/// Work beside the phases, which finishing a plan does not end.
const SIDE_WORK_FOLDERS: [&str; 3] = ["/spikes/", "/sketches/", "/deliberations/"];

pub(crate) enum Staleness {
    Archived,
    OtherWorkstream,
    ProjectMovedOn,
    PlanFinished(String),
    PhaseBehind(PhaseId),
}

impl Display for Staleness {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Archived => out.write_str("its milestone is archived"),
            Self::OtherWorkstream => out.write_str("it belongs to another workstream"),
            Self::ProjectMovedOn => out.write_str("the project has moved on since"),
            Self::PlanFinished(plan) => write!(out, "plan {plan} has been finished since"),
            Self::PhaseBehind(phase) => write!(out, "phase {phase} is behind"),
        }
    }
}

/// `None` while the handoff is live.
pub(crate) fn of_import(tree: &Tree, path: &str, import: &Import) -> Option<Staleness> {
    if is_archived(path) {
        return Some(Staleness::Archived);
    }
    if path == "HANDOFF.md" {
        return None;
    }
    if is_in_other_workstream(tree, path) {
        return Some(Staleness::OtherWorkstream);
    }
    let Some(id) = &import.phase else {
        let is_side_work = SIDE_WORK_FOLDERS.iter().any(|folder| path.contains(folder));
        if !is_side_work && has_moved_on(tree, import.paused_at?) {
            return Some(Staleness::ProjectMovedOn);
        }
        return None;
    };
    let mut from_its_phase = tree
        .phases
        .iter()
        .filter(|phase| phase.id.as_ref() >= Some(id));
    if let Some(plan) = from_its_phase.find_map(|phase| plan_finished_since(phase, import)) {
        return Some(Staleness::PlanFinished(plan.id.clone()));
    }
    if is_behind(tree, id, import.paused_at) {
        return Some(Staleness::PhaseBehind(id.clone()));
    }
    None
}

fn is_in_other_workstream(tree: &Tree, path: &str) -> bool {
    match &tree.workstream {
        Some(name) if path.contains(&format!("/workstreams/{name}/")) => false,
        _ => path.contains("/workstreams/"),
    }
}

/// How long after the pause STATE.md was last updated.
fn state_lead(tree: &Tree, paused_at: Time) -> Option<i64> {
    Some(tree.state.as_ref()?.updated?.seconds_since(paused_at))
}

fn has_moved_on(tree: &Tree, paused_at: Time) -> bool {
    let summaries = tree.phases.iter().flat_map(|phase| &phase.summaries);
    let mut finish_dates = summaries.filter_map(|summary| summary.claims.finished_on);
    finish_dates.any(|finished| finished.day() > paused_at.day())
        || state_lead(tree, paused_at) > Some(2 * DAY)
}

/// The paused plan or a later one, if it has been finished since the pause.
fn plan_finished_since<'p>(phase: &'p Phase, import: &Import) -> Option<&'p Plan> {
    let is_at_or_after_pause = |plan: &Plan| match import.plan {
        _ if phase.id != import.phase => true,
        Some(paused) => plan.number.is_none_or(|number| number >= paused),
        None => phase.is_finished(),
    };
    let is_finished_since = |plan: &Plan| {
        let Some(summary) = phase.summary_of(plan) else {
            return false;
        };
        let is_older = match (summary.claims.finished_on, import.paused_at) {
            (Some(finished), Some(paused)) => finished.day() < paused.day(),
            _ => false,
        };
        summary.is_sound() && !is_older
    };
    phase
        .plans
        .iter()
        .find(|plan| is_at_or_after_pause(plan) && is_finished_since(plan))
}

fn is_behind(tree: &Tree, id: &PhaseId, paused_at: Option<Time>) -> bool {
    if tree.phase(id).is_none() && tree.is_finished(id) {
        return true;
    }
    let (Some(state), Some(paused_at)) = (&tree.state, paused_at) else {
        return false;
    };
    let is_passed = state.phase_id.as_ref() > Some(id)
        || state.is_between_milestones()
        || state.calls_complete.is_some();
    is_passed && state_lead(tree, paused_at) > Some(SAME_PAUSE_SECONDS)
}

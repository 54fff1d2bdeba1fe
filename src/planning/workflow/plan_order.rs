//! Which of a phase's plans runs next.

use super::stage::plans_left;
use crate::planning::timeline::Timeline;
use crate::planning::{Job, Phase, Plan};

/// The plan of the lowest wave that waits for no other plan and has no job running.
/// `None` when all that are left wait for a halted plan or for a job.
pub(super) fn runnable<'t>(
    phase: &'t Phase,
    jobs: &[Job],
    timeline: &Timeline,
) -> Option<&'t Plan> {
    let has_job = |plan: &Plan| jobs.iter().any(|job| job.plan.as_ref() == Some(&plan.id));
    let (mut held, mut free): (Vec<&Plan>, Vec<&Plan>) =
        plans_left(phase, timeline).partition(|plan| plan.summary.is_some() || has_job(plan));
    while let Some(index) = free.iter().position(|plan| waits_for_any(plan, &held)) {
        held.push(free.remove(index));
    }
    // The sort is stable, so plans of one wave stay in the order of their numbers.
    free.sort_by_key(|plan| plan.wave.unwrap_or(1));
    let ready = free.iter().find(|plan| !waits_for_any(plan, &free));
    // Plans that wait for each other in a circle still have to start somewhere.
    ready.or(free.first()).copied()
}

fn waits_for_any(plan: &Plan, others: &[&Plan]) -> bool {
    let names = |other: &&Plan| plan.depends_on.iter().any(|name| other.is_called(name));
    others
        .iter()
        .filter(|other| other.path != plan.path)
        .any(names)
}

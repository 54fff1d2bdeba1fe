//! How far one phase has come, by its own files and their order.

use super::moments::newest_summary;
use crate::planning::timeline::{Moment, Timeline};
use crate::planning::{Phase, Plan, Review, ReviewOutcome};

#[derive(Clone, Copy)]
pub(super) enum Stage<'t> {
    Unplanned,
    /// A plan has no SUMMARY, or a halted one.
    Executing,
    /// Every plan has run, and no review has seen all of that work.
    Unverified,
    Gaps(&'t Review),
    AwaitsPerson(&'t Review),
    Verified,
}

pub(super) fn of<'t>(phase: &'t Phase, timeline: &Timeline) -> Stage<'t> {
    if phase.plans.is_empty() && phase.summaries.is_empty() {
        return if phase.is_verified() {
            Stage::Verified
        } else {
            Stage::Unplanned
        };
    }
    if has_plans_to_run(phase, timeline) {
        return Stage::Executing;
    }
    // A UAT comes first, as the person's own word.
    let reviews: Vec<&Review> = [phase.uat(), phase.verification()]
        .into_iter()
        .flatten()
        .filter(|review| !is_superseded(review, phase, timeline))
        .filter(|review| !was_reworked_after(review, phase, timeline))
        .collect();
    if let Some(review) = reviews
        .iter()
        .find(|review| review.outcome == ReviewOutcome::Gaps)
    {
        return Stage::Gaps(review);
    }
    if let Some(review) = reviews
        .iter()
        .find(|review| review.outcome != ReviewOutcome::Passed)
    {
        return Stage::AwaitsPerson(review);
    }
    if reviews.is_empty() {
        Stage::Unverified
    } else {
        Stage::Verified
    }
}

/// A plan that a passed review came after is not waiting to run, whatever became of it.
fn has_plans_to_run(phase: &Phase, timeline: &Timeline) -> bool {
    let passed = phase
        .reviews
        .iter()
        .filter(|review| review.outcome == ReviewOutcome::Passed);
    let passed_at = passed.map(|review| timeline.added(review.path())).max();
    plans_left(phase, timeline)
        .any(|plan| plan.summary.is_some() || Some(timeline.added(&plan.path)) > passed_at)
}

/// The plans that have not run to their end, without those that a UAT has overtaken.
pub(super) fn plans_left<'t>(
    phase: &'t Phase,
    timeline: &Timeline,
) -> impl Iterator<Item = &'t Plan> {
    phase
        .unexecuted()
        .filter(move |plan| !is_overtaken(plan, phase, timeline))
}

/// A plan that stops for a person gets no SUMMARY if they answer with a UAT, and then close its
/// gaps with newer plans.
fn is_overtaken(plan: &Plan, phase: &Phase, timeline: &Timeline) -> bool {
    let planned = timeline.added(&plan.path);
    let is_tested = phase
        .uat()
        .is_some_and(|uat| timeline.added(uat.path()) > planned);
    let is_newer_and_run =
        |other: &Plan| other.summary.is_some() && timeline.added(&other.path) > planned;
    plan.summary.is_none()
        && !plan.checkpoints.is_empty()
        && is_tested
        && phase.plans.iter().any(is_newer_and_run)
}

fn written(review: &Review, timeline: &Timeline) -> Moment {
    timeline.changed(review.path())
}

/// Whether the phase's other review has since answered what this one leaves open.
pub(crate) fn is_superseded(review: &Review, phase: &Phase, timeline: &Timeline) -> bool {
    let other = if review.is_uat {
        phase.verification()
    } else {
        phase.uat()
    };
    let Some(other) = other else {
        return false;
    };
    match review.outcome {
        ReviewOutcome::Passed => false,
        // A UAT is how a person does the checks that a verification asks for.
        ReviewOutcome::NeedsPerson if !review.is_uat => true,
        ReviewOutcome::Gaps => {
            other.outcome == ReviewOutcome::Passed
                && written(other, timeline) > written(review, timeline)
        }
        // A verification that passed with no person does not finish a person's tests.
        ReviewOutcome::NeedsPerson | ReviewOutcome::Unfinished => false,
    }
}

/// Whether a plan has run since the review was written, so that the review is out of date.
fn was_reworked_after(review: &Review, phase: &Phase, timeline: &Timeline) -> bool {
    !phase.plans.is_empty() && newest_summary(phase, timeline) > Some(written(review, timeline))
}

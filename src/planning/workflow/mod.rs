//! The GSD workflow as a state machine: where the owner is, and which step comes next.
//!
//! ```text
//! new milestone → plan a phase → execute its plans → verify it → the next phase → close the milestone
//!                      ↑                                 │
//!                      └──────────── its gaps ───────────┘
//! ```
//!
//! - `moments` finds when each phase was last worked on.
//! - `stage` says how far one phase has come, by its own files.
//! - `machine` starts at the newest workflow file, and chooses the step from there.
//! - `plan_order` says which of a phase's plans can run.

mod machine;
mod moments;
mod plan_order;
mod stage;
#[cfg(test)]
mod tests;

pub(crate) use moments::{newest_in, newest_step};
pub(crate) use stage::is_superseded;

use super::timeline::Timeline;
use super::{Phase, Plan, Review, Tree};
use crate::formats::phase_id::PhaseId;

/// Whether commits have dealt with a review's gaps. The planning files cannot tell.
pub(crate) type HasFix<'f> = &'f dyn Fn(&Phase, &Review) -> bool;

pub(crate) struct Workflow<'t> {
    /// The phase with the newest workflow file. `None` before the first one and between milestones.
    pub latest: Option<&'t Phase>,
    /// The owner has moved on from `latest`, whatever it leaves open.
    pub has_left_latest: bool,
    /// `None` where there is no workflow, or every plan that is left waits for something.
    pub step: Option<Step<'t>>,
}

pub(crate) enum Step<'t> {
    Plan(PhaseId),
    Execute(&'t Phase, &'t Plan),
    Verify(&'t Phase),
    /// A review has found faults, which need plans of their own.
    PlanGaps(&'t Phase, &'t Review),
    /// A review has checks left that only a person can do.
    FinishReview(&'t Phase, &'t Review),
    CloseMilestone,
    NewMilestone,
}

impl<'t> Workflow<'t> {
    pub fn of(tree: &'t Tree, timeline: &Timeline, has_fix: HasFix) -> Self {
        machine::run(tree, timeline, has_fix)
    }

    /// Whether the owner is at work in this phase now.
    pub fn is_in(&self, phase: &Phase) -> bool {
        let is_it = |other: &Phase| other.path == phase.path;
        let is_latest = self.latest.is_some_and(is_it) && !self.has_left_latest;
        is_latest || self.step.as_ref().and_then(Step::folder).is_some_and(is_it)
    }

    /// The phase of the next step.
    pub fn next_phase(&self) -> Option<&PhaseId> {
        self.step.as_ref()?.phase_id()
    }

    /// The phase that the work is in: the next step's, or the latest while nothing in it can run.
    pub fn open_phase(&self) -> Option<&PhaseId> {
        match &self.step {
            Some(step) => step.phase_id(),
            None => self.latest?.id.as_ref(),
        }
    }
}

impl<'t> Step<'t> {
    pub fn folder(&self) -> Option<&'t Phase> {
        match self {
            Self::Execute(phase, _)
            | Self::Verify(phase)
            | Self::PlanGaps(phase, _)
            | Self::FinishReview(phase, _) => Some(phase),
            Self::Plan(_) | Self::CloseMilestone | Self::NewMilestone => None,
        }
    }

    pub fn phase_id(&self) -> Option<&PhaseId> {
        match self {
            Self::Plan(id) => Some(id),
            _ => self.folder()?.id.as_ref(),
        }
    }

    /// The phase as commands take it: its id, or the name of a folder that has none.
    pub fn phase_name(&self) -> Option<String> {
        match self.phase_id() {
            Some(id) => Some(id.to_string()),
            None => Some(self.folder()?.name.clone()),
        }
    }

    /// The upstream command that takes this step, without its prefix.
    pub fn command(&self, tree: &Tree) -> String {
        let phase = self.phase_name().unwrap_or_default();
        match self {
            Self::Plan(_) => format!("plan-phase {phase}"),
            Self::PlanGaps(..) => format!("plan-phase {phase} --gaps"),
            Self::Execute(..) => format!("execute-phase {phase}"),
            Self::Verify(_) | Self::FinishReview(..) => format!("verify-work {phase}"),
            Self::CloseMilestone if tree.milestone_audits.is_empty() => "audit-milestone".into(),
            Self::CloseMilestone => "complete-milestone".into(),
            Self::NewMilestone => "new-milestone".into(),
        }
    }

    /// The review that the workflow is stopped at.
    pub fn review(&self) -> Option<&'t Review> {
        match self {
            Self::PlanGaps(_, review) | Self::FinishReview(_, review) => Some(review),
            _ => None,
        }
    }
}

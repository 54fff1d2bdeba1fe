//! When the workflow's steps were taken. Each step leaves a file, and the timeline dates the file.

use crate::base::paths::file_name;
use crate::planning::timeline::{Moment, Timeline};
use crate::planning::{Phase, Tree};

/// What upstream writes on the way to a phase's plans.
const PREPARATIONS: [&str; 3] = ["context.md", "research.md", "spec.md"];

/// The newest step in a phase; `None` if nobody has begun it.
pub(crate) fn newest_in(phase: &Phase, timeline: &Timeline) -> Option<Moment> {
    let is_preparation = |path: &&String| {
        let name = file_name(path).to_ascii_lowercase();
        PREPARATIONS.iter().any(|ending| name.ends_with(ending))
    };
    let preparations = phase.files.iter().filter(is_preparation);
    let plans = phase.plans.iter().map(|plan| &plan.path);
    let summaries = phase.summaries.iter().map(|summary| &summary.path);
    let reviews = phase
        .reviews
        .iter()
        .filter_map(|review| review.at.path.as_ref());
    let files = preparations.chain(plans).chain(summaries).chain(reviews);
    files.map(|path| timeline.added(path)).max()
}

pub(super) fn newest_summary(phase: &Phase, timeline: &Timeline) -> Option<Moment> {
    phase
        .summaries
        .iter()
        .map(|summary| timeline.added(&summary.path))
        .max()
}

/// When the last milestone was archived.
pub(super) fn closing(tree: &Tree, timeline: &Timeline) -> Option<Moment> {
    tree.closed_milestones
        .iter()
        .map(|path| timeline.added(path))
        .max()
}

/// When the milestone was last audited.
pub(super) fn audit(tree: &Tree, timeline: &Timeline) -> Option<Moment> {
    let audits = tree.milestone_audits.iter();
    audits.map(|path| timeline.added(path)).max()
}

/// When the milestone's requirements were written. Closing a milestone removes them.
pub(super) fn opening(tree: &Tree, timeline: &Timeline) -> Option<Moment> {
    if !tree.has_requirements {
        return None;
    }
    Some(timeline.added(&format!("{}/REQUIREMENTS.md", tree.base)))
}

/// The newest step of any kind; `None` if none has been taken.
pub(crate) fn newest_step(tree: &Tree, timeline: &Timeline) -> Option<Moment> {
    let in_phases = tree
        .phases
        .iter()
        .filter_map(|phase| newest_in(phase, timeline));
    in_phases
        .chain(audit(tree, timeline))
        .chain(closing(tree, timeline))
        .chain(opening(tree, timeline))
        .max()
}

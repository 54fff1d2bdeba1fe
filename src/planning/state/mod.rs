//! STATE.md: where the project says it is.
//!
//! Most facts may be given twice: as a key of the frontmatter, and as a `Name: value` line in the
//! body. Upstream rebuilds the frontmatter from the body, so the body is the fresher of the two.

mod claims;
mod file;
mod lists;

use super::entry::Entry;
use super::source::Source;
use crate::base::evidence::Evidence;
use crate::base::time::Time;
use crate::formats::phase_id::PhaseId;
use file::StateFile;

pub(crate) struct State {
    pub milestone: Option<String>,
    /// As the file spells it.
    pub phase: Option<String>,
    pub phase_id: Option<PhaseId>,
    /// The line that gives the phase.
    pub phase_line: Option<Evidence>,
    /// Any other phase that the file also gives as current.
    pub other_phases: Vec<(PhaseId, Evidence)>,
    /// Its status, phase, plan, stopped-at and last-activity lines.
    pub progress_lines: Vec<Evidence>,
    pub plan: Option<u32>,
    pub status: Option<String>,
    /// The line that calls the current phase complete.
    pub calls_complete: Option<Evidence>,
    /// Upstream's status once the last phase is done, and before the milestone is closed.
    pub calls_milestone_complete: Option<Evidence>,
    /// It says that work has stopped for a person.
    pub at_checkpoint: bool,
    pub updated: Option<Time>,
    pub blockers: Vec<Entry>,
    pub todos: Vec<Entry>,
    pub deferred: Vec<Entry>,
    /// It names a phase, or says that there is none just now.
    pub(super) gives_position: bool,
    is_between_milestones: bool,
}

impl State {
    pub(super) fn parse(source: &Source) -> Self {
        let source = source.without_comments();
        let file = StateFile::of(&source);
        let numbered = file.numbered_phase();
        let phase_id = numbered.as_ref().map(|phase| phase.id.clone());
        let phase = match &numbered {
            Some(phase) => Some(phase.spelling.clone()),
            None => file.custom_phase(),
        };
        let phase_line = numbered
            .map(|phase| phase.line)
            .or_else(|| Some(file.phase_line()?.line));
        let calls_complete = file.calls_complete(phase_id.as_ref());
        let is_between_milestones = file.is_between_milestones(phase_id.as_ref());
        Self {
            milestone: file.milestone(),
            gives_position: phase.is_some()
                || phase_line.is_some()
                || is_between_milestones
                || file.says_idle(),
            other_phases: file.other_phases(phase_id.as_ref()),
            progress_lines: file.progress_lines(),
            plan: file.plan(),
            status: file.status().map(|status| status.value),
            calls_milestone_complete: file.calls_milestone_complete(),
            at_checkpoint: file.is_at_checkpoint(),
            updated: file.updated(),
            blockers: file.blockers(),
            todos: file.open_entries(&["todos"]),
            deferred: file.open_entries(&["deferred"]),
            phase,
            phase_id,
            phase_line,
            calls_complete,
            is_between_milestones,
        }
    }

    /// The milestone is shipped or archived, or a new one is being defined. One whose last phase
    /// is complete is still open.
    pub fn is_between_milestones(&self) -> bool {
        self.is_between_milestones
    }
}

#[cfg(test)]
mod tests;

//! The whole planning tree, and the questions that take more than one of its files to answer.

use super::reader::Reader;
use super::workstream::{self, Selection};
use super::{Backlog, Config, Job, Phase, Requirement, Roadmap, State};
use super::{jobs, phase, requirements, words};
use crate::base::warning::Warning;
use crate::formats::phase_id::PhaseId;
use crate::summary::CheckSettings;
use std::path::Path;

/// A shorter word of a folder's name is in too many other names to tell them apart.
const MIN_NAME_WORD_BYTES: usize = 3;

pub(crate) struct Tree {
    pub workstream: Option<String>,
    pub state: Option<State>,
    pub roadmap: Roadmap,
    /// Those that REQUIREMENTS.md calls complete.
    pub requirements: Vec<Requirement>,
    /// In the order of their ids, without the backlog's.
    pub phases: Vec<Phase>,
    pub quick: Vec<Phase>,
    pub backlog: Backlog,
    pub jobs: Vec<Job>,
    pub config: Config,
    /// The folder that holds STATE.md, from the project's root.
    pub base: String,
    pub has_requirements: bool,
    /// The paths of the archived roadmaps, one for each closed milestone.
    pub closed_milestones: Vec<String>,
    /// The paths of the milestone audits that are not archived.
    pub milestone_audits: Vec<String>,
    /// Some of the tree is in a form that cannot be read, so finding nothing proves nothing.
    pub has_unread_layout: bool,
    pub warnings: Vec<Warning>,
}

pub(crate) fn is_archived(path: &str) -> bool {
    path.split('/')
        .any(|folder| words::ARCHIVE_FOLDERS.contains(&folder))
}

impl Tree {
    pub fn read(root: &Path, planning: &Path, selection: Selection, check: &CheckSettings) -> Self {
        let reader = Reader::new(root);
        let active = workstream::find_active(&reader, planning, selection);
        let base = &active.folder;

        let mut phases = phase::read_all(&reader, &base.join("phases"), check);
        phases.retain(|phase| !phase.id.as_ref().is_some_and(PhaseId::is_backlog));
        phases.sort_by(|a, b| a.id.cmp(&b.id));

        let read = |name: &str| reader.read(&base.join(name));
        let state = read("STATE.md").map(|source| State::parse(&source));
        let roadmap = read("ROADMAP.md").map(|source| Roadmap::parse(&source));
        let requirements = read("REQUIREMENTS.md").map(|source| requirements::completed(&source));
        Self {
            workstream: active.workstream,
            state,
            roadmap: roadmap.unwrap_or_default(),
            has_requirements: requirements.is_some(),
            requirements: requirements.unwrap_or_default(),
            phases,
            quick: phase::read_all(&reader, &base.join("quick"), check),
            backlog: Backlog::read(&reader, planning, base),
            jobs: jobs::read_all(&reader, &planning.join("async-jobs")),
            config: Config::read(&reader, planning, base),
            base: reader.relative(base),
            closed_milestones: reader.paths_ending(&base.join("milestones"), "-roadmap.md"),
            milestone_audits: reader.paths_ending(base, "milestone-audit.md"),
            has_unread_layout: false,
            warnings: reader.into_warnings(),
        }
    }

    pub fn is_gsd_project(&self) -> bool {
        self.state.is_some() || !self.phases.is_empty() || !self.roadmap.phases.is_empty()
    }

    /// The folder of a phase. Where two share a number, the roadmap's name for it decides.
    pub fn phase(&self, id: &PhaseId) -> Option<&Phase> {
        let listed_name = match self.roadmap.phase(id) {
            Some(listed) => listed.name.to_lowercase(),
            None => String::new(),
        };
        self.phases
            .iter()
            .filter(|phase| phase.id.as_ref() == Some(id))
            .max_by_key(|phase| shared_words(&phase.name, &listed_name))
    }

    /// The phase that STATE.md names; with no STATE.md, the first unfinished one.
    pub fn current_id(&self) -> Option<PhaseId> {
        if let Some(state) = &self.state {
            return state.phase_id.clone();
        }
        let phase = self.first_unfinished().or_else(|| self.last_executed())?;
        phase.id.clone()
    }

    pub fn current(&self) -> Option<&Phase> {
        if let Some(id) = self.current_id()
            && let Some(phase) = self.phase(&id)
        {
            return Some(phase);
        }
        // A project may give its phases names in place of numbers.
        let name = self.state.as_ref()?.phase.as_deref()?;
        self.phases
            .iter()
            .find(|phase| phase.name.eq_ignore_ascii_case(name))
    }

    pub fn last_executed(&self) -> Option<&Phase> {
        self.phases
            .iter()
            .rfind(|phase| !phase.summaries.is_empty())
    }

    /// It belongs to a closed milestone, though its folder was not moved to the archive.
    pub fn is_shipped(&self, phase: &Phase) -> bool {
        match phase.id.as_ref().and_then(|id| self.roadmap.phase(id)) {
            Some(listed) => listed.shipped,
            None => self.roadmap.has_shipped_milestones,
        }
    }

    /// Every plan is summarised with nothing left open. With no folder, the roadmap decides.
    pub fn is_finished(&self, id: &PhaseId) -> bool {
        if let Some(phase) = self.phase(id) {
            return phase.is_finished();
        }
        let listed = self.roadmap.phase(id);
        listed.is_some_and(|listed| listed.complete.is_some())
    }

    fn first_unfinished(&self) -> Option<&Phase> {
        self.phases
            .iter()
            .find(|phase| !phase.is_finished() && !self.is_shipped(phase))
    }
}

fn shared_words(folder_name: &str, listed_name: &str) -> usize {
    folder_name
        .split('-')
        .filter(|word| word.len() >= MIN_NAME_WORD_BYTES && listed_name.contains(word))
        .count()
}

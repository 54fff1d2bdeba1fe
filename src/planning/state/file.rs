//! Finds the lines of STATE.md that give the position, and picks among those that disagree.

use super::claims::{self, CheckpointNews, CompletionClaim};
use crate::base::evidence::Evidence;
use crate::base::phrases::Phrases;
use crate::base::time::Time;
use crate::formats::frontmatter::Keys;
use crate::formats::markdown::{self, Outline, Section};
use crate::formats::phase_id::{PhaseId, plan_number};
use crate::formats::wording::says_none;
use crate::planning::source::Source;
use crate::planning::words;

const PHASE_LABELS: &[&str] = &["phase", "current_phase", "active_phase"];
const PLAN_LABELS: &[&str] = &["plan", "current_plan"];
const MILESTONE_LABELS: &[&str] = &["milestone", "current_milestone", "active_milestone"];
/// Below this many sections, `Phase:` and `Status:` lines tell of earlier work.
const OPENING_SECTIONS: usize = 4;
/// A phase with no number is named like a folder, and `n-a` is too short to be one.
const MIN_CUSTOM_NAME_BYTES: usize = 5;

pub(super) struct StatedPhase {
    pub id: PhaseId,
    pub spelling: String,
    pub line: Evidence,
}

/// A value that the file gives, and the line that gives it.
pub(super) struct Stated {
    pub value: String,
    pub line: Evidence,
}

impl Stated {
    /// The phase with which the value opens.
    fn phase(self) -> Option<StatedPhase> {
        let bare = self
            .value
            .trim_start_matches(|c: char| !c.is_alphanumeric());
        let (id, spelling) = PhaseId::leading(&self.value).or_else(|| PhaseId::leading(bare))?;
        Some(StatedPhase {
            id,
            spelling: spelling.to_owned(),
            line: self.line,
        })
    }

    /// The first phase that the value names, as in "Executing Phase 3".
    fn named_phase(self) -> Option<StatedPhase> {
        let id = PhaseId::named_in(&self.value).into_iter().next()?;
        Some(StatedPhase {
            spelling: id.to_string(),
            id,
            line: self.line,
        })
    }
}

pub(super) struct StateFile<'a> {
    pub source: &'a Source,
    keys: Keys<'a>,
    pub outline: Outline<'a>,
}

impl<'a> StateFile<'a> {
    pub fn of(source: &'a Source) -> Self {
        let keys = Keys::of(&source.text);
        let outline = Outline::of(&source.text, keys.span.end);
        Self {
            source,
            keys,
            outline,
        }
    }

    /// The sections below the file's title whose own titles hold one of these phrases.
    pub fn titled(&self, phrases: &[&str]) -> impl Iterator<Item = &Section<'a>> {
        let sections = self.outline.sections().iter();
        sections.filter(|section| section.level > 1 && Phrases::of(section.title).has(phrases))
    }

    /// The sections that speak of the present, the most trusted first.
    fn current_sections(&self) -> impl Iterator<Item = &Section<'a>> {
        let position = self.titled(words::POSITION_TITLES).take(1);
        let opening = self.outline.sections().iter().take(OPENING_SECTIONS);
        position.chain(opening).chain(self.titled(&["continuity"]))
    }

    /// The lines with one of these labels, in the first section that has any.
    fn all_in_body(&self, labels: &[&str]) -> Vec<Stated> {
        for section in self.current_sections() {
            let mut found = Vec::new();
            for line in self.outline.lines_in(section) {
                if let Some((label, value)) = markdown::labelled(line.text)
                    && labels.contains(&label.as_str())
                {
                    let line = self.source.cite(&line);
                    found.push(Stated { value, line });
                }
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    fn in_body(&self, labels: &[&str]) -> Option<Stated> {
        self.all_in_body(labels).into_iter().next()
    }

    /// A heading such as `## Current Phase: 3`.
    fn in_heading(&self, label: &str) -> Option<Stated> {
        self.outline.sections().iter().find_map(|section| {
            let (_, value) =
                markdown::labelled(section.title).filter(|(found, _)| found == label)?;
            let line = self.source.cite(&self.outline.heading_of(section));
            Some(Stated { value, line })
        })
    }

    /// The body's line, or else the frontmatter's.
    fn anywhere(&self, label: &str) -> Option<Stated> {
        self.in_body(&[label])
            .or_else(|| self.in_frontmatter(label))
    }

    fn in_frontmatter(&self, name: &str) -> Option<Stated> {
        Some(Stated {
            value: self.keys.value(name)?.to_owned(),
            line: self.source.cite_key(self.keys.top(name)?),
        })
    }

    pub fn milestone(&self) -> Option<String> {
        let mut candidates = [
            self.in_body(MILESTONE_LABELS),
            self.in_frontmatter("milestone"),
        ];
        // The body's line may be a progress bar, a title, or a word on the milestone before.
        let is_fresher = |stated: &Stated| {
            let is_over = Phrases::of(&stated.value).has(words::CELL_COMPLETE);
            claims::is_milestone_name(first_word(&stated.value)) && !is_over
        };
        if !candidates[0].as_ref().is_some_and(is_fresher) {
            candidates.reverse();
        }
        let value = values(candidates).next()?;
        let name = first_word(&value).trim_end_matches([',', ':', ';']);
        if says_none(name) || name.eq_ignore_ascii_case("between") {
            return None;
        }
        Some(name.to_owned())
    }

    pub fn phase_line(&self) -> Option<Stated> {
        self.in_body(PHASE_LABELS)
            .or_else(|| self.in_heading("current_phase"))
    }

    fn phase_values(&self) -> impl Iterator<Item = String> {
        values([self.phase_line(), self.in_frontmatter("current_phase")])
    }

    pub fn numbered_phase(&self) -> Option<StatedPhase> {
        let lines = [self.phase_line(), self.in_frontmatter("current_phase")];
        if lines.iter().any(Option::is_some) {
            return lines.into_iter().flatten().find_map(Stated::phase);
        }
        let remarks = [self.status(), self.in_body(&["current_focus"])];
        remarks.into_iter().flatten().find_map(Stated::named_phase)
    }

    pub fn other_phases(&self, current: Option<&PhaseId>) -> Vec<(PhaseId, Evidence)> {
        let mut lines = self.all_in_body(PHASE_LABELS);
        // A line that calls its phase complete is history.
        lines.retain(|line| !claims::ends_in_complete(&line.value));
        lines.extend(self.in_frontmatter("current_phase"));
        let mut others: Vec<(PhaseId, Evidence)> = Vec::new();
        for phase in lines.into_iter().filter_map(Stated::phase) {
            if Some(&phase.id) != current && others.iter().all(|(id, _)| *id != phase.id) {
                others.push((phase.id, phase.line));
            }
        }
        others
    }

    pub fn progress_lines(&self) -> Vec<Evidence> {
        let lines = [
            self.status(),
            self.phase_line()
                .or_else(|| self.in_frontmatter("current_phase")),
            self.plan_line(),
            self.anywhere("stopped_at"),
            self.anywhere("last_activity"),
        ];
        lines
            .into_iter()
            .flatten()
            .map(|stated| stated.line)
            .collect()
    }

    fn plan_line(&self) -> Option<Stated> {
        self.in_body(PLAN_LABELS)
            .or_else(|| self.in_frontmatter("current_plan"))
    }

    /// A name such as `auth-rework`.
    pub fn custom_phase(&self) -> Option<String> {
        self.phase_values()
            .map(|value| first_word(&value).to_owned())
            .find(|name| name.len() >= MIN_CUSTOM_NAME_BYTES && name.contains('-'))
    }

    pub fn plan(&self) -> Option<u32> {
        let plans = [
            self.in_body(PLAN_LABELS),
            self.in_frontmatter("current_plan"),
        ];
        let number =
            values(plans).find_map(|plan| plan_number(plan.split([' ', '/', ',']).next()?));
        // "0 of 4" says that none has started.
        number.filter(|number| *number > 0)
    }

    pub fn status(&self) -> Option<Stated> {
        self.anywhere("status")
            .filter(|status| status.value != "unknown")
    }

    pub fn calls_complete(&self, current: Option<&PhaseId>) -> Option<Evidence> {
        if let Some(phase) = self.phase_line()
            && claims::ends_in_complete(&phase.value)
        {
            return Some(phase.line);
        }
        let status = self.status()?;
        let plan = self.plan_line().map(|plan| plan.value).unwrap_or_default();
        let is_left_over = Phrases::of(&plan).starts_with(&["not started", "0 of"]);
        let is_about_this_phase = match claims::completion(&status.value, current)? {
            CompletionClaim::NamesThePhase => true,
            CompletionClaim::SaysPhase => !is_left_over,
            CompletionClaim::Bare => !is_left_over && !claims::has_plans_ahead(&plan),
        };
        if is_about_this_phase {
            Some(status.line)
        } else {
            None
        }
    }

    pub fn calls_milestone_complete(&self) -> Option<Evidence> {
        let status = self.status()?;
        if Phrases::of(&status.value).starts_with(&["milestone complete"]) {
            Some(status.line)
        } else {
            None
        }
    }

    /// The most trusted line that speaks of a checkpoint decides.
    pub fn is_at_checkpoint(&self) -> bool {
        let lines = [
            self.status(),
            self.plan_line(),
            self.phase_line(),
            self.anywhere("stopped_at"),
        ];
        values(lines).find_map(|line| claims::checkpoint(&line))
            == Some(CheckpointNews::StoppedAtOne)
    }

    pub fn is_between_milestones(&self, current: Option<&PhaseId>) -> bool {
        let status = self.status().map(|status| status.value).unwrap_or_default();
        if claims::closes_milestone(&status) {
            return true;
        }
        // While a phase is under way, any other line that says so is left over.
        let status = Phrases::of(&status);
        if current.is_some() && !status.has(&["milestone complete"]) {
            return false;
        }
        let others = [
            self.phase_line(),
            self.in_body(MILESTONE_LABELS),
            self.anywhere("last_activity"),
        ];
        status.has(words::DEFINING_A_MILESTONE)
            || values(others).any(|line| claims::closes_milestone(&line))
    }

    /// Its status says that there is no phase to name.
    pub fn says_idle(&self) -> bool {
        let idle = [
            "complete",
            "completed",
            "idle",
            "not started",
            "initialized",
            "roadmap",
        ];
        self.status()
            .is_some_and(|status| Phrases::of(&status.value).has(&idle))
    }

    pub fn updated(&self) -> Option<Time> {
        let times = [
            self.in_frontmatter("last_updated"),
            self.in_frontmatter("last_activity"),
            self.in_body(&["last_activity"]),
        ];
        values(times).filter_map(|time| Time::leading(&time)).max()
    }
}

/// The values of those that the file gives.
fn values<const N: usize>(candidates: [Option<Stated>; N]) -> impl Iterator<Item = String> {
    candidates.into_iter().flatten().map(|stated| stated.value)
}

fn first_word(text: &str) -> &str {
    text.split_once(' ').map_or(text, |(word, _)| word)
}

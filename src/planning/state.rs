//! STATE.md: where the project says it is.
//!
//! Most facts may be given twice: as a key of the frontmatter, and as a `Name: value` line in the
//! body. Upstream rebuilds the frontmatter from the body, so the body is the fresher of the two.

use super::entry::{self, Entry};
use super::source::Source;
use super::words;
use crate::base::evidence::Evidence;
use crate::base::phrases::Phrases;
use crate::base::time::Time;
use crate::formats::frontmatter::Keys;
use crate::formats::markdown::{self, Outline, Section};
use crate::formats::phase_id::{PhaseId, plan_number};
use crate::formats::wording::says_none;

/// Below this many sections, `Phase:` and `Status:` lines tell of earlier work.
const OPENING_SECTIONS: usize = 4;
/// A phase with no number is named like a folder, and `n-a` is too short to be one.
const MIN_CUSTOM_NAME_BYTES: usize = 5;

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
    /// It says that work has stopped for a person.
    pub at_checkpoint: bool,
    pub updated: Option<Time>,
    pub blockers: Vec<Entry>,
    pub todos: Vec<Entry>,
    pub deferred: Vec<Entry>,
}

impl State {
    pub(super) fn parse(source: &Source) -> Self {
        let file = StateFile::of(source);
        let (phase_id, phase) = match file.numbered_phase() {
            Some((id, spelling)) => (Some(id), Some(spelling)),
            None => (None, file.custom_phase()),
        };
        Self {
            milestone: file.milestone(),
            calls_complete: file.calls_complete(phase_id.as_ref()),
            phase,
            phase_id,
            phase_line: file.phase_line().map(|stated| stated.line),
            other_phases: Vec::new(),
            progress_lines: Vec::new(),
            plan: file.plan(),
            status: file.status().map(|status| status.value),
            at_checkpoint: file.is_at_checkpoint(),
            updated: file.updated(),
            blockers: file.open_entries(&["blockers", "blocker", "concerns"]),
            todos: file.open_entries(&["todos"]),
            deferred: file.open_entries(&["deferred"]),
        }
    }

    pub fn is_between_milestones(&self) -> bool {
        let status = self.status.as_deref().unwrap_or_default();
        Phrases::of(status).has(words::BETWEEN_MILESTONES)
    }
}

/// A value that the file gives, and the line that gives it.
struct Stated {
    value: String,
    line: Evidence,
}

struct StateFile<'a> {
    source: &'a Source,
    keys: Keys<'a>,
    outline: Outline<'a>,
}

impl<'a> StateFile<'a> {
    fn of(source: &'a Source) -> Self {
        let keys = Keys::of(&source.text);
        let outline = Outline::of(&source.text, keys.span.end);
        Self {
            source,
            keys,
            outline,
        }
    }

    /// The sections below the file's title whose own titles hold one of these phrases.
    fn titled(&self, phrases: &[&str]) -> impl Iterator<Item = &Section<'a>> {
        let sections = self.outline.sections().iter();
        sections.filter(|section| section.level > 1 && Phrases::of(section.title).has(phrases))
    }

    /// The sections that speak of the present, the most trusted first.
    fn current_sections(&self) -> impl Iterator<Item = &Section<'a>> {
        let position = self.titled(words::POSITION_TITLES).take(1);
        let opening = self.outline.sections().iter().take(OPENING_SECTIONS);
        position.chain(opening).chain(self.titled(&["continuity"]))
    }

    /// The first line with one of these labels.
    fn in_body(&self, labels: &[&str]) -> Option<Stated> {
        for section in self.current_sections() {
            for line in self.outline.lines_in(section) {
                if let Some((label, value)) = markdown::labelled(line.text)
                    && labels.contains(&label.as_str())
                {
                    let line = self.source.cite(&line);
                    return Some(Stated { value, line });
                }
            }
        }
        None
    }

    fn in_frontmatter(&self, name: &str) -> Option<Stated> {
        Some(Stated {
            value: self.keys.value(name)?.to_owned(),
            line: self.source.cite_key(self.keys.top(name)?),
        })
    }

    fn milestone(&self) -> Option<String> {
        let stated = self
            .in_frontmatter("milestone")
            .or_else(|| self.in_body(&["milestone", "current_milestone", "active_milestone"]))?;
        let name = first_word(&stated.value);
        if says_none(name) {
            return None;
        }
        Some(name.to_owned())
    }

    fn phase_line(&self) -> Option<Stated> {
        self.in_body(&["phase", "current_phase", "active_phase"])
    }

    fn phase_values(&self) -> impl Iterator<Item = String> {
        values([self.phase_line(), self.in_frontmatter("current_phase")])
    }

    /// The phase's id, and how the file spells it.
    fn numbered_phase(&self) -> Option<(PhaseId, String)> {
        self.phase_values().find_map(|value| {
            let bare = value.trim_start_matches(|c: char| !c.is_alphanumeric());
            let (id, spelling) = PhaseId::leading(bare.strip_prefix("Phase ").unwrap_or(bare))?;
            Some((id, spelling.to_owned()))
        })
    }

    /// A name such as `auth-rework`.
    fn custom_phase(&self) -> Option<String> {
        self.phase_values()
            .map(|value| first_word(&value).to_owned())
            .find(|name| name.len() >= MIN_CUSTOM_NAME_BYTES && name.contains('-'))
    }

    fn plan(&self) -> Option<u32> {
        let plans = [
            self.in_body(&["plan", "current_plan"]),
            self.in_frontmatter("current_plan"),
        ];
        let number =
            values(plans).find_map(|plan| plan_number(plan.split([' ', '/', ',']).next()?));
        // "0 of 4" says that none has started.
        number.filter(|number| *number > 0)
    }

    fn status(&self) -> Option<Stated> {
        self.in_body(&["status"])
            .or_else(|| self.in_frontmatter("status"))
            .filter(|status| status.value != "unknown")
    }

    fn calls_complete(&self, current: Option<&PhaseId>) -> Option<Evidence> {
        if let Some(phase) = self.phase_line()
            && ends_in_complete(&phase.value)
        {
            return Some(phase.line);
        }
        if let Some(status) = self.status()
            && status_calls_complete(&status.value, current)
        {
            return Some(status.line);
        }
        None
    }

    fn is_at_checkpoint(&self) -> bool {
        let stops = [
            self.status(),
            self.in_body(&["stopped_at"]),
            self.in_frontmatter("stopped_at"),
            self.in_body(&["plan"]),
        ];
        values(stops).any(|stop| Phrases::of(&stop).has(words::STOPPED_FOR_A_PERSON))
    }

    fn updated(&self) -> Option<Time> {
        let times = [
            self.in_frontmatter("last_updated"),
            self.in_frontmatter("last_activity"),
            self.in_body(&["last_activity"]),
        ];
        values(times).filter_map(|time| Time::leading(&time)).max()
    }

    fn open_entries(&self, titles: &[&str]) -> Vec<Entry> {
        self.titled(titles)
            .filter(|section| !Phrases::of(section.title).has(words::PAST_TITLES))
            .flat_map(|section| entry::open_in(self.source, &self.outline, section))
            .collect()
    }
}

/// The values of those that the file gives.
fn values<const N: usize>(candidates: [Option<Stated>; N]) -> impl Iterator<Item = String> {
    candidates.into_iter().flatten().map(|stated| stated.value)
}

fn first_word(text: &str) -> &str {
    text.split_once(' ').map_or(text, |(word, _)| word)
}

/// `6 (open-source) — COMPLETE`, but not `6 (Complete rewrite)` or `6 — planning complete`.
fn ends_in_complete(phase_line: &str) -> bool {
    let mut parts = phase_line.rsplit(['—', '–', '(', ')']);
    let Some(last_part) = parts.find(|part| part.contains(char::is_alphabetic)) else {
        return false;
    };
    let ending = Phrases::of(last_part.rsplit("- ").next().unwrap_or_default());
    ending.words().count() == 1 && ending.starts_with(words::PHASE_COMPLETE)
}

/// `Phase 4 complete` and `Complete`, but not `Plan 2 complete`, or `Phase 3 complete` in phase 4.
fn status_calls_complete(status: &str, current: Option<&PhaseId>) -> bool {
    if let Some(named) = PhaseId::named_in(status).first()
        && Some(named) != current
    {
        return false;
    }
    let status = Phrases::of(status);
    if status.has(words::LESS_THAN_THE_PHASE) {
        return false;
    }
    let is_filler = |word: &str| {
        words::STATUS_FILLER.contains(&word) || word.contains(|c: char| c.is_ascii_digit())
    };
    let verdict = status.words().find(|word| !is_filler(word));
    verdict.is_some_and(|word| words::PHASE_COMPLETE.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state(text: &str) -> State {
        State::parse(&Source::of(text))
    }

    #[test]
    fn the_body_outranks_the_frontmatter_except_on_the_milestone() {
        let state = state(
            "---\nmilestone: v2.0\ncurrent_phase: 2\ncurrent_plan: 4\nstatus: paused\n---\n\
             Milestone: v1\n## Current Position\n**Phase:** 03 of 8\nPlan: Not started\n\
             Status: Awaiting human check\n",
        );
        assert_eq!(state.milestone.as_deref(), Some("v2.0"));
        assert_eq!(state.phase.as_deref(), Some("03"));
        assert_eq!(state.plan, Some(4));
        assert!(state.at_checkpoint);
    }

    #[test]
    fn lines_about_earlier_work_are_not_the_position() {
        assert_eq!(state("# A\n## B\n## C\n## D\nPhase: 1\n").phase, None);
        let late = state("Phase: 1\n# A\n## B\n## C\n## Position\nPhase: 2\nPlan: 0 of 3");
        assert_eq!((late.phase.as_deref(), late.plan), (Some("2"), None));
    }

    #[test]
    fn a_phase_may_have_a_name_for_an_id() {
        let named = state("Phase: auth-rework (2 plans)");
        assert_eq!(named.phase.as_deref(), Some("auth-rework"));
        assert_eq!(named.phase_id, None);
    }

    #[test]
    fn only_a_claim_about_the_whole_current_phase_calls_it_complete() {
        for (text, line) in [
            ("Phase: 6 (open-source) — COMPLETE", Some(1)),
            ("Phase: 4\nStatus: Phase 4 is complete", Some(2)),
            ("---\nplan: 1\nstatus: completed\n---\n", Some(3)),
            ("Phase: 6 (Complete rewrite)", None),
            ("Phase: 6 — planning complete", None),
            ("Phase: 4\nStatus: Phase 3 complete", None),
            ("Phase: 4\nStatus: Complete, UAT pending", None),
        ] {
            let claim = state(text).calls_complete;
            assert_eq!(claim.and_then(|claim| claim.line), line, "{text}");
        }
    }

    #[test]
    fn lists_of_what_is_over_are_left_out() {
        let state = state("### Blockers/Concerns\n- No key\n### Resolved blockers\n- Old\n");
        assert_eq!(state.blockers.len(), 1);
        assert_eq!(state.blockers[0].at.place(), "FILE.md:2");
    }
}

//! STATE.md: where the project says it is.

use super::{Entry, Source, backlog};
use crate::base::evidence::Evidence;
use crate::base::phrases::Phrases;
use crate::base::time::Time;
use crate::formats::markdown::{self, Keys};
use crate::formats::phase_id::{PhaseId, plan_number};

pub(crate) struct State {
    pub milestone: Option<String>,
    /// As the file spells it.
    pub phase: Option<String>,
    pub phase_id: Option<PhaseId>,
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

/// A field's value and the offset of its line.
type Field = (String, usize);

impl State {
    pub(super) fn parse(source: &Source) -> Self {
        let keys = Keys::of(&source.text);
        let sections = markdown::sections(&source.text, keys.span.end);
        let titled = |words: &'static [&str]| {
            sections
                .iter()
                .filter(move |section| section.level > 1 && Phrases::of(section.title).has(words))
        };
        // Further down, `Phase:` and `Status:` lines tell of earlier work.
        let start = titled(&["position", "current status", "current state"])
            .next()
            .map(|section| section.body.clone());
        let opening = keys.span.end
            ..sections
                .get(4)
                .map_or(source.text.len(), |section| section.start);
        let continuity = titled(&["continuity"]).map(|section| section.body.clone());
        let lines = start
            .into_iter()
            .chain([opening])
            .chain(continuity)
            .flat_map(|range| markdown::prose_lines(&source.text[..range.end], range.start));
        let labelled: Vec<(String, Field)> = lines
            .filter_map(|(at, line)| {
                markdown::labelled(line).map(|(name, value)| (name, (value, at)))
            })
            .collect();
        let body = |names: &[&str]| {
            labelled
                .iter()
                .find(|(name, _)| names.contains(&name.as_str()))
                .map(|(_, field)| field.clone())
        };
        let front = |name: &str| Some((keys.value(name)?.to_owned(), keys.top(name)?.offset));

        // Upstream rebuilds the frontmatter from the body, so the body is the fresher of the two.
        let phase_line = body(&["phase", "current_phase", "active_phase"]);
        let phase_fields = || phase_line.clone().into_iter().chain(front("current_phase"));
        let numbered = phase_fields().find_map(|(value, _)| {
            let bare = value.trim_start_matches(|c: char| !c.is_alphanumeric());
            let bare = bare.strip_prefix("Phase ").unwrap_or(bare);
            PhaseId::leading(bare).map(|(id, spelling)| (id, spelling.to_owned()))
        });
        let custom = phase_fields()
            .filter_map(|(value, _)| value.split(' ').next().map(str::to_owned))
            .find(|word| word.len() > 4 && word.contains('-'));
        let plan_field = body(&["plan", "current_plan"])
            .into_iter()
            .chain(front("current_plan"));
        let plan = plan_field
            .into_iter()
            .find_map(|(value, _)| plan_number(value.split([' ', '/', ',']).next()?))
            .filter(|plan| *plan > 0);
        let status = body(&["status"])
            .or_else(|| front("status"))
            .filter(|(status, _)| status != "unknown");
        let phase_id = numbered.as_ref().map(|(id, _)| id.clone());
        let by_status = status
            .clone()
            .filter(|(status, _)| status_calls_complete(status, phase_id.as_ref()));
        let milestone = front("milestone")
            .or_else(|| body(&["milestone", "current_milestone", "active_milestone"]));
        let stop = status
            .iter()
            .cloned()
            .chain(body(&["stopped_at"]))
            .chain(front("stopped_at"))
            .chain(body(&["plan"]));
        let times = [
            front("last_updated"),
            front("last_activity"),
            body(&["last_activity"]),
        ];
        let listed = |words: &'static [&str]| {
            let open = titled(words).filter(|section| {
                !Phrases::of(section.title).has(&["resolved", "closed", "cleared", "past"])
            });
            open.flat_map(|section| backlog::listed(source, section.body.clone()))
                .collect()
        };
        Self {
            milestone: milestone.and_then(|(value, _)| {
                value
                    .split(' ')
                    .next()
                    .filter(|name| !crate::formats::wording::says_none(name))
                    .map(str::to_owned)
            }),
            phase: numbered.map(|(_, spelling)| spelling).or(custom),
            phase_id,
            plan,
            calls_complete: phase_line
                .clone()
                .filter(|(line, _)| ends_in_complete(line))
                .or(by_status)
                .map(|(_, at)| source.at(at)),
            at_checkpoint: stop
                .into_iter()
                .any(|(line, _)| Phrases::of(&line).has(&["checkpoint", "human"])),
            status: status.map(|(status, _)| status),
            updated: times
                .into_iter()
                .flatten()
                .filter_map(|(value, _)| Time::leading(&value))
                .max(),
            blockers: listed(&["blockers", "blocker", "concerns"]),
            todos: listed(&["todos"]),
            deferred: listed(&["deferred"]),
        }
    }

    pub fn is_between_milestones(&self) -> bool {
        let words = Phrases::of(self.status.as_deref().unwrap_or_default());
        words.has(&[
            "shipped",
            "archived",
            "next milestone",
            "milestone complete",
            "all phases",
        ])
    }
}

/// `6 (open-source) — COMPLETE`, but not `6 (Complete rewrite)` or `6 — planning complete`.
fn ends_in_complete(phase_line: &str) -> bool {
    let last = Phrases::of(
        phase_line
            .rsplit(['—', '–', '(', ')'])
            .find(|part| part.contains(char::is_alphabetic))
            .unwrap_or_default()
            .rsplit("- ")
            .next()
            .unwrap_or_default(),
    );
    matches!(
        last.words().collect::<Vec<_>>()[..],
        ["complete" | "completed" | "done"]
    )
}

/// `Phase 4 complete` and `Complete`, but not `Plan 2 complete` or `Phase 3 complete` said in phase 4.
fn status_calls_complete(status: &str, current: Option<&PhaseId>) -> bool {
    if PhaseId::named_in(status)
        .first()
        .is_some_and(|named| Some(named) != current)
    {
        return false;
    }
    let words = Phrases::of(status);
    let mut telling = words.words().filter(|word| {
        !matches!(*word, "phase" | "milestone" | "is")
            && !word.contains(|c: char| c.is_ascii_digit())
    });
    matches!(telling.next(), Some("complete" | "completed" | "done"))
        && !words.has(&["plan", "wave", "task", "pending", "awaiting"])
}

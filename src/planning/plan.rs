//! A PLAN file: what it is for, what it waits on, and where it stops for a person.
//!
//! Its body looks like XML but is not, so tags are found as text.

use super::source::Source;
use super::words;
use crate::base::evidence::Evidence;
use crate::base::phrases::Phrases;
use crate::base::text;
use crate::formats::frontmatter::Keys;
use crate::formats::wording::clauses;

const TASK_TAG: &str = "<task";
/// A checkpoint often has no `<name>`, and then the next of these names it.
const NAMING_TAGS: &[&str] = &["name", "decision", "what-built", "action", "how-to-verify"];
/// Checkpoints of these kinds do not wait for a person.
const UNATTENDED: &[&str] = &["advisory", "tdd-review"];

/// A plan that is retired says so within this many lines of text.
const OPENING_LINES: usize = 8;

/// A task that only a person can do.
pub(crate) struct Checkpoint {
    pub task: u32,
    pub name: String,
    pub at: Evidence,
}

#[derive(Default)]
pub(crate) struct Plan {
    /// As people say it: `134-01`.
    pub id: String,
    pub number: Option<u32>,
    pub path: String,
    /// An index into the phase's summaries.
    pub summary: Option<usize>,
    // The rest is read only for a plan that is not soundly finished.
    pub objective: Option<String>,
    pub wave: Option<u32>,
    pub depends_on: Vec<String>,
    pub checkpoints: Vec<Checkpoint>,
}

impl Plan {
    /// Adds what the file says. `None` if it says that it is superseded or retired.
    pub(super) fn with_contents(self, source: &Source) -> Option<Self> {
        let keys = Keys::of(&source.text);
        let status = keys.value("status").unwrap_or_default();
        let is_retired = Phrases::of(status).starts_with(words::PLAN_RETIRED)
            || (self.summary.is_none() && opens_as_retired(&source.text, &keys));
        if is_retired {
            return None;
        }
        let depends_on = match keys.top("depends_on") {
            Some(key) => keys.list(key).into_iter().map(str::to_owned).collect(),
            None => Vec::new(),
        };
        Some(Self {
            objective: first_paragraph(&source.text, "objective"),
            wave: keys.value("wave").and_then(|wave| wave.parse().ok()),
            depends_on,
            checkpoints: checkpoints(source),
            ..self
        })
    }
}

fn opens_as_retired(text: &str, keys: &Keys) -> bool {
    let above = text[..keys.span.start].lines();
    above
        .chain(text[keys.span.end..].lines())
        .filter(|line| !line.trim().is_empty())
        .take(OPENING_LINES)
        .take_while(|line| !line.contains(TASK_TAG))
        .any(retires_the_plan)
}

/// `SUPERSEDED: …`, `# Plan 2 (retired)` and "Do not execute.", but neither "Cancelled orders
/// are hidden" nor "If 01 failed, do not execute this plan".
fn retires_the_plan(line: &str) -> bool {
    let line = line.trim().trim_start_matches("<objective>");
    let mut parts = clauses(line).map(Phrases::of);
    if line.starts_with('#') {
        return parts.any(|part| is_retirement(&part));
    }
    let is_label = |part: &Phrases| {
        part.words()
            .all(|word| ["status", "note", "warning"].contains(&word))
    };
    let has_condition = Phrases::of(line).has(&["if", "unless", "until"]);
    !has_condition
        && parts
            .find(|part| !is_label(part))
            .is_some_and(|part| is_retirement(&part))
}

fn is_retirement(clause: &Phrases) -> bool {
    let is_filler =
        |word: &&str| ["this", "plan", "is", "was", "has", "been", "now"].contains(word);
    let words: Vec<&str> = clause.words().filter(|word| !is_filler(word)).collect();
    match words.as_slice() {
        ["do", "not", "execute" | "run"] => true,
        [verdict] => words::PLAN_RETIRED.contains(verdict),
        [verdict, next, ..] => {
            let says_how =
                ["by", "on", "in", "and"].contains(next) || next.starts_with(char::is_numeric);
            words::PLAN_RETIRED.contains(verdict) && says_how
        }
        [] => false,
    }
}

/// The first paragraph inside a tag, as one line.
fn first_paragraph(text: &str, tag: &str) -> Option<String> {
    let (_, after_opening) = text.split_once(&format!("<{tag}>"))?;
    let inside = after_opening.split(&format!("</{tag}>")).next()?;
    let paragraph = inside.trim().split("\n\n").next()?;
    text::unless_blank(text::unmarked(paragraph))
}

fn checkpoints(source: &Source) -> Vec<Checkpoint> {
    let mut checkpoints = Vec::new();
    for (position, task) in (1..).zip(tasks(&source.text)) {
        if !waits_for_a_person(task.text) {
            continue;
        }
        let title = title_of(task.text);
        let (number, name) = split_task_number(&title).unwrap_or((position, &title));
        checkpoints.push(Checkpoint {
            task: number,
            name: name.to_owned(),
            at: Evidence::line(&source.path, task.line).saying(name),
        });
    }
    checkpoints
}

/// From one `<task` up to the next.
struct TaskText<'a> {
    text: &'a str,
    line: usize,
}

fn tasks(plan: &str) -> Vec<TaskText<'_>> {
    let starts: Vec<usize> = plan
        .match_indices(TASK_TAG)
        .map(|(offset, _)| offset)
        .filter(|offset| opens_task(plan, *offset))
        .collect();
    let mut tasks = Vec::new();
    let mut line = 1;
    let mut previous_start = 0;
    for (index, &start) in starts.iter().enumerate() {
        line += plan[previous_start..start].matches('\n').count();
        previous_start = start;
        let end = starts.get(index + 1).copied().unwrap_or(plan.len());
        let text = &plan[start..end];
        tasks.push(TaskText { text, line });
    }
    tasks
}

/// Whether the `<task` at this offset is that tag, and neither `<tasks>` nor a mention in prose.
fn opens_task(plan: &str, offset: usize) -> bool {
    let before = plan[..offset].trim_end_matches([' ', '\t']);
    let after = &plan[offset + TASK_TAG.len()..];
    before.ends_with(['\n', '>']) && after.starts_with([' ', '>', '\n'])
}

fn waits_for_a_person(task: &str) -> bool {
    let tag = task.split_once('>').map_or(task, |(tag, _)| tag);
    tag.contains("checkpoint") && !UNATTENDED.iter().any(|kind| tag.contains(kind))
}

fn title_of(task: &str) -> String {
    NAMING_TAGS
        .iter()
        .find_map(|tag| first_paragraph(task, tag))
        .unwrap_or_else(|| "human checkpoint".to_owned())
}

/// `Task 3: Check the page` as its number and the rest.
fn split_task_number(title: &str) -> Option<(u32, &str)> {
    let (number, name) = title.strip_prefix("Task ")?.split_once(':')?;
    Some((number.parse().ok()?, name.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(text: &str) -> Option<Plan> {
        Plan::default().with_contents(&Source::of(text))
    }

    #[test]
    fn a_plan_says_what_it_is_for_and_what_it_waits_on() {
        let text = "---\ndepends_on: [03-01]\n---\n<objective>\nCache\n`it`\n\nWhy.</objective>";
        let read = plan(text).unwrap();
        assert_eq!(read.objective.as_deref(), Some("Cache it"));
        assert_eq!(read.depends_on, ["03-01"]);
        assert!(plan("---\nstatus: Superseded\n---\n").is_none());
    }

    #[test]
    fn a_checkpoint_is_numbered_by_its_name_or_else_its_position() {
        let text = r#"Use <task type="checkpoint"> here.
            <tasks><task type="auto"><name>Add a checkpoint</name></task>
            <task type="checkpoint:human-verify"><what-built>The page</what-built></task>
            <task type="checkpoint:decision" gate="advisory"></task>
            <task type="checkpoint:human-action"><name>Task 7: Sign</name></task>
            <task type="checkpoint:decision">"#;
        let checkpoints = plan(text).unwrap().checkpoints;
        let found: Vec<_> = checkpoints
            .iter()
            .map(|one| (one.task, one.name.as_str(), one.at.line.unwrap()))
            .collect();
        let expected = [
            (2, "The page", 3),
            (7, "Sign", 5),
            (5, "human checkpoint", 6),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn a_plan_is_retired_only_by_a_statement_about_itself() {
        for text in [
            "# Plan 2\n\n> **SUPERSEDED:** folded into phase 3",
            "# Plan 2 (retired)",
            "---\nwave: 1\n---\n**Status:** Cancelled",
            "This plan has been superseded by 03-04.",
            "<!-- DO NOT EXECUTE -->",
        ] {
            assert!(plan(text).is_none(), "{text}");
        }
        for text in [
            "<objective>Cancelled orders are hidden</objective>",
            "If 01 was descoped, do not execute this plan.",
            "Do not execute until the key arrives.",
            "Supersedes 03-01.",
            "<tasks>\nSUPERSEDED: task 1",
        ] {
            assert!(plan(text).is_some(), "{text}");
        }
    }

    #[test]
    fn a_wave_may_be_quoted() {
        assert_eq!(plan("---\nwave: \"2\"\n---\n").unwrap().wave, Some(2));
    }
}

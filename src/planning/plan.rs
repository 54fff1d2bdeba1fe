//! A PLAN file: what it is for, what it waits on, and where it stops for a person.
//!
//! Its body looks like XML but is not, so tags are found as text.

use super::source::Source;
use crate::base::evidence::Evidence;
use crate::base::text;
use crate::formats::frontmatter::Keys;

const TASK_TAG: &str = "<task";
/// A checkpoint often has no `<name>`, and then the next of these names it.
const NAMING_TAGS: &[&str] = &["name", "decision", "what-built", "action", "how-to-verify"];
/// Checkpoints of these kinds do not wait for a person.
const UNATTENDED: &[&str] = &["advisory", "tdd-review"];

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
    /// Adds what the file says. `None` if it says that it is superseded.
    pub(super) fn with_contents(self, source: &Source) -> Option<Self> {
        let keys = Keys::of(&source.text);
        let status = keys.value("status").unwrap_or_default();
        if status.eq_ignore_ascii_case("superseded") {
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
}

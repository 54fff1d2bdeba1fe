//! The history as a story: what each pause opened and closed, and each item's life.

use crate::base::error::Result;
use crate::base::time::Time;
use crate::handoff::{Handoff, Item, Status};
use crate::memory::drafts::{self as draft, Draft};
use crate::memory::history;
use crate::project::Project;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::HashMap;

/// An item as it stood at some moment.
#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct Step {
    pub id: String,
    pub at: Option<Time>,
    pub status: Status,
    pub item: String,
    /// Why it was dropped, or the commit in which it was done.
    pub detail: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Pause {
    pub file: String,
    pub paused_at: Option<Time>,
    pub session_note: Option<String>,
    pub branch: Option<String>,
    pub opened: Vec<Step>,
    pub closed: Vec<Step>,
    /// The name of its page in `gsd view`.
    pub page: String,
    #[serde(skip)]
    pub handoff: Handoff,
}

/// Every change of one item's status or text, oldest first.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Life {
    pub id: String,
    pub steps: Vec<Step>,
}

/// The result of `gsd log`, oldest first.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Story {
    pub version: u32,
    pub pauses: Vec<Pause>,
    pub items: Vec<Life>,
    /// Drafts, both waiting and retired by a pause.
    pub drafts: Vec<Draft>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    now: Time,
    #[serde(skip)]
    places: HashMap<String, usize>,
}

/// A life as a bar, in percent of the whole history's span.
#[derive(Serialize)]
pub(crate) struct Bar<'a> {
    first: &'a Step,
    last: &'a Step,
    is_open: bool,
    start: i64,
    width: i64,
}

impl Story {
    pub fn read(project: &Project) -> Result<Self> {
        let drafts = [draft::retired(project), draft::pending(project)].concat();
        let mut story = Self {
            version: 1,
            pauses: Vec::new(),
            items: Vec::new(),
            drafts,
            warnings: Vec::new(),
            now: project.now,
            places: HashMap::new(),
        };
        for history::Pause { name, handoff } in history::all(project, &mut story.warnings)? {
            let (opened, closed) = handoff
                .in_flight
                .iter()
                .filter_map(|item| story.note(item, handoff.paused_at))
                .partition(|step| step.status.is_open());
            story.pauses.push(Pause {
                file: project.relative(&project.history_dir().join(format!("{name}.md"))),
                paused_at: handoff.paused_at,
                session_note: handoff.session_note.clone(),
                branch: handoff.git.as_ref().and_then(|git| git.branch.clone()),
                opened,
                closed,
                page: format!(
                    "pause-{}.html",
                    name.replace(|c: char| !c.is_ascii_alphanumeric(), "")
                ),
                handoff,
            });
        }
        for item in &crate::memory::load::load(project)?.handoff.in_flight {
            story.note(item, None);
        }
        Ok(story)
    }

    /// Adds to the item's life, and returns the step if it opens or closes the item.
    fn note(&mut self, item: &Item, paused_at: Option<Time>) -> Option<Step> {
        let at = *self
            .places
            .entry(item.id.clone())
            .or_insert(self.items.len());
        let commit = item
            .commit
            .as_deref()
            .filter(|_| !item.status.is_open())
            .map(|id| format!("commit {}", crate::base::ids::short_commit(id)));
        let step = |status: &Status, at: Option<Time>, detail| Step {
            id: item.id.clone(),
            at: at.or(paused_at),
            status: status.clone(),
            item: item.item.clone(),
            detail,
        };
        if at == self.items.len() {
            // It may have been opened and closed between two pauses.
            self.items.push(Life {
                id: item.id.clone(),
                steps: item
                    .was
                    .iter()
                    .map(|was| step(was, item.since, None))
                    .collect(),
            });
        }
        let steps = &mut self.items[at].steps;
        let before = steps.last().map(|last| {
            (
                last.status.is_open(),
                last.status == item.status && last.item == item.item,
            )
        });
        let changed = if before.is_none() {
            item.closed_at.or(item.since)
        } else {
            item.closed_at.or(item.changed_at)
        };
        let now = step(
            &item.status,
            changed.map(Time::whole_seconds),
            item.why.clone().or(commit),
        );
        steps.extend(
            before
                .is_none_or(|(_, is_same)| !is_same)
                .then(|| now.clone()),
        );
        before
            .is_none_or(|(was_open, _)| was_open != item.status.is_open())
            .then_some(now)
    }

    pub(crate) fn timeline(&self) -> Vec<Bar<'_>> {
        let begin = self
            .items
            .iter()
            .filter_map(|life| life.steps.first()?.at)
            .min()
            .unwrap_or(self.now);
        let percent = |time: Option<Time>| {
            (time.unwrap_or(begin).seconds_since(begin) * 100
                / self.now.seconds_since(begin).max(1))
            .clamp(0, 100)
        };
        let bars = self.items.iter().filter_map(|life| {
            let (first, last) = (life.steps.first()?, life.steps.last()?);
            let (is_open, start) = (last.status.is_open(), percent(first.at).min(98));
            Some(Bar {
                first,
                last,
                is_open,
                start,
                width: (if is_open { 100 } else { percent(last.at) } - start).max(2),
            })
        });
        bars.collect()
    }
}

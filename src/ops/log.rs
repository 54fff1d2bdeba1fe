//! `gsd log`: what each pause opened and closed, and each item's life.
//!
//! The history holds whole handoffs, not changes. So they are read oldest first, and each item is
//! compared with the last version of it that was seen.

use crate::base::error::{Error, Result};
use crate::base::ids;
use crate::base::time::Time;
use crate::base::warning::Warning;
use crate::handoff::{Handoff, Item};
use crate::memory::{self, drafts, history};
use crate::project::Project;
use crate::report::story::{ItemVersion, Life, LoggedPause, Story};
use std::collections::HashMap;

const JSON_VERSION: u32 = 1;

pub(crate) struct LogRequest {
    /// Tell only of the item with this id, or this start of one.
    pub id: Option<String>,
    /// Tell only of so many of the newest entries. It does not shorten one item's story.
    pub limit: Option<usize>,
}

pub(crate) enum LogOutcome {
    /// The story has at most `limit` pauses, and every item and draft.
    History { story: Story, limit: usize },
    /// The story has one item, and the pauses that hold it.
    OneItem(Story),
    /// The warnings may say why: the item can be in a file that could not be read.
    UnknownId {
        error: Error,
        warnings: Vec<Warning>,
    },
}

pub(crate) fn run(project: &Project, request: &LogRequest) -> Result<LogOutcome> {
    let story = whole_story(project)?;
    Ok(match &request.id {
        Some(typed_id) => narrow_to_item(story, typed_id),
        None => narrow_to_newest(story, request.limit.unwrap_or(usize::MAX)),
    })
}

fn narrow_to_newest(mut story: Story, limit: usize) -> LogOutcome {
    let older = story.pauses.len().saturating_sub(limit);
    story.pauses.drain(..older);
    LogOutcome::History { story, limit }
}

fn narrow_to_item(mut story: Story, typed_id: &str) -> LogOutcome {
    let known: Vec<&str> = story.items.iter().map(|life| life.id.as_str()).collect();
    let life = match ids::find_id(&known, typed_id) {
        Ok(index) => story.items.swap_remove(index),
        Err(error) => {
            let warnings = story.warnings;
            return LogOutcome::UnknownId { error, warnings };
        }
    };
    story
        .pauses
        .retain(|pause| pause.handoff.item(&life.id).is_some());
    story.items = vec![life];
    story.drafts.clear();
    LogOutcome::OneItem(story)
}

pub(crate) fn whole_story(project: &Project) -> Result<Story> {
    let mut warnings = Vec::new();
    let mut lives = Lives::default();
    let mut pauses = Vec::new();
    for stored in history::all(project, &mut warnings)? {
        pauses.push(tell_pause(
            project,
            &stored.name,
            stored.handoff,
            &mut lives,
        ));
    }
    // What has changed since the last pause belongs to the items' lives, and to no pause.
    for item in &memory::load(project)?.handoff.in_flight {
        lives.observe(item, None);
    }
    Ok(Story {
        version: JSON_VERSION,
        pauses,
        items: lives.in_order,
        drafts: [drafts::retired(project), drafts::pending(project)].concat(),
        warnings,
    })
}

/// `name` is that of the pause's file, without `.md`.
fn tell_pause(project: &Project, name: &str, handoff: Handoff, lives: &mut Lives) -> LoggedPause {
    let mut opened = Vec::new();
    let mut closed = Vec::new();
    for item in &handoff.in_flight {
        match lives.observe(item, handoff.paused_at) {
            Transition::Opened(version) => opened.push(version),
            Transition::Closed(version) => closed.push(version),
            Transition::Neither => {}
        }
    }
    let file = project.history_dir().join(format!("{name}.md"));
    let plain_name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "");
    LoggedPause {
        file: project.relative(&file),
        paused_at: handoff.paused_at,
        session_note: handoff.session_note.clone(),
        branch: handoff.git.as_ref().and_then(|git| git.branch.clone()),
        opened,
        closed,
        page: format!("pause-{plain_name}.html"),
        handoff,
    }
}

/// What has happened to an item since it was last seen.
enum Transition {
    Opened(ItemVersion),
    Closed(ItemVersion),
    Neither,
}

#[derive(Default)]
struct Lives {
    /// By when each item was first seen.
    in_order: Vec<Life>,
    index_by_id: HashMap<String, usize>,
}

impl Lives {
    /// Adds to the item's life, if its status or text has changed.
    /// `paused_at` stands in for any time that the item does not give.
    fn observe(&mut self, item: &Item, paused_at: Option<Time>) -> Transition {
        let versions = &mut self.life_of(item, paused_at).steps;
        let Some(last) = versions.last() else {
            let first = version_of(item, item.since, paused_at);
            versions.push(first.clone());
            return transition_to(first);
        };
        if last.status == item.status && last.item == item.text {
            return Transition::Neither;
        }
        let was_open = last.status.is_open();
        let version = version_of(item, item.changed_at, paused_at);
        versions.push(version.clone());
        if was_open == item.status.is_open() {
            return Transition::Neither;
        }
        transition_to(version)
    }

    fn life_of(&mut self, item: &Item, paused_at: Option<Time>) -> &mut Life {
        let index = self.index_by_id.entry(item.id.clone()).or_insert_with(|| {
            self.in_order.push(new_life(item, paused_at));
            self.in_order.len() - 1
        });
        &mut self.in_order[*index]
    }
}

/// An item that was opened and closed between two pauses is first seen closed.
/// Its life then starts with the status that it says it had.
fn new_life(item: &Item, paused_at: Option<Time>) -> Life {
    let mut steps = Vec::new();
    if let Some(status) = &item.was {
        steps.push(ItemVersion {
            id: item.id.clone(),
            at: item.since.or(paused_at),
            status: status.clone(),
            item: item.text.clone(),
            detail: None,
        });
    }
    Life {
        id: item.id.clone(),
        steps,
    }
}

/// The item as it is, dated by its closing, else by `changed_at`, else by the pause.
fn version_of(item: &Item, changed_at: Option<Time>, paused_at: Option<Time>) -> ItemVersion {
    let own_time = item.closed_at.or(changed_at).map(Time::whole_seconds);
    ItemVersion {
        id: item.id.clone(),
        at: own_time.or(paused_at),
        status: item.status.clone(),
        item: item.text.clone(),
        detail: detail_of(item),
    }
}

fn detail_of(item: &Item) -> Option<String> {
    if let Some(why) = &item.why {
        return Some(why.clone());
    }
    if item.status.is_open() {
        return None;
    }
    let commit = item.commit.as_deref()?;
    Some(format!("commit {}", ids::short_commit(commit)))
}

fn transition_to(version: ItemVersion) -> Transition {
    if version.status.is_open() {
        Transition::Opened(version)
    } else {
        Transition::Closed(version)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::handoff::Status::{self, Blocking, Done, Next};

    fn item(status: Status) -> Item {
        Item {
            id: "abcd".into(),
            status,
            text: "Fix it".into(),
            ..Item::default()
        }
    }

    fn time(seconds: i64) -> Option<Time> {
        Some(Time::from_seconds(seconds))
    }

    fn told(lives: &Lives) -> Vec<(Option<Time>, Status)> {
        let versions = lives.in_order.iter().flat_map(|life| &life.steps);
        versions
            .map(|version| (version.at, version.status.clone()))
            .collect()
    }

    #[test]
    fn a_life_has_every_change_and_a_pause_only_what_opens_or_closes() {
        let mut lives = Lives::default();
        let mut observe = |seconds, status| lives.observe(&item(status), time(seconds));
        assert!(matches!(observe(1, Next), Transition::Opened(_)));
        assert!(matches!(observe(2, Next), Transition::Neither));
        assert!(matches!(observe(3, Blocking), Transition::Neither));
        assert!(matches!(observe(4, Done), Transition::Closed(_)));
        let expected = [(time(1), Next), (time(3), Blocking), (time(4), Done)];
        assert_eq!(told(&lives), expected);
    }

    #[test]
    fn an_item_that_no_pause_saw_open_still_has_its_start() {
        let closed = Item {
            was: Some(Blocking),
            since: time(1),
            closed_at: time(2),
            commit: Some("0123456789abcdef".into()),
            ..item(Done)
        };
        let mut lives = Lives::default();
        let Transition::Closed(version) = lives.observe(&closed, time(9)) else {
            panic!("the pause closes it");
        };
        assert_eq!(version.detail.as_deref(), Some("commit 01234567"));
        assert_eq!(told(&lives), [(time(1), Blocking), (time(2), Done)]);
    }
}

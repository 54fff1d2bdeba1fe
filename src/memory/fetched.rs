//! The handoff of the branch that this one pulls from, when it has been fetched and not merged.
//! It is reported and never taken in: whether to pull is the user's choice.

use super::entries::entries_of;
use super::history;
use super::load::Opened;
use crate::base::files;
use crate::handoff::{self, Item, merge};
use crate::project::Project;
use std::collections::HashSet;

pub(crate) struct Fetched {
    /// Such as `origin/main`.
    pub branch: String,
    pub commit: String,
    /// How many items are new or changed there.
    pub changed_items: usize,
    /// The keys of those that are open here and closed there.
    pub closed: Vec<String>,
}

/// `None` unless it holds something that this clone has not met.
pub(super) fn newer_handoff(project: &Project, opened: &mut Opened) -> Option<Fetched> {
    let (repo, head) = project.repo.as_ref().zip(project.head())?;
    let (branch, commit) = repo.fetched_upstream()?;
    if commit.id == head {
        return None;
    }
    let theirs = repo.file_at(&commit.id, &project.handoff_path())?;
    if repo.file_at(head, &project.handoff_path()).as_ref() == Some(&theirs)
        || repo.reaches(&commit.id)
    {
        return None;
    }

    opened.store.open_archive();
    let memory = &opened.store.memory;
    let mut pauses = history::committed_at(project, &commit.id);
    pauses.retain(|name, _| !memory.knows_history_file(name));
    let mut copies: Vec<_> = history::read_committed(project, &pauses)
        .into_iter()
        .map(|file| file.handoff)
        .collect();
    copies.extend(
        handoff::parse(&files::decode(&theirs).content)
            .ok()
            .map(|parsed| parsed.handoff),
    );

    let mut changed = HashSet::new();
    let mut closed = Vec::new();
    for copy in copies
        .iter()
        .flat_map(entries_of)
        .filter(|entry| !entry.is_note())
    {
        let key = copy.key_or_default();
        let known = memory.entry(&key, opened.here.line);
        if known.as_ref().is_some_and(|known| !is_news(&copy, known)) {
            continue;
        }
        closed.retain(|earlier| *earlier != key);
        if known.is_some_and(|known| known.is_open()) && !copy.is_open() {
            closed.push(key.clone());
        }
        changed.insert(key);
    }
    if pauses.is_empty() && changed.is_empty() {
        return None;
    }
    Some(Fetched {
        branch,
        commit: commit.id,
        changed_items: changed.len(),
        closed,
    })
}

fn is_news(copy: &Item, known: &Item) -> bool {
    if copy.revision.is_empty() {
        return copy.changed_at > known.changed_at;
    }
    let mut copy = copy.clone();
    copy.stamp();
    merge(known, &copy).revision != known.revision
}

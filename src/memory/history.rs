//! Earlier handoffs, one file for each pause, named by time so that names sort in order.

use crate::base::error::Result;
use crate::base::files;
use crate::base::time::Time;
use crate::handoff::{Handoff, Item, read};
use crate::project::Project;
use std::path::PathBuf;

const NAME_FORMAT: &str = "%Y%m%dT%H%M%S%.3fZ";
pub(crate) const DAMAGED: &str = ".damaged";

pub(crate) struct Pause {
    pub name: String,
    pub handoff: Handoff,
}

/// A file name that no pause has used.
pub(crate) fn new_file(project: &Project, suffix: &str) -> PathBuf {
    let file = |millis: i64| {
        project.history_dir().join(format!(
            "{}{suffix}.md",
            Time::from_millis(millis).format(NAME_FORMAT)
        ))
    };
    let mut millis = project.now.millis();
    while file(millis).symlink_metadata().is_ok() {
        millis += 1;
    }
    file(millis)
}

fn files_since(project: &Project, since: Option<Time>) -> Result<Vec<files::FolderEntry>> {
    let first = since
        .map(|time| time.format("%Y%m%dT%H%M%S"))
        .unwrap_or_default();
    let mut entries = files::list(&project.history_dir())?;
    entries.retain(|entry| {
        entry.name.ends_with(".md") && !entry.name.contains(DAMAGED) && entry.name >= first
    });
    Ok(entries)
}

fn read_file(entry: &files::FolderEntry) -> Result<Pause> {
    let source = files::read_text(&entry.path)?
        .map(|text| text.content)
        .unwrap_or_default();
    let handoff = read::parse(&source)
        .map_err(|error| error.in_file(entry.path.display()))?
        .handoff;
    Ok(Pause {
        name: entry.name.trim_end_matches(".md").to_owned(),
        handoff,
    })
}

/// Oldest first, with a warning for each file that cannot be read.
pub(crate) fn all(project: &Project, warnings: &mut Vec<String>) -> Result<Vec<Pause>> {
    let read = crate::base::parallel::map(&files_since(project, None)?, 32, read_file);
    Ok(read
        .into_iter()
        .filter_map(|pause| pause.map_err(|error| warnings.push(error.to_string())).ok())
        .collect())
}

/// Takes out of `items` those that the history shows closed after they last changed.
/// An unreadable file proves nothing, so its items stay.
pub(crate) fn discard_closed(project: &Project, items: &mut Vec<Item>) {
    let opened = |item: &Item| item.changed_at.or(item.since);
    let Some(since) = items.iter().map(opened).min() else {
        return;
    };
    for pause in files_since(project, since)
        .unwrap_or_default()
        .iter()
        .rev()
        .filter_map(|entry| read_file(entry).ok())
    {
        let closes = |item: &Item, closed: &Item| {
            closed.id == item.id
                && !closed.status.is_open()
                && (item.changed_at.is_none() || !item.supersedes(closed))
                && closed.closed_at >= item.since
        };
        items.retain(|item| {
            !pause
                .handoff
                .in_flight
                .iter()
                .any(|closed| closes(item, closed))
        });
        if items.is_empty() {
            return;
        }
    }
}

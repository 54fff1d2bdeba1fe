//! Earlier handoffs: one file for each pause, named by its time so that the names sort in order.

use crate::base::error::Result;
use crate::base::files::{self, FolderEntry};
use crate::base::parallel;
use crate::base::time::Time;
use crate::base::warning::Warning;
use crate::handoff::{self, Handoff, Item};
use crate::project::Project;
use std::path::PathBuf;

const NAME_FORMAT: &str = "%Y%m%dT%H%M%S%.3fZ";
const NAME_FORMAT_TO_THE_SECOND: &str = "%Y%m%dT%H%M%S";
const DAMAGED_SUFFIX: &str = ".damaged";
const FILES_PER_THREAD: usize = 32;

pub(crate) struct HistoryFile {
    /// Without `.md`.
    pub name: String,
    pub handoff: Handoff,
}

pub(super) fn new_pause_file(project: &Project) -> PathBuf {
    unused_file(project, "")
}

/// Where a handoff that cannot be read is kept.
pub(super) fn new_damaged_file(project: &Project) -> PathBuf {
    unused_file(project, DAMAGED_SUFFIX)
}

fn unused_file(project: &Project, suffix: &str) -> PathBuf {
    let mut millis = project.now.millis();
    loop {
        let time = Time::from_millis(millis).format(NAME_FORMAT);
        let file = project.history_dir().join(format!("{time}{suffix}.md"));
        if file.symlink_metadata().is_err() {
            return file;
        }
        millis += 1;
    }
}

fn files_since(project: &Project, since: Option<Time>) -> Result<Vec<FolderEntry>> {
    let first = since
        .map(|time| time.format(NAME_FORMAT_TO_THE_SECOND))
        .unwrap_or_default();
    let mut entries = files::list(&project.history_dir())?;
    entries.retain(|entry| {
        entry.name.ends_with(".md") && !entry.name.contains(DAMAGED_SUFFIX) && entry.name >= first
    });
    Ok(entries)
}

fn read_file(entry: &FolderEntry) -> Result<HistoryFile> {
    let source = files::read_text(&entry.path)?
        .map(|text| text.content)
        .unwrap_or_default();
    let parsed = handoff::parse(&source).map_err(|error| error.in_file(entry.path.display()))?;
    Ok(HistoryFile {
        name: entry.name.trim_end_matches(".md").to_owned(),
        handoff: parsed.handoff,
    })
}

/// Oldest first, with a warning for each file that cannot be read.
pub(crate) fn all(project: &Project, warnings: &mut Vec<Warning>) -> Result<Vec<HistoryFile>> {
    let mut readable = Vec::new();
    for outcome in parallel::map(&files_since(project, None)?, FILES_PER_THREAD, read_file) {
        match outcome {
            Ok(file) => readable.push(file),
            Err(error) => warnings.push(Warning::HistoryUnreadable(error)),
        }
    }
    Ok(readable)
}

/// Takes out of `items` those that the history shows closed after they last changed.
/// A file that cannot be read proves nothing, so its items stay.
pub(crate) fn discard_closed(project: &Project, items: &mut Vec<Item>) {
    let Some(earliest) = items
        .iter()
        .map(|item| item.changed_at.or(item.since))
        .min()
    else {
        return;
    };
    for entry in files_since(project, earliest)
        .unwrap_or_default()
        .iter()
        .rev()
    {
        let Ok(file) = read_file(entry) else { continue };
        let recorded = &file.handoff.in_flight;
        items.retain(|item| !recorded.iter().any(|version| closes(version, item)));
        if items.is_empty() {
            return;
        }
    }
}

/// Whether a version from the history is this item's close.
fn closes(version: &Item, item: &Item) -> bool {
    let was_changed_since = item.changed_at.is_some() && item.supersedes(version);
    version.id == item.id
        && !version.is_open()
        && !was_changed_since
        && version.closed_at >= item.since
}

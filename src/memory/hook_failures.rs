//! The log of hooks that failed. A hook must stay silent, so `gsd doctor` shows these.

use super::shelf::{Shelf, names};
use crate::base::error::{Error, Result};
use crate::base::{files, text};
use crate::project::Project;
use std::fs;

/// Past this the log starts afresh.
const MAX_LOG_BYTES: u64 = 64 << 10;

pub(crate) fn record(project: &Project, event: &str, error: &Error) -> Result<()> {
    let shelf = Shelf::of(project);
    let log = shelf.path(names::HOOK_FAILURES);
    if log.metadata().is_ok_and(|log| log.len() > MAX_LOG_BYTES) {
        // A log that is too long is better than a failure that is not in it.
        let _ = files::remove(&log);
    }
    let line = format!("{} {event}: {error}", project.now.whole_seconds());
    shelf.append(names::HOOK_FAILURES, &text::one_line(&line))
}

/// The last failures, newest first.
pub(crate) fn latest(project: &Project, count: usize) -> Vec<String> {
    let path = Shelf::of(project).path(names::HOOK_FAILURES);
    let log = fs::read_to_string(path).unwrap_or_default();
    log.lines().rev().take(count).map(str::to_owned).collect()
}

pub(crate) fn dismiss(project: &Project) -> Result<()> {
    files::remove(&Shelf::of(project).path(names::HOOK_FAILURES))
}

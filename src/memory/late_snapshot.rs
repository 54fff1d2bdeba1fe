//! A write in a sandbox can save no snapshot, so the next command that can saves it.

use super::entries::{Here, Memory};
use super::{Edit, Loaded, checkout, snapshots};
use crate::base::error::Result;
use crate::base::time::Time;
use crate::handoff::Item;
use crate::project::{Project, is_dirty};

/// Call with the memory's lock held. It is tried once: a failure must not slow every later command.
pub(super) fn save_if_missing(
    project: &Project,
    memory: &mut Memory,
    here: &Here,
    paused_at: Option<Time>,
) -> Result<()> {
    if !memory.take_lack_of_snapshot(here.line) {
        return Ok(());
    }
    let mut loaded = Loaded::default();
    loaded.handoff.in_flight = memory.view(here).own;
    if loaded
        .handoff
        .open_items()
        .all(|item| item.files.is_empty())
    {
        return Ok(());
    }
    let mut edit = Edit::begin(project, loaded, Some(checkout::claim(project)?));
    let mut newest = None;
    for part in project.parts() {
        let saved = snapshots::all(part.project)?;
        newest = newest.max(saved.first().map(|snapshot| snapshot.at));
    }
    let is_ours = |item: &Item| item.checkout.is_none() || item.checkout == edit.checkout;
    let is_unsaved = |item: &Item| newest < paused_at.max(item.since).max(item.changed_at);
    let dirty = project.dirty().unwrap_or_default();
    for item in edit
        .handoff
        .open_items()
        .filter(|item| is_ours(item) && is_unsaved(item))
    {
        let files = item.files.iter().filter(|name| is_dirty(&dirty, name));
        edit.to_snapshot.extend(files.cloned());
    }
    snapshots::save(&mut edit)
}

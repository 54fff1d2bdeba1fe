//! The one place that writes the handoff and its history.

use super::{Edit, approvals, baselines, checkout, drafts, history, last_copies, lock, snapshots};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Durability};
use crate::base::warning::Warning;
use crate::handoff::{FORMAT_VERSION, Handoff, Patch, Status, fields, trim};
use crate::project::Project;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WriteMode {
    Write,
    DryRun,
}

pub(crate) struct Written<T> {
    /// What the change returned.
    pub outcome: T,
    pub handoff: Handoff,
    pub text: String,
    pub warnings: Vec<Warning>,
}

struct NewHistoryFile {
    path: PathBuf,
    bytes: Vec<u8>,
}

/// Locks, loads, changes, saves the history and renames into place. On any error the old file stands.
pub(crate) fn update<T>(
    project: &Project,
    mode: WriteMode,
    change: impl FnOnce(&mut Edit) -> Result<T>,
) -> Result<Written<T>> {
    if mode == WriteMode::DryRun {
        return edit_and_write(project, mode, change);
    }
    super::planning_link::ensure_writable(project)?;
    let is_new_folder = !project.planning.exists();
    let _lock = lock::acquire(project)?;
    let written = edit_and_write(project, mode, change);
    if written.is_err() && is_new_folder {
        // Fails, as it should, if another writer has put something there meanwhile.
        let _ = std::fs::remove_dir(&project.planning);
    }
    written
}

fn edit_and_write<T>(
    project: &Project,
    mode: WriteMode,
    change: impl FnOnce(&mut Edit) -> Result<T>,
) -> Result<Written<T>> {
    let mut loaded = super::load(project)?;
    refuse_newer_format(project, &loaded.handoff)?;
    let damage = loaded.damage.take();
    let checkout = match mode {
        WriteMode::Write => checkout::claim(project).map(Some),
        WriteMode::DryRun => Ok(checkout::id(project)),
    };
    let mut edit = Edit::begin(project, loaded, checkout.clone().unwrap_or_default());

    let mut history = Vec::new();
    if let Some(damage) = damage {
        history.push(keep_damaged_file(&mut edit, &damage)?);
    }
    let outcome = change(&mut edit)?;
    edit.tidy();
    if edit.is_pause {
        history.push(record_pause(&mut edit)?);
    }
    let text = edit.handoff.to_text()?;

    if mode == WriteMode::Write {
        write_files(project, &history, &text)?;
        if let Err(error) = keep_local_state(&mut edit, &text).and(checkout) {
            edit.warn(Warning::LocalStateNotSaved(error));
        }
    }
    Ok(Written {
        outcome,
        handoff: edit.handoff,
        text,
        warnings: edit.warnings,
    })
}

fn refuse_newer_format(project: &Project, handoff: &Handoff) -> Result<()> {
    if handoff.version <= FORMAT_VERSION {
        return Ok(());
    }
    let message = format!(
        "version {} is newer than this gsd can write",
        handoff.version
    );
    Err(Error::refused(message)
        .in_file(project.handoff_path())
        .hint("upgrade gsd"))
}

/// The damaged file goes to the history unchanged, and a blocking item points to it.
fn keep_damaged_file(edit: &mut Edit, damage: &Error) -> Result<NewHistoryFile> {
    let project = edit.project();
    let path = history::new_damaged_file(project);
    let warning = Warning::WasDamaged {
        kept_in: project.relative(&path),
    };
    edit.apply(
        Patch::new(Status::Blocking, warning.to_string()).with(fields::CONTEXT, Some(damage)),
    )?;
    edit.warn(warning);
    let bytes = files::read_bytes(&project.handoff_file())?.unwrap_or_default();
    Ok(NewHistoryFile { path, bytes })
}

/// The history gets the whole handoff, after which its prose may be cut.
fn record_pause(edit: &mut Edit) -> Result<NewHistoryFile> {
    let path = history::new_pause_file(edit.project());
    let bytes = edit.handoff.to_text()?.into_bytes();
    // Prose that someone else wrote is shown whole at least once.
    if !edit.is_foreign
        && let Some(shorter) = trim::trimmed(&edit.handoff.body, &edit.project().relative(&path))
    {
        edit.handoff.body = shorter;
    }
    Ok(NewHistoryFile { path, bytes })
}

fn write_files(project: &Project, history: &[NewHistoryFile], text: &str) -> Result<()> {
    remove_leftovers(&project.planning)?;
    if !history.is_empty() {
        remove_leftovers(&project.history_dir())?;
    }
    let write_all = || {
        for file in history {
            files::write_atomic(&file.path, &file.bytes, Durability::Synced)?;
        }
        files::write_atomic(&project.handoff_file(), text.as_bytes(), Durability::Synced)
    };
    let outcome = write_all();
    if outcome.is_err() {
        // The history must not tell of a pause that did not happen.
        for file in history {
            let _ = files::remove(&file.path);
        }
    }
    outcome
}

/// Under the lock, any temporary file is what a killed writer left.
fn remove_leftovers(folder: &Path) -> Result<()> {
    for entry in files::list(folder).unwrap_or_default() {
        if entry.name.starts_with(files::TEMP_PREFIX) {
            files::remove(&entry.path)?;
        }
    }
    Ok(())
}

/// Each part is tried whatever became of the others, and the first failure is returned.
fn keep_local_state(edit: &mut Edit, text: &str) -> Result<()> {
    let project = edit.project();
    let mut outcomes = vec![last_copies::save(project, text)];
    for command in &edit.typed_commands {
        outcomes.push(approvals::approve(project, command));
    }
    if edit.is_pause {
        outcomes.push(baselines::save(project, &edit.handoff));
        outcomes.push(drafts::retire_all(project));
    }
    outcomes.push(snapshots::save(edit));
    outcomes.into_iter().collect()
}

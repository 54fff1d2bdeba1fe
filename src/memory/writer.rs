//! The one place that writes the handoff.

use crate::base::error::{Error, Result};
use crate::base::files::{self, Durability};
use crate::facts::drift;
use crate::handoff::{FORMAT_VERSION, Handoff, Item, Patch, Status, body};
use crate::memory::approvals as verify;
use crate::memory::history;
use crate::memory::load::{LastCopy, last_copy_name, load};
use crate::project::Project;
use std::collections::BTreeSet;
use std::fs::File;
use std::path::PathBuf;

/// A change in progress. The methods that make changes are in `record`, `pause` and `uncommitted`.
pub(crate) struct Edit<'p> {
    pub project: &'p Project,
    pub handoff: Handoff,
    pub warnings: Vec<String>,
    pub(crate) checkout: Option<String>,
    pub(crate) is_pause: bool,
    pub(crate) is_foreign: bool,
    /// Commands typed here, which `gsd verify` may run without asking.
    pub(crate) own_commands: Vec<String>,
    pub(crate) to_snapshot: BTreeSet<String>,
}

pub(crate) struct Written<T> {
    pub outcome: T,
    pub handoff: Handoff,
    pub text: String,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Write,
    DryRun,
}

/// Locks, reads, changes, saves the history and renames into place. On any error the old file stands.
pub(crate) fn update<T>(
    project: &Project,
    mode: Mode,
    change: impl FnOnce(&mut Edit) -> Result<T>,
) -> Result<Written<T>> {
    let file = project.handoff_file();
    let is_new_folder = !project.planning.exists();
    let _lock = (mode == Mode::Write).then(|| lock(project)).transpose()?;
    let written = edit_and_write(project, mode, change);
    if written.is_err() && is_new_folder && !file.exists() {
        // Fails, as it should, if another writer has put something there meanwhile.
        let _ = std::fs::remove_dir(&project.planning);
    }
    written
}

/// The folder itself is locked where the platform allows, because a sandbox may deny the git directory.
fn lock(project: &Project) -> Result<File> {
    for path in [project.handoff_file(), project.history_dir()] {
        crate::base::paths::ensure_inside(&project.root, &path)?;
    }
    loop {
        files::create_dir(&project.planning)?;
        match File::open(&project.planning).and_then(|folder| folder.lock().map(|()| folder)) {
            Ok(folder) if is_still_there(&folder) => return Ok(folder),
            Ok(_) => {}
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {}
            Err(_) => {
                return files::lock(&crate::memory::shelf::Shelf::of(project).dir.join("lock"));
            }
        }
    }
}

/// A lock on a folder that was removed while we waited guards nothing.
fn is_still_there(folder: &File) -> bool {
    #[cfg(unix)]
    return folder
        .metadata()
        .is_ok_and(|metadata| std::os::unix::fs::MetadataExt::nlink(&metadata) > 0);
    #[cfg(not(unix))]
    return folder.metadata().is_ok();
}

fn edit_and_write<T>(
    project: &Project,
    mode: Mode,
    change: impl FnOnce(&mut Edit) -> Result<T>,
) -> Result<Written<T>> {
    let file = project.handoff_file();
    let loaded = load(project)?;
    if loaded.handoff.version > FORMAT_VERSION {
        let error = Error::invalid(format!(
            "version {} is newer than this gsd can write",
            loaded.handoff.version
        ));
        return Err(error.in_file(project.relative(&file)).hint("upgrade gsd"));
    }
    let mut edit = Edit {
        project,
        handoff: Handoff {
            version: FORMAT_VERSION,
            ..loaded.handoff
        },
        warnings: loaded
            .warnings
            .into_iter()
            .filter(|warning| !warning.contains("conflict markers"))
            .collect(),
        checkout: crate::memory::checkout::id(project),
        is_pause: false,
        is_foreign: loaded.foreign,
        own_commands: Vec::new(),
        to_snapshot: BTreeSet::new(),
    };
    let mut local_trouble = None;
    if mode == Mode::Write {
        edit.checkout = crate::memory::checkout::claim(project)
            .map_err(|error| local_trouble = Some(error))
            .ok();
    }
    if !loaded.restored.is_empty() {
        edit.warn(format!(
            "put back what had vanished from HANDOFF.md: {}",
            crate::base::text::some_of(&loaded.restored, 5)
        ));
    }
    let mut additions: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    if let Some(damage) = &loaded.damage {
        let kept = history::new_file(project, history::DAMAGED);
        let text = format!(
            "HANDOFF.md was damaged: look in {} for anything that is missing here",
            project.relative(&kept)
        );
        edit.apply(Patch {
            context: Some(damage.to_string()),
            ..Patch::new(Status::Blocking, text.clone())
        })?;
        edit.warn(text);
        additions.push((kept, files::read_bytes(&file)?.unwrap_or_default()));
    }
    let outcome = change(&mut edit)?;
    edit.tidy();
    let mut text = edit.handoff.render()?;
    if edit.is_pause {
        let record = history::new_file(project, "");
        // Prose that someone else wrote is shown whole at least once.
        let shorter = body::trimmed(&edit.handoff.body, &project.relative(&record))
            .filter(|_| !edit.is_foreign);
        additions.push((record, text.clone().into_bytes()));
        if let Some(shorter) = shorter {
            edit.handoff.body = shorter;
            text = edit.handoff.render()?;
        }
    }
    if mode == Mode::Write {
        write_files(project, &additions, &text)?;
        if let Some(error) = edit.keep_local_state(&text).err().or(local_trouble) {
            edit.warn(format!(
                "the handoff was written, but not its local copy or snapshot: {error}"
            ));
        }
    }
    Ok(Written {
        outcome,
        handoff: edit.handoff,
        text,
        warnings: edit.warnings,
    })
}

fn write_files(project: &Project, history: &[(PathBuf, Vec<u8>)], text: &str) -> Result<()> {
    // Under the lock, any temporary file is what a killed writer left.
    let folders = [
        Some(project.planning.clone()),
        (!history.is_empty()).then(|| project.history_dir()),
    ];
    for entry in folders
        .iter()
        .flatten()
        .flat_map(|folder| files::list(folder).unwrap_or_default())
    {
        if entry.name.starts_with(files::TEMP_PREFIX) {
            files::remove(&entry.path)?;
        }
    }
    let written = history
        .iter()
        .try_for_each(|(path, bytes)| files::write_atomic(path, bytes, Durability::Synced));
    written
        .and_then(|()| {
            files::write_atomic(&project.handoff_file(), text.as_bytes(), Durability::Synced)
        })
        .inspect_err(|_| {
            // The history must not tell of a pause that did not happen.
            history
                .iter()
                .for_each(|(path, _)| drop(files::remove(path)));
        })
}

impl Edit<'_> {
    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Fills in what a hand edit leaves out.
    fn tidy(&mut self) {
        let now = self.project.now.whole_seconds();
        for Item {
            since,
            closed_at,
            status,
            ..
        } in &mut self.handoff.in_flight
        {
            since.get_or_insert(now);
            *closed_at = (!status.is_open()).then(|| closed_at.unwrap_or(now));
        }
        self.mark_dirty_items();
        body::ensure_title(&mut self.handoff.body, &self.project.name());
    }

    fn keep_local_state(&mut self, text: &str) -> Result<()> {
        let project = self.project;
        let copy = LastCopy {
            branch: project.branch().map(str::to_owned),
            written: project.now,
            text: text.to_owned(),
        };
        let outcomes = [
            crate::memory::shelf::Shelf::of(project).save(
                &last_copy_name(project),
                &copy,
                Durability::Synced,
            ),
            verify::approve(project, &self.own_commands),
            if self.is_pause {
                drift::save_baseline(project, &self.handoff)
            } else {
                Ok(())
            },
            if self.is_pause {
                crate::memory::drafts::retire_all(project)
            } else {
                Ok(())
            },
            self.save_snapshot(),
        ];
        outcomes.into_iter().collect()
    }
}

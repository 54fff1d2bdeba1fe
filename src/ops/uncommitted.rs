//! Keeps items in step with the dirty files, and saves those files' content.

use crate::base::error::Result;
use crate::base::files;
use crate::base::text;
use crate::facts::work::{self, Fate, Tracer};
use crate::formats::secrets;
use crate::git::{DirtyFile, Saved, Snapshot, path};
use crate::handoff::{Item, Patch, Status};
use crate::memory::writer::Edit;
use std::collections::HashSet;

const KEPT_SNAPSHOTS: usize = 20;
const MAX_SNAPSHOT_BYTES: u64 = 512 << 20;
const OWN_TITLE: &str = "Uncommitted changes: ";

impl Edit<'_> {
    /// Closes the items whose files have all been committed, and takes committed files off the others.
    pub(crate) fn close_committed(&mut self) {
        let tracer = Tracer::new(self.project);
        for item in self
            .handoff
            .in_flight
            .iter_mut()
            .filter(|item| item.status == Status::Uncommitted && !item.files.is_empty())
        {
            let fates = tracer.trace(item);
            if let Some(commit) = work::all_committed(&fates) {
                let commit = commit
                    .zip(self.project.repo.as_ref())
                    .and_then(|(id, repo)| repo.commit(id));
                item.commit_subject = commit
                    .as_ref()
                    .map(|commit| secrets::mask(commit.subject()));
                (item.commit_at, item.commit) =
                    commit.map(|commit| (commit.authored, commit.id)).unzip();
                item.set_status(Status::Done, self.project.now);
            } else {
                item.files = fates
                    .into_iter()
                    .filter(|(_, fate)| !matches!(fate, Fate::Committed(_) | Fate::Kept))
                    .map(|(path, _)| path)
                    .collect();
            }
        }
    }

    /// The item that `gsd` made for files nobody described, if its files are all still dirty.
    fn own_item(&self) -> Option<usize> {
        let dirty = self.project.dirty()?;
        let is_own =
            |item: &Item| item.status == Status::Uncommitted && item.item.starts_with(OWN_TITLE);
        self.handoff.in_flight.iter().position(|item| {
            is_own(item) && item.files.iter().all(|name| work::is_dirty(&dirty, name))
        })
    }

    /// A description given now replaces the title that `gsd` made up for the same files earlier.
    pub(crate) fn aim_at_own_item(&self, patch: &mut Patch) {
        let is_new = patch.id.is_none()
            && patch
                .item
                .as_ref()
                .is_some_and(|text| self.handoff.position_of_text(text).is_none());
        if is_new && patch.status == Some(Status::Uncommitted) && patch.files.is_none() {
            patch.id = self
                .own_item()
                .map(|at| self.handoff.in_flight[at].id.clone());
        }
    }

    /// Gives every dirty path an item.
    pub(crate) fn cover_dirty_files(&mut self) -> Result<()> {
        let Some(dirty) = self.project.dirty() else {
            return Ok(());
        };
        self.to_snapshot
            .extend(dirty.iter().map(|change| change.path.clone()));
        let loose: Vec<String> = work::uncovered(&self.handoff, &dirty)
            .into_iter()
            .map(str::to_owned)
            .collect();
        if loose.is_empty() {
            return Ok(());
        }
        let title = |files: &[String]| format!("{OWN_TITLE}{}", text::some_of(files, 3));
        let waiting = self
            .handoff
            .in_flight
            .iter()
            .position(|item| item.status == Status::Uncommitted && item.files.is_empty());
        let at = match waiting.or_else(|| self.own_item()) {
            Some(at) => at,
            None => self.apply(Patch::new(Status::Uncommitted, title(&loose)))?,
        };
        let item = &mut self.handoff.in_flight[at];
        item.files.extend(loose);
        item.files.sort();
        item.files.dedup();
        if item.item.starts_with(OWN_TITLE) {
            item.item = title(&item.files);
        }
        Ok(())
    }

    /// Notes where each item's files were seen dirty, so that another checkout does not call them lost.
    pub(crate) fn mark_dirty_items(&mut self) {
        if self.to_snapshot.is_empty() {
            return;
        }
        let is_here = |item: &Item| item.checkout.is_none() || item.checkout == self.checkout;
        for item in self
            .handoff
            .in_flight
            .iter_mut()
            .filter(|item| item.status.is_open() && is_here(item))
        {
            let dirty = item
                .files
                .iter()
                .filter(|name| self.to_snapshot.contains(*name))
                .count();
            if dirty > 0 && (dirty == item.files.len() || item.base.is_none()) {
                (item.checkout, item.base) = (
                    self.checkout.clone(),
                    self.project.head().map(str::to_owned),
                );
            }
        }
    }

    pub(crate) fn save_snapshot(&mut self) -> Result<()> {
        let project = self.project;
        let (Some(repo), Some(checkout), false) = (
            &project.repo,
            self.checkout.clone(),
            self.to_snapshot.is_empty(),
        ) else {
            return Ok(());
        };
        let mut snapshot = Snapshot {
            reference: String::new(),
            at: project.now,
            base: project.head().map(str::to_owned),
            paths: Default::default(),
        };
        let mut room = MAX_SNAPSHOT_BYTES;
        for change in project.dirty().unwrap_or_default() {
            if self.to_snapshot.contains(&change.path) {
                let saved = self.how_to_save(change, &mut room).unwrap_or_else(|why| {
                    self.warn(format!("no copy of {} was saved: {why}", change.path));
                    Saved::LeftOut
                });
                snapshot.paths.insert(change.path.clone(), saved);
            }
        }
        let mut all = repo.snapshots(&checkout)?;
        repo.save_snapshot(&checkout, &mut snapshot, all.first())?;
        all.insert(0, snapshot);
        let mut needed = HashSet::new();
        for name in self.handoff.open_items().flat_map(|item| &item.files) {
            needed.extend(
                all.iter()
                    .position(|snapshot| snapshot.paths.contains_key(name)),
            );
            needed.extend(all.iter().position(|snapshot| {
                snapshot
                    .paths
                    .get(name)
                    .is_some_and(|saved| saved.has_content())
            }));
        }
        let expired: Vec<&Snapshot> = all
            .iter()
            .enumerate()
            .skip(KEPT_SNAPSHOTS)
            .filter(|(age, _)| !needed.contains(age))
            .map(|(_, snapshot)| snapshot)
            .collect();
        // The new copy is safe whatever happens here, and the next pause tries again.
        let _ = repo.delete_snapshots(&expired);
        Ok(())
    }

    fn how_to_save(
        &self,
        change: &DirtyFile,
        room: &mut u64,
    ) -> std::result::Result<Saved, String> {
        let file = self.project.root.join(path::on_disk(&change.path));
        let Ok(metadata) = file.symlink_metadata() else {
            return Ok(Saved::Deleted);
        };
        let limit = self.project.settings().snapshot_max_mib;
        if metadata.is_symlink() {
            return Ok(Saved::Link);
        } else if change.untracked && secrets::is_secret_file(&change.path) {
            return Err("it is untracked and named like a secret".into());
        } else if !metadata.is_file() {
            return Err("it is a repository of its own, or not a regular file".into());
        } else if metadata.len() > limit.saturating_mul(1 << 20) {
            return Err(format!(
                "it is larger than {limit} MiB (setting snapshot.max_file_mib)"
            ));
        }
        std::fs::File::open(&file).map_err(|cause| cause.to_string())?;
        *room = room
            .checked_sub(metadata.len())
            .ok_or("the snapshot has reached its limit of 512 MiB")?;
        Ok(if files::is_executable(&metadata) {
            Saved::Executable
        } else {
            Saved::File
        })
    }
}

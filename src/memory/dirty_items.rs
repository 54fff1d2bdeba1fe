//! Keeps the items in step with the uncommitted files, so that each such file belongs to one.

use super::Edit;
use super::record::record_commit;
use crate::base::error::Result;
use crate::base::{paths, text};
use crate::git::{Commit, DirtyFile};
use crate::handoff::{Item, Patch, Status};
use crate::project::is_dirty;

/// How the item for files that nobody described is titled.
const AUTOMATIC_TITLE: &str = "Uncommitted changes: ";

fn automatic_title(files: &[String]) -> String {
    format!("{AUTOMATIC_TITLE}{}", text::some_of(files, 3))
}

/// Whether its text is ours to replace. The first version left no mark, so there the title must be
/// the very one that it would have written.
fn has_automatic_title(item: &Item) -> bool {
    let is_marked = item.automatic && item.text.starts_with(AUTOMATIC_TITLE);
    is_marked || item.text == automatic_title(&item.files)
}

impl Edit<'_> {
    /// Closes an item whose files have all been committed.
    pub fn close_as_committed(&mut self, index: usize, commits: Vec<Commit>) {
        let now = self.project().now;
        let item = &mut self.handoff.in_flight[index];
        record_commit(item, commits.last().cloned());
        if commits.len() > 1 {
            let ids: Vec<&str> = commits.iter().map(|commit| commit.id.as_str()).collect();
            item.commit = Some(ids.join(", "));
        }
        item.set_status(Status::Done, now);
    }

    /// Takes files that have been committed off an item.
    pub fn keep_only_files(&mut self, index: usize, files: Vec<String>) {
        let item = &mut self.handoff.in_flight[index];
        if item.files != files {
            item.automatic = has_automatic_title(item);
            item.files = files;
        }
    }

    /// Turns a new description of uncommitted work into the title of the automatic item, if there
    /// is one, since both are about the same files.
    pub fn retitle_automatic_item(&self, patch: &mut Patch) {
        let Some(text) = &patch.text else { return };
        let is_new = patch.id.is_none() && self.handoff.index_of_text(text).is_none();
        if is_new
            && patch.status == Some(Status::Uncommitted)
            && patch.files.is_none()
            && let Some(index) = self.automatic_item()
        {
            patch.id = Some(self.handoff.in_flight[index].id.clone());
        }
    }

    /// The item that `gsd` made for files that nobody described, if they are all still dirty.
    fn automatic_item(&self) -> Option<usize> {
        let dirty = self.project().dirty()?;
        self.handoff.in_flight.iter().position(|item| {
            item.status == Status::Uncommitted
                && has_automatic_title(item)
                && item.files.iter().all(|name| is_dirty(&dirty, name))
        })
    }

    /// Gives every dirty file an item, and a place in the snapshot.
    pub fn cover_dirty_files(&mut self) -> Result<()> {
        let Some(dirty) = self.project().dirty() else {
            return Ok(());
        };
        self.to_snapshot
            .extend(dirty.iter().map(|file| file.path.clone()));
        self.name_files_in_sub_repos(&dirty);
        let unclaimed = self
            .handoff
            .unclaimed(dirty.iter().map(|file| file.path.as_str()));
        let unclaimed: Vec<String> = unclaimed.into_iter().map(str::to_owned).collect();
        let unclaimed = self.fold_floods(unclaimed);

        // Nothing tells which description is of which file, so each of them gets them all.
        let head = self.project().head();
        let mut is_described = false;
        for item in &mut self.handoff.in_flight {
            if item.awaits_files() {
                item.files.clone_from(&unclaimed);
                item.files.sort();
                item.base = head.map(str::to_owned);
                is_described = true;
            }
        }
        if is_described || unclaimed.is_empty() {
            return Ok(());
        }
        let index = match self.automatic_item() {
            Some(index) => index,
            None => self.apply(Patch::new(Status::Uncommitted, automatic_title(&unclaimed)))?,
        };
        let item = &mut self.handoff.in_flight[index];
        item.files.extend(unclaimed);
        item.files.sort();
        item.files.dedup();
        item.text = automatic_title(&item.files);
        item.automatic = true;
        Ok(())
    }

    /// An item that names a whole sub-repository gets its dirty files, since only they can be traced.
    fn name_files_in_sub_repos(&mut self, dirty: &[&DirtyFile]) {
        for part in self.project().parts().filter(|part| part.is_sub_repo()) {
            let names = dirty.iter().map(|file| &file.path);
            let within: Vec<&String> = names
                .filter(|name| paths::covers(part.folder, name))
                .collect();
            if within.is_empty() {
                continue;
            }
            for item in &mut self.handoff.in_flight {
                let is_elsewhere = item.checkout.is_some() && item.checkout != self.checkout;
                let names_it = item.files.iter().any(|name| name == part.folder);
                if !item.is_open() || is_elsewhere || !names_it {
                    continue;
                }
                item.files.retain(|name| name != part.folder);
                item.files.extend(within.iter().copied().cloned());
                item.files.sort();
                item.files.dedup();
            }
        }
    }

    /// Records on which checkout and commit each item's files were seen dirty, so that another
    /// checkout does not call them lost.
    pub(super) fn note_where_files_are_dirty(&mut self) {
        let head = self.project().head();
        for item in &mut self.handoff.in_flight {
            let is_elsewhere = item.checkout.is_some() && item.checkout != self.checkout;
            let dirty = item
                .files
                .iter()
                .filter(|name| self.to_snapshot.contains(*name))
                .count();
            if !item.is_open() || is_elsewhere || dirty == 0 {
                continue;
            }
            // Files that are no longer dirty are still traced from the earlier commit.
            if dirty == item.files.len() || item.base.is_none() {
                item.checkout = self.checkout.clone();
                item.base = head.map(str::to_owned);
            }
        }
    }
}

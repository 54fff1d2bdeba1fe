//! What can be told of a file with no copy to compare. That a commit changes it proves nothing.

use super::{FileFate, SavedCopy, Tracer};
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::Doubt;
use crate::git::{Saved, Snapshot, parent_of, path};
use crate::handoff::Item;

impl Tracer<'_> {
    /// For a file that `snapshot` names without a copy, or a folder. `copy` is the newest with one.
    pub(super) fn trace_uncopied(
        &self,
        snapshot: &Snapshot,
        copy: Option<&Snapshot>,
        name: &str,
    ) -> Result<FileFate> {
        let base = snapshot.base.as_deref();
        let is_folder = snapshot.paths[name] == Saved::Folder;
        let is_anothers = self.pauses.is_anothers(snapshot)?;
        // A folder can outlive its saved files, because of ignored ones in it.
        let first_file = || self.repo.first_file_in(&snapshot.tree, name);
        if !is_anothers && !self.is_dirty(name) && self.is_ignored(&first_file()) {
            return Ok(FileFate::Kept);
        }
        let in_head = self.repo.id_at("HEAD", name);
        match self.last_seen(base, name)? {
            Some(FileFate::Uncompared(commit))
                if is_folder && in_head == self.repo.id_at(&snapshot.tree, name) =>
            {
                return Ok(FileFate::Committed(commit));
            }
            Some(fate) => return Ok(fate),
            None => {}
        }
        if is_anothers {
            return Ok(FileFate::OtherCheckout);
        }
        let copy = match copy {
            Some(_) if is_folder => SavedCopy::Exact,
            Some(_) => SavedCopy::Earlier,
            None => SavedCopy::None,
        };
        Ok(FileFate::Lost { copy })
    }

    /// For a file that no snapshot here names: it was paused in another clone, its snapshot
    /// failed, or it was never dirty.
    pub(super) fn trace_unsaved(&self, item: &Item, name: &str) -> Result<FileFate> {
        if self.is_dirty(name) {
            return Ok(FileFate::Dirty);
        }
        let is_elsewhere = item.checkout.is_some() && item.checkout != self.checkout;
        let base = item.base.as_deref();
        if base.is_some()
            && let Some(fate) = self.last_seen(base, name)?
        {
            let lacks_base = fate == FileFate::Unknown(Doubt::BaseNotFound);
            // The stashes here are not that checkout's.
            if !is_elsewhere || !(lacks_base || matches!(fate, FileFate::Stashed(_))) {
                return Ok(fate);
            }
        }
        if is_elsewhere {
            return Ok(FileFate::OtherCheckout);
        }
        if base.is_none() || !self.pauses.of(item)?.is_empty() || self.is_ignored(name) {
            return Ok(FileFate::Unknown(Doubt::NotDirtyHere));
        }
        // A pause saw some of the item's files dirty, and did not record which.
        if item.files.len() > 1 {
            return Ok(FileFate::Unknown(Doubt::NoCopy));
        }
        Ok(FileFate::Lost {
            copy: SavedCopy::None,
        })
    }

    /// For a path that is not dirty.
    fn is_ignored(&self, name: &str) -> bool {
        let on_disk = self.project.root.join(path::on_disk(name));
        on_disk.symlink_metadata().is_ok() && self.repo.id_at("HEAD", name).is_none()
    }

    /// Where some change to the file has turned up since `base`.
    fn last_seen(&self, base: Option<&str>, name: &str) -> Result<Option<FileFate>> {
        if self.is_dirty(name) {
            return Ok(Some(FileFate::Dirty));
        }
        if base.is_some_and(|base| !self.pauses.has_commit(base)) {
            return Ok(Some(FileFate::Unknown(Doubt::BaseNotFound)));
        }
        let path = self.repo.path_from_top(name);
        if let Some(commit) = self.history_after(base)?.last_to_change(&path) {
            return Ok(Some(FileFate::Uncompared(commit.to_owned())));
        }
        for stash in self.stashes()? {
            let at = |revision: &str| self.repo.id_at(revision, name);
            if at(&stash.id) != at(&parent_of(&stash.id)) || at(&stash.untracked()).is_some() {
                return Ok(Some(FileFate::Stashed(stash.name.clone())));
            }
        }
        for step in self.steps_elsewhere()? {
            let mut files = step.changes.iter();
            if files.any(|file| paths::covers(&path, &file.path))
                && base.is_none_or(|base| self.repo.comes_after(&step.commit, base))
                && let Some(branch) = self.repo.branch_holding(&step.commit)
            {
                return Ok(Some(FileFate::OnBranch(branch)));
            }
        }
        Ok(None)
    }
}

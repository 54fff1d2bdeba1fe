//! Looks for one paused change: on disk, in HEAD, in the stashes, on other branches and in other
//! worktrees. It is lost only if it is in none of them.

use super::{FileFate, SavedCopy, Tracer};
use crate::base::error::Result;
use crate::facts::Doubt;
use crate::facts::proof::{Change, Presence, Standing, Version};
use crate::git::{Saved, Snapshot, parent_of, path};
use std::path::Path;

/// What a stash or a branch has of a change.
#[derive(PartialEq)]
enum Sign {
    Trace,
    /// It was made on the same commit and changes the same lines, so it may be a rewording.
    Rival,
    Nothing,
}

pub(super) fn read_file(folder: &Path, name: &str) -> Result<Option<Version>> {
    Version::on_disk(&folder.join(path::on_disk(name)))
}

impl Tracer<'_> {
    pub(super) fn search(
        &self,
        snapshot: &Snapshot,
        name: &str,
        change: &Change,
    ) -> Result<FileFate> {
        let on_disk = read_file(&self.project.root, name)?;
        if self.is_dirty(name) && self.is_still_uncommitted(name, change, on_disk.as_ref())? {
            return Ok(FileFate::Dirty);
        }
        if change.is_empty() {
            return Ok(FileFate::Unknown(Doubt::NothingToCompare));
        }
        let is_on_disk = change.presence_in(on_disk.as_ref())? == Presence::Whole;
        let base = snapshot.base.as_deref();
        if base.is_some_and(|base| !self.pauses.has_commit(base)) {
            return Ok(self.without_base(name, change, is_on_disk));
        }
        let standing = self.standing(snapshot, change)?;
        if let Standing::InHead(commit) = &standing {
            return Ok(self.committed_in(commit.as_deref()));
        }
        if is_on_disk && let Some(fate) = self.clean_though_not_in_head(snapshot, name, change)? {
            return Ok(fate);
        }
        let renamed = self.under_another_name(snapshot, change)?;
        if let Some(fate @ (FileFate::Committed(_) | FileFate::Renamed(_))) = renamed {
            return Ok(fate);
        }
        if let Standing::TakenBack { by } = standing {
            return Ok(FileFate::Reverted { by });
        }
        if let Some(fate) = self.put_aside(snapshot, change, Sign::Trace)? {
            return Ok(fate);
        }
        if self.pauses.is_anothers(snapshot)? || self.is_in_another_worktree(name, change)? {
            return Ok(FileFate::OtherCheckout);
        }
        if let Standing::Unclear(commit) = standing {
            return Ok(FileFate::Rewritten(commit));
        }
        if let Some(fate) = renamed {
            return Ok(fate);
        }
        if change.after.is_none() {
            return Ok(FileFate::Unknown(Doubt::DeletionUndone));
        }
        Ok(match self.put_aside(snapshot, change, Sign::Rival)? {
            Some(FileFate::Stashed(place) | FileFate::OnBranch(place)) => {
                FileFate::Unknown(Doubt::OtherEditIn(place))
            }
            _ => FileFate::Lost {
                copy: SavedCopy::Exact,
            },
        })
    }

    /// A file may be dirty again for another reason.
    fn is_still_uncommitted(
        &self,
        name: &str,
        change: &Change,
        on_disk: Option<&Version>,
    ) -> Result<bool> {
        // A file that is written anew after its deletion is work that went on.
        let Some(after) = &change.after else {
            return Ok(true);
        };
        if change.is_empty() || !change.is_gone_from(on_disk)? {
            return Ok(true);
        }
        Ok(self.repo.staged_id(name)?.as_deref() == Some(after.id()))
    }

    pub(super) fn standing(&self, snapshot: &Snapshot, change: &Change) -> Result<Standing> {
        let was_deleted = |path: &str| {
            let name = self.repo.name_in_project(path);
            name.is_some_and(|name| snapshot.paths.get(&name) == Some(&Saved::Deleted))
        };
        let history = self.history_after(snapshot.base.as_deref())?;
        history.follow(self.repo, change, 0, &was_deleted)
    }

    pub(super) fn committed_in(&self, commit: Option<&str>) -> FileFate {
        match commit.or(self.project.head()) {
            Some(commit) => FileFate::Committed(commit.to_owned()),
            None => FileFate::Unknown(Doubt::NotDirtyHere),
        }
    }

    /// With the earlier version gone, only a file that still has all of the copy proves anything.
    fn without_base(&self, name: &str, change: &Change, is_on_disk: bool) -> FileFate {
        let is_in_head = self.repo.id_at("HEAD", name).is_some();
        if is_on_disk && is_in_head && change.after.is_some() {
            return self.committed_in(None);
        }
        FileFate::Unknown(Doubt::BaseNotFound)
    }

    /// Either git ignores the file, or a filter stores something else than what it checks out.
    fn clean_though_not_in_head(
        &self,
        snapshot: &Snapshot,
        name: &str,
        change: &Change,
    ) -> Result<Option<FileFate>> {
        if change.after.is_none() {
            return Ok(None);
        }
        let Some(in_head) = self.repo.id_at("HEAD", name) else {
            return Ok(Some(FileFate::Kept));
        };
        if change.before.as_ref().map(Version::id) == Some(&in_head) {
            return Ok(Some(FileFate::Unknown(Doubt::NotDirtyHere)));
        }
        let history = self.history_after(snapshot.base.as_deref())?;
        Ok(Some(
            self.committed_in(history.last_to_change(&change.path)),
        ))
    }

    /// The first stash, or else the first branch, that shows this sign of the change.
    fn put_aside(
        &self,
        snapshot: &Snapshot,
        change: &Change,
        wanted: Sign,
    ) -> Result<Option<FileFate>> {
        let base = snapshot.base.as_ref();
        for stash in self.stashes()? {
            let at = |revision: &str| self.repo.blob_from_top(revision, &change.path);
            let old = at(&parent_of(&stash.id));
            let is_on_base = old.as_ref().map(|blob| blob.id.as_str())
                == change.before.as_ref().map(Version::id);
            let in_work_tree = at(&stash.untracked()).or_else(|| at(&stash.id));
            for new in [in_work_tree, at(&stash.index())] {
                if new != old && sign(change, Version::of(new.as_ref()), is_on_base)? == wanted {
                    return Ok(Some(FileFate::Stashed(stash.name.clone())));
                }
            }
        }
        for step in self.steps_elsewhere()? {
            let Some(file) = step.changes.iter().find(|file| file.path == change.path) else {
                continue;
            };
            let is_on_base = step.parents.first() == base;
            if sign(change, Version::of(file.new.as_ref()), is_on_base)? == wanted
                && let Some(branch) = self.repo.branch_holding(&step.commit)
            {
                return Ok(Some(FileFate::OnBranch(branch)));
            }
        }
        Ok(None)
    }

    fn is_in_another_worktree(&self, name: &str, change: &Change) -> Result<bool> {
        for folder in self.repo.other_worktrees() {
            if let Some(version) = read_file(&folder, name)?
                && change.has_trace_in(&version)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn sign(change: &Change, version: Option<Version>, is_on_base: bool) -> Result<Sign> {
    let has_trace = match &version {
        Some(version) => change.has_trace_in(version)?,
        None => change.after.is_none(),
    };
    if has_trace {
        return Ok(Sign::Trace);
    }
    if is_on_base && !change.is_gone_from(version.as_ref())? {
        return Ok(Sign::Rival);
    }
    Ok(Sign::Nothing)
}

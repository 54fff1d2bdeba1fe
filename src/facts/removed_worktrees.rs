//! Which saved copy speaks for work that was paused in a worktree that has since been removed.

use super::work::share_of_edit;
use crate::git::{Repo, Snapshot};
use crate::handoff::Item;
use crate::memory::{checkout, snapshots};
use crate::project::{Part, Project};
use std::cell::OnceCell;

/// The snapshots that removed worktrees left in one part of the project.
pub(super) struct LeftBehind<'p> {
    project: &'p Project,
    part: Part<'p>,
    this_checkout: Option<String>,
    snapshots: OnceCell<Vec<Snapshot>>,
}

impl<'p> LeftBehind<'p> {
    pub fn new(project: &'p Project, part: Part<'p>) -> Self {
        Self {
            project,
            part,
            this_checkout: checkout::id(project),
            snapshots: OnceCell::new(),
        }
    }

    /// Newest first. If git cannot list them, no file is called lost.
    fn all(&self) -> &[Snapshot] {
        let list = || snapshots::left_behind(self.project, self.part).unwrap_or_default();
        self.snapshots.get_or_init(list)
    }

    /// Those that name this file, of the removed worktree that paused the item. Newest first.
    pub fn naming(&self, item: &Item, name: &str) -> Vec<&Snapshot> {
        if item.checkout.is_none() || item.checkout == self.this_checkout {
            return Vec::new();
        }
        self.all()
            .iter()
            .filter(|snapshot| Some(snapshot.checkout()) == item.checkout.as_deref())
            .filter(|snapshot| snapshot.paths.contains_key(name))
            .filter(|snapshot| Some(snapshot.at) >= item.since)
            .collect()
    }

    /// The snapshot to trace the item's file from. This checkout's `own` may hold other work on
    /// the same file, so it wins only if it goes on with the removed worktree's edit.
    pub fn choose<'s>(
        &'s self,
        item: &Item,
        name: &str,
        own: Option<&'s Snapshot>,
    ) -> Option<&'s Snapshot> {
        let (Some(&left), Some(repo)) = (self.naming(item, name).first(), self.part.repo()) else {
            return own;
        };
        own.filter(|own| goes_on_with(repo, own, left, name))
            .or(Some(left))
    }
}

fn goes_on_with(repo: &Repo, later: &Snapshot, left: &Snapshot, name: &str) -> bool {
    if later.at < left.at {
        return false;
    }
    let before = left.base.as_ref().and_then(|base| repo.file_at(base, name));
    let after = repo.file_at(&left.reference, name);
    let candidate = repo.file_at(&later.reference, name);
    share_of_edit(before.as_deref(), after.as_deref(), candidate.as_deref()) > 0.0
}

//! Handoffs that are newer than this one and out of sight: in another worktree, or on another branch.

use crate::handoff::{Handoff, Item};
use crate::memory::{self, history, last_copies};
use crate::project::Project;
use std::fmt::{self, Display};
use std::path::PathBuf;

pub(crate) struct OtherHandoff {
    pub place: Elsewhere,
    /// Its open items that this handoff does not have.
    pub unseen: Vec<Item>,
}

pub(crate) enum Elsewhere {
    Worktree(PathBuf),
    Branch(String),
    DetachedHead,
}

impl Display for Elsewhere {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Worktree(root) => write!(out, "worktree {}", root.display()),
            Self::Branch(branch) => write!(out, "branch {branch}"),
            Self::DetachedHead => out.write_str("a detached HEAD"),
        }
    }
}

pub(super) fn find(project: &Project, here: &Handoff) -> Vec<OtherHandoff> {
    let Some(repo) = &project.repo else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for root in repo.other_worktrees() {
        let Some((other, modified)) = memory::load_other_worktree(project, &root) else {
            continue;
        };
        let unseen = unseen_items(project, here, &other);
        let is_as_new = other.paused_at.or(modified) >= here.paused_at;
        if other.paused_at > here.paused_at || (is_as_new && !unseen.is_empty()) {
            found.push(OtherHandoff {
                place: Elsewhere::Worktree(root),
                unseen,
            });
        }
    }
    for copy in last_copies::of_other_branches(project) {
        if Some(copy.written) < here.paused_at {
            continue;
        }
        let Some(other) = copy.handoff() else {
            continue;
        };
        let unseen = unseen_items(project, here, &other);
        if !unseen.is_empty() {
            let place = copy
                .branch
                .map_or(Elsewhere::DetachedHead, Elsewhere::Branch);
            found.push(OtherHandoff { place, unseen });
        }
    }
    found
}

fn unseen_items(project: &Project, here: &Handoff, other: &Handoff) -> Vec<Item> {
    let mut items: Vec<Item> = other
        .open_items()
        .filter(|item| here.item(&item.id).is_none())
        .cloned()
        .collect();
    history::discard_closed(project, &mut items);
    items
}

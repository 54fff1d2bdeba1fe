//! What became of files that were uncommitted.
//!
//! `paused.rs` says which changes the pauses saw in a file, and `search.rs` looks for each of them.
//! `renames.rs` looks under other names, and `uncopied.rs` does what it can with no copy to compare.

mod paused;
mod renames;
mod search;
mod uncopied;

use super::Doubt;
use super::proof::History;
use crate::base::error::Result;
use crate::git::{DirtyFile, Repo, Snapshot, Stash, Step};
use crate::handoff::Item;
use crate::memory::checkout;
use crate::project::{Part, Project, is_dirty};
use paused::{Paused, Pauses};
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum FileFate {
    Dirty,
    /// Still uncommitted, under this name.
    Renamed(String),
    Committed(String),
    /// It is still here, and git now ignores it.
    Kept,
    /// This commit changes the same lines, and nothing proves that it has the paused change.
    Rewritten(String),
    /// This commit changes the file, and there is no copy to compare it with.
    Uncompared(String),
    Reverted {
        by: String,
    },
    Stashed(String),
    OnBranch(String),
    OtherCheckout,
    Lost {
        copy: SavedCopy,
    },
    Unknown(Doubt),
}

/// What `gsd recover` has of a lost file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum SavedCopy {
    Exact,
    /// From a pause before the last.
    Earlier,
    None,
}

impl FileFate {
    /// Nothing of it is left to commit.
    pub fn is_settled(&self) -> bool {
        matches!(self, Self::Committed(_) | Self::Kept)
    }

    /// A row tells of the worst-off change. Lower is worse.
    pub fn comfort(&self) -> u8 {
        match self {
            Self::Lost {
                copy: SavedCopy::None,
            } => 1,
            Self::Lost { .. } => 0,
            Self::Reverted { .. } => 2,
            Self::Stashed(_) | Self::OnBranch(_) | Self::Rewritten(_) => 3,
            Self::Dirty | Self::Renamed(_) => 4,
            Self::OtherCheckout | Self::Unknown(_) => 5,
            Self::Uncompared(_) => 6,
            Self::Committed(_) | Self::Kept => 7,
        }
    }
}

/// The commits that took these files.
pub(crate) fn commits(files: &[(String, FileFate)]) -> Vec<&str> {
    let mut ids = Vec::new();
    for (_, fate) in files {
        if let FileFate::Committed(id) = fate
            && !ids.contains(&id.as_str())
        {
            ids.push(id);
        }
    }
    ids
}

/// Traces files in one repository. It asks git only what it must, and each question once.
pub(super) struct Tracer<'p> {
    project: &'p Project,
    repo: &'p Repo,
    dirty: Vec<&'p DirtyFile>,
    checkout: Option<String>,
    pauses: Pauses<'p>,
    stashes: OnceCell<Result<Vec<Stash>>>,
    elsewhere: OnceCell<Result<Vec<Step>>>,
    histories: RefCell<HashMap<Option<String>, Rc<History>>>,
    new_files: renames::NewFiles,
}

impl<'p> Tracer<'p> {
    /// `None` where there is no git, or it cannot tell which files are dirty.
    pub fn new(whole: &'p Project, part: Part<'p>) -> Option<Self> {
        Some(Self {
            project: part.project,
            repo: part.repo()?,
            dirty: part.project.dirty()?,
            checkout: checkout::id(whole),
            pauses: Pauses::new(whole, part),
            stashes: OnceCell::new(),
            elsewhere: OnceCell::new(),
            histories: RefCell::default(),
            new_files: renames::NewFiles::default(),
        })
    }

    /// A file's fate, and the snapshot with the copy of the change that it is about.
    pub fn trace(&self, item: &Item, name: &str) -> (FileFate, Option<&Snapshot>) {
        if self.project.owns(name) {
            return (FileFate::Kept, None);
        }
        match self.worst_fate(item, name) {
            Ok(found) => found,
            Err(_) if self.is_dirty(name) => (FileFate::Dirty, None),
            Err(_) => (FileFate::Unknown(Doubt::GitFailed), None),
        }
    }

    fn worst_fate(&self, item: &Item, name: &str) -> Result<(FileFate, Option<&Snapshot>)> {
        let snapshots = self.pauses.naming(item, name)?;
        let mut fates = Vec::new();
        for paused in paused::changes(self.repo, &snapshots, name)? {
            fates.push(match paused {
                Paused::Copied(snapshot, change) => {
                    (self.search(snapshot, name, &change)?, Some(snapshot))
                }
                Paused::Uncopied(snapshot) => {
                    let has_copy = |other: &&Snapshot| other.paths[name].has_content();
                    let copy = snapshots.iter().copied().find(has_copy);
                    (self.trace_uncopied(snapshot, copy, name)?, copy)
                }
            });
        }
        match fates.into_iter().min_by_key(|(fate, _)| fate.comfort()) {
            Some(worst) => Ok(worst),
            None => Ok((self.trace_unsaved(item, name)?, None)),
        }
    }

    fn is_dirty(&self, name: &str) -> bool {
        is_dirty(&self.dirty, name)
    }

    fn history_after(&self, base: Option<&str>) -> Result<Rc<History>> {
        let key = base.map(str::to_owned);
        if let Some(history) = self.histories.borrow().get(&key) {
            return Ok(history.clone());
        }
        let history = Rc::new(History::after(self.repo, base)?);
        self.histories.borrow_mut().insert(key, history.clone());
        Ok(history)
    }

    fn stashes(&self) -> Result<&[Stash]> {
        let stashes = self.stashes.get_or_init(|| self.repo.stashes());
        stashes.as_deref().map_err(Clone::clone)
    }

    fn steps_elsewhere(&self) -> Result<&[Step]> {
        let steps = self.elsewhere.get_or_init(|| self.repo.steps_elsewhere());
        steps.as_deref().map_err(Clone::clone)
    }
}

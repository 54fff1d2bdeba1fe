//! What became of files that were uncommitted.

use super::Doubt;
use super::removed_worktrees::LeftBehind;
use crate::git::{DirtyFile, Repo, Saved, Snapshot, Stash, Touch, parent_of, path};
use crate::handoff::Item;
use crate::memory::{checkout, snapshots};
use crate::project::{Part, Project, is_dirty};
use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// How many commits that touch a file are compared with its saved copy.
const COMPARED_COMMITS: usize = 20;
/// Among how many changed files a vanished new file is looked for under another name.
const RENAME_CANDIDATES: usize = 200;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum FileFate {
    Dirty,
    Committed(String),
    /// Its content is still here, though renamed or now ignored.
    Kept,
    /// A later commit changes the file, with no trace of the paused edit.
    Rewritten(String),
    Stashed(String),
    OnBranch(String),
    OtherCheckout,
    Lost {
        recoverable: bool,
    },
    Unknown(Doubt),
}

impl FileFate {
    /// Nothing of it is left to commit.
    pub fn is_settled(&self) -> bool {
        matches!(self, Self::Committed(_) | Self::Kept)
    }
}

/// One of the commits that took these files.
pub(crate) fn first_commit(files: &[(String, FileFate)]) -> Option<&str> {
    files.iter().find_map(|(_, fate)| match fate {
        FileFate::Committed(id) => Some(id.as_str()),
        _ => None,
    })
}

/// How much of the edit from `before` to `after` a third version has, from 0 to 1, by whole lines.
pub(super) fn share_of_edit(
    before: Option<&[u8]>,
    after: Option<&[u8]>,
    candidate: Option<&[u8]>,
) -> f64 {
    fn lines(content: Option<&[u8]>) -> HashSet<&[u8]> {
        content
            .unwrap_or_default()
            .split(|byte| *byte == b'\n')
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty())
            .collect()
    }
    if after == candidate {
        return 1.0;
    } else if after.is_none() || candidate.is_none() || candidate == before {
        return 0.0;
    }
    let (before, after, candidate) = (lines(before), lines(after), lines(candidate));
    let edited = after.symmetric_difference(&before).count();
    let kept = after
        .symmetric_difference(&before)
        .filter(|line| after.contains(*line) == candidate.contains(*line))
        .count();
    if edited == 0 {
        1.0
    } else {
        kept as f64 / edited as f64
    }
}

/// Asks git only what it must, and each question once.
pub(crate) struct Tracer<'p> {
    project: &'p Project,
    checkout: Option<String>,
    snapshots: OnceCell<Vec<Snapshot>>,
    pub(super) left_behind: LeftBehind<'p>,
    stashes: OnceCell<Vec<Stash>>,
    elsewhere: OnceCell<Vec<Touch>>,
    commits_by_base: RefCell<HashMap<String, Option<Rc<Vec<Touch>>>>>,
}

impl<'p> Tracer<'p> {
    pub fn new(whole: &'p Project, part: Part<'p>) -> Self {
        let project = part.project;
        let checkout = checkout::id(project);
        Self {
            project,
            checkout,
            snapshots: OnceCell::new(),
            left_behind: LeftBehind::new(whole, part),
            stashes: OnceCell::new(),
            elsewhere: OnceCell::new(),
            commits_by_base: RefCell::default(),
        }
    }

    pub fn trace(&self, item: &Item) -> Vec<(String, FileFate)> {
        if item.files.is_empty() {
            return Vec::new();
        }
        let dirty = self.project.dirty();
        let fate = |name: &String| match (&self.project.repo, &dirty) {
            (Some(_), Some(dirty)) if is_dirty(dirty, name) => FileFate::Dirty,
            _ if self.project.owns(name) => FileFate::Kept,
            (Some(repo), Some(dirty)) => self.whereabouts(repo, dirty, item, name),
            _ => FileFate::Unknown(Doubt::NoGit),
        };
        item.files
            .iter()
            .map(|name| (name.clone(), fate(name)))
            .collect()
    }

    /// This checkout's snapshots, newest first. If git cannot list them, no file is called lost.
    pub fn snapshots(&self) -> &[Snapshot] {
        self.snapshots
            .get_or_init(|| snapshots::all(self.project).unwrap_or_default())
    }

    /// The snapshot that says what the item's file was like when it was last paused.
    pub fn snapshot_of(&self, item: &Item, name: &str) -> Option<&Snapshot> {
        let own = self
            .snapshots()
            .iter()
            .find(|snapshot| snapshot.paths.contains_key(name))
            .filter(|snapshot| Some(snapshot.at) >= item.since);
        self.left_behind.choose(item, name, own)
    }

    fn commits_since(
        &self,
        repo: &Repo,
        snapshot: Option<&Snapshot>,
        item: &Item,
    ) -> Option<Rc<Vec<Touch>>> {
        let base = snapshot.map_or(item.base.as_ref(), |snapshot| snapshot.base.as_ref());
        let since = snapshot.map(|snapshot| snapshot.at).or(item.since);
        let ask = || match base.and_then(|base| repo.commit(base)) {
            Some(base) => repo.touches_after(Some(&base.id)).ok(),
            None => repo.touches_since(since?).ok(),
        };
        self.commits_by_base
            .borrow_mut()
            .entry(format!("{base:?} {since:?}"))
            .or_insert_with(|| ask().map(Rc::new))
            .clone()
    }

    fn whereabouts(&self, repo: &Repo, dirty: &[&DirtyFile], item: &Item, name: &str) -> FileFate {
        let snapshot = self.snapshot_of(item, name);
        let saved = snapshot.map(|snapshot| snapshot.paths[name]);
        let is_elsewhere =
            snapshot.is_none() && item.checkout.is_some() && item.checkout != self.checkout;
        // Without the commit that the edits were made on, no commit here can be theirs.
        if is_elsewhere
            && item
                .base
                .as_ref()
                .is_some_and(|base| repo.commit(base).is_none())
        {
            return FileFate::OtherCheckout;
        }
        let Some(commits) = self.commits_since(repo, snapshot, item) else {
            return FileFate::Unknown(Doubt::NotDirtyHere);
        };
        let before = snapshot.and_then(|snapshot| repo.file_at(snapshot.base.as_deref()?, name));
        let after = snapshot.and_then(|snapshot| repo.file_at(&snapshot.reference, name));
        let is_comparable = saved.is_some_and(|saved| saved != Saved::LeftOut);
        let share = |revision: &str| {
            share_of_edit(
                before.as_deref(),
                after.as_deref(),
                repo.file_at(revision, name).as_deref(),
            )
        };
        let touches = |touch: &&Touch| touch.changes(name);

        // Work goes on after a pause, so any trace of the edit will do, and for a new file its existence.
        let has_edit = |id: &str| {
            !is_comparable
                || share(id) > 0.0
                || (before.is_none() && repo.file_at(id, name).is_some())
        };
        if let Some(touch) = commits
            .iter()
            .filter(touches)
            .take(COMPARED_COMMITS)
            .filter(|touch| has_edit(&touch.commit.id))
            .last()
        {
            return FileFate::Committed(touch.commit.id.clone());
        }
        // A merge commit lists no paths, but HEAD has what it took.
        if let Some(head) = self
            .project
            .head()
            .filter(|head| is_comparable && !commits.is_empty() && share(head) > 0.0)
        {
            return FileFate::Committed(head.to_owned());
        }
        let stashes = self
            .stashes
            .get_or_init(|| repo.stashes().unwrap_or_default());
        let is_in_stash = |stash: &Stash| match is_comparable {
            true => share(&stash.id) > 0.5 || (after.is_some() && share(&stash.untracked()) > 0.5),
            false => {
                repo.file_at(&stash.id, name) != repo.file_at(&parent_of(&stash.id), name)
                    || repo.file_at(&stash.untracked(), name).is_some()
            }
        };
        if let Some(stash) = stashes.iter().find(|stash| is_in_stash(stash)) {
            return FileFate::Stashed(stash.name.clone());
        }
        let is_later = |touch: &&Touch| Some(touch.commit.committed) >= item.since;
        let mut elsewhere = self
            .elsewhere
            .get_or_init(|| repo.touches_elsewhere().unwrap_or_default())
            .iter()
            .filter(is_later)
            .filter(touches);
        if let Some(branch) = elsewhere
            .find(|touch| has_edit(&touch.commit.id))
            .and_then(|touch| repo.branch_holding(&touch.commit.id))
        {
            return FileFate::OnBranch(branch);
        }
        let Some(saved) = saved else {
            return if is_elsewhere {
                FileFate::OtherCheckout
            } else {
                FileFate::Unknown(Doubt::NotDirtyHere)
            };
        };

        let is_here = |other: &str| {
            after.as_ref().is_some_and(|content| {
                !content.is_empty() && self.has_on_disk(repo, other, content)
            })
        };
        // A filter stores something else than the file, but what it checks out is the saved content.
        if let Some(touch) = commits.iter().find(touches).filter(|_| is_here(name)) {
            return FileFate::Committed(touch.commit.id.clone());
        }
        let mut new_names = dirty
            .iter()
            .map(|change| &change.path)
            .chain(commits.iter().flat_map(|touch| &touch.paths))
            .take(RENAME_CANDIDATES);
        let is_now_ignored = before.is_none()
            && self.project.root.join(path::on_disk(name)).exists()
            && repo.file_at("HEAD", name).is_none();
        if is_now_ignored
            || is_here(name)
            || (before.is_none()
                && new_names.any(|other| {
                    snapshot.is_some_and(|snapshot| !snapshot.paths.contains_key(other))
                        && is_here(other)
                }))
        {
            return FileFate::Kept;
        }
        match commits.iter().filter(is_later).find(touches) {
            Some(touch) => FileFate::Rewritten(touch.commit.id.clone()),
            None if saved == Saved::Deleted => FileFate::Unknown(Doubt::DeletionUndone),
            None => FileFate::Lost {
                recoverable: saved.has_content(),
            },
        }
    }

    fn has_on_disk(&self, repo: &Repo, name: &str, content: &[u8]) -> bool {
        let size = self
            .project
            .root
            .join(path::on_disk(name))
            .symlink_metadata()
            .map(|metadata| metadata.len());
        size.is_ok_and(|size| size == content.len() as u64)
            && repo
                .content_on_disk(name)
                .is_ok_and(|found| found == content)
    }
}

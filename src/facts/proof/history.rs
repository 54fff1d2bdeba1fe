//! Follows a change through the commits up to HEAD, and through the renames of its file.

use super::{Change, Presence, Version};
use crate::base::error::Result;
use crate::git::{FileChange, Repo, Step};
use std::collections::{BTreeSet, HashMap};

#[derive(Debug, PartialEq)]
pub(in crate::facts) enum Standing {
    /// HEAD has it, or has built on it. The commit that brought it, if that is among those searched.
    InHead(Option<String>),
    TakenBack {
        by: String,
    },
    /// This commit changed the same lines, and nothing proves that the change is in them.
    Unclear(String),
    NeverArrived,
}

/// A stretch of HEAD's history, parents first, in which each file's changes can be looked up.
pub(in crate::facts) struct History {
    steps: Vec<Step>,
    places_by_path: HashMap<String, Vec<Place>>,
}

/// The index of a step, and of a change within it.
type Place = (usize, usize);

/// What the commits did with a change, so far.
#[derive(Default)]
struct Story<'h> {
    was_held: bool,
    brought_by: Option<&'h str>,
    taken_back_by: Option<&'h str>,
    last_changed_by: Option<&'h str>,
}

impl History {
    pub fn after(repo: &Repo, base: Option<&str>) -> Result<Self> {
        let steps = repo.steps_after(base)?;
        let mut places_by_path: HashMap<String, Vec<Place>> = HashMap::new();
        for (step_index, step) in steps.iter().enumerate() {
            for (index, change) in step.changes.iter().enumerate() {
                for path in change.renamed_from.iter().chain([&change.path]) {
                    let places = places_by_path.entry(path.clone()).or_default();
                    places.push((step_index, index));
                }
            }
        }
        Ok(Self {
            steps,
            places_by_path,
        })
    }

    /// The index of the first step after this commit; 0 for a commit before them all.
    pub fn index_after(&self, commit: &str) -> usize {
        let own = self.steps.iter().rposition(|step| step.commit == commit);
        own.map_or(0, |index| index + 1)
    }

    /// The paths at which a commit made a new file.
    pub fn new_paths(&self) -> impl Iterator<Item = &str> {
        let changes = self.steps.iter().flat_map(|step| &step.changes);
        let new = changes.filter(|change| change.old.is_none() || change.renamed_from.is_some());
        new.map(|change| change.path.as_str())
    }

    /// The newest commit that changes this file, or a file in this folder.
    pub fn last_to_change(&self, path: &str) -> Option<&str> {
        let step = match self.places_by_path.get(path) {
            Some(places) => &self.steps[places.last()?.0],
            None => {
                let folder = format!("{path}/");
                let is_within = |change: &FileChange| change.path.starts_with(&folder);
                let mut steps = self.steps.iter();
                steps.rfind(|step| step.changes.iter().any(is_within))?
            }
        };
        Some(&step.commit)
    }

    /// Looks at the steps from `start` on. `deleted` are the paths that the same work removed:
    /// a rename back to one of them undoes the work, and is not followed.
    pub fn follow(
        &self,
        repo: &Repo,
        change: &Change,
        start: usize,
        deleted: &dyn Fn(&str) -> bool,
    ) -> Result<Standing> {
        let (names, places) = self.trail(change, start, deleted);
        let mut story = Story::default();
        for (step, index) in places {
            let step = &self.steps[step];
            story.read(change, &step.commit, &step.changes[index], &names)?;
        }
        Ok(story.conclude(presence_in_head(repo, change, &names)?))
    }

    /// Every name that the file has had, oldest first, and every change to it under one of them.
    fn trail<'h>(
        &'h self,
        change: &'h Change,
        start: usize,
        deleted: &dyn Fn(&str) -> bool,
    ) -> (Vec<&'h str>, BTreeSet<Place>) {
        let mut names = vec![change.path.as_str()];
        let mut places = BTreeSet::new();
        let mut pending = vec![(change.path.as_str(), start)];
        while let Some((name, start)) = pending.pop() {
            let of_name = self.places_by_path.get(name).into_iter().flatten();
            for &(step, index) in of_name.filter(|(step, _)| *step >= start) {
                places.insert((step, index));
                let new_name = self.steps[step].changes[index].path.as_str();
                let has_file = change.after.is_some();
                if has_file && !names.contains(&new_name) && !deleted(new_name) {
                    names.push(new_name);
                    pending.push((new_name, step));
                }
            }
        }
        (names, places)
    }
}

/// Under the newest name that HEAD has, unless an older one holds it whole.
fn presence_in_head(repo: &Repo, change: &Change, names: &[&str]) -> Result<Presence> {
    let mut presence = change.presence_in(None)?;
    for name in names {
        let Some(blob) = repo.blob_from_top("HEAD", name) else {
            continue;
        };
        presence = change.presence_in(Some(&blob.into()))?;
        if presence == Presence::Whole {
            break;
        }
    }
    Ok(presence)
}

impl<'h> Story<'h> {
    fn read(
        &mut self,
        change: &Change,
        commit: &'h str,
        file: &FileChange,
        names: &[&str],
    ) -> Result<()> {
        let old_name = file.renamed_from.as_ref().unwrap_or(&file.path);
        let old = Version::of(file.old.as_ref()).filter(|_| names.contains(&old_name.as_str()));
        let new = Version::of(file.new.as_ref()).filter(|_| names.contains(&file.path.as_str()));
        let was = change.presence_in(old.as_ref())?;
        let is = change.presence_in(new.as_ref())?;
        self.last_changed_by = Some(commit);
        self.was_held |= was == Presence::Whole || is == Presence::Whole;

        if is == Presence::Whole {
            let is_first_or_again = self.brought_by.is_none() || self.taken_back_by.is_some();
            if was != Presence::Whole && is_first_or_again {
                self.brought_by = Some(commit);
                self.taken_back_by = None;
            }
            return Ok(());
        }
        let is_undone = match (is, &old, &new) {
            (Presence::Absent, ..) => was != Presence::Absent,
            (Presence::Displaced, Some(old), Some(new)) => {
                !matches!(was, Presence::Absent | Presence::Displaced)
                    && change.is_only_undone(old, new)?
            }
            _ => false,
        };
        if self.was_held && is_undone && self.taken_back_by.is_none() {
            self.taken_back_by = Some(commit);
        }
        Ok(())
    }

    fn conclude(self, in_head: Presence) -> Standing {
        let in_head_since = Standing::InHead(self.brought_by.map(str::to_owned));
        match (in_head, self.taken_back_by, self.last_changed_by) {
            (Presence::Whole, ..) => in_head_since,
            (Presence::Changed, None, _) if self.was_held => in_head_since,
            (Presence::Absent | Presence::Displaced, Some(by), _) => {
                Standing::TakenBack { by: by.to_owned() }
            }
            (Presence::Absent, ..) | (_, _, None) => Standing::NeverArrived,
            (_, _, Some(commit)) => Standing::Unclear(commit.to_owned()),
        }
    }
}

//! What became of the commits in which an item was done. It is done if HEAD has their changes now.

use super::Doubt;
use super::proof::{Change, History, Presence, Standing, Version};
use crate::base::error::Result;
use crate::git::{Repo, Step};
use crate::handoff::{Item, Status};
use crate::memory::commit_verdicts;
use crate::project::{Part, Project};
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum CommitFate {
    Reachable(String),
    /// Rebased or squashed into HEAD, as this commit if one brought it all.
    Rewritten(Option<String>),
    Reverted {
        by: String,
    },
    /// This commit undid a part of it, or changed its lines before any commit held it whole.
    Unclear(String),
    /// HEAD has neither the commit nor its change.
    NotHere,
    // The rest can change while HEAD stands still, so it is never cached.
    #[serde(skip)]
    NeverExisted(String),
    #[serde(skip)]
    OnBranch(String),
    #[serde(skip)]
    Unknown(Doubt),
}

impl CommitFate {
    pub fn refutes_claim(&self) -> bool {
        matches!(self, Self::Reverted { .. } | Self::NeverExisted(_))
    }

    /// An item's row tells of its worst-off commit. Lower is worse.
    fn comfort(&self) -> u8 {
        match self {
            Self::NeverExisted(_) => 0,
            Self::Reverted { .. } => 1,
            Self::Unclear(_) => 2,
            Self::NotHere | Self::OnBranch(_) | Self::Unknown(_) => 3,
            Self::Reachable(_) | Self::Rewritten(_) => 4,
        }
    }
}

/// The fates of all the commits that some done items name, found together.
pub(crate) struct CommitFates(HashMap<String, CommitFate>);

impl CommitFates {
    pub fn find<'i>(project: &Project, items: impl IntoIterator<Item = &'i Item>) -> Self {
        let done = items.into_iter().filter(|item| item.status == Status::Done);
        let revisions: BTreeSet<&str> = done.flat_map(Item::commits).collect();
        if revisions.is_empty() {
            return Self(HashMap::new());
        }
        let mut verdicts = commit_verdicts::load(project);
        let mut ids = BTreeMap::new();
        let mut unjudged: HashMap<&str, Vec<String>> = HashMap::new();
        for revision in revisions {
            if verdicts.contains_key(revision) {
                ids.insert(revision, revision.to_owned());
            } else if let Some((part, commit)) = project.find_commit(revision) {
                if !verdicts.contains_key(&commit.id) {
                    let of_part = unjudged.entry(part.folder).or_default();
                    of_part.push(commit.id.clone());
                }
                ids.insert(revision, commit.id);
            }
        }
        for part in project.parts() {
            if let (Some(repo), Some(ids)) = (part.repo(), unjudged.get(part.folder)) {
                // A commit with no verdict reads "git could not tell".
                verdicts.extend(judge_all(part.project, repo, ids).unwrap_or_default());
            }
        }
        // A shallow clone can be deepened.
        if !unjudged.is_empty() && !project.parts().filter_map(Part::repo).any(Repo::is_shallow) {
            commit_verdicts::save(project, &verdicts);
        }
        let fate = |(revision, id): (&str, String)| {
            let fate = match verdicts.get(&id) {
                Some(CommitFate::NotHere) => look_elsewhere(project, &id),
                Some(verdict) => verdict.clone(),
                None => CommitFate::Unknown(Doubt::GitFailed),
            };
            (revision.to_owned(), fate)
        };
        Self(ids.into_iter().map(fate).collect())
    }

    /// That of its worst-off commit, or else its last. `None` unless it is done and names one.
    pub fn of(&self, project: &Project, item: &Item) -> Option<CommitFate> {
        if item.status != Status::Done {
            return None;
        }
        let fate = |revision: &str| match self.0.get(revision) {
            Some(fate) => fate.clone(),
            None if project.parts().all(|part| part.repo().is_none()) => {
                CommitFate::Unknown(Doubt::NoGit)
            }
            None if item.commit_missing => CommitFate::NeverExisted(revision.to_owned()),
            None => CommitFate::Unknown(Doubt::CommitNotFound),
        };
        let fates: Vec<CommitFate> = item.commits().map(fate).collect();
        fates.into_iter().rev().min_by_key(CommitFate::comfort)
    }
}

fn look_elsewhere(project: &Project, id: &str) -> CommitFate {
    let mut repos = project.parts().filter_map(Part::repo);
    match repos.find_map(|repo| repo.branch_holding(id)) {
        Some(branch) => CommitFate::OnBranch(branch),
        None => CommitFate::NotHere,
    }
}

/// History is read at most once, however many commits there are.
fn judge_all(project: &Project, repo: &Repo, ids: &[String]) -> Result<Vec<(String, CommitFate)>> {
    let ids: Vec<&str> = ids.iter().map(String::as_str).collect();
    let reached = repo.reached_among(&ids)?;
    let history = LazyCell::new(|| History::after(repo, repo.fork_point(&ids)?.as_deref()));
    let mut verdicts = Vec::new();
    for step in repo.steps_to(&ids)? {
        let commit = DoneCommit {
            repo,
            changes: changes_of(project, repo, &step),
            is_reached: reached.contains(&step.commit),
            id: step.commit,
        };
        // One unreadable file must not cost the other commits their verdicts.
        if let Ok(fate) = commit.judge(|| history.as_ref().map_err(Clone::clone)) {
            verdicts.push((commit.id, fate));
        }
    }
    Ok(verdicts)
}

fn changes_of<'r>(project: &Project, repo: &'r Repo, step: &Step) -> Vec<Change<'r>> {
    // Where a shallow clone is cut off, a commit seems to add every file.
    if step.parents.is_empty() && repo.is_shallow() {
        return Vec::new();
    }
    let is_ours = |path: &str| {
        repo.name_in_project(path)
            .is_some_and(|name| project.owns(&name))
    };
    let files = step.changes.iter().filter(|file| !is_ours(&file.path));
    files
        .map(|file| Change::new(repo, file.path.clone(), file.old.clone(), file.new.clone()))
        .collect()
}

struct DoneCommit<'r> {
    repo: &'r Repo,
    id: String,
    changes: Vec<Change<'r>>,
    is_reached: bool,
}

impl DoneCommit<'_> {
    fn judge<'h>(&self, history: impl FnOnce() -> Result<&'h History>) -> Result<CommitFate> {
        if self.is_reached && self.is_whole_in_head()? {
            return Ok(CommitFate::Reachable(self.id.clone()));
        }
        if self.changes.is_empty() {
            return Ok(CommitFate::NotHere);
        }
        let history = history()?;
        let fork = match self.is_reached {
            true => Some(self.id.clone()),
            false => self.repo.fork_point(&[&self.id])?,
        };
        let start = fork.map_or(0, |fork| history.index_after(&fork));
        let deletions = self.changes.iter().filter(|change| change.after.is_none());
        let deleted: BTreeSet<&str> = deletions.map(|change| change.path.as_str()).collect();
        let follow =
            |change| history.follow(self.repo, change, start, &|path| deleted.contains(path));
        let standings: Result<Vec<Standing>> = self.changes.iter().map(follow).collect();
        Ok(self.conclude(&standings?))
    }

    fn is_whole_in_head(&self) -> Result<bool> {
        for change in &self.changes {
            let in_head = self.repo.blob_from_top("HEAD", &change.path);
            if change.presence_in(in_head.map(Version::from).as_ref())? != Presence::Whole {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn conclude(&self, standings: &[Standing]) -> CommitFate {
        let mut brought_by = BTreeSet::new();
        let mut taken_back_by = Vec::new();
        let mut changed_by = None;
        let mut is_all_in_head = true;
        for standing in standings {
            is_all_in_head &= matches!(standing, Standing::InHead(_));
            match standing {
                Standing::InHead(commit) => drop(brought_by.insert(commit)),
                Standing::TakenBack { by } => taken_back_by.push(by),
                Standing::Unclear(commit) => changed_by = Some(commit),
                Standing::NeverArrived => {}
            }
        }
        if is_all_in_head && self.is_reached {
            return CommitFate::Reachable(self.id.clone());
        }
        // If it undoes work that never came here, HEAD agrees with it and yet never got it.
        if is_all_in_head && brought_by.iter().any(|commit| commit.is_some()) {
            let sole = brought_by.first().filter(|_| brought_by.len() == 1);
            return CommitFate::Rewritten(sole.and_then(|commit| (*commit).clone()));
        }
        if taken_back_by.len() == standings.len() {
            let by = taken_back_by[0].clone();
            return CommitFate::Reverted { by };
        }
        match taken_back_by.first().copied().or(changed_by) {
            Some(commit) => CommitFate::Unclear(commit.clone()),
            // A merge took the commit and left out its change.
            None if self.is_reached => CommitFate::Unclear(self.id.clone()),
            None => CommitFate::NotHere,
        }
    }
}

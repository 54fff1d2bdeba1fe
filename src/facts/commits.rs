//! What became of the commit in which an item was done.

use super::work::share_of_edit;
use crate::git::{Commit, Repo};
use crate::handoff::Item;
use crate::project::Project;

const SEARCHED_COMMITS: usize = 5_000;
const COMPARED_FILES: usize = 50;

#[derive(Debug, PartialEq)]
pub(crate) enum Fate {
    Reachable(String),
    /// Rebased or squashed into HEAD, as this commit if that is known.
    Rewritten(Option<String>),
    Reverted {
        by: String,
    },
    NeverExisted,
    OnBranch(String),
    Unknown(&'static str),
}

impl Fate {
    pub fn refutes(&self) -> bool {
        matches!(self, Self::Reverted { .. } | Self::NeverExisted)
    }
}

/// `None` when the item names no commit.
pub(crate) fn trace(project: &Project, item: &Item) -> Option<Fate> {
    let revision = item.commit.as_deref()?;
    let Some(repo) = &project.repo else {
        return Some(Fate::Unknown("no git"));
    };
    let commit = repo.commit(revision);
    if commit.is_none() && item.commit_missing {
        return Some(Fate::NeverExisted);
    }
    let is_reachable = commit
        .as_ref()
        .is_some_and(|commit| repo.reaches(&commit.id));
    let Ok(later) = repo.commits_after(
        commit.as_ref().map(|commit| commit.id.as_str()),
        SEARCHED_COMMITS,
    ) else {
        return Some(Fate::Unknown("git could not tell"));
    };
    let successor = (!is_reachable)
        .then(|| {
            later
                .iter()
                .rfind(|candidate| succeeds(candidate, item, commit.as_ref()))
        })
        .flatten();
    let landed = successor.or(commit.as_ref().filter(|_| is_reachable));
    Some(match (landed, commit.as_ref()) {
        (Some(landed), _) => match reverter(&later, &landed.id) {
            Some(revert) => Fate::Reverted {
                by: revert.id.clone(),
            },
            None if is_reachable => Fate::Reachable(landed.id.clone()),
            None => Fate::Rewritten(Some(landed.id.clone())),
        },
        (None, Some(commit)) if head_has_its_changes(repo, commit) => Fate::Rewritten(None),
        (None, Some(commit)) => repo
            .branch_holding(&commit.id)
            .map_or(Fate::Unknown("commit is on no branch"), Fate::OnBranch),
        (None, None) => Fate::Unknown("commit not found"),
    })
}

/// A rebase keeps the subject and the author's time; a squash lists the subject or the hash.
fn succeeds(candidate: &Commit, item: &Item, original: Option<&Commit>) -> bool {
    let subject = original
        .map(Commit::subject)
        .or(item.commit_subject.as_deref());
    let (Some(subject), Some(authored)) = (
        subject,
        original.map(|commit| commit.authored).or(item.commit_at),
    ) else {
        return false;
    };
    let is_subject = |line: &str| {
        line.trim()
            .trim_start_matches("* ")
            .strip_prefix(subject)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(" (#"))
    };
    let names_hash = item
        .commit
        .as_ref()
        .is_some_and(|id| id.len() >= 40 && candidate.message.contains(id.as_str()));
    let is_squash = candidate.committed >= authored
        && (names_hash || (subject.len() >= 12 && candidate.message.lines().any(is_subject)));
    !candidate.subject().starts_with("Revert ")
        && ((candidate.subject() == subject && candidate.authored == authored) || is_squash)
}

/// The commit that reverts this one and has not itself been reverted. `later` is newest first.
fn reverter<'a>(later: &'a [Commit], id: &str) -> Option<&'a Commit> {
    let reverts = |commit: &Commit| {
        let named = commit
            .message
            .split("This reverts commit ")
            .skip(1)
            .filter_map(|rest| rest.split(|c: char| !c.is_ascii_hexdigit()).next());
        named
            .into_iter()
            .any(|named| named.len() >= 7 && id.starts_with(named))
    };
    later
        .iter()
        .find(|commit| reverts(commit) && reverter(later, &commit.id).is_none())
}

fn head_has_its_changes(repo: &Repo, commit: &Commit) -> bool {
    let parent = format!("{}^", commit.id);
    let has_change = |name: &String| {
        let [before, after, now] =
            [parent.as_str(), &commit.id, "HEAD"].map(|revision| repo.file_at(revision, name));
        share_of_edit(before.as_deref(), after.as_deref(), now.as_deref()) >= 0.8
    };
    repo.touched_by(&commit.id)
        .is_ok_and(|paths| !paths.is_empty() && paths.iter().take(COMPARED_FILES).all(has_change))
}

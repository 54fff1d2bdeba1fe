//! What became of the commit in which an item was done.

use super::Doubt;
use super::work::share_of_edit;
use crate::git::{self, Commit, Repo};
use crate::handoff::Item;
use crate::project::{Part, Project};

const SEARCHED_COMMITS: usize = 5_000;
const COMPARED_FILES: usize = 50;
/// How much of a commit's edit HEAD must have, in each file, to count as holding it.
const ENOUGH_OF_AN_EDIT: f64 = 0.8;
/// A shorter subject, such as "fix", turns up in other commits' messages by chance.
const DISTINCT_SUBJECT_LENGTH: usize = 12;
const FULL_HASH_LENGTH: usize = 40;
const SHORTEST_HASH_LENGTH: usize = 7;

#[derive(Debug, PartialEq)]
pub(crate) enum CommitFate {
    Reachable(String),
    /// Rebased or squashed into HEAD, as this commit if that is known.
    Rewritten(Option<String>),
    Reverted {
        by: String,
    },
    NeverExisted,
    OnBranch(String),
    Unknown(Doubt),
}

impl CommitFate {
    pub fn refutes_claim(&self) -> bool {
        matches!(self, Self::Reverted { .. } | Self::NeverExisted)
    }
}

/// `None` when the item names no commit.
pub(crate) fn trace(project: &Project, item: &Item) -> Option<CommitFate> {
    let revision = item.commit.as_deref()?;
    if let Some((part, commit)) = project.find_commit(revision) {
        return Some(trace_in(part.repo()?, item, Some(commit)));
    }
    // The commit is gone, and any of the repositories may have what replaced it.
    let mut fate = CommitFate::Unknown(Doubt::NoGit);
    for repo in project.parts().filter_map(Part::repo) {
        fate = trace_in(repo, item, None);
        if !matches!(fate, CommitFate::Unknown(_)) {
            break;
        }
    }
    Some(fate)
}

fn trace_in(repo: &Repo, item: &Item, original: Option<Commit>) -> CommitFate {
    if original.is_none() && item.commit_missing {
        return CommitFate::NeverExisted;
    }
    let original_id = original.as_ref().map(|commit| commit.id.as_str());
    let Ok(later) = repo.commits_after(original_id, SEARCHED_COMMITS) else {
        return CommitFate::Unknown(Doubt::GitFailed);
    };
    let unless_reverted = |id: &str, fate: CommitFate| match revert_of(&later, id) {
        Some(revert) => CommitFate::Reverted {
            by: revert.id.clone(),
        },
        None => fate,
    };

    if let Some(id) = original_id
        && repo.reaches(id)
    {
        return unless_reverted(id, CommitFate::Reachable(id.to_owned()));
    }
    if let Some(successor) = later
        .iter()
        .rfind(|commit| replaces(commit, item, original.as_ref()))
    {
        return unless_reverted(
            &successor.id,
            CommitFate::Rewritten(Some(successor.id.clone())),
        );
    }
    let Some(original) = original else {
        return CommitFate::Unknown(Doubt::CommitNotFound);
    };
    if head_has_changes_of(repo, &original) {
        return CommitFate::Rewritten(None);
    }
    match repo.branch_holding(&original.id) {
        Some(branch) => CommitFate::OnBranch(branch),
        None => CommitFate::Unknown(Doubt::CommitOnNoBranch),
    }
}

/// Whether `candidate` is the item's commit after a rebase or a squash.
fn replaces(candidate: &Commit, item: &Item, original: Option<&Commit>) -> bool {
    let (subject, authored) = match (original, &item.commit_subject, item.commit_at) {
        (Some(commit), ..) => (commit.subject(), commit.authored),
        (None, Some(subject), Some(authored)) => (subject.as_str(), authored),
        _ => return false,
    };
    if candidate.subject().starts_with("Revert ") {
        return false;
    }
    // A rebase keeps the subject and the author's time.
    if candidate.subject() == subject && candidate.authored == authored {
        return true;
    }
    // A squash lists the hash or the subject.
    let hash = item.commit.as_deref().unwrap_or_default();
    let lists_hash = hash.len() >= FULL_HASH_LENGTH && candidate.message.contains(hash);
    candidate.committed >= authored && (lists_hash || lists_subject(&candidate.message, subject))
}

/// As GitHub's squashes do: `* subject`, or `subject (#12)`.
fn lists_subject(message: &str, subject: &str) -> bool {
    let is_the_subject = |line: &str| {
        let rest = line.trim().trim_start_matches("* ").strip_prefix(subject);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(" (#"))
    };
    subject.len() >= DISTINCT_SUBJECT_LENGTH && message.lines().any(is_the_subject)
}

/// The commit that reverts this one and has not itself been reverted. `later` is newest first.
fn revert_of<'c>(later: &'c [Commit], id: &str) -> Option<&'c Commit> {
    later.iter().find(|commit| {
        says_it_reverts(&commit.message, id) && revert_of(later, &commit.id).is_none()
    })
}

fn says_it_reverts(message: &str, id: &str) -> bool {
    message.split("This reverts commit ").skip(1).any(|rest| {
        let hash = rest
            .split(|c: char| !c.is_ascii_hexdigit())
            .next()
            .unwrap_or_default();
        hash.len() >= SHORTEST_HASH_LENGTH && id.starts_with(hash)
    })
}

fn head_has_changes_of(repo: &Repo, commit: &Commit) -> bool {
    let parent = git::parent_of(&commit.id);
    let head_has_edit = |name: &String| {
        let before = repo.file_at(&parent, name);
        let after = repo.file_at(&commit.id, name);
        let now = repo.file_at("HEAD", name);
        share_of_edit(before.as_deref(), after.as_deref(), now.as_deref()) >= ENOUGH_OF_AN_EDIT
    };
    match repo.touched_by(&commit.id) {
        Ok(paths) => !paths.is_empty() && paths.iter().take(COMPARED_FILES).all(head_has_edit),
        Err(_) => false,
    }
}

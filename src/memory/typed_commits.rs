//! Turns the commits that someone typed for an item into full hashes.

use super::Edit;
use super::record::record_commit;
use crate::base::error::{Error, Result};
use crate::base::warning::Warning;
use crate::base::{files, paths};
use crate::git::{Commit, Repo};
use crate::handoff::{Item, commit_field};
use crate::project::Project;

const MAX_RANGE_COMMITS: usize = 100;
const MAX_NEIGHBOURS: usize = 200;

impl Edit<'_> {
    /// What does not resolve is kept as it was typed. The subject and time are the last commit's.
    pub(super) fn set_commits(&mut self, item: &mut Item, typed: &str) -> Result<()> {
        let project = self.project();
        let revisions = commit_field::revisions(typed);
        let mut names = Vec::new();
        let mut last = None;
        let mut is_missing = false;
        let mut repeats_lost_commit = false;
        for revision in &revisions {
            last = None;
            if let Some(commits) = resolve(project, revision)? {
                names.extend(commits.iter().map(|commit| commit.id.clone()));
                last = commits.into_iter().next_back();
            } else if let Some(known) = item.commits().find(|known| known.starts_with(revision)) {
                // A commit that was real when it was recorded may have been rebased away since.
                names.push(known.to_owned());
                repeats_lost_commit = true;
            } else if let Some(name) = in_neighbour(project, revision) {
                self.warn(Warning::CommitElsewhere(name.clone()));
                names.push(name);
            } else if names_repository(project, revision) {
                self.warn(Warning::CommitElsewhere((*revision).to_owned()));
                names.push((*revision).to_owned());
            } else {
                self.warn(Warning::NoSuchCommit((*revision).to_owned()));
                // Words around it may say where it is: `abc1234 in the api repository`.
                let has_words = typed
                    .split([' ', ','])
                    .filter(|word| !word.is_empty())
                    .count()
                    > revisions.len();
                is_missing |= !has_words && project.surely_lacks_commit(revision);
                let is_alone = revisions.len() == 1;
                names.push(if is_alone { typed.trim() } else { revision }.to_owned());
            }
        }
        if repeats_lost_commit && item.commits().eq(names.iter().map(String::as_str)) {
            return Ok(());
        }
        names.dedup();
        record_commit(item, last);
        item.commit = (!names.is_empty()).then(|| self.masked(&names.join(", ")));
        item.commit_missing = is_missing;
        Ok(())
    }
}

/// One commit, or those of a range, oldest first.
fn resolve(project: &Project, revision: &str) -> Result<Option<Vec<Commit>>> {
    let Some((start, end)) = commit_field::range(revision) else {
        // A link to a commit ends in its hash.
        let hash = revision
            .rsplit_once("/commit/")
            .map_or(revision, |(_, hash)| hash);
        return Ok(project.typed_commit(hash).map(|commit| vec![commit]));
    };
    let (Some(start), Some(end)) = (project.typed_commit(start), project.typed_commit(end)) else {
        return Ok(None);
    };
    let Some(repo) = project
        .find_commit(&end.id)
        .and_then(|(part, _)| part.repo())
    else {
        return Ok(None);
    };
    let mut commits = repo.commits_between(&start.id, &end.id, MAX_RANGE_COMMITS + 1)?;
    if commits.is_empty() {
        return Err(
            Error::invalid(format!("the range `{revision}` holds no commit"))
                .hint("put the older commit first"),
        );
    }
    if commits.len() > MAX_RANGE_COMMITS {
        let message = format!("`{revision}` is past the limit of {MAX_RANGE_COMMITS} commits");
        return Err(Error::over_limit(message).hint("name the last one, or the merge"));
    }
    commits.reverse();
    Ok(Some(commits))
}

/// `org/api@abc1234`, `api:abc1234` or a link, unless it names one of the project's own parts.
fn names_repository(project: &Project, revision: &str) -> bool {
    let Some((name, rest)) = revision.split_once(['@', ':']) else {
        return false;
    };
    !rest.starts_with('{') && project.parts().all(|part| part.folder != name)
}

/// `NAME@HASH`, if a repository in the folder beside the project has this hash.
fn in_neighbour(project: &Project, hash: &str) -> Option<String> {
    if !commit_field::is_hash(hash) {
        return None;
    }
    let folders = files::list(project.repo.as_ref()?.work_tree.parent()?).ok()?;
    let repos = folders.iter().filter_map(|folder| {
        Repo::around(&folder.path).filter(|repo| repo.work_tree == folder.path)
    });
    repos.take(MAX_NEIGHBOURS).find_map(|repo| {
        let name = paths::relative(repo.work_tree.parent()?, &repo.work_tree);
        Some(format!(
            "{}@{}",
            name.replace([' ', ','], "-"),
            repo.commit(hash)?.id
        ))
    })
}

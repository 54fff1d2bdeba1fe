//! The planning files' order in git. It is cached by commit id, so only new commits are read.

use super::shelf::{Shelf, names};
use crate::base::error::Result;
use crate::base::files::{self, Durability};
use crate::git::{self, Repo};
use crate::planning::timeline::{TextAroundStep, Timeline};
use crate::planning::workflow;
use crate::project::Project;
use serde::{Deserialize, Serialize};

/// Handoffs that other tools leave outside the planning folder.
const OUTSIDE_FILES: [&str; 2] = [".continue-here.md", "HANDOFF.md"];

#[derive(Serialize, Deserialize)]
struct Cached {
    head: String,
    /// A shallow clone has an order only from where it was cut, and can be deepened.
    is_shallow: bool,
    timeline: Timeline,
}

/// Empty where there is no git or no GSD project. An error means that git could not be asked.
pub(crate) fn load(project: &Project) -> Result<Timeline> {
    let Some(repo) = project.planning_repo() else {
        return Ok(Timeline::default());
    };
    let Some(head) = &repo.head().commit else {
        return Ok(Timeline::default());
    };
    if !project.tree().is_gsd_project() {
        return Ok(Timeline::default());
    }
    let mut timeline = up_to(head, project, repo)?;
    add_text_around_newest_step(&mut timeline, project, repo);
    for file in repo.status().map_err(Clone::clone)? {
        timeline.mark_dirty(&file.path);
    }
    Ok(timeline)
}

fn up_to(head: &str, project: &Project, repo: &Repo) -> Result<Timeline> {
    let shelf = Shelf::of(project);
    let is_shallow = repo.is_shallow();
    let cached = shelf
        .load::<Cached>(names::TIMELINE)
        .filter(|cached| !is_shallow && !cached.is_shallow);
    let (base, mut timeline) = match cached {
        Some(cached) if cached.head == head => return Ok(cached.timeline),
        // A commit that has been pruned since is on no line.
        Some(cached) if repo.is_on_first_parent_line(&cached.head) == Ok(true) => {
            (Some(cached.head), cached.timeline)
        }
        _ => (None, Timeline::default()),
    };

    let planning = project.relative(&project.planning);
    let paths = [&[planning.as_str()], &OUTSIDE_FILES[..]].concat();
    for mut commit in repo.changes_along_head(base.as_deref(), &paths)? {
        commit
            .differences
            .retain(|change| !project.owns(&change.path));
        if !commit.differences.is_empty() {
            timeline.record(&commit);
        }
    }
    let cached = Cached {
        head: head.to_owned(),
        is_shallow,
        timeline,
    };
    // Without the cache, the next run is only slower.
    let _ = shelf.save(names::TIMELINE, &cached, Durability::Fast);
    Ok(cached.timeline)
}

fn add_text_around_newest_step(timeline: &mut Timeline, project: &Project, repo: &Repo) {
    let tree = project.tree();
    let Some(newest) = workflow::newest_step(tree, timeline) else {
        return;
    };
    let commit = timeline.commit_id(newest).map(str::to_owned);
    let before = commit.as_deref().map_or("HEAD".into(), git::parent_of);
    for name in ["STATE.md", "ROADMAP.md"] {
        let path = format!("{}/{name}", tree.base);
        let text_at = |revision: &str| {
            files::decode(&repo.file_at(revision, &path).unwrap_or_default()).content
        };
        let text = TextAroundStep {
            before: text_at(&before),
            after: commit.as_deref().map(text_at),
        };
        timeline.set_text_around_step(path, text);
    }
}

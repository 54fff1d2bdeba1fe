//! The commits since the pause, kept until HEAD or the pause changes, which saves a `git log`.

use super::shelf::{Shelf, names};
use crate::base::files::Durability;
use crate::handoff::Handoff;
use crate::project::Project;

/// For each commit, the paths that it changes.
pub(crate) type CommitsSince = Vec<Vec<String>>;

/// `None` is never kept: git may be able to tell the next time.
pub(crate) fn get_or_ask(
    project: &Project,
    handoff: &Handoff,
    ask: impl FnOnce() -> Option<CommitsSince>,
) -> Option<CommitsSince> {
    let (Some(paused_head), Some(head)) = (handoff.paused_head(), project.head()) else {
        return ask();
    };
    if paused_head == head {
        return ask();
    }
    let shelf = Shelf::of(project);
    let question = format!("{paused_head} {head} {}", handoff.pause_mark());
    if let Some((asked, answer)) = shelf.load::<(String, CommitsSince)>(names::COMMITS_SINCE)
        && asked == question
    {
        return Some(answer);
    }
    let answer = ask()?;
    let _ = shelf.save(names::COMMITS_SINCE, &(question, &answer), Durability::Fast);
    Some(answer)
}

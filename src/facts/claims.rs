//! The planning files that call complete what a blocking item says is not.

use crate::base::evidence::Evidence;
use crate::base::time::Time;
use crate::formats::phase_id::PhaseId;
use crate::handoff::Item;
use crate::planning::Tree;
use crate::project::Project;
use crate::summary::Summary;

pub(crate) struct Claim {
    /// A requirement's id, or `Phase N`.
    pub subject: String,
    pub at: Evidence,
    /// Nothing in the files speaks against it, and it was written after the item was.
    pub is_convincing: bool,
}

/// Whether `text` names this id, and not a longer one.
fn names(text: &str, id: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '-';
    text.match_indices(&id.to_ascii_uppercase()).any(|(at, _)| {
        !text[..at].ends_with(is_part) && !text[at + id.len()..].starts_with(char::is_alphanumeric)
    })
}

fn summaries(tree: &Tree) -> impl Iterator<Item = &Summary> {
    tree.phases
        .iter()
        .filter(|phase| !tree.is_shipped(phase) || phase.id == tree.current_id())
        .chain(&tree.quick)
        .flat_map(|phase| &phase.summaries)
}

pub(super) fn about(project: &Project, item: &Item) -> Vec<Claim> {
    let tree = project.tree();
    let wording = item.wording().to_ascii_uppercase();
    let mut found: Vec<(String, Evidence, bool)> = Vec::new();
    for summary in summaries(tree) {
        let Some(mark) = &summary.claims.completion else {
            continue;
        };
        let named = summary
            .claims
            .requirements
            .iter()
            .filter(|id| id.contains('-') && names(&wording, id));
        found.extend(named.map(|id| {
            (
                id.clone(),
                crate::summary::evidence(&summary.path, mark),
                summary.is_sound(),
            )
        }));
    }
    for requirement in tree
        .requirements
        .iter()
        .filter(|requirement| names(&wording, &requirement.id))
    {
        let is_sound = found
            .iter()
            .all(|(id, _, is_sound)| *id != requirement.id || *is_sound);
        found.push((requirement.id.clone(), requirement.at.clone(), is_sound));
    }
    if let Some(id) = tree
        .current_id()
        .filter(|id| PhaseId::named_in(&wording).contains(id))
    {
        let lines = [
            tree.roadmap
                .phase(&id)
                .and_then(|listed| listed.complete.as_ref()),
            tree.state
                .as_ref()
                .and_then(|state| state.calls_complete.as_ref()),
        ];
        let is_sound = tree.phase(&id).is_none_or(|phase| phase.is_finished());
        found.extend(
            lines
                .into_iter()
                .flatten()
                .map(|at| (format!("Phase {id}"), at.clone(), is_sound)),
        );
    }
    let is_newer = |at: &Evidence| {
        written(project, at)
            .zip(item.since)
            .is_some_and(|(written, since)| written.seconds() > since.seconds())
    };
    found
        .into_iter()
        .map(|(subject, at, is_sound)| Claim {
            subject,
            is_convincing: is_sound && is_newer(&at),
            at,
        })
        .collect()
}

/// A clone gives every file a new mtime, so git is asked first. A SUMMARY is one claim as a whole.
fn written(project: &Project, at: &Evidence) -> Option<Time> {
    let path = at.path.as_deref()?;
    let modified = || Time::modified(&project.root.join(path));
    let Some(repo) = &project.repo else {
        return modified();
    };
    if !crate::summary::is_summary_name(crate::base::paths::file_name(path)) {
        return repo.line_written(path, at.line?).or_else(modified);
    }
    let is_dirty = project
        .dirty()
        .is_some_and(|dirty| super::work::is_dirty(&dirty, path));
    repo.file_written(path)
        .filter(|_| !is_dirty)
        .or_else(modified)
}

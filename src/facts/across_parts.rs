//! Questions about a project with sub-repositories, each put to the repository that can answer it.

use super::Doubt;
use super::work::{FileFate, Tracer};
use crate::base::time::Time;
use crate::git::{Commit, Snapshot};
use crate::handoff::Item;
use crate::project::{Part, Project};
use std::cell::OnceCell;
use std::collections::HashMap;

/// A [`Tracer`] for each part of the project, made when a file there is first asked about.
pub(crate) struct Tracers<'p> {
    project: &'p Project,
    by_folder: HashMap<&'p str, OnceCell<Option<Tracer<'p>>>>,
}

impl<'p> Tracers<'p> {
    pub fn new(project: &'p Project) -> Self {
        let parts = project.parts();
        Self {
            project,
            by_folder: parts.map(|part| (part.folder, OnceCell::new())).collect(),
        }
    }

    /// What became of each of the item's files.
    pub fn trace(&self, item: &Item) -> Vec<(String, FileFate)> {
        let fate = |name: &String| match self.trace_file(item, name) {
            (part, FileFate::Renamed(inner), _) => FileFate::Renamed(part.outer_name(&inner)),
            (_, fate, _) => fate,
        };
        let files = item.files.iter();
        files.map(|name| (name.clone(), fate(name))).collect()
    }

    /// The snapshot with the item's work on a file, and the part that has it. If some of that work
    /// is lost, it is the one that holds the lost work.
    pub fn copy_of(&self, item: &Item, name: &str) -> Option<(Part<'p>, &Snapshot)> {
        let (part, _, snapshot) = self.trace_file(item, name);
        let saved = snapshot?.paths.get(&part.inner_name(name)?)?;
        Some((part, snapshot?)).filter(|_| saved.has_content())
    }

    fn trace_file(&self, item: &Item, name: &str) -> (Part<'p>, FileFate, Option<&Snapshot>) {
        let (part, inner) = self.project.part_holding(name);
        let tracer = self.by_folder[part.folder].get_or_init(|| Tracer::new(self.project, part));
        let (fate, snapshot) = match tracer {
            Some(tracer) => tracer.trace(item, &inner),
            None => (FileFate::Unknown(Doubt::NoGit), None),
        };
        (part, fate, snapshot)
    }
}

/// What was committed in the sub-repositories from this time on, among the latest `limit` commits
/// of each. `None` when git cannot tell.
pub(crate) fn sub_repo_commits(
    project: &Project,
    since: Time,
    limit: usize,
) -> Option<Vec<Commit>> {
    let mut commits = Vec::new();
    for part in project.parts().filter(|part| part.is_sub_repo()) {
        commits.extend(part.repo()?.commits_after(None, limit).ok()?);
    }
    commits.retain(|commit| commit.committed >= since.whole_seconds());
    Some(commits)
}

//! Questions about a project with sub-repositories, each put to the repository that can answer it.

use super::work::{FileFate, Tracer};
use crate::base::time::Time;
use crate::git::{Commit, Snapshot};
use crate::handoff::Item;
use crate::project::{Part, Project};

/// A [`Tracer`] for each part of the project.
pub(crate) struct Tracers<'p> {
    project: &'p Project,
    tracers: Vec<(Part<'p>, Tracer<'p>)>,
}

impl<'p> Tracers<'p> {
    pub fn new(project: &'p Project) -> Self {
        let with_tracer = |part: Part<'p>| (part, Tracer::new(project, part));
        Self {
            project,
            tracers: project.parts().map(with_tracer).collect(),
        }
    }

    /// What became of each of the item's files, part by part.
    pub fn trace(&self, item: &Item) -> Vec<(String, FileFate)> {
        let mut fates = Vec::new();
        for (part, tracer) in &self.tracers {
            let traced = tracer.trace(&self.share_of(item, *part)).into_iter();
            fates.extend(traced.map(|(name, fate)| (part.outer_name(&name), fate)));
        }
        fates
    }

    /// The snapshot with the newest copy of the item's own work on a file, and the part that has it.
    pub fn copy_of(&self, item: &Item, name: &str) -> Option<(Part<'p>, &Snapshot)> {
        let (holder, inner) = self.project.part_holding(name);
        let mut tracers = self.tracers.iter();
        let (part, tracer) = tracers.find(|(part, _)| part.folder == holder.folder)?;
        let traced = tracer.snapshot_of(item, &inner).into_iter();
        let mut candidates = traced.chain(tracer.left_behind.naming(item, &inner));
        let snapshot = candidates.find(|snapshot| snapshot.paths[&inner].has_content())?;
        Some((*part, snapshot))
    }

    /// The item with only this part's files, by its names for them.
    ///
    /// Its `base` is no commit of a sub-repository. So there only the checkout that has the
    /// snapshot can tell what became of a file, and no other takes an older commit for it.
    fn share_of(&self, item: &Item, part: Part) -> Item {
        let mut share = item.clone();
        share.files.clear();
        for name in &item.files {
            let (holder, inner) = self.project.part_holding(name);
            if holder.folder == part.folder {
                share.files.push(inner);
            }
        }
        share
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

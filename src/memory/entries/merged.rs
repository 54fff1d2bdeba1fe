//! Which other lines have been merged into the checked-out one. git is asked once for all of them,
//! and again only when one of the commits has changed.

use super::{LineId, Memory};
use crate::base::ids;
use crate::git::Repo;
use crate::project::Project;
use std::collections::HashSet;

impl Memory {
    /// The other lines that could have been merged into this one and have something to show for it.
    fn merge_candidates(&self, id: LineId) -> Vec<(LineId, &str)> {
        let mut candidates = Vec::new();
        for (other, line) in self.lines.iter().enumerate() {
            if let Some(tip) = &line.tip
                && other != id
                && line.has_commits
                && line.has_live_entries
            {
                candidates.push((other, tip.as_str()));
            }
        }
        candidates
    }

    fn merge_question(&self, id: LineId, project: &Project) -> String {
        let being_merged = project.repo.as_ref().and_then(Repo::commit_being_merged);
        let candidates = self.merge_candidates(id);
        ids::digest(format!(
            "{:?} {being_merged:?} {candidates:?}",
            project.head()
        ))
    }

    pub(super) fn knows_what_is_merged(&self, id: LineId, project: &Project) -> bool {
        let visit = self.lines[id].visit.as_ref();
        visit.is_some_and(|visit| visit.merged_for == self.merge_question(id, project))
    }

    /// If git cannot tell, no line counts as merged, and their items are in their branches' rows.
    pub(super) fn find_what_is_merged(&mut self, id: LineId, project: &Project) {
        let entries = self.entries.values();
        let with_entries: HashSet<LineId> = entries.flat_map(|entry| entry.live_lines()).collect();
        for (other, line) in self.lines.iter_mut().enumerate() {
            line.has_live_entries = with_entries.contains(&other);
        }
        if self.knows_what_is_merged(id, project) {
            return;
        }
        let question = self.merge_question(id, project);
        let mut candidates = self.merge_candidates(id);
        let tips: Vec<&str> = candidates.iter().map(|(_, tip)| *tip).collect();
        let reached = project.repo.as_ref().map(|repo| repo.reached_among(&tips));
        let mut reached = reached.and_then(Result::ok).unwrap_or_default();
        reached.extend(project.repo.as_ref().and_then(Repo::commit_being_merged));
        candidates.retain(|(_, tip)| reached.contains(*tip));
        let merged = candidates.into_iter().map(|(other, _)| other).collect();

        let visit = self.lines[id].visit.get_or_insert_default();
        visit.merged = merged;
        visit.merged_for = question;
    }

    pub(super) fn merged_into(&self, id: LineId) -> &[LineId] {
        let visit = self.lines[id].visit.as_ref();
        visit.map_or(&[], |visit| &visit.merged)
    }
}

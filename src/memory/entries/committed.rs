//! The handoff as HEAD and the index have it. They tell what came with the branch from what only
//! stayed in the work tree when the branch was switched.

use super::intake::entries_of;
use crate::base::files;
use crate::git::{Repo, Stored};
use crate::handoff::{self, Handoff, Item};
use crate::project::Project;
use std::cell::OnceCell;
use std::collections::HashMap;

pub(super) struct Committed<'p> {
    project: &'p Project,
    at_head: Option<Vec<u8>>,
    /// The file on disk is HEAD's.
    pub is_whole_file: bool,
    /// `None` where git cannot tell. All then counts as committed.
    copies: OnceCell<Option<Vec<CommittedCopy>>>,
}

struct CommittedCopy {
    handoff: Handoff,
    is_open_by_key: HashMap<String, bool>,
}

impl<'p> Committed<'p> {
    pub fn of(project: &'p Project, text_on_disk: Option<&str>) -> Self {
        let head = project.repo.as_ref().zip(project.head());
        let at_head = head.and_then(|(repo, head)| repo.file_at(head, &project.handoff_path()));
        let text_at_head = at_head.as_deref().map(|bytes| files::decode(bytes).content);
        Self {
            project,
            at_head,
            is_whole_file: text_at_head.is_some() && text_at_head.as_deref() == text_on_disk,
            copies: OnceCell::new(),
        }
    }

    /// A close must itself be committed. So must the work that it names, for an entry that is not.
    pub fn holds(&self, entry: &Item) -> bool {
        if self.is_midway() {
            return entry.is_open();
        }
        let key = entry.key_or_default();
        let holds = |copy: &CommittedCopy| match copy.is_open_by_key.get(&key) {
            Some(is_open) => entry.is_open() || !is_open,
            None => false,
        };
        let last_commit = entry.commits().last();
        let reaches_its_commit = |repo: &Repo| last_commit.is_some_and(|id| repo.reaches(id));
        self.any(holds) || (!entry.is_open() && self.project.repo.iter().any(reaches_its_commit))
    }

    pub fn holds_pause(&self, handoff: &Handoff) -> bool {
        self.is_midway() || self.any(|copy| copy.handoff.pause_mark() == handoff.pause_mark())
    }

    /// Halfway through a merge, the index has no one version, and the merge may yet be given up.
    fn is_midway(&self) -> bool {
        let mut repo = self.project.repo.iter();
        !self.is_whole_file && repo.any(|repo| repo.unfinished_operation().is_some())
    }

    fn any(&self, holds: impl Fn(&CommittedCopy) -> bool) -> bool {
        match self.copies.get_or_init(|| self.read_copies()) {
            Some(copies) => copies.iter().any(holds),
            None => true,
        }
    }

    fn read_copies(&self) -> Option<Vec<CommittedCopy>> {
        let repo = self.project.repo.as_ref()?;
        if self.is_whole_file {
            return None;
        }
        let path = format!("{}{}", repo.prefix, self.project.handoff_path());
        let staged = repo.stored_file(Stored::Index(None), &path).ok()?;
        let texts = self.at_head.iter().chain(&staged);
        Some(
            texts
                .filter_map(|bytes| CommittedCopy::parse(bytes))
                .collect(),
        )
    }
}

impl CommittedCopy {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let handoff = handoff::parse(&files::decode(bytes).content).ok()?.handoff;
        let state = |entry: &Item| (entry.key_or_default(), entry.is_open());
        Some(Self {
            is_open_by_key: entries_of(&handoff).iter().map(state).collect(),
            handoff,
        })
    }
}

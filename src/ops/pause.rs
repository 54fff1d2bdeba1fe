//! A pause: what someone says, what is still open from before, and what git shows.

use crate::base::error::Result;
use crate::facts::commits;
use crate::handoff::input::PauseInput;
use crate::handoff::{GitMark, Status, body};
use crate::memory::writer::Edit;

impl Edit<'_> {
    pub fn pause(&mut self, input: PauseInput) -> Result<()> {
        let project = self.project;
        self.is_pause = true;
        self.close_committed();
        for mut patch in input.items {
            self.aim_at_own_item(&mut patch);
            self.apply(patch)?;
        }
        // A refuted claim stays in sight until someone answers it.
        let is_refuted = |item: &crate::handoff::Item| {
            item.status == Status::Done
                && commits::trace(project, item).is_some_and(|fate| fate.refutes())
        };
        self.handoff
            .in_flight
            .retain(|item| item.status.is_open() || !item.retiring || is_refuted(item));
        self.cover_dirty_files()?;
        for item in &mut self.handoff.in_flight {
            item.retiring = !item.status.is_open();
        }

        if let Some(note) = input.note {
            self.handoff.session_note =
                Some(self.masked(&note)).filter(|note| !note.trim().is_empty());
        }
        // They describe the session of the last pause, and the history has them.
        if !self.is_foreign {
            body::take(&mut self.handoff.body, body::Topic::SessionFacts);
        }
        for (topic, entries) in input.prose {
            let mut entries: Vec<String> = entries.iter().map(|entry| self.masked(entry)).collect();
            // Prose that no pause has put in the history yet must not be replaced.
            if self.is_foreign
                && matches!(topic, body::Topic::Goal | body::Topic::LastRequest)
                && !entries.is_empty()
            {
                entries.extend(
                    body::take(&mut self.handoff.body, topic).map(|earlier| format!("\n{earlier}")),
                );
            }
            body::add(&mut self.handoff.body, topic, &entries);
        }

        let (handoff, tree) = (&mut self.handoff, project.tree());
        handoff.paused_at = Some(project.now.whole_seconds());
        handoff.checkout.clone_from(&self.checkout);
        let extra = handoff
            .git
            .take()
            .map(|mark| mark.extra)
            .unwrap_or_default();
        handoff.git = project.repo.as_ref().map(|repo| GitMark {
            branch: repo.head().branch.clone(),
            head: repo.head().commit.clone(),
            extra,
        });
        handoff.phase = tree
            .current_id()
            .filter(|id| !tree.is_finished(id))
            .map(|id| id.to_string());
        self.warnings
            .extend(project.git_trouble().map(|w| w.to_string()));
        Ok(())
    }
}

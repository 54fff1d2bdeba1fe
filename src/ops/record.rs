//! Applies a change to an item, resolving its commit, process and files as they are now.

use crate::base::error::{Error, Result};
use crate::base::process;
use crate::formats::secrets;
use crate::handoff::{Item, Patch, Status};
use crate::memory::writer::Edit;

impl Edit<'_> {
    /// Updates the item with the patch's id or text, or adds one. Returns its place.
    pub fn apply(&mut self, mut patch: Patch) -> Result<usize> {
        let line = patch.line;
        let placed = |error: Error| line.into_iter().fold(error, Error::at_line);
        for field in [
            &mut patch.item,
            &mut patch.context,
            &mut patch.verify,
            &mut patch.log,
            &mut patch.why,
        ]
        .into_iter()
        .flatten()
        {
            *field = self.masked(field);
        }
        if patch
            .item
            .as_ref()
            .is_some_and(|text| text.trim().is_empty())
        {
            return Err(placed(
                Error::invalid("an item's text cannot be empty").hint("say what it is"),
            ));
        }
        let by_id = match (&patch.id, &patch.item) {
            (Some(id), None) => Some(self.handoff.find(id).map_err(placed)?),
            // With a text beside it, a short id is more likely a model's own numbering than a prefix.
            (Some(id), Some(_)) => self
                .handoff
                .find(id)
                .ok()
                .filter(|at| id.len() >= 3 || self.handoff.in_flight[*at].id == *id),
            (None, _) => None,
        };
        let known = by_id.or_else(|| self.handoff.position_of_text(patch.item.as_deref()?));
        let now = self.project.now;
        let mut item = match (known, &patch.status, &patch.item) {
            (Some(at), ..) => self.handoff.in_flight[at].clone(),
            (None, Some(status), Some(text)) => {
                let id = crate::base::ids::free_id(text, |id| self.handoff.item(id).is_some());
                let since = Some(now.whole_seconds());
                Item {
                    id,
                    since,
                    closed_at: since.filter(|_| !status.is_open()),
                    ..Item::new(status.clone(), text)
                }
            }
            (None, _, text) => {
                let missing = if text.is_some() { "status" } else { "item" };
                return Err(placed(
                    Error::invalid(format!("this item has no `{missing}`"))
                        .hint("give `status` and `item`, or the `id` of an item to update"),
                ));
            }
        };
        self.set_fields(&mut item, patch);
        match known {
            Some(at) if self.handoff.in_flight[at] != item => {
                self.handoff.in_flight[at] = Item {
                    changed_at: Some(now),
                    ..item
                }
            }
            Some(_) => {}
            None => self.handoff.in_flight.push(item),
        }
        Ok(known.unwrap_or(self.handoff.in_flight.len() - 1))
    }

    /// The handoff gets committed, so no credential may reach it.
    pub fn masked(&mut self, text: &str) -> String {
        let masked = secrets::mask(text);
        if masked != text {
            self.warn("what looks like a token or a key was replaced by [masked]".into());
        }
        masked
    }

    fn set_fields(&mut self, item: &mut Item, patch: Patch) {
        let given = |text: String| Some(text).filter(|text| !text.trim().is_empty());
        if let Some(status) = patch.status {
            item.set_status(status, self.project.now);
        }
        item.item = patch.item.unwrap_or(std::mem::take(&mut item.item));
        item.human = patch.human.unwrap_or(item.human);
        item.since = patch.since.or(item.since);
        for (field, text) in [
            (&mut item.context, patch.context),
            (&mut item.log, patch.log),
            (&mut item.why, patch.why),
        ] {
            *field = text.map_or(field.take(), given);
        }
        // Repeating a command that came with a clone does not make it this user's.
        if let Some(command) = patch
            .verify
            .map(given)
            .filter(|command| *command != item.verify)
        {
            self.own_commands.extend(command.clone().filter(|command| {
                !self
                    .handoff
                    .in_flight
                    .iter()
                    .any(|other| other.verify.as_ref() == Some(command))
            }));
            item.verify = command;
        }
        if let Some(names) = patch.files {
            self.set_files(item, &names);
        }
        if let Some(revision) = patch.commit.map(given) {
            self.set_commit(item, revision);
        }
        if let Some(pid) = patch
            .pid
            .filter(|pid| item.pid != Some(*pid) || item.checkout.is_none())
        {
            item.pid = (pid > 0).then_some(pid);
            item.pid_started = item.pid.and_then(process::start_time);
            item.checkout.clone_from(&self.checkout);
            if item.pid.is_some() && item.pid_started.is_none() {
                self.warn(format!(
                    "no process has the pid {pid}; it was saved all the same"
                ));
            }
        }
    }

    fn set_commit(&mut self, item: &mut Item, revision: Option<String>) {
        let repo = self.project.repo.as_ref();
        let commit = repo
            .zip(revision.as_deref())
            .and_then(|(repo, revision)| repo.commit(revision.trim()));
        let is_recorded_one = revision
            .as_ref()
            .zip(item.commit.as_ref())
            .is_some_and(|(typed, known)| known.starts_with(typed.as_str()));
        if commit.is_none() && is_recorded_one {
            return;
        }
        item.commit_missing = false;
        if let (None, Some(revision)) = (&commit, &revision) {
            self.warn(format!(
                "there is no commit `{revision}` here; it was saved all the same"
            ));
            let sees_all_history = |repo: &crate::git::Repo| {
                repo.status().is_ok()
                    && !repo.is_shallow()
                    && self.project.tree().sub_repos.is_empty()
            };
            item.commit_missing = repo.is_some_and(sees_all_history);
        }
        item.commit_subject = commit
            .as_ref()
            .map(|commit| secrets::mask(commit.subject()));
        item.commit_at = commit.as_ref().map(|commit| commit.authored);
        item.commit = commit.map(|commit| commit.id).or(revision);
    }

    /// Paths are taken from the project's root or the working directory; a folder stands for its dirty files.
    fn set_files(&mut self, item: &mut Item, names: &[String]) {
        let project = self.project;
        let dirty = project.dirty().unwrap_or_default();
        item.files.clear();
        for name in names.iter().filter(|name| !name.trim().is_empty()) {
            let from = |folder: &std::path::Path| {
                let full = folder.join(name);
                let real = full.parent().zip(full.file_name()).map_or_else(
                    || crate::base::paths::resolve(&full),
                    |(parent, name)| crate::base::paths::resolve(parent).join(name),
                );
                Some(project.relative(&real))
                    .filter(|path| !path.is_empty())
                    .unwrap_or(".".into())
            };
            let is_known = |path: &String| {
                project.root.join(path).exists()
                    || dirty
                        .iter()
                        .any(|change| crate::base::paths::covers(path, &change.path))
            };
            let name = Some(from(&project.location.cwd))
                .filter(is_known)
                .unwrap_or_else(|| from(&project.root));
            let within: Vec<String> = dirty
                .iter()
                .filter(|change| crate::base::paths::covers(&name, &change.path))
                .map(|change| change.path.clone())
                .collect();
            if within.is_empty() && item.status == Status::Uncommitted && project.repo.is_some() {
                self.warn(format!(
                    "{name} has no uncommitted change; it was saved all the same"
                ));
            }
            self.to_snapshot.extend(within.iter().cloned());
            item.files.extend(if within.is_empty() {
                vec![name]
            } else {
                within
            });
        }
        item.files.sort();
        item.files.dedup();
    }
}

//! The checked-out HANDOFF.md: taking it in, and noting what it holds, so that the next command can
//! tell a reset from an edit, or see at once that nothing has changed.

use super::committed::Committed;
use super::sources::{FileText, Here};
use super::stored::Source;
use super::visit::{Listed, Visit};
use super::{LineId, Memory};
use crate::base::files::size_and_time;
use crate::base::ids;
use crate::git::Repo;
use crate::handoff::{self, Facet, Handoff, Item, Parsed, words};
use crate::project::Project;

impl Memory {
    /// Returns the words to show.
    pub(super) fn meet_file(&mut self, project: &Project, here: &Here, file: &FileText) -> Handoff {
        let mut visit = self.lines[here.line].visit.take().unwrap_or_default();
        let words = match &file.parsed {
            Some(parsed) => {
                let committed = Committed::of(project, file.text.as_deref());
                self.meet_entries(parsed, &committed, here, &mut visit);
                self.meet_words(&parsed.handoff, &committed, here.line, &mut visit)
            }
            None => {
                let last_words = self.words_of(here.line);
                visit.has_other_words = last_words.is_some();
                visit.outdated.clear();
                last_words.unwrap_or_default()
            }
        };
        visit.stamp = stamp(project, file.text.as_deref());
        self.lines[here.line].visit = Some(visit);
        self.note_worktree_file(project);
        self.find_what_is_merged(here.line, project);
        words
    }

    fn meet_entries(
        &mut self,
        file: &Parsed,
        committed: &Committed,
        here: &Here,
        visit: &mut Visit,
    ) {
        let is_uncommitted = !committed.is_whole_file;
        let source = Source {
            // At a first meeting, the file may as well be old as new.
            is_fresh: is_uncommitted && !visit.stamp.is_empty(),
            is_spliced: file.has_conflict(),
            ..here.source()
        };
        let places_before = self.places_of_files(here.line);
        let intake = self.take_file(file, &visit.listed, source, |entry| committed.holds(entry));
        // The commit in the making may never be made, so all is worked out anew the next time.
        if intake.has_borrowed && is_uncommitted {
            visit.head = None;
        }
        visit.lacks_snapshot |= is_uncommitted && self.places_of_files(here.line) != places_before;
        visit.is_carried = intake.has_strangers;
        visit.listed = intake.listed;
        visit.closed_strangers = intake.closed_strangers;
        visit.outdated = intake.outdated;
    }

    fn meet_words(
        &mut self,
        in_file: &Handoff,
        committed: &Committed,
        line: LineId,
        visit: &mut Visit,
    ) -> Handoff {
        let last = self.words_of(line);
        let words =
            if self.is_pause_of_another_line(in_file, line) && !committed.holds_pause(in_file) {
                visit.is_carried = true;
                last.unwrap_or_else(|| in_file.words())
            } else {
                let last = last.unwrap_or_default();
                visit.lacks_snapshot |= !committed.is_whole_file && in_file.pause > last.pause;
                let words = words::after_any_reset(in_file, &last);
                // A file that someone wrote over ours does not yet take the place of the last pause.
                if in_file.is_of_a_pause() || !last.is_of_a_pause() {
                    self.keep_words(line, &words);
                }
                words
            };
        visit.has_other_words = words.to_text() != in_file.words().to_text();
        words
    }

    /// Notes that `gsd` has written this handoff. `text` is `None` if it was kept out of the file.
    pub fn note_written(
        &mut self,
        project: &Project,
        here: &Here,
        handoff: &Handoff,
        text: Option<&str>,
    ) {
        self.keep_words(here.line, &handoff.words());
        let visit = self.lines[here.line].visit.get_or_insert_default();
        let Some(text) = text else {
            visit.has_other_words = true;
            return;
        };
        let list = |item: &Item| Listed::of(&item.key, item);
        visit.listed = handoff.in_flight.iter().map(list).collect();
        visit.outdated.clear();
        visit.closed_strangers.clear();
        visit.is_carried = false;
        visit.has_other_words = false;
        visit.stamp = stamp(project, Some(text));
        self.note_worktree_file(project);
        self.find_what_is_merged(here.line, project);
    }

    fn is_pause_of_another_line(&self, handoff: &Handoff, line: LineId) -> bool {
        let mark = Some(handoff.pause_mark());
        if !handoff.is_of_a_pause() || self.lines[line].pause == mark {
            return false;
        }
        // A pause that was made in a sandbox is known by its branch's name alone.
        let paused_on = handoff
            .paused_branch()
            .and_then(|name| self.line_named(name));
        self.lines.iter().any(|other| other.pause == mark)
            || paused_on.is_some_and(|other| other != line)
    }

    fn places_of_files(&self, line: LineId) -> Vec<String> {
        let own = self
            .entries
            .values()
            .filter(|entry| entry.belongs_to(line) && !entry.is_over());
        let with_files = own
            .map(|entry| &entry.item)
            .filter(|item| !item.files.is_empty());
        with_files
            .map(|item| item.digest_of(Facet::Place))
            .collect()
    }

    fn note_worktree_file(&mut self, project: &Project) {
        if let Some(stamp) = size_and_time(&project.handoff_file()) {
            let root = project.root.to_string_lossy().into_owned();
            self.worktree_files.insert(root, stamp);
        }
    }

    fn words_of(&self, line: LineId) -> Option<Handoff> {
        Some(handoff::parse(self.words.get(&line)?).ok()?.handoff)
    }

    pub(super) fn keep_words(&mut self, line: LineId, words: &Handoff) {
        if let Ok(text) = words.to_text() {
            self.words.insert(line, text);
            self.lines[line].pause = Some(words.pause_mark());
        }
    }
}

pub(super) fn stamp(project: &Project, text: Option<&str>) -> String {
    let history = size_and_time(&project.history_dir());
    let operation = project.repo.as_ref().and_then(Repo::unfinished_operation);
    let text = text.map(ids::digest);
    ids::digest(format!(
        "{text:?} {:?} {history:?} {operation:?}",
        project.head()
    ))
}

//! Work that has a file of its own and waits for later: todos and debug notes.

use super::entry::{self, Entry};
use super::reader::Reader;
use super::source::{self, Source};
use crate::base::evidence::Evidence;
use crate::base::text;
use crate::formats::frontmatter::Keys;
use std::path::Path;

#[derive(Default)]
pub(crate) struct Backlog {
    pub todos: Vec<Entry>,
    /// Each open note with its status.
    pub debug: Vec<(Entry, String)>,
    /// The open notes of `threads/`.
    pub threads: Vec<Entry>,
    /// The open entries of WINDOWS.md: stubs, skipped tests and checks that never ran.
    pub windows: Vec<Entry>,
}

impl Backlog {
    /// Upstream keeps these at the top or within the workstream, depending on its version.
    pub(super) fn read(reader: &Reader, planning: &Path, base: &Path) -> Self {
        let mut backlog = Self::default();
        backlog.add_from(reader, planning);
        if base != planning {
            backlog.add_from(reader, base);
        }
        backlog
    }

    fn add_from(&mut self, reader: &Reader, folder: &Path) {
        for note in read_notes(reader, &folder.join("todos/pending")) {
            self.todos.push(note.entry);
        }
        for note in read_notes(reader, &folder.join("debug")) {
            if let Some(status) = note.status
                && !entry::is_closed(&status)
            {
                self.debug.push((note.entry, status));
            }
        }
    }
}

struct NoteFile {
    entry: Entry,
    status: Option<String>,
}

fn read_notes(reader: &Reader, folder: &Path) -> Vec<NoteFile> {
    let mut notes = Vec::new();
    for file in reader.list(folder) {
        if !file.is_dir
            && let Some(stem) = file.name.strip_suffix(".md")
            && let Some(source) = reader.read(&file.path)
        {
            notes.extend(parse_note(&source, stem));
        }
    }
    notes
}

/// `None` for a note that has been acknowledged.
fn parse_note(source: &Source, file_stem: &str) -> Option<NoteFile> {
    let keys = Keys::of(&source.text);
    if source::is_acknowledged(&keys) {
        return None;
    }
    let title = text::unmarked(keys.value("title").unwrap_or(file_stem));
    let entry = Entry {
        at: Evidence::file(&source.path).saying(&title),
        text: title,
        looks_closed: false,
    };
    let status = keys.value("status").map(text::key);
    Some(NoteFile { entry, status })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_is_named_by_its_title_or_its_file() {
        let note = |text| parse_note(&Source::of(text), "flaky");
        let titled = note("---\ntitle: Fix `a`\nstatus: In Progress\n---\n").unwrap();
        assert_eq!(titled.entry.text, "Fix a");
        assert_eq!(titled.status.as_deref(), Some("in_progress"));
        assert_eq!(note("# Heading").unwrap().entry.text, "flaky");
        assert!(note("---\naudit_acknowledged:\n  at: today\n---\n").is_none());
    }
}

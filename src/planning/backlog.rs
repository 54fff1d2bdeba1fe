//! Work that has a file of its own and waits for later: todos, debug notes, threads and the
//! ledger in WINDOWS.md.

use super::entry::{self, Entry};
use super::reader::Reader;
use super::source::{self, Source};
use crate::base::evidence::Evidence;
use crate::base::text;
use crate::formats::frontmatter::Keys;
use crate::formats::markdown::{self, Outline};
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
        for note in read_notes(reader, &folder.join("threads")) {
            if matches!(note.status.as_deref(), Some("open" | "in_progress")) {
                self.threads.push(note.entry);
            }
        }
        if let Some(ledger) = reader.read(&folder.join("WINDOWS.md")) {
            self.windows.extend(open_windows(&ledger));
        }
    }
}

fn open_windows(source: &Source) -> Vec<Entry> {
    let outline = Outline::of(&source.text, Keys::of(&source.text).span.end);
    let mut rows = outline.lines().filter_map(|line| line.table_row());
    let Some(head) = rows.next() else {
        return Vec::new();
    };
    let column = |name: &str| {
        head.cells
            .iter()
            .position(|title| title.eq_ignore_ascii_case(name))
    };
    let (Some(description), Some(status)) = (column("description"), column("status")) else {
        return Vec::new();
    };
    let mut open = Vec::new();
    for row in rows {
        let cells = joined_at_escapes(&row.cells);
        if cells
            .get(status)
            .is_some_and(|cell| cell.eq_ignore_ascii_case("open"))
            && let Some(description) = cells.get(description)
        {
            open.push(Entry {
                text: text::unmarked(description),
                at: source.cite(&row.line),
                looks_closed: false,
            });
        }
    }
    open
}

/// A bar after a backslash is part of its cell.
fn joined_at_escapes(cells: &[&str]) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    for cell in cells {
        match joined.last_mut() {
            Some(last) if last.ends_with('\\') => {
                last.pop();
                last.push('|');
                last.push_str(cell);
            }
            _ => joined.push((*cell).to_owned()),
        }
    }
    joined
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
    let status = keys
        .value("status")
        .map(text::key)
        .or_else(|| status_in_heading(&source.text));
    Some(NoteFile { entry, status })
}

/// Older threads have `## Status: OPEN` and no frontmatter.
fn status_in_heading(note: &str) -> Option<String> {
    let mut labelled = note
        .lines()
        .filter_map(|line| markdown::labelled(line.strip_prefix("## ")?));
    let (_, status) = labelled.find(|(label, _)| label == "status")?;
    Some(text::key(&status))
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

    #[test]
    fn a_status_may_be_a_heading() {
        let note = parse_note(&Source::of("# Thread\n## Status: IN PROGRESS\n"), "a").unwrap();
        assert_eq!(note.status.as_deref(), Some("in_progress"));
    }

    #[test]
    fn only_open_windows_are_listed() {
        let ledger = "| id | description | status |\n|--|--|--|\n| 1 | a\\|b is a stub | open |\n\
                      | 2 | Skipped test | waived |\n| 3 | open | fixed |\n";
        let open = open_windows(&Source::of(ledger));
        let texts: Vec<&str> = open.iter().map(|entry| entry.text.as_str()).collect();
        assert_eq!(texts, ["a|b is a stub"]);
    }
}

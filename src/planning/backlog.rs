//! Work that was written down for later: todos, debug notes and deferred items.

use super::{Entry, Reader, Source};
use crate::base::evidence::Evidence;
use crate::base::phrases::Phrases;
use crate::base::text::{self};
use crate::formats::markdown::{self, Keys};
use std::ops::Range;
use std::path::Path;

#[derive(Default)]
pub(crate) struct Backlog {
    pub todos: Vec<Entry>,
    /// Each open note with its status.
    pub debug: Vec<(Entry, String)>,
}

impl Backlog {
    /// Upstream keeps these at the top or within the workstream, depending on its version.
    pub(super) fn read(reader: &Reader, planning: &Path, base: &Path) -> Self {
        let mut backlog = Self::default();
        for folder in [planning]
            .into_iter()
            .chain((base != planning).then_some(base))
        {
            backlog
                .todos
                .extend(notes(reader, &folder.join("todos/pending")).map(|(entry, _)| entry));
            let open = |(entry, status): (Entry, Option<String>)| {
                Some((entry, status.filter(|status| !is_closed(status))?))
            };
            backlog
                .debug
                .extend(notes(reader, &folder.join("debug")).filter_map(open));
        }
        backlog
    }
}

fn notes<'a>(
    reader: &'a Reader,
    folder: &Path,
) -> impl Iterator<Item = (Entry, Option<String>)> + use<'a> {
    reader
        .list(folder)
        .into_iter()
        .filter(|file| !file.is_dir)
        .filter_map(|file| {
            let stem = file.name.strip_suffix(".md")?;
            let source = reader.read(&file.path)?;
            let keys = Keys::of(&source.text);
            let title = text::unmarked(keys.value("title").unwrap_or(stem));
            let entry = Entry {
                at: Evidence::file(&source.path).saying(&title),
                text: title,
            };
            keys.top("audit_acknowledged")
                .is_none()
                .then(|| (entry, keys.value("status").map(text::key)))
        })
}

fn is_closed(status: &str) -> bool {
    Phrases::of(status).starts_with(&[
        "resolved",
        "complete",
        "completed",
        "done",
        "fixed",
        "closed",
        "pass",
        "acknowledged",
    ])
}

/// The open bullets and table rows of a stretch of text.
pub(super) fn listed(source: &Source, range: Range<usize>) -> Vec<Entry> {
    let bullets = markdown::entries(&source.text, range.clone());
    let mut found: Vec<Entry> = bullets
        .iter()
        .filter(|(_, raw)| !has_closed_status(raw))
        .filter_map(|(at, raw)| source.open_entry(*at, raw))
        .collect();
    let mut item_column = None;
    for (at, line) in markdown::prose_lines(&source.text[..range.end], range.start) {
        let Some(cells) = markdown::cells(line) else {
            item_column = item_column.filter(|_| line.trim().is_empty());
            continue;
        };
        let is_item = |title: &&str| {
            Phrases::of(title).has(&["item", "description", "issue", "blocker", "todo", "title"])
        };
        let Some((column, width)) = item_column else {
            item_column = Some((
                cells
                    .iter()
                    .position(is_item)
                    .unwrap_or(usize::from(cells[0].len() < 3)),
                cells.len(),
            ));
            continue;
        };
        // Upstream's tools sometimes append a row of metrics to whichever table comes last.
        let is_open = cells.len() == width
            && !cells
                .iter()
                .enumerate()
                .any(|(index, cell)| index != column && is_closed(cell));
        found.extend(
            cells
                .get(column)
                .filter(|_| is_open)
                .and_then(|cell| source.open_entry(at, cell)),
        );
    }
    found
}

fn has_closed_status(text: &str) -> bool {
    Phrases::of(text).has(&[
        "status resolved",
        "status acknowledged",
        "status done",
        "status fixed",
    ])
}

/// `deferred-items.md` has no fixed shape: one heading for each entry, or bullets, or table rows.
pub(super) fn deferred_items(source: &Source) -> Vec<Entry> {
    let mut sections = markdown::sections(&source.text, Keys::of(&source.text).span.end);
    if let Some(own) = sections.iter().position(|section| {
        section.level == 2 && section.title.eq_ignore_ascii_case("deferred items")
    }) {
        sections = sections
            .into_iter()
            .skip(own)
            .enumerate()
            .take_while(|(index, section)| *index == 0 || section.level > 2)
            .map(|(_, section)| section)
            .collect();
    }
    let entries = sections.iter().enumerate().flat_map(|(index, section)| {
        let is_leaf = sections
            .get(index + 1)
            .is_none_or(|next| next.level <= section.level);
        let body = &source.text[section.body.clone()];
        let bullets = listed(source, section.body.clone());
        let has_fields = body
            .lines()
            .filter_map(markdown::labelled)
            .any(|(name, _)| matches!(name.as_str(), "status" | "issue" | "found_during"));
        let is_entry = section.level > 2
            || (section.level == 2
                && (has_fields || bullets.is_empty())
                && !section.title.eq_ignore_ascii_case("deferred items"));
        match is_leaf && is_entry {
            true if has_closed_status(body) || Phrases::of(section.title).has(&["resolved"]) => {
                Vec::new()
            }
            true => Vec::from_iter(source.open_entry(section.start, section.title)),
            false => bullets,
        }
    });
    entries.collect()
}

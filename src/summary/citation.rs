//! The files that a SUMMARY says were created, and the commits that it gives for its tasks.

use super::lexicon::Tag;
use super::scan::Document;
use super::text::{Statement, Tokens, Wanted};
use super::{CheckSettings, Mark, veto};
use crate::formats::frontmatter::Key;
use crate::formats::lines::lines_at;

/// Each costs a question to git if it is not on disk.
const MAX_CITATIONS: usize = 100;
const FILE_KEYS: &[&str] = &["key_files", "files"];
const CREATED_KEY: &str = "created";
const TOP_CREATED_KEYS: &[&str] = &["files_created", "created_files", "key_files_created"];
/// A path with one of these is a pattern, a shorthand or an address.
const NOT_IN_A_PATH: &[char] = &['*', '{', '}', '<', '>', '$', '~', ':', '…', '\\', '|', '?'];

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Cited {
    File(String),
    Commit(String),
}

#[derive(Debug, Clone)]
pub(crate) struct Citation {
    pub cited: Cited,
    pub mark: Mark,
}

pub(crate) fn citations(source: &str, settings: &CheckSettings) -> Vec<Citation> {
    let document = Document::of("", source, settings);
    let mut citations = Vec::new();
    let mut cite = |cited: Cited, start: usize, length: usize| {
        if citations.len() < MAX_CITATIONS && !veto::is_ignored(source, start, settings) {
            let mark = Mark::of(source, start..start + length);
            citations.push(Citation { cited, mark });
        }
    };
    for key in keys_of_created_files(&document) {
        for (start, path) in listed_paths(&document, key) {
            cite(Cited::File(path.to_owned()), start, path.len());
        }
    }
    let visit = |statement: &Statement| {
        if !gives_task_commits(statement) {
            return;
        }
        for hash in statement.tokens.iter().filter(|token| token.is(Tag::Hash)) {
            let text = &document.page.lower[hash.span.clone()];
            if is_surely_a_hash(text) {
                cite(Cited::Commit(text.to_owned()), hash.span.start, text.len());
            }
        }
    };
    document.statements(&Wanted::Everything, visit);
    citations
}

fn keys_of_created_files<'d>(document: &'d Document) -> Vec<&'d Key<'d>> {
    let mut found = Vec::new();
    let mut is_under_files = false;
    for key in &document.keys.all {
        if !key.nested {
            is_under_files = FILE_KEYS.iter().any(|name| key.is(name));
        }
        let is_top_key = !key.nested && TOP_CREATED_KEYS.iter().any(|name| key.is(name));
        if is_top_key || (is_under_files && key.is(CREATED_KEY)) {
            found.push(key);
        }
    }
    found
}

/// The paths in a key's list, each with its offset.
fn listed_paths<'a>(document: &Document<'a>, key: &Key) -> Vec<(usize, &'a str)> {
    let below = &document.page.source[key.offset..document.keys.span.end];
    let mut paths = Vec::new();
    for (offset, line) in lines_at(below).take(MAX_CITATIONS) {
        let entries: Vec<&str> = if offset == 0 {
            let value = line.split_once(':').map_or("", |(_, value)| value.trim());
            let inside = value.strip_prefix('[').unwrap_or(value);
            let inside = inside.strip_suffix(']').unwrap_or(inside);
            // A comma may also stand in an aside or between braces.
            inside
                .split(['(', '{', '#'])
                .take(1)
                .flat_map(|list| list.split(','))
                .collect()
        } else if let Some(entry) = line.trim_start().strip_prefix("- ") {
            vec![entry.trim_start_matches("path:")]
        } else if document
            .keys
            .all
            .iter()
            .any(|other| ends_list(other, key, offset))
        {
            break;
        } else {
            continue;
        };
        for path in entries.into_iter().filter_map(path_in) {
            let column = line.find(path).unwrap_or(0);
            paths.push((key.offset + offset + column, path));
        }
    }
    paths
}

/// Whether `other` is on the line at `offset` below the list's key, and is no part of an entry.
fn ends_list(other: &Key, list: &Key, offset: usize) -> bool {
    let indent = |key: &Key| key.line.len() - key.line.trim_start().len();
    other.offset == list.offset + offset && indent(other) <= indent(list)
}

/// The path that an entry names, if it plainly names one file of the project.
fn path_in(entry: &str) -> Option<&str> {
    let entry = entry.trim().trim_matches(['"', '\'', '`']);
    let (path, aside) = entry.split_once(' ').unwrap_or((entry, ""));
    let path = path.trim_matches(['"', '\'', '`']).trim_start_matches("./");
    let is_aside = aside.is_empty() || aside.trim_start().starts_with(['(', '#', '-', '—']);
    let (_, extension) = path.rsplit_once('.')?;
    let is_file =
        extension.starts_with(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric);
    let is_inside = !path.starts_with('/') && !path.contains("..");
    if is_aside && is_file && is_inside && !path.contains(NOT_IN_A_PATH) {
        return Some(path);
    }
    None
}

fn gives_task_commits(statement: &Statement) -> bool {
    let names_commit = statement.lists_commits() || statement.tokens.has(Tag::Commit);
    let is_under_task = statement.title.task.is_some() && statement.label().has(Tag::Commit);
    is_under_task || (names_commit && statement.own_task().is_some())
}

/// `20260304` and `defaced` are made of the same characters as a hash.
fn is_surely_a_hash(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.contains(|c: char| c.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cited(source: &str) -> Vec<String> {
        let found = citations(source, &CheckSettings::default()).into_iter();
        found
            .map(|one| one.mark.text[one.mark.columns].to_owned())
            .collect()
    }

    #[test]
    fn created_files_are_read_in_any_style_of_list() {
        for list in [
            "[a.rs, \"app/[id]/b.ts\"]",
            "\n    - a.rs (new, 20 lines)\n    - `app/[id]/b.ts` # why",
            "\n    - path: a.rs\n      why: c.rs\n    - path: ./app/[id]/b.ts",
        ] {
            let source =
                format!("---\nkey-files:\n  created: {list}\n  modified:\n  - d.rs\n---\n");
            assert_eq!(cited(&source), ["a.rs", "app/[id]/b.ts"], "{list}");
        }
    }

    #[test]
    fn patterns_prose_and_outside_paths_are_no_citations() {
        let entries =
            "none, src/*.rs, ~/.bashrc, /etc/a.conf, ../b.rs, a.rs and b.rs, v1.2, a/{b.rs,c.rs}";
        assert!(cited(&format!("---\nfiles_created: [{entries}]\n---\n")).is_empty());
    }

    #[test]
    fn only_a_tasks_commit_is_cited() {
        let source = "## Task Commits\n\n1. **Task 1: Fix 20260304** - `9f31c2e` (feat)\n\n\
                      **Plan metadata:** `77aa001`\n\n## Notes\n\nTask 2 pins `5e5e5e5`.\n";
        assert_eq!(cited(source), ["9f31c2e"]);
    }
}

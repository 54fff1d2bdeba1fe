//! Whether a SUMMARY claims completion, and where.

use super::Mark;
use super::lexicon::Tag;
use super::scan::Document;
use super::text::{Page, Token, Tokens, reader, tagger};
use crate::base::time::Time;
use crate::formats::frontmatter::{Key, Keys};
use crate::formats::lines::{next_line_start, rest_of_line};
use crate::formats::markdown;
use serde::{Deserialize, Serialize};

// Field names of upstream's template, which stay as they are in every language.
const STATUS_KEY: &str = "status";
const REQUIREMENT_KEYS: &[&str] = &[
    "requirements_completed",
    "requirements_closed",
    "requirements_satisfied",
    "requirements_met",
];
const DATE_KEYS: &[&str] = &[
    "completed",
    "completed_date",
    "completed_at",
    "date_completed",
    "completion_date",
    "completed_on",
];
const IN_DATE_LINES: &str = "completed";
const IN_SELF_CHECK_LINES: &str = "self";

const YEAR_DIGITS: usize = 4;
const CHAPTER_LEVEL: usize = 2;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Claims {
    /// The strongest claim of completion; `None` when there is none or the status withdraws it.
    pub completion: Option<Mark>,
    pub requirements: Vec<String>,
    /// The status line, if it admits that the work is unfinished.
    pub unfinished: Option<Mark>,
    /// `halted` or `blocked`: plans that depend on this one cannot start.
    pub halted: bool,
    pub finished_on: Option<Time>,
}

impl Claims {
    pub(super) fn read(document: &Document) -> Self {
        let mark = |line_start| Mark::of_line(document.page.source, line_start);
        let status = find_status(document);
        let date = find_date(document);
        let finished_on = date.as_ref().and_then(|date| date.time);
        if let Some(status) = &status
            && status.admits_unfinished()
        {
            return Self {
                unfinished: Some(mark(status.line_start)),
                halted: status.is_prominent && status.value.has(Tag::Halted),
                finished_on,
                ..Self::default()
            };
        }

        let listing = find_key(&document.keys, REQUIREMENT_KEYS).next();
        let requirements = listing.map_or(Vec::new(), |key| requirement_ids(&document.keys, key));
        let line_start = if let Some(key) = listing
            && !requirements.is_empty()
        {
            Some(key.offset)
        } else if let Some(status) = &status
            && status.value.has(Tag::Done)
        {
            Some(status.line_start)
        } else if let Some(date) = &date {
            Some(date.line_start)
        } else {
            find_passed_self_check(document)
        };
        Self {
            completion: line_start.map(mark),
            requirements,
            finished_on,
            ..Self::default()
        }
    }
}

fn find_key<'k>(keys: &'k Keys, names: &[&str]) -> impl Iterator<Item = &'k Key<'k>> {
    let is_named = |key: &&Key| names.iter().any(|name| key.is(name));
    keys.all.iter().filter(is_named)
}

fn requirement_ids(keys: &Keys, listing: &Key) -> Vec<String> {
    let entries = keys.list(listing).into_iter();
    entries
        .filter_map(|entry| entry.split([' ', ':']).next())
        .filter(|id| id.contains(|c: char| c.is_ascii_digit() || c == '-'))
        .map(str::to_owned)
        .collect()
}

/// The status of the whole file.
struct StatusLine {
    line_start: usize,
    value: Vec<Token>,
    /// It is a top-level key or right under the title, where other tools look for it too.
    is_prominent: bool,
}

impl StatusLine {
    fn admits_unfinished(&self) -> bool {
        use Tag::*;
        let value = self.value.skipping(&[Mark]);
        if let [first, rest @ ..] = value
            && first.is(Done)
        {
            // "Done, awaiting human verification" claims completion and contradicts it.
            let says_both = rest.opens_with(&[Mark])
                && rest.has(Open)
                && rest.has_any(&[Checkpoint, PersonsCheck])
                && !rest.has(Unfinished);
            // "Complete, no changes needed" and "passed (0 failed)" admit nothing.
            if says_both || rest.has(Negation) {
                return false;
            }
        }
        value.has_any(&[Unfinished, Open, Stopped, Needs, Needed])
            || (value.has_any(&[Checkpoint, Not]) && !value.has_any(&[Done, Approved]))
    }
}

/// The first of: a top-level key, a line under the title, a key under `metrics`, a heading.
/// A `Status:` line further down is about its own section.
fn find_status(document: &Document) -> Option<StatusLine> {
    let of_key = |key: &Key| StatusLine {
        line_start: key.offset,
        value: tag_alone(key.value()),
        is_prominent: !key.nested,
    };
    let nested = || {
        let keys = reader::keys_about_plan(&document.keys);
        // A list entry's status is that of one task or commit.
        let mut statuses = keys.into_iter().filter(|key| key.is(STATUS_KEY));
        match (statuses.next(), statuses.next()) {
            (Some(only), None) => Some(of_key(only)),
            _ => None,
        }
    };
    let top = document.keys.top(STATUS_KEY).map(of_key);
    top.or_else(|| status_under_title(document))
        .or_else(nested)
        .or_else(|| status_heading(document))
}

fn status_under_title(document: &Document) -> Option<StatusLine> {
    let sections = document.sections.iter();
    let opening = sections.take_while(|section| section.level < CHAPTER_LEVEL);
    let text = &document.page.source[..opening.last()?.body.end];
    let mut lines = markdown::prose_lines(text, document.keys.span.end);
    lines.find_map(|(line_start, line)| {
        Some(StatusLine {
            line_start,
            value: status_value(line)?,
            is_prominent: true,
        })
    })
}

fn status_heading(document: &Document) -> Option<StatusLine> {
    let sections = document.sections.iter();
    let mut chapters = sections.filter(|section| section.level == CHAPTER_LEVEL);
    chapters.find_map(|chapter| {
        Some(StatusLine {
            line_start: chapter.start,
            value: status_value(chapter.title)?,
            is_prominent: false,
        })
    })
}

fn status_value(line: &str) -> Option<Vec<Token>> {
    let (name, value) = markdown::labelled(line)?;
    let name = tag_alone(&name);
    if name.len() == 1 && name.has(Tag::Status) {
        return Some(tag_alone(&value));
    }
    None
}

fn tag_alone(text: &str) -> Vec<Token> {
    tagger::tag_field(&Page::of(text, &[]), 0..text.len())
}

struct CompletionDate {
    line_start: usize,
    /// `None` for `04/03/2026`, which is a date, though which day it means cannot be told.
    time: Option<Time>,
}

impl CompletionDate {
    fn parse(line_start: usize, value: &str) -> Option<Self> {
        let time = Time::leading(value);
        let numbers: Vec<&str> = value
            .split(|c: char| !c.is_ascii_digit())
            .filter(|digits| !digits.is_empty())
            .collect();
        let has_year = numbers.iter().any(|digits| digits.len() == YEAR_DIGITS);
        let has_three_parts = value.matches(['/', '.']).count() == 2;
        if time.is_some() || (has_year && numbers.len() > 1) || has_three_parts {
            return Some(Self { line_start, time });
        }
        None
    }
}

fn find_date(document: &Document) -> Option<CompletionDate> {
    let in_key = |key: &Key| CompletionDate::parse(key.offset, key.value());
    let in_line = |line_start| {
        let (name, value) = markdown::labelled(rest_of_line(&document.page.lower, line_start))?;
        if !DATE_KEYS.contains(&name.as_str()) {
            return None;
        }
        CompletionDate::parse(line_start, &value)
    };
    let in_frontmatter = find_key(&document.keys, DATE_KEYS).find_map(in_key);
    in_frontmatter.or_else(|| lines_holding(document, IN_DATE_LINES).find_map(in_line))
}

/// `## Self-Check: PASSED`, or that heading with `PASSED` below it.
fn find_passed_self_check(document: &Document) -> Option<usize> {
    let lower = &document.page.lower;
    lines_holding(document, IN_SELF_CHECK_LINES).find(|start| {
        let line = tag_alone(rest_of_line(lower, *start));
        if !line.has(Tag::SelfCheck) {
            return false;
        }
        let below = lower[next_line_start(lower, *start)..].trim_start();
        let below = tag_alone(rest_of_line(below, 0));
        line.has(Tag::Passed) || below.skipping(&[Tag::Mark]).opens_with(&[Tag::Passed])
    })
}

/// Where each line of the body that holds this text starts.
fn lines_holding(document: &Document, text: &str) -> impl Iterator<Item = usize> {
    let lower = document.page.lower.as_str();
    let mut next = document.keys.span.end;
    std::iter::from_fn(move || {
        let found = next + memchr::memmem::find(&lower.as_bytes()[next..], text.as_bytes())?;
        next = next_line_start(lower, found);
        Some(lower[..found].rfind('\n').map_or(0, |newline| newline + 1))
    })
}

//! Reads one SUMMARY: what it claims, and which of its slots are still open.

mod awaited;
mod claim;
mod cues;
mod grammar;
mod sentences;
mod statement;
#[rustfmt::skip]
mod vocabulary;

pub(crate) use claim::Claims;

use crate::base::evidence::Evidence;
use crate::formats::frontmatter::Keys;
use crate::formats::lines;
use crate::formats::markdown::{self, Section};
use crate::formats::phase_id::plan_number;
use statement::{Page, Statement};
use std::ops::Range;

/// One such slot is enough to fail a file; the cap keeps a pathological one from flooding the output.
const MAX_SLOTS: usize = 200;
const PIECE_BYTES: usize = 256 << 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum SlotKind {
    Unfilled,
    TemplateText,
    EmptyResult,
    DummyHash,
    SelfCheck,
    /// A task or a human checkpoint that is still awaited.
    Awaited,
    /// A hash, a duration or a time: nothing about the work itself.
    Bookkeeping,
}

impl SlotKind {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Unfilled => "this slot is unfilled",
            Self::TemplateText => "this is still the template's text",
            Self::EmptyResult => "this result is missing",
            Self::DummyHash => "this commit hash is made up",
            Self::SelfCheck => "the self-check has not passed",
            Self::Awaited => "this task or checkpoint is still awaited",
            Self::Bookkeeping => "this bookkeeping entry is unfilled",
        }
    }
}

/// What a user's settings add to the check.
#[derive(Default)]
pub(crate) struct CheckSettings {
    /// Lower-case phrases that also mark an open slot.
    pub phrases: Vec<String>,
    /// Lower-case phrases that make a line harmless.
    pub allow: Vec<String>,
}

/// A marked line of the file at `path`.
pub(crate) fn evidence(path: &str, mark: &Mark) -> Evidence {
    Evidence::line(path, mark.line).saying(&mark.text)
}

/// A stretch of one line.
#[derive(Debug, Clone)]
pub(crate) struct Mark {
    pub line: usize,
    pub text: String,
    pub columns: Range<usize>,
}

impl Mark {
    fn at(source: &str, span: Range<usize>) -> Self {
        Self::on_line(source, lines::line_of(source, span.start), span)
    }

    fn on_line(source: &str, line: usize, span: Range<usize>) -> Self {
        let start = source[..span.start]
            .rfind('\n')
            .map_or(0, |newline| newline + 1);
        let text = source[start..].split('\n').next().unwrap_or_default();
        Self {
            line,
            text: text.to_owned(),
            columns: span.start - start..(span.end - start).min(text.len()),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Slot {
    pub kind: SlotKind,
    pub mark: Mark,
    /// The task it belongs to, where the text or its heading says.
    pub task: Option<u32>,
}

#[derive(Debug, Clone)]
pub(crate) struct Summary {
    pub path: String,
    pub claims: Claims,
    pub slots: Vec<Slot>,
}

impl Summary {
    pub fn read(path: String, source: &str, settings: &CheckSettings) -> Self {
        let keys = Keys::of(source);
        let lower = source.to_ascii_lowercase();
        let sections = markdown::sections(source, keys.span.end);
        let claims = Claims::read(source, &lower, &keys, &sections);
        let plan = keys.value("plan").and_then(plan_number);
        let slots = find_slots(
            &Page {
                source,
                lower: &lower,
                plan,
            },
            &keys,
            &sections,
            settings,
        );
        Self {
            path,
            claims,
            slots,
        }
    }

    /// The open slots about the work or its verification.
    pub fn open_slots(&self) -> impl Iterator<Item = &Slot> {
        self.slots
            .iter()
            .filter(|slot| slot.kind != SlotKind::Bookkeeping)
    }

    /// Nothing in it admits or betrays unfinished work.
    pub fn is_sound(&self) -> bool {
        self.claims.unfinished.is_none() && self.open_slots().next().is_none()
    }
}

/// `03-01-SUMMARY.md`, `SUMMARY.md`, `SUMMARY-2.md` and `03-SUMMARY-2.md`, in any letter case.
pub(crate) fn is_summary_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let Some((before, after)) = name
        .strip_suffix(".md")
        .and_then(|stem| stem.rsplit_once("summary"))
    else {
        return false;
    };
    let numbered = after
        .strip_prefix('-')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    (before.is_empty() || before.ends_with('-')) && (after.is_empty() || numbered)
}

/// Only the sections that hold a cue are parsed, which is most of `check`'s speed.
fn statements_near<'a>(
    page: &Page<'a>,
    sections: &[Section<'a>],
    cues: &[usize],
) -> impl Iterator<Item = Statement<'a>> {
    let mut chapter = "";
    let in_chapters = sections.iter().map(move |section| {
        if section.level <= 2 {
            chapter = if section.level == 2 {
                section.title
            } else {
                ""
            };
        }
        (section, chapter)
    });
    in_chapters.flat_map(move |(section, chapter)| {
        let pieces = pieces(page.source, section.start..section.body.end)
            .filter(|piece| cues::any_in(cues, piece));
        pieces.flat_map(move |piece| statement::in_section(page, section, piece, chapter, cues))
    })
}

/// A huge section is parsed a piece at a time, so that memory stays small.
fn pieces(source: &str, mut rest: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let most =
            &source[rest.start..source.floor_char_boundary(rest.end.min(rest.start + PIECE_BYTES))];
        let cut = (most.len() < rest.len())
            .then(|| most.rfind("\n\n").or_else(|| most.rfind('\n')))
            .flatten();
        let piece = rest.start..rest.start + cut.map_or(most.len(), |newline| newline + 1);
        rest.start = piece.end;
        (!piece.is_empty()).then_some(piece)
    })
}

fn find_slots(
    page: &Page,
    keys: &Keys,
    sections: &[Section],
    settings: &CheckSettings,
) -> Vec<Slot> {
    let mut offsets = cues::find(page.lower);
    let own_phrases: Vec<Range<usize>> = settings
        .phrases
        .iter()
        .flat_map(|phrase| occurrences(page, phrase))
        .collect();
    offsets.extend(own_phrases.iter().map(|phrase| phrase.start));
    offsets.sort_unstable();

    let statements = statement::in_frontmatter(page, keys, &offsets)
        .into_iter()
        .chain(statements_near(page, sections, &offsets));
    let judge = |statement: Statement| {
        sentences::open_slot(&statement).or_else(|| sentences::own_phrase(&statement, &own_phrases))
    };
    // Some hits turn out silenced or settled, so more are taken than can be reported.
    let mut hits: Vec<sentences::Hit> = statements
        .filter_map(judge)
        .take(10 * MAX_SLOTS)
        .chain(sentences::counted_in_frontmatter(keys))
        .collect();
    if hits.iter().any(|hit| hit.kind == SlotKind::Awaited) {
        let mut offsets: Vec<usize> = vocabulary::SETTLED
            .iter()
            .flat_map(|word| memchr::memmem::find_iter(page.lower.as_bytes(), word))
            .collect();
        offsets.sort_unstable();
        let approvals: Vec<_> = statements_near(page, sections, &offsets)
            .filter_map(|statement| sentences::approval(&statement))
            .take(MAX_SLOTS)
            .collect();
        hits.retain(|hit| !approvals.iter().any(|approval| approval.settles(hit)));
    }
    hits.sort_by_key(|hit| hit.span.start);
    let Some(last) = hits.last().map(|hit| hit.span.start) else {
        return Vec::new();
    };
    let lines: Vec<(usize, &str)> = lines::lines_at(page.source)
        .take_while(|(start, _)| *start <= last)
        .collect();
    let mut seen = None;
    let slots = hits.into_iter().filter_map(|hit| {
        let line = lines.partition_point(|(start, _)| *start <= hit.span.start);
        let is_new = seen.replace(line) != Some(line);
        (is_new && !is_silenced(&lines[..line], settings)).then(|| Slot {
            kind: hit.kind,
            mark: Mark::on_line(page.source, line, hit.span),
            task: hit.task,
        })
    });
    slots.take(MAX_SLOTS).collect()
}

fn occurrences(page: &Page, phrase: &str) -> Vec<Range<usize>> {
    // Only ASCII is folded in `lower`, so a phrase in another script is also tried with a capital.
    let capital: String = phrase
        .chars()
        .take(1)
        .flat_map(char::to_uppercase)
        .chain(phrase.chars().skip(1))
        .collect();
    let mut spellings = vec![
        phrase.to_owned(),
        capital.to_ascii_lowercase(),
        phrase.to_uppercase().to_ascii_lowercase(),
    ];
    spellings.dedup();
    spellings
        .iter()
        .flat_map(|spelling| {
            page.lower
                .match_indices(spelling.as_str())
                .map(|(at, found)| at..at + found.len())
        })
        .collect()
}

/// Whether the last of these lines is covered by `<!-- gsd: ignore -->` or an allowed phrase.
fn is_silenced(lines: &[(usize, &str)], settings: &CheckSettings) -> bool {
    let ignores = |line: &str| {
        line.to_lowercase()
            .replace(' ', "")
            .contains("<!--gsd:ignore")
    };
    let mut upward = lines.iter().rev().map(|(_, line)| line.trim());
    let own = upward.next().unwrap_or_default().to_lowercase();
    let above = upward.find(|line| !line.is_empty()).unwrap_or_default();
    ignores(&own)
        || (above.starts_with(['<', '#']) && ignores(above))
        || settings.allow.iter().any(|phrase| own.contains(phrase))
}

pub(crate) fn records_approval(sentence: &str) -> bool {
    let words = crate::base::phrases::Phrases::of(sentence);
    words.has(&["approved", "signed off"])
        && !words.has(&["not", "auto", "until", "once", "awaiting", "pending"])
}

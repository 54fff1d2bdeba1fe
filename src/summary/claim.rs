//! Whether a SUMMARY claims completion, and where.

use super::Mark;
use super::vocabulary::{COMPLETE_STATUS, NEGATION, UNFINISHED_STATUS};
use crate::base::phrases::Phrases;
use crate::base::time::Time;
use crate::formats::frontmatter::{Key, Keys};
use crate::formats::markdown::{self, Section};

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

#[derive(Debug, Clone, Default)]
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
    pub(super) fn read(source: &str, lower: &str, keys: &Keys, sections: &[Section]) -> Self {
        let mark = |offset: usize, line: &str| {
            Mark::at(
                source,
                offset + line.len() - line.trim_start().len()..offset + line.trim_end().len(),
            )
        };
        let of_key = |key: &Key| mark(key.offset, key.line);
        // The title's lines speak for the whole file; a `Status:` further down is about its own section.
        let opening = sections
            .iter()
            .take_while(|section| section.level < 2)
            .last()
            .map_or(0, |section| section.body.end);
        let opening_lines =
            || markdown::prose_lines(&source[..opening], keys.span.end.min(opening));
        let status = keys
            .top("status")
            .map(|key| (key.offset, key.line, key.value().to_owned()))
            .or_else(|| {
                opening_lines().find_map(|(at, line)| {
                    markdown::labelled(line)
                        .filter(|(name, _)| name == "status")
                        .map(|(_, value)| (at, line, value))
                })
            });
        let status = status.map(|(at, line, value)| (mark(at, line), Phrases::of(&value)));
        let dated = keys
            .all
            .iter()
            .filter(|key| DATE_KEYS.iter().any(|name| key.is(name)))
            .find_map(|key| Some((of_key(key), date(key.value())?)));
        let dated = dated.or_else(|| {
            lines_holding(lower, "completed", keys.span.end).find_map(|(at, line)| {
                let (name, value) = markdown::labelled(line)?;
                Some((
                    mark(at, line),
                    date(&value).filter(|_| DATE_KEYS.contains(&name.as_str()))?,
                ))
            })
        });
        let finished_on = dated.as_ref().and_then(|(_, time)| *time);
        if let Some((line, words)) = status
            .as_ref()
            .filter(|(_, words)| admits_unfinished(words))
        {
            return Self {
                unfinished: Some(line.clone()),
                halted: words.has(&["halted", "blocked"]),
                finished_on,
                ..Self::default()
            };
        }

        let listing = keys
            .all
            .iter()
            .find(|key| REQUIREMENT_KEYS.iter().any(|name| key.is(name)));
        let listed = listing.map(|key| keys.list(key)).unwrap_or_default();
        let ids = listed
            .iter()
            .filter_map(|entry| entry.split([' ', ':']).next())
            .filter(|id| id.contains(|c: char| c.is_ascii_digit() || c == '-'));
        let requirements: Vec<String> = ids.map(str::to_owned).collect();
        let passed = || {
            let passes = |(at, line): &(usize, &str)| {
                let next = lower[at + line.len()..]
                    .lines()
                    .find(|line| !line.trim().is_empty())
                    .unwrap_or_default();
                line.contains("passed") || next.trim_matches(['*', ' ', '-']).starts_with("passed")
            };
            lines_holding(lower, "self-check", keys.span.end)
                .find(passes)
                .map(|(at, line)| mark(at, line))
        };
        let completion = (listing.filter(|_| !requirements.is_empty()).map(of_key))
            .or_else(|| {
                status
                    .filter(|(_, words)| words.has(COMPLETE_STATUS))
                    .map(|(line, _)| line)
            })
            .or(dated.map(|(line, _)| line))
            .or_else(passed);
        Self {
            completion,
            requirements,
            finished_on,
            ..Self::default()
        }
    }
}

/// `04/03/2026` is a date, and so a claim, though which day it means cannot be told.
fn date(value: &str) -> Option<Option<Time>> {
    let time = Time::leading(value);
    let numbers = value
        .split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty());
    (time.is_some()
        || (numbers.clone().count() >= 2 && numbers.clone().any(|digits| digits.len() == 4))
        || value.matches(['/', '.']).count() == 2)
        .then_some(time)
}

fn admits_unfinished(status: &Phrases) -> bool {
    // "Complete, no changes needed" and "passed (0 failed)" admit nothing.
    let only_denies = status.starts_with(COMPLETE_STATUS) && status.has(NEGATION);
    (status.has(UNFINISHED_STATUS) && !only_denies)
        || (status.has(&["checkpoint"]) && !status.has(COMPLETE_STATUS))
}

fn lines_holding<'a>(
    text: &'a str,
    word: &'a str,
    from: usize,
) -> impl Iterator<Item = (usize, &'a str)> {
    let mut next = from;
    std::iter::from_fn(move || {
        let found = next + memchr::memmem::find(&text.as_bytes()[next..], word.as_bytes())?;
        let start = text[..found].rfind('\n').map_or(0, |newline| newline + 1);
        next = text[found..]
            .find('\n')
            .map_or(text.len(), |newline| found + newline);
        Some((start, &text[start..next]))
    })
}

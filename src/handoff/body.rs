//! The handoff's prose: known sections that a pause adds to, among whatever else people wrote.

use crate::base::text;
use crate::formats::markdown::{self, Section};
use std::collections::{BinaryHeap, HashSet, VecDeque};
use std::ops::Range;

const MAX_LINES: usize = 120;
const POINTER: &str = "Older notes are in ";
const TEMPLATE: &str = include_str!("../../templates/handoff-body.md");

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Topic {
    Goal,
    Decisions,
    Tried,
    Assumptions,
    Commands,
    Questions,
    LastRequest,
    /// What code took from the transcript at an automatic handoff.
    SessionFacts,
}

/// Each topic's input key and heading, in the order of the page.
pub(crate) const TOPICS: [(Topic, &str, &str); 8] = [
    (Topic::Goal, "goal", "Goal"),
    (Topic::Decisions, "decisions", "Decisions"),
    (Topic::Tried, "tried_and_failed", "Tried and failed"),
    (Topic::Assumptions, "assumptions", "Assumptions to verify"),
    (Topic::Commands, "commands", "Commands that matter"),
    (Topic::Questions, "open_questions", "Open questions"),
    (Topic::LastRequest, "last_request", "Last request"),
    (Topic::SessionFacts, "session_facts", "Session facts"),
];

impl Topic {
    pub fn of_key(key: &str) -> Option<Self> {
        TOPICS
            .iter()
            .find(|(_, known, _)| *known == key)
            .map(|(topic, ..)| *topic)
    }

    fn of_title(title: &str) -> Option<Self> {
        TOPICS
            .iter()
            .find(|(.., known)| known.eq_ignore_ascii_case(title))
            .map(|(topic, ..)| *topic)
    }

    /// The others accumulate.
    fn is_replaced(self) -> bool {
        matches!(self, Self::Goal | Self::LastRequest | Self::SessionFacts)
    }
}

pub(crate) fn ensure_title(body: &mut String, project: &str) {
    if !markdown::sections(body, 0)
        .iter()
        .any(|section| section.level == 1)
    {
        let title = TEMPLATE.replace("{{ project }}", &text::one_line(project));
        *body = format!("{}\n\n{}", title.trim_end(), body.trim_start_matches('\n'));
    }
    *body = format!("{}\n", body.trim_end());
}

/// The prose for showing: without our own title, and empty if that is all there is.
pub(crate) fn notes(body: &str) -> &str {
    let body = body.trim();
    let title = TEMPLATE.split("{{").next().unwrap_or_default();
    body.strip_prefix(title).map_or(body, |rest| {
        rest.split_once('\n').map_or("", |(_, below)| below.trim())
    })
}

/// Indents any line that would otherwise open a section, a fence or a conflict.
fn as_paragraph(text: &str) -> String {
    let guard = |line: &str| {
        if line.starts_with(['#', '`', '~', '<', '=', '>', '|']) {
            format!("    {line}\n")
        } else {
            format!("{line}\n")
        }
    };
    text.lines().map(guard).collect()
}

fn as_bullet(text: &str) -> String {
    format!("- {}\n", text.replace('\n', "\n  "))
}

fn end_of_text(body: &str, section: &Section) -> usize {
    section.start + body[section.start..section.body.end].trim_end().len()
}

pub(crate) fn add(body: &mut String, topic: Topic, entries: &[String]) {
    let entries: Vec<String> = entries
        .iter()
        .map(|entry| text::printable(entry).trim().to_owned())
        .filter(|entry| !entry.is_empty())
        .collect();
    if entries.is_empty() {
        return;
    }
    let sections = markdown::sections(body, 0);
    let known = |section: &Section| Topic::of_title(section.title).filter(|_| section.level == 2);
    let own = sections
        .iter()
        .find(|section| known(section) == Some(topic));
    let mut present: HashSet<String> = own
        .iter()
        .flat_map(|section| markdown::entries(body, section.body.clone()))
        .map(|(_, entry)| text::squeeze(&entry))
        .collect();
    let content = match topic.is_replaced() {
        true => as_paragraph(&entries.join("\n")),
        false => entries
            .iter()
            .filter(|entry| present.insert(text::squeeze(entry)))
            .map(|entry| as_bullet(entry))
            .collect(),
    };
    let (place, content) = match own {
        Some(section) if topic.is_replaced() => (
            section.body.start - usize::from(body[..section.body.start].ends_with('\n'))
                ..section.body.end,
            format!("\n\n{content}\n"),
        ),
        Some(_) if content.is_empty() => return,
        Some(section) => (
            end_of_text(body, section)..section.body.end,
            format!("\n{content}\n"),
        ),
        None => {
            let later = sections.iter().find(|section| {
                known(section).is_some_and(|other| other as usize > topic as usize)
            });
            let end = later.map_or(body.len(), |section| section.start);
            (
                body[..end].trim_end().len()..end,
                format!("\n\n## {}\n\n{content}\n", TOPICS[topic as usize].2),
            )
        }
    };
    body.replace_range(place, &content);
}

/// Cuts a section out, and returns its text.
pub(crate) fn take(body: &mut String, topic: Topic) -> Option<String> {
    let section = markdown::sections(body, 0)
        .into_iter()
        .find(|section| section.level == 2 && Topic::of_title(section.title) == Some(topic))?;
    let (text, place) = (
        body[section.body.clone()].trim().to_owned(),
        section.start..section.body.end,
    );
    body.replace_range(place, "");
    Some(text)
}

/// Adds the lines of `other` that `body` lacks, each under its own heading.
pub(crate) fn merge(body: &mut String, other: &str) {
    for theirs in markdown::sections(other, 0) {
        let sections = markdown::sections(body, 0);
        let ours = sections.iter().find(|section| {
            section.level == theirs.level && (section.title == theirs.title || section.level == 1)
        });
        let Some(ours) = ours else {
            *body = format!(
                "{}\n\n{}",
                body.trim_end(),
                &other[theirs.start..theirs.body.end]
            );
            continue;
        };
        let present: HashSet<&str> = body.lines().collect();
        let missing: String = other[theirs.body]
            .lines()
            .filter(|line| !line.trim().is_empty() && !present.contains(line))
            .flat_map(|line| ["\n", line])
            .collect();
        body.insert_str(end_of_text(body, ours), &missing);
    }
}

/// The body cut to its limit, with a pointer to the history file that holds all of it.
/// The longest section gives way first: a list loses its oldest entries, other prose goes whole.
pub(crate) fn trimmed(body: &str, history_file: &str) -> Option<String> {
    if body.lines().count() <= MAX_LINES {
        return None;
    }
    let mut parts: Vec<VecDeque<Range<usize>>> = Vec::new();
    for section in markdown::sections(body, 0) {
        let starts: Vec<usize> = match Topic::of_title(section.title) {
            Some(topic)
                if topic.is_replaced()
                    && body[section.body.clone()].lines().count() < MAX_LINES / 3 =>
            {
                continue;
            }
            Some(topic) if !topic.is_replaced() => [section.body.start]
                .into_iter()
                .chain(
                    markdown::entries(body, section.body.clone())
                        .iter()
                        .map(|(at, _)| *at)
                        .skip(1),
                )
                .collect(),
            _ => vec![if section.level == 1 {
                section.body.start
            } else {
                section.start
            }],
        };
        let ends = starts.iter().skip(1).copied().chain([section.body.end]);
        parts.push(
            starts
                .iter()
                .copied()
                .zip(ends)
                .map(|(start, end)| start..end)
                .collect(),
        );
    }
    let length = |range: &Range<usize>| body[range.clone()].lines().count();
    let mut longest: BinaryHeap<(usize, usize)> = parts
        .iter()
        .enumerate()
        .map(|(at, part)| (part.iter().map(length).sum(), at))
        .collect();
    let (mut lines, mut cuts) = (body.lines().count() + 2, Vec::new());
    while lines > MAX_LINES
        && let Some((left, at)) = longest.pop()
    {
        let Some(cut) = parts[at].pop_front() else {
            continue;
        };
        longest.push((left - length(&cut), at));
        lines -= length(&cut);
        cuts.push(cut);
    }
    cuts.sort_by_key(|cut| cut.start);
    let (mut kept, mut from) = (String::new(), 0);
    for cut in cuts {
        kept.push_str(&body[from..cut.start]);
        from = cut.end;
    }
    kept.push_str(&body[from..]);
    // That history file holds the earlier pointer, so one is enough.
    let mut kept: Vec<&str> = kept
        .lines()
        .filter(|line| !line.starts_with(POINTER))
        .collect();
    let pointer = format!("\n{POINTER}`{history_file}`.");
    kept.insert(
        usize::from(kept.first().is_some_and(|line| line.starts_with("# "))),
        &pointer,
    );
    Some(format!(
        "{}\n",
        kept.join("\n").replace("\n\n\n", "\n\n").trim()
    ))
}

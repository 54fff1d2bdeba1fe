//! Upstream GSD's `.continue-here.md`. Its blockers and next action become items; all of it stays as prose.

use super::json_prose::{capitalised, key_in_words};
use super::{Import, blocker, blockers, is_open_entry, next_action, with_lower_headings};
use crate::base::phrases::Phrases;
use crate::base::text;
use crate::base::time::Time;
use crate::formats::frontmatter::Keys;
use crate::formats::lines::lines_at;
use crate::formats::markdown;
use crate::formats::phase_id::{PhaseId, plan_number};
use crate::handoff::Item;
use std::collections::HashSet;

/// How the title over the next action opens. An earlier list is the better source.
const NEXT_TITLES: [&[&str]; 3] = [
    &[
        "next action",
        "next actions",
        "immediate next",
        "exact next",
    ],
    &[
        "next step",
        "next steps",
        "what s next",
        "what to do next",
        "next up",
        "up next",
    ],
    &[
        "next",
        "to resume",
        "how to resume",
        "resume with",
        "resume instructions",
        "resume here",
    ],
];
const BLOCKER_TITLES: &[&str] = &["blockers", "blocker", "blocked", "blocking issues"];
/// Before one of those, these change nothing.
const TITLE_FILLER: &[&str] = &[
    "the",
    "active",
    "open",
    "current",
    "known",
    "remaining",
    "recommended",
];
const PERSON_TITLES: &[&str] = &["human actions", "human action"];
const DATE_LABELS: &[&str] = &["last_updated", "paused", "paused_at", "last_paused"];
/// Upstream's own tags, which may share a line with their text.
const INLINE_TAGS: &[&str] = &[
    "current_state",
    "completed_work",
    "remaining_work",
    "decisions_made",
    "blockers",
    "context",
    "next_action",
];

pub(super) fn read(source: &str, path: &str) -> Import {
    let keys = Keys::of(source);
    let body = Body::of(&[&source[..keys.span.start], &source[keys.span.end..]].concat());
    let parts = body.parts();
    let mut items = blockers_in(&parts);
    items.extend(next_action_in(&parts));
    Import {
        paused_at: paused_at(source),
        phase: phase_of_folder(path).or_else(|| phase_of_keys(&keys)),
        plan: keys.value("plan").and_then(plan_number),
        items,
        prose: with_lower_headings(&body.text),
    }
}

/// The file with `<next_action>` as `# Next action`, so that one reader serves either form.
#[derive(Default)]
struct Body {
    text: String,
    /// The offsets at which a tag was closed.
    closings: Vec<usize>,
}

/// A heading or a tag, and all that it holds.
struct Part<'a> {
    /// Without filler.
    title: Phrases,
    /// The `No key` of `## Blocker: No key`.
    after_colon: &'a str,
    content: &'a str,
    start: usize,
    end: usize,
}

impl Body {
    fn of(source: &str) -> Self {
        let prose: HashSet<usize> = markdown::prose_lines(source, 0)
            .map(|(offset, _)| offset)
            .collect();
        let mut body = Self::default();
        for (offset, line) in lines_at(source) {
            if prose.contains(&offset) {
                body.add_prose(line);
            } else {
                body.text += &format!("{line}\n");
            }
        }
        body
    }

    fn add_prose(&mut self, line: &str) {
        let mut rest = line;
        if let Some((name, after)) = opening_tag(line) {
            self.text += &format!("# {}\n", capitalised(&key_in_words(name)));
            rest = after;
        }
        let before_closing = before_closing_tag(rest);
        rest = before_closing.unwrap_or(rest);
        if rest == line || !rest.trim().is_empty() {
            self.text += &format!("{rest}\n");
        }
        if before_closing.is_some() {
            self.closings.push(self.text.len());
        }
    }

    fn parts(&self) -> Vec<Part<'_>> {
        let sections = markdown::sections(&self.text, 0);
        let mut parts = Vec::new();
        for (index, section) in sections.iter().enumerate().skip(1) {
            let next_peer = sections[index + 1..]
                .iter()
                .find(|other| other.level <= section.level);
            let mut end = next_peer.map_or(self.text.len(), |peer| peer.start);
            if let Some(closing) = self
                .closings
                .iter()
                .find(|offset| **offset >= section.body.start)
            {
                end = end.min(*closing);
            }
            let title = Phrases::of(section.title);
            let is_filler =
                |word: &&str| TITLE_FILLER.contains(word) || word.starts_with(char::is_numeric);
            let words: Vec<&str> = title.words().skip_while(is_filler).collect();
            parts.push(Part {
                title: Phrases::of(&words.join(" ")),
                after_colon: section
                    .title
                    .split_once(':')
                    .map_or("", |(_, rest)| rest.trim()),
                content: &self.text[section.body.start..end],
                start: section.start,
                end,
            });
        }
        parts
    }
}

/// Whether `<name>` marks a section. `beside` is the other text on its line.
fn is_section_tag(name: &str, beside: &str) -> bool {
    let is_a_name = !name.is_empty()
        && name
            .chars()
            .all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    is_a_name && (beside.trim().is_empty() || INLINE_TAGS.contains(&text::key(name).as_str()))
}

/// The name of the tag that opens a line, and the rest of the line.
fn opening_tag(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.trim().strip_prefix('<')?.split_once('>')?;
    if is_section_tag(name, rest) {
        Some((name, rest))
    } else {
        None
    }
}

fn before_closing_tag(line: &str) -> Option<&str> {
    let (before, name) = line.trim_end().strip_suffix('>')?.rsplit_once("</")?;
    if is_section_tag(name, before) {
        Some(before)
    } else {
        None
    }
}

fn blockers_in(parts: &[Part]) -> Vec<Item> {
    let mut items = Vec::new();
    let mut read_up_to = 0;
    for part in parts {
        let is_for_a_person = part.title.starts_with(PERSON_TITLES);
        let is_list = is_for_a_person || part.title.starts_with(BLOCKER_TITLES);
        if !is_list || part.start < read_up_to || part.title.has(&["resolved"]) {
            continue;
        }
        read_up_to = part.end;
        let mut found = match part.after_colon {
            "" => blockers::read(part.content),
            headline if is_open_entry(headline) => vec![blocker(&text::unmarked(headline))],
            _ => Vec::new(),
        };
        for item in &mut found {
            item.human |= is_for_a_person;
        }
        items.extend(found);
    }
    items
}

fn next_action_in(parts: &[Part]) -> Option<Item> {
    let part = NEXT_TITLES.iter().find_map(|titles| {
        // "Next phase" and "Next milestone" look further ahead.
        let is_it = |part: &&Part| {
            part.title.starts_with(titles)
                && !part.title.starts_with(&["next phase", "next milestone"])
        };
        parts.iter().find(is_it)
    })?;
    let action = as_one_line(&format!("{}\n\n{}", part.after_colon, part.content));
    if !is_open_entry(&action) {
        return None;
    }
    Some(next_action(&action))
}

/// Paragraphs, lists and code up to any rule, with a mark wherever a break in the text was.
fn as_one_line(markdown: &str) -> String {
    let mut joined = String::new();
    let mut follows_break = false;
    for line in markdown
        .lines()
        .map(str::trim)
        .take_while(|line| *line != "---")
    {
        if line.is_empty() || line.starts_with("```") {
            follows_break = true;
            continue;
        }
        let is_entry = markdown::bullet(line).is_some();
        let unbulleted = line
            .strip_prefix("- ")
            .or_else(|| line.strip_prefix("* "))
            .unwrap_or(line);
        let words = text::unmarked(
            unbulleted
                .trim_start_matches("[ ]")
                .trim_start_matches(['#', '>']),
        );
        let has_its_mark =
            joined.is_empty() || joined.ends_with(['.', ':', ';', ',', '!', '?', '。', '：']);
        if (is_entry || follows_break) && !has_its_mark {
            // A full stop would look like part of a command that ends the line.
            joined.push(';');
        }
        joined = joined + " " + &words;
        follows_break = line.starts_with('#');
    }
    joined.trim().to_owned()
}

/// The first line that dates the pause, in the frontmatter or in the body.
fn paused_at(source: &str) -> Option<Time> {
    let mut fields = source.lines().filter_map(markdown::labelled);
    fields.find_map(|(label, value)| {
        if !DATE_LABELS.contains(&label.as_str()) {
            return None;
        }
        Time::leading(value.trim_matches(['"', '\'']))
    })
}

fn phase_of_folder(path: &str) -> Option<PhaseId> {
    if !path.contains("phases/") {
        return None;
    }
    PhaseId::of_folder(path.rsplit('/').nth(1)?)
}

/// A spike or a sketch has a number under `phase` too, which is no phase's.
fn phase_of_keys(keys: &Keys) -> Option<PhaseId> {
    match keys.value("context") {
        None | Some("phase" | "default") => PhaseId::parse(keys.value("phase")?),
        Some(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<String> {
        let items = read(source, ".continue-here.md").items;
        items.into_iter().map(|item| item.text).collect()
    }

    #[test]
    fn a_next_action_keeps_the_list_and_the_command_after_its_lead_in() {
        let source = "<next_action>\nStart with:\n\n1. Read\n   it\n2. Run:\n```sh\nmake\n```\n\
                      </next_action>\n## Reading\n- A book\n";
        assert_eq!(texts(source), ["Start with: 1. Read it; 2. Run: make"]);
    }

    #[test]
    fn headings_and_tags_give_the_same_items() {
        for source in [
            "<blockers>\n- No key\n</blockers>\n- Other\n<next_action>\nRun it\n</next_action>",
            "<blockers>No key</blockers>\n<next_action>Run it</next_action>",
            "# Pause\n## ⛔ Open Blockers\n- No key\n## Next Steps\n- Run it\n\n---\nSigned",
            "## Blocker: No key\n- asked twice\n## Next: Run it\n",
            "<blockers>\n## Blockers\n- No key\n</blockers>\n## Next phase\nX\n## To resume\nRun it",
        ] {
            assert_eq!(texts(source), ["No key", "Run it"], "{source}");
        }
    }

    #[test]
    fn a_tag_in_code_opens_nothing() {
        assert!(texts("```\n<blockers>\n- No key\n</blockers>\n```\n").is_empty());
    }

    #[test]
    fn a_next_action_is_a_persons_only_if_it_waits_for_one() {
        let is_human = |action| read(&format!("## Next action\n{action}"), "").items[0].human;
        assert!(is_human("Wait for the user to approve the page"));
        assert!(!is_human("Fix the page, then ask the user"));
    }

    #[test]
    fn the_pause_may_be_dated_in_the_body() {
        let expected = Time::leading("2026-06-03").unwrap();
        for source in [
            "---\nlast_updated: '2026-06-03'\n---\n",
            "# Pause\n**Paused:** 2026-06-03",
        ] {
            assert_eq!(read(source, "").paused_at, Some(expected), "{source}");
        }
    }
}

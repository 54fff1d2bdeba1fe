//! Tells a list of blockers from one blocker that is explained with a list.
//!
//! ```text
//! - No key        **Imports fail.**       ### Imports fail
//! - No disk       1. The proxy buffers    - The proxy buffers
//! two             one                     one
//! ```

use super::{blocker, is_open_entry};
use crate::base::phrases::Phrases;
use crate::base::text;
use crate::formats::markdown::{self, Line, Outline, Section};
use crate::formats::wording::{looks_closed, says_none, says_not_blocking};
use crate::handoff::{Item, Status};

/// A heading or a lead-in with one of these introduces blockers, and is none itself.
const LIST_WORDS: &[&str] = &[
    "blockers",
    "concerns",
    "issues",
    "problems",
    "things",
    "items",
    "following",
];
/// So does one made of nothing but these.
const LABEL_WORDS: &[&str] = &[
    "active",
    "open",
    "current",
    "known",
    "technical",
    "external",
    "human",
    "blocking",
    "non",
    "blocked",
    "by",
    "on",
    "resolved",
    "waiting",
    "for",
];
/// A bold line that opens so is part of an explanation, and no new headline.
const EXPLAINING_WORDS: &[&str] = &[
    "workaround",
    "cause",
    "root cause",
    "why",
    "what",
    "fix",
    "impact",
    "tried",
    "already",
    "status",
    "next",
    "note",
    "evidence",
    "symptom",
    "symptoms",
    "steps",
];

/// `text` is what stands under a heading or within a tag that announces blockers.
pub(super) fn read(text: &str) -> Vec<Item> {
    let outline = Outline::of(text, 0);
    let mut items = Vec::new();
    let mut headline_level = None;
    for section in outline.sections() {
        if headline_level.is_some_and(|level| section.level > level) {
            continue;
        }
        headline_level = None;
        if section.level == 0 || introduces_a_list(section.title) {
            let found = in_section(&outline, section);
            let found = found
                .into_iter()
                .map(|item| under_label(item, section.title));
            items.extend(found);
        } else if !Phrases::of(section.title).starts_with(EXPLAINING_WORDS) {
            items.extend(item(section.title));
            headline_level = Some(section.level);
        }
    }
    items
}

fn item(headline: &str) -> Option<Item> {
    if !is_open_entry(headline) {
        return None;
    }
    let headline = text::unmarked(headline.trim_start_matches("[ ]"));
    Some(blocker(headline.trim_end_matches(':')))
}

/// What is listed under "Non-blocking" or "Resolved" does not block.
fn under_label(mut item: Item, label: &str) -> Item {
    let is_over = looks_closed(label) || Phrases::of(label).starts_with(&["resolved"]);
    if is_over || says_not_blocking(label) {
        item.status = Status::Deferred;
    }
    item
}

fn introduces_a_list(text: &str) -> bool {
    let phrases = Phrases::of(text);
    phrases.has(LIST_WORDS) || phrases.words().all(|word| LABEL_WORDS.contains(&word))
}

enum Block {
    Paragraph(String),
    /// A top-level list entry or a table's row, without the bullets within it.
    Entry(String),
}

fn in_section(outline: &Outline, section: &Section) -> Vec<Item> {
    let mut items = Vec::new();
    let mut label = String::new();
    // Set once a headline or a "None" has been read: a list after that only explains it.
    let mut is_explaining = false;
    for block in blocks(outline, section) {
        match block {
            Block::Entry(_) if is_explaining => {}
            Block::Entry(entry) => items.extend(item(&entry).map(|item| under_label(item, &label))),
            Block::Paragraph(paragraph)
                if is_lead_in(&paragraph) && !(is_explaining && explains(&paragraph)) =>
            {
                label = paragraph;
                is_explaining = false;
            }
            Block::Paragraph(paragraph) => {
                let is_first = items.is_empty() && !is_explaining;
                if is_first || is_new_headline(&paragraph) {
                    items.extend(item(&paragraph).map(|item| under_label(item, &label)));
                    is_explaining = true;
                } else if paragraph.trim_end_matches('*').ends_with(':') {
                    is_explaining = true;
                }
            }
        }
    }
    items
}

fn is_lead_in(paragraph: &str) -> bool {
    paragraph.trim_end_matches('*').ends_with(':')
        && introduces_a_list(paragraph)
        && !says_none(paragraph)
}

/// After a headline, "Things tried:" leads into its explanation and "Other blockers:" does not.
fn explains(lead_in: &str) -> bool {
    !Phrases::of(lead_in).has(&["blockers", "blocking", "concerns"])
}

fn is_new_headline(paragraph: &str) -> bool {
    let bold = paragraph
        .strip_prefix("**")
        .and_then(|rest| rest.split_once("**"));
    let Some((bold, after)) = bold else {
        return false;
    };
    let is_label = bold.ends_with(':') || after.starts_with(':');
    let words = Phrases::of(bold);
    words.starts_with(&["blocker"]) || !(is_label || words.starts_with(EXPLAINING_WORDS))
}

fn blocks(outline: &Outline, section: &Section) -> Vec<Block> {
    let entry_lines: Vec<usize> = outline
        .entries_in(section)
        .iter()
        .map(|entry| entry.line.number)
        .collect();
    let table_heads: Vec<usize> = outline
        .tables_in(section)
        .iter()
        .map(|table| table[0].line.number)
        .collect();
    let mut blocks = Vec::new();
    let mut is_running_on = false;
    for line in outline.lines_in(section) {
        let text = line.text.trim();
        let bullet = markdown::bullet(text);
        if entry_lines.contains(&line.number) {
            blocks.push(Block::Entry(bullet.unwrap_or(text).to_owned()));
            is_running_on = true;
        } else if line.table_row().is_some() {
            if !table_heads.contains(&line.number) {
                blocks.extend(row_entry(&line));
            }
            is_running_on = false;
        } else if bullet.is_some() || !text.contains(char::is_alphanumeric) {
            is_running_on = false;
        } else if is_running_on
            && !text.starts_with("**")
            && let Some(Block::Paragraph(open) | Block::Entry(open)) = blocks.last_mut()
            && !(open.ends_with(['.', '*']) && text.ends_with(':'))
        {
            open.push(' ');
            open.push_str(text);
        } else if !line.text.starts_with(char::is_whitespace) || blocks.is_empty() {
            blocks.push(Block::Paragraph(text.to_owned()));
            is_running_on = true;
        }
    }
    blocks
}

/// A row's cells as one line, without the one that only numbers it.
fn row_entry(line: &Line) -> Option<Block> {
    let mut cells = line.table_row()?.cells;
    cells.retain(|cell| cell.contains(char::is_alphabetic));
    Some(Block::Entry(text::unless_blank(cells.join(" — "))?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str) -> Vec<String> {
        read(text).into_iter().map(|item| item.text).collect()
    }

    #[test]
    fn one_blocker_with_its_explanation_is_one_item() {
        for text in [
            "**Imports fail**\n\nWhat happens:\n1. It sends\n2. It buffers\n\n**Workaround:** wait",
            "Imports fail:\n- on Linux\n- on macOS",
            "Imports\nfail\n\nThings tried:\n- a restart",
            "- Imports fail\n  - on Linux\n  - on macOS\n\nAlready checked:\n- the limit",
            "### Imports fail\n- on Linux\n#### Logs\n- empty\n### Workaround\n- wait",
        ] {
            assert_eq!(texts(text), ["Imports fail"], "{text}");
        }
    }

    #[test]
    fn several_blockers_are_several_items() {
        for text in [
            "- No key\n- No\n  disk\n- ~~No time~~",
            "Two things are in the way:\n1. No key\n2. No disk",
            "**No key**\n- asked twice\n\n**No disk**\n- it is full",
            "### Active\n- No key\n### No disk\nIt is full.",
            "| # | Blocker |\n|-|-|\n| 1 | No key |\n| 2 | No disk |",
        ] {
            assert_eq!(texts(text), ["No key", "No disk"], "{text}");
        }
    }

    #[test]
    fn none_with_a_remark_is_none() {
        for text in [
            "None.\n\nKeep in mind:\n- CI is slow",
            "- None. The gate above is\n  a formality.",
        ] {
            assert!(texts(text).is_empty(), "{text}");
        }
    }

    #[test]
    fn what_is_listed_as_harmless_is_deferred() {
        let items = read("- Waiting for the user\n\nNon-blocking:\n- The user table is slow");
        let found: Vec<_> = items
            .into_iter()
            .map(|item| (item.status, item.human))
            .collect();
        assert_eq!(found, [(Status::Blocking, true), (Status::Deferred, false)]);
    }
}

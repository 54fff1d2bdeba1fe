//! A phase's `deferred-items.md`.
//!
//! It has no fixed shape: there is one heading for each entry, or bullets, or table rows.

use super::entry::{self, Entry, WhenClosed};
use super::source::Source;
use super::words;
use crate::base::phrases::Phrases;
use crate::formats::frontmatter::Keys;
use crate::formats::markdown::{self, Outline, Section};

/// Labels that describe one entry, and so show that the heading above them is the entry.
const FIELD_NAMES: &[&str] = &["status", "issue", "found_during"];

pub(super) fn open_items(source: &Source) -> Vec<Entry> {
    let outline = Outline::of(&source.text, Keys::of(&source.text).span.end);
    let sections = relevant_sections(outline.sections());
    let mut open = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        let body = &source.text[section.body.clone()];
        let listed = entry::open_in(source, &outline, section, WhenClosed::LeaveOut);
        let next = sections.get(index + 1);
        let has_subsections = next.is_some_and(|next| next.level > section.level);
        if has_subsections || !is_one_entry(section, body, &listed) {
            open.extend(listed);
        } else if !is_closed(section, body) {
            let heading = outline.heading_of(section);
            open.extend(Entry::if_open(source, &heading, section.title));
        }
    }
    open
}

/// `## Deferred Items` and the sections within it; all of them, if there is no such heading.
fn relevant_sections<'a>(sections: &'a [Section<'a>]) -> &'a [Section<'a>] {
    let Some(first) = sections.iter().position(is_list_heading) else {
        return sections;
    };
    let within = sections[first + 1..]
        .iter()
        .take_while(|section| section.level > 2)
        .count();
    &sections[first..=first + within]
}

fn is_list_heading(section: &Section) -> bool {
    section.level == 2 && section.title.eq_ignore_ascii_case("deferred items")
}

/// Whether a heading is an entry itself, and not the title of a list of them.
fn is_one_entry(section: &Section, body: &str, listed: &[Entry]) -> bool {
    match section.level {
        0 | 1 => false,
        2 => !is_list_heading(section) && (listed.is_empty() || has_fields(body)),
        _ => true,
    }
}

fn has_fields(body: &str) -> bool {
    body.lines()
        .filter_map(markdown::labelled)
        .any(|(name, _)| FIELD_NAMES.contains(&name.as_str()))
}

fn is_closed(section: &Section, body: &str) -> bool {
    entry::has_closed_field(body) || Phrases::of(section.title).has(words::CLOSED_HEADING)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(text: &str) -> Vec<String> {
        let entries = open_items(&Source::of(text));
        entries.into_iter().map(|entry| entry.text).collect()
    }

    #[test]
    fn a_heading_is_an_entry_unless_it_titles_a_list() {
        let text = "# Later\n## From plan 1\n- One\n- Two\n## Three\n- Issue: slow\n\
                    ## Four\nProse.\n## Group\n### Five\n- detail\n";
        assert_eq!(open(text), ["One", "Two", "Three", "Four", "Five"]);
    }

    #[test]
    fn resolved_headings_are_left_out() {
        let text = "## One (RESOLVED)\n## Two\n**Status:** fixed\n## ~~Three~~\n## Four\n";
        assert_eq!(open(text), ["Four"]);
    }

    #[test]
    fn a_deferred_items_heading_bounds_the_list() {
        let text = "- Before\n## Deferred Items\n- One\n### Two\n## Notes\n- After\n";
        assert_eq!(open(text), ["One", "Two"]);
        assert!(open("## Deferred Items\n").is_empty());
    }
}

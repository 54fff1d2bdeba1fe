//! Upstream GSD's `.continue-here.md`. Its blockers and next action become items; all of it stays as prose.

use super::{Import, is_open_entry, with_lower_headings};
use crate::base::phrases::Phrases;
use crate::base::text;
use crate::base::time::Time;
use crate::formats::frontmatter::Keys;
use crate::formats::markdown::{self, Section};
use crate::formats::phase_id::{PhaseId, plan_number};
use crate::handoff::{Item, Status};

pub(super) fn read(source: &str, path: &str) -> Import {
    let keys = Keys::of(source);
    let above = source[..keys.span.start].lines();
    let below = source[keys.span.end..].lines();
    let body: String = above.chain(below).map(tag_as_heading).collect();

    let mut items = Vec::new();
    for section in markdown::sections(&body, 0) {
        let title = Phrases::of(section.title);
        if title.starts_with(&["blockers"]) {
            items.extend(blockers(&body, &section));
        } else if title.starts_with(&["next action"]) {
            let action = first_paragraph(&body, &section);
            if is_open_entry(action) {
                items.push(Item::new(Status::Next, text::unmarked(action)));
            }
        }
    }
    Import {
        paused_at: keys.value("last_updated").and_then(Time::leading),
        phase: phase_of_folder(path).or_else(|| phase_of_keys(&keys)),
        plan: keys.value("plan").and_then(plan_number),
        items,
        prose: with_lower_headings(&body),
    }
}

/// `<next_action>` becomes `# next action`, so that one reader serves files that use either.
fn tag_as_heading(line: &str) -> String {
    let tag = line
        .trim()
        .strip_prefix('<')
        .and_then(|rest| rest.strip_suffix('>'));
    let is_section_tag = |tag: &str| {
        tag.chars()
            .all(|c| c.is_ascii_lowercase() || "_/".contains(c))
    };
    match tag {
        Some(tag) if is_section_tag(tag) && tag.starts_with('/') => String::new(),
        Some(tag) if is_section_tag(tag) => format!("# {}\n", tag.replace('_', " ")),
        _ => format!("{line}\n"),
    }
}

fn first_paragraph<'b>(body: &'b str, section: &Section) -> &'b str {
    let content = body[section.body.clone()].trim();
    content.split("\n\n").next().unwrap_or_default()
}

fn blockers(body: &str, section: &Section) -> Vec<Item> {
    let bullets = markdown::entries(body, section.body.clone());
    let mut entries: Vec<&str> = bullets.iter().map(|(_, entry)| entry.as_str()).collect();
    if entries.is_empty() {
        entries.push(first_paragraph(body, section));
    }
    entries.retain(|entry| is_open_entry(entry));
    let as_item = |entry: &str| Item {
        human: Phrases::of(entry).has(&["human", "user"]),
        ..Item::new(Status::Blocking, text::unmarked(entry))
    };
    entries.into_iter().map(as_item).collect()
}

fn phase_of_folder(path: &str) -> Option<PhaseId> {
    if !path.contains("phases/") {
        return None;
    }
    PhaseId::parse(path.rsplit('/').nth(1)?)
}

/// A spike or a sketch has a number under `phase` too, which is no phase's.
fn phase_of_keys(keys: &Keys) -> Option<PhaseId> {
    match keys.value("context") {
        None | Some("phase" | "default") => PhaseId::parse(keys.value("phase")?),
        Some(_) => None,
    }
}

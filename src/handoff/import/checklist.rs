//! Markdown handoffs whose lines say their own status:
//!
//! ```text
//! - DONE: the parser
//! - BLOCKED: waiting for the key
//! 1. Wire the tool → verify: `cargo test`
//! ```

use crate::base::error::Result;
use crate::base::phrases::Phrases;
use crate::formats::markdown;
use crate::formats::wording::says_none;
use crate::handoff::{Handoff, Item, Status, check_item_count};

const VERIFY_LABEL: &str = "verify:";

/// Moves such lines out of the prose and makes them items.
pub(in crate::handoff) fn lift_items(handoff: &mut Handoff) -> Result<()> {
    let source = std::mem::take(&mut handoff.body);
    let mut copied_to = 0;
    let mut follows_item = false;
    for (offset, line) in markdown::prose_lines(&source, 0) {
        if let Some(item) = read_line(line) {
            handoff.in_flight.push(item);
            check_item_count(handoff.in_flight.len())?;
        } else if follows_item
            && is_wrapped_line(line)
            && let Some(item) = handoff.in_flight.last_mut()
        {
            continue_item(item, line);
        } else {
            follows_item = false;
            continue;
        }
        follows_item = true;
        handoff.body += &source[copied_to..offset];
        copied_to = (offset + line.len() + 1).min(source.len());
    }
    handoff.body += &source[copied_to..];
    Ok(())
}

fn is_wrapped_line(line: &str) -> bool {
    line.starts_with("  ") && !line.trim().is_empty() && markdown::bullet(line).is_none()
}

fn continue_item(item: &mut Item, line: &str) {
    let (text, verify) = split_verify(line.trim());
    item.text = format!("{} {text}", item.text).trim().to_owned();
    if verify.is_some() {
        item.verify = verify;
    }
}

fn read_line(line: &str) -> Option<Item> {
    let entry = markdown::bullet(line)?;
    let is_numbered = line.trim_start().starts_with(|c: char| c.is_ascii_digit());
    let (status, rest) = match split_status(entry) {
        Some(labelled) => labelled,
        None if is_numbered && split_verify(entry).1.is_some() => (Status::Next, entry),
        None => return None,
    };
    let (text, verify) = split_verify(rest);
    if says_none(text) {
        return None;
    }
    Some(Item {
        verify,
        ..Item::new(status, text)
    })
}

fn split_status(entry: &str) -> Option<(Status, &str)> {
    let (label, rest) = entry.split_once(':')?;
    let status = match Phrases::of(label).words().collect::<Vec<_>>()[..] {
        ["done"] => Status::Done,
        ["in", "progress"] => Status::Next,
        ["blocked"] => Status::Blocking,
        _ => return None,
    };
    Some((status, rest.trim_start_matches('*').trim()))
}

/// An entry's text, and its command if it ends in one.
fn split_verify(entry: &str) -> (&str, Option<String>) {
    let split = || {
        let label = entry.to_ascii_lowercase().rfind(VERIFY_LABEL)?;
        let before = entry[..label].trim_end();
        let text = before
            .strip_suffix('→')
            .or_else(|| before.strip_suffix("->"))?;
        let after = entry[label + VERIFY_LABEL.len()..]
            .trim()
            .trim_end_matches('.');
        let command = after.strip_prefix('`')?.strip_suffix('`')?;
        Some((text.trim(), Some(command.to_owned())))
    };
    split().unwrap_or((entry, None))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_leave_the_prose_with_their_wrapped_lines() {
        let body =
            "- **BLOCKED:** none\n- Done: the\n  parser\n1. Wire it -> verify: `make`\n2. Rest\n";
        let mut handoff = Handoff {
            body: body.into(),
            ..Handoff::default()
        };
        lift_items(&mut handoff).unwrap();
        let texts: Vec<&str> = handoff
            .in_flight
            .iter()
            .map(|item| item.text.as_str())
            .collect();
        assert_eq!(texts, ["the parser", "Wire it"]);
        assert_eq!(handoff.in_flight[1].verify.as_deref(), Some("make"));
        assert_eq!(handoff.body, "- **BLOCKED:** none\n2. Rest\n");
    }
}

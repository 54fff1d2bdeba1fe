//! Markdown handoffs with `- DONE:`, `- IN PROGRESS:` and `- BLOCKED:` lines and numbered next steps.

use super::{Handoff, Item, Status, check_item_count};
use crate::base::error::Result;
use crate::base::phrases::Phrases;
use crate::formats::markdown;

/// Moves such lines out of the prose and makes them items.
pub(crate) fn lift_items(handoff: &mut Handoff) -> Result<()> {
    let source = std::mem::take(&mut handoff.body);
    let (mut copied, mut is_wrapping) = (0, false);
    for (at, line) in markdown::prose_lines(&source, 0) {
        let wraps = is_wrapping
            && line.starts_with("  ")
            && !line.trim().is_empty()
            && markdown::bullet(line).is_none();
        let item = markdown::bullet(line).and_then(|entry| {
            read_entry(
                entry,
                line.trim_start().starts_with(|c: char| c.is_ascii_digit()),
            )
        });
        is_wrapping = wraps || item.is_some();
        match (item, handoff.in_flight.last_mut()) {
            (Some(item), _) => handoff.in_flight.push(item),
            (None, Some(last)) if wraps => {
                let (text, verify) = split_verify(line.trim());
                (last.item, last.verify) = (
                    format!("{} {text}", last.item).trim().to_owned(),
                    verify.or(last.verify.take()),
                );
            }
            _ => continue,
        }
        check_item_count(handoff.in_flight.len())?;
        handoff.body.push_str(&source[copied..at]);
        copied = (at + line.len() + 1).min(source.len());
    }
    handoff.body.push_str(&source[copied..]);
    Ok(())
}

fn read_entry(entry: &str, is_numbered: bool) -> Option<Item> {
    let labelled = entry.split_once(':').and_then(|(label, rest)| {
        let status = match Phrases::of(label).words().collect::<Vec<_>>()[..] {
            ["done"] => Status::Done,
            ["in", "progress"] => Status::Next,
            ["blocked"] => Status::Blocking,
            _ => return None,
        };
        Some((status, rest.trim_start_matches('*').trim()))
    });
    let (text, verify) = split_verify(labelled.as_ref().map_or(entry, |(_, rest)| rest));
    let status = labelled
        .map(|(status, _)| status)
        .or((is_numbered && verify.is_some()).then_some(Status::Next))?;
    (!crate::formats::wording::says_none(text)).then(|| Item {
        verify,
        ..Item::new(status, text)
    })
}

/// ``Wire the tool → verify: `cargo test` `` as its text and its command.
fn split_verify(entry: &str) -> (&str, Option<String>) {
    let split = entry.to_ascii_lowercase().rfind("verify:").and_then(|at| {
        let text = entry[..at]
            .trim_end()
            .strip_suffix('→')
            .or_else(|| entry[..at].trim_end().strip_suffix("->"))?;
        let command = entry[at + "verify:".len()..]
            .trim()
            .trim_end_matches('.')
            .strip_prefix('`')?
            .strip_suffix('`')?;
        Some((text.trim(), Some(command.to_owned())))
    });
    split.unwrap_or((entry, None))
}

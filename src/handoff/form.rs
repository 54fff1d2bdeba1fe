//! Tells which form a HANDOFF.md has, and so which part of it is YAML and which is prose.
//!
//! It may have frontmatter, the same keys with no `---` round them, JSON, or no keys at all.

use crate::base::error::{Error, Result};
use crate::base::text;
use crate::formats::frontmatter;
use crate::formats::lines;
use crate::formats::markdown;
use std::ops::Range;

/// A file that has one of these at its top level is ours.
pub(super) const OWN_KEYS: &[&str] = &["in_flight", "paused_at", "session_note"];

pub(super) struct Parts {
    pub yaml: Range<usize>,
    pub prose: String,
}

pub(super) fn split(source: &str) -> Result<Parts> {
    if let Some(found) = frontmatter::find(source) {
        let yaml = &source[found.content.clone()];
        // Only `gsd` writes `checkout`, and it always closes the frontmatter.
        if !found.closed && yaml.contains("\ncheckout:") {
            return Err(Error::invalid(
                "the frontmatter never ends, so the file may have been cut short",
            )
            .at_line(lines::line_of(source, found.content.end))
            .hint("end the frontmatter with a `---` line"));
        }
        if found.with_fences.start == 0 || has_own_key(yaml) {
            let above = &source[..found.with_fences.start];
            let below = &source[found.with_fences.end..];
            return Ok(Parts {
                yaml: found.content,
                prose: [above, below].concat(),
            });
        }
    }
    let is_json = source.trim_start().starts_with("{\n");
    if is_json || markdown::prose_lines(source, 0).any(|(_, line)| starts_with_own_key(line)) {
        let start = start_of_bare_yaml(source);
        return Ok(Parts {
            yaml: start..source.len(),
            prose: source[..start].to_owned(),
        });
    }
    Ok(Parts {
        yaml: 0..0,
        prose: source.to_owned(),
    })
}

pub(super) fn has_own_key(yaml: &str) -> bool {
    yaml.lines().any(starts_with_own_key)
}

fn starts_with_own_key(line: &str) -> bool {
    let Some((key, _)) = line.split_once(':') else {
        return false;
    };
    let is_nested = key.starts_with([' ', '-']);
    !is_nested && OWN_KEYS.contains(&text::key(key.trim_matches(['"', '{'])).as_str())
}

/// A sentence above the keys is prose. `#` lines alone are taken as YAML comments.
fn start_of_bare_yaml(source: &str) -> usize {
    let is_yaml = |line: &str| {
        let has_plain_key = line
            .split_once(':')
            .is_some_and(|(key, _)| !key.contains([' ', '#']));
        line.starts_with('{') || starts_with_own_key(line) || has_plain_key
    };
    let Some((start, _)) = markdown::prose_lines(source, 0).find(|(_, line)| is_yaml(line)) else {
        return 0;
    };
    let is_comment = |line: &str| line.trim().is_empty() || line.starts_with('#');
    if source[..start].lines().all(is_comment) {
        0
    } else {
        start
    }
}

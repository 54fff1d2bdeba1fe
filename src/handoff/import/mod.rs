//! Reads the handoffs that people and other tools write, into items and prose.

pub(super) mod checklist;
mod continue_here;
mod upstream_json;

use super::{Item, check_item_count, parse};
use crate::base::error::Result;
use crate::base::paths;
use crate::base::phrases::Phrases;
use crate::base::time::Time;
use crate::formats::markdown;
use crate::formats::phase_id::PhaseId;
use crate::formats::wording::says_none;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ImportForm {
    /// Upstream GSD's `HANDOFF.json`.
    UpstreamJson,
    /// Upstream GSD's `.continue-here.md`.
    ContinueHere,
    /// A `HANDOFF.md` outside the planning folder.
    RootHandoff,
}

/// Another file's handoff.
#[derive(Default)]
pub(crate) struct Import {
    pub paused_at: Option<Time>,
    pub phase: Option<PhaseId>,
    pub plan: Option<u32>,
    pub items: Vec<Item>,
    pub prose: String,
}

impl ImportForm {
    pub fn of_path(path: &str) -> Self {
        match paths::file_name(path) {
            "HANDOFF.json" => Self::UpstreamJson,
            "HANDOFF.md" => Self::RootHandoff,
            _ => Self::ContinueHere,
        }
    }
}

pub(crate) fn read(path: &str, source: &str) -> Result<Import> {
    let import = match ImportForm::of_path(path) {
        ImportForm::UpstreamJson => upstream_json::read(source)?,
        ImportForm::ContinueHere => continue_here::read(source, path),
        ImportForm::RootHandoff => {
            let handoff = parse(source)?.handoff;
            Import {
                paused_at: handoff.paused_at,
                items: handoff.in_flight,
                prose: with_lower_headings(&handoff.body),
                ..Import::default()
            }
        }
    };
    check_item_count(import.items.len())?;
    Ok(import)
}

/// "None", and what is struck out or resolved, is no item.
fn is_open_entry(entry: &str) -> bool {
    !says_none(entry) && !entry.starts_with("~~") && !Phrases::of(entry).starts_with(&["resolved"])
}

/// Headings pushed two levels down, to sit under the one that names the imported file.
fn with_lower_headings(prose: &str) -> String {
    let mut lowered = prose.to_owned();
    for section in markdown::sections(prose, 0).iter().rev() {
        if (1..=4).contains(&section.level) {
            lowered.insert_str(section.start, "##");
        }
    }
    lowered.replace("\n\n\n", "\n\n")
}

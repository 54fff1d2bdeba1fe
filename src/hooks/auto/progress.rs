//! How far the automatic handoff has come, for the status line and the mod to show.

use crate::base::time::MINUTE;
use crate::memory::auto_handoff::{AutoState, Stage};
use crate::memory::sessions;
use crate::project::Project;
use std::path::{Path, PathBuf};

/// How long the status line shows that a handoff is done.
const DONE_SHOWN_SECONDS: i64 = 10 * MINUTE;

pub(crate) enum Progress {
    WritingBrief,
    Clearing,
    WaitingForClear,
    Starting,
    Done {
        size_before: u64,
        size_after: u64,
        page: Option<PathBuf>,
    },
}

impl Progress {
    /// The step that is under way.
    pub(super) fn step(state: &AutoState) -> Option<Self> {
        let is_starting = state.seeded_by.is_some() && state.first_size.is_none();
        match state.stage {
            Stage::Refused { .. } | Stage::Writing { .. } => Some(Self::WritingBrief),
            Stage::Written { may_clear: true } if state.has_mod => Some(Self::Clearing),
            Stage::Written { .. } => Some(Self::WaitingForClear),
            Stage::Watching | Stage::Off { .. } if is_starting => Some(Self::Starting),
            Stage::Watching | Stage::Off { .. } => None,
        }
    }

    /// The result of the handoff that this session follows, once its first size is known.
    pub(super) fn done(state: &AutoState) -> Option<Self> {
        let handoff = state.seeded_by.as_ref()?;
        Some(Self::Done {
            size_before: handoff.size,
            size_after: state.first_size?,
            page: handoff.page.clone(),
        })
    }

    /// `link` words the link to the page.
    pub fn describe(&self, link: fn(&Path) -> String) -> String {
        match self {
            Self::WritingBrief => "handing off: writing the brief…".into(),
            Self::Clearing => "handing off: clearing…".into(),
            Self::WaitingForClear => "handoff written: type /clear".into(),
            Self::Starting => "handing off: starting…".into(),
            Self::Done {
                size_before,
                size_after,
                page,
            } => {
                let sizes = format!("{} → {}", thousands(*size_before), thousands(*size_after));
                match page {
                    Some(page) => format!("✓ handed off · {sizes} · {}", link(page)),
                    None => format!("✓ handed off · {sizes}"),
                }
            }
        }
    }
}

/// The step under way, or else the result if it is recent.
pub(crate) fn current_progress(project: &Project, session: &str) -> Option<Progress> {
    let state = sessions::load(project, session).auto;
    if let Some(step) = Progress::step(&state) {
        return Some(step);
    }
    let handed_off = state.seeded_by.as_ref()?.at;
    if project.now.seconds_since(handed_off) >= DONE_SHOWN_SECONDS {
        return None;
    }
    Progress::done(&state)
}

/// 119,600 tokens are "120k".
pub(super) fn thousands(tokens: u64) -> String {
    if tokens < 1000 {
        return tokens.to_string();
    }
    format!("{}k", (tokens + 500) / 1000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_rounded_to_thousands() {
        let done = Progress::Done {
            size_before: 119_600,
            size_after: 999,
            page: Some("page.html".into()),
        };
        let words = done.describe(|page| page.display().to_string());
        assert_eq!(words, "✓ handed off · 120k → 999 · page.html");
    }
}

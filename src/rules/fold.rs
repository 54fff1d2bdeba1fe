//! Found rows that are not about live work are counted, so that the table stays short.

use super::RowState;
use crate::base::text::count;

/// The kinds of one group share a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FoldGroup {
    LeftBehind,
    ForLater,
}

impl FoldGroup {
    pub fn title(self) -> &'static str {
        match self {
            Self::LeftBehind => "Left open in earlier work",
            Self::ForLater => "Noted for later",
        }
    }

    pub fn state(self) -> RowState {
        match self {
            Self::LeftBehind => RowState::StillOpen,
            Self::ForLater => RowState::Noted,
        }
    }
}

/// A kind of found row that is counted, not listed, when it is not about live work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fold {
    Todos,
    DeferredItems,
    DebugNotes,
    QuickTasks,
    Threads,
    Windows,
    Concerns,
    Reviews,
    Checkpoints,
    UnfinishedSummaries,
    MissingSummaries,
    OpenSlots,
}

impl Fold {
    /// Completes "3 …".
    pub fn plural(self) -> &'static str {
        match self {
            Self::Todos => "todos are pending",
            Self::DeferredItems => "items are deferred",
            Self::DebugNotes => "debug notes are open",
            Self::QuickTasks => "quick tasks have no SUMMARY",
            Self::Threads => "threads are open",
            Self::Windows => "stubs or unrun checks are open in WINDOWS.md",
            Self::Concerns => "concerns are noted in STATE.md",
            Self::Reviews => "earlier verifications or UATs have not passed",
            Self::Checkpoints => "earlier checkpoints were never answered",
            Self::UnfinishedSummaries => "earlier SUMMARY files say they are unfinished",
            Self::MissingSummaries => "earlier phases are called complete with a SUMMARY missing",
            Self::OpenSlots => "earlier SUMMARY files claim completion with open slots",
        }
    }

    /// "3 todos", for a row that counts several kinds.
    pub fn counted(self, number: usize) -> String {
        let noun = match self {
            Self::Todos => "todo",
            Self::DeferredItems => "deferred item",
            Self::DebugNotes => "debug note",
            Self::QuickTasks => "quick task",
            Self::Threads => "thread",
            Self::Windows => "open window",
            Self::Concerns => "concern",
            Self::Reviews => "open review",
            Self::Checkpoints => "unanswered checkpoint",
            Self::UnfinishedSummaries => "unfinished plan",
            Self::MissingSummaries => "missing SUMMARY file",
            Self::OpenSlots => "unfilled SUMMARY file",
        };
        count(number, noun)
    }

    pub fn group(self) -> FoldGroup {
        match self {
            Self::Todos
            | Self::DeferredItems
            | Self::DebugNotes
            | Self::QuickTasks
            | Self::Threads
            | Self::Windows
            | Self::Concerns => FoldGroup::ForLater,
            Self::Reviews
            | Self::Checkpoints
            | Self::UnfinishedSummaries
            | Self::MissingSummaries
            | Self::OpenSlots => FoldGroup::LeftBehind,
        }
    }

    pub fn state(self) -> RowState {
        match self {
            Self::Todos => RowState::Todo,
            Self::DeferredItems => RowState::Deferred { days: 0 },
            Self::DebugNotes
            | Self::Threads
            | Self::Windows
            | Self::Checkpoints
            | Self::QuickTasks
            | Self::Reviews
            | Self::UnfinishedSummaries => RowState::StillOpen,
            Self::Concerns => RowState::Noted,
            Self::MissingSummaries => RowState::Unverified(None),
            Self::OpenSlots => RowState::OldOpenSlots,
        }
    }
}

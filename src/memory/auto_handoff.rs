//! What the automatic handoff stores: how far a session has come, which is part of the session's
//! record, and the note that a finished handoff leaves for the next session.

use super::shelf::{Shelf, names};
use crate::base::error::Result;
use crate::base::files::{self, Durability};
use crate::base::time::Time;
use crate::project::Project;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AutoState {
    pub stage: Stage,
    /// The size of the context, in tokens, at which the session hands off.
    pub size: u64,
    /// The size at the first reply. Only noted in a session that follows a handoff.
    pub first_size: Option<u64>,
    /// The reply that made the last tool call.
    pub last_reply: String,
    pub reserved: Vec<Reservation>,
    /// A score for what the session has done, by which the loop guard tells an idle one.
    pub work: u32,
    /// The handoff that this session follows.
    pub seeded_by: Option<FinishedHandoff>,
    /// The mod has called, so it can clear this session.
    pub has_mod: bool,
    pub has_shown_result: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stage {
    #[default]
    Watching,
    /// Tools have been refused since `at`, through this many replies and calls.
    Refused {
        at: Time,
        replies: u32,
        calls: u32,
    },
    Writing {
        at: Time,
    },
    /// Tools run again: if no clear follows, the session must still be able to work.
    Written {
        may_clear: bool,
    },
    /// The loop guard or a failure has switched it off, until the threshold is changed.
    Off {
        threshold: u64,
    },
}

/// Room kept for a call that was let through, and whose output is not in the transcript yet.
#[derive(Serialize, Deserialize)]
pub(crate) struct Reservation {
    /// Empty where the agent gives calls no id.
    pub call: String,
    pub reply: String,
    pub tokens: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FinishedHandoff {
    pub at: Time,
    pub size: u64,
    /// How many sessions in a row have handed off without doing any work.
    pub idle_handoffs: u32,
    /// The page that shows the handoff.
    pub page: Option<PathBuf>,
}

pub(crate) fn leave_for_next_session(project: &Project, handoff: &FinishedHandoff) -> Result<()> {
    Shelf::of(project).save(names::BATON, handoff, Durability::Fast)
}

/// The finished handoff that no session has taken up yet.
pub(crate) fn waiting(project: &Project) -> Option<FinishedHandoff> {
    Shelf::of(project).load(names::BATON)
}

pub(crate) fn mark_taken_up(project: &Project) -> Result<()> {
    files::remove(&Shelf::of(project).path(names::BATON))
}

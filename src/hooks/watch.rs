//! One session's way through the automatic handoff, and the judgment on each tool call.

use super::Call;
use crate::agents::context_size;
use crate::base::time::Time;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// An agent that goes on calling tools through this many replies, calls or seconds will not stop by itself.
const PATIENCE: (u32, u32, i64) = (6, 60, 600);
const NEAR_PERCENT: u64 = 90;
const TIGHT_PERCENT: u64 = 70;
const MAX_IDLE_HANDOFFS: u32 = 3;
const READING_TOOLS: &[&str] = &[
    "Read",
    "Grep",
    "Glob",
    "WebFetch",
    "WebSearch",
    "read_file",
    "read_many_files",
];

#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stage {
    #[default]
    Watching,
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

/// What a finished handoff leaves for the session that follows it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Baton {
    pub at: Time,
    pub size: u64,
    pub idle_handoffs: u32,
    pub page: Option<PathBuf>,
}

/// A call that was let through and whose output is not in the transcript yet.
#[derive(Serialize, Deserialize)]
struct Reservation {
    call: String,
    reply: String,
    tokens: u64,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Watch {
    pub stage: Stage,
    /// When tools were first refused.
    pub size: u64,
    pub first_size: Option<u64>,
    last_reply: String,
    reserved: Vec<Reservation>,
    /// Grows with each reply that used tools, and faster with tools that change things.
    work: u32,
    pub seeded_by: Option<Baton>,
    pub has_mod: bool,
    pub has_shown_result: bool,
}

pub(crate) fn thousands(tokens: u64) -> String {
    if tokens < 1000 {
        tokens.to_string()
    } else {
        format!("{}k", (tokens + 500) / 1000)
    }
}

pub(crate) struct Reading {
    pub size: context_size::Size,
    pub threshold: u64,
    pub transcript: Option<PathBuf>,
}

pub(crate) enum Verdict {
    Allow,
    Refuse {
        is_first: bool,
    },
    Notice(String),
    /// The turn never ended, so the handoff is written here.
    Overdue,
}

impl Watch {
    /// Notes a seeded session's first size, and says so if that leaves little room.
    pub fn note_first_size(&mut self, reading: &Reading) -> Option<String> {
        if self.first_size.is_some() || self.seeded_by.is_none() {
            return None;
        }
        let first = reading
            .transcript
            .as_deref()
            .and_then(context_size::at_first_reply);
        let (first, threshold) = (first.unwrap_or(reading.size.measured), reading.threshold);
        let is_tight = first >= threshold / 100 * TIGHT_PERCENT;
        self.first_size = Some(first);
        let sizes = format!(
            "a fresh session starts at {} and auto.threshold is {}",
            thousands(first),
            thousands(threshold)
        );
        if first >= threshold / 100 * NEAR_PERCENT {
            self.stage = Stage::Off { threshold };
            return Some(format!(
                "loop guard: {sizes}. Tools run freely; raise auto.threshold"
            ));
        }
        is_tight.then(|| format!("little room: {sizes}. Raise auto.threshold"))
    }

    /// A turn has ended, so every call has its result.
    pub fn settle(&mut self, reading: &Reading) {
        self.reserved.clear();
        if matches!(self.stage, Stage::Watching | Stage::Refused { .. }) {
            // The estimate has done its work; what is reported from here on is the real size.
            self.size = reading.size.measured;
        }
    }

    pub fn fresh(&self, seeded_by: Option<Baton>) -> Self {
        Self {
            seeded_by,
            has_mod: self.has_mod,
            ..Self::default()
        }
    }

    pub fn idle_handoffs(&self) -> u32 {
        self.seeded_by
            .as_ref()
            .filter(|_| self.work < 3)
            .map_or(0, |baton| baton.idle_handoffs + 1)
    }

    pub fn judge_call(&mut self, call: &Call, reading: &Reading) -> Verdict {
        let (
            Reading {
                size, threshold, ..
            },
            now,
        ) = (reading, call.project.now);
        let tight = self.note_first_size(reading);
        let is_new_reply =
            std::mem::replace(&mut self.last_reply, size.replies[0].clone()) != size.replies[0];
        let id = call.payload.text("/tool_use_id").unwrap_or_default();
        // The transcript can lag a reply behind, so a reservation lasts until its result or the reply after next.
        self.reserved.retain(|held| {
            !size.answered.contains(&held.call) && size.replies.contains(&held.reply)
        });
        // Gemini CLI gives calls no id, so there a new reply is what ends one.
        self.reserved
            .retain(|held| !held.call.is_empty() || !is_new_reply);
        // A hook that is registered twice sees each call twice.
        self.reserved
            .retain(|held| id.is_empty() || held.call != id);
        let total = self
            .reserved
            .iter()
            .map(|held| held.tokens)
            .chain([size.unmeasured])
            .fold(size.measured, u64::saturating_add);
        let limit = match &mut self.stage {
            Stage::Refused { at, replies, calls } => {
                (*replies, *calls) = (*replies + u32::from(is_new_reply), *calls + 1);
                let is_overdue = *replies > PATIENCE.0
                    || *calls > PATIENCE.1
                    || now.seconds_since(*at) > PATIENCE.2;
                return if is_overdue {
                    Verdict::Overdue
                } else {
                    Verdict::Refuse { is_first: false }
                };
            }
            // The turn is over while the brief is written, so a call now means that its writer was killed.
            Stage::Writing { .. } => return Verdict::Overdue,
            Stage::Off { threshold: tripped } if tripped == threshold => {
                return tight.map_or(Verdict::Allow, Verdict::Notice);
            }
            Stage::Written { .. } if self.size > 0 => {
                (*threshold).max(self.size + (threshold / 10).max(10_000))
            }
            _ => *threshold,
        };
        if total < limit {
            let is_reading = call
                .payload
                .text("/tool_name")
                .is_none_or(|tool| READING_TOOLS.contains(&tool));
            self.work = (self.work
                + if is_reading {
                    u32::from(is_new_reply)
                } else {
                    3
                })
            .min(3);
            self.reserved.push(Reservation {
                call: id.to_owned(),
                reply: size.replies[0].clone(),
                tokens: context_size::expected_output(call.payload),
            });
            return tight.map_or(Verdict::Allow, Verdict::Notice);
        }
        if self.idle_handoffs() >= MAX_IDLE_HANDOFFS {
            self.stage = Stage::Off {
                threshold: *threshold,
            };
            return Verdict::Notice("loop guard: handoffs are following one another with no work between. Tools run freely; raise auto.threshold".into());
        }
        (self.stage, self.size) = (
            Stage::Refused {
                at: now,
                replies: 1,
                calls: 1,
            },
            total,
        );
        Verdict::Refuse { is_first: true }
    }

    pub fn step(&self) -> Option<&'static str> {
        match self.stage {
            Stage::Refused { .. } | Stage::Writing { .. } => {
                Some("handing off: writing the brief…")
            }
            Stage::Written { may_clear: true } if self.has_mod => Some("handing off: clearing…"),
            Stage::Written { .. } => Some("handoff written: type /clear"),
            _ => (self.seeded_by.is_some() && self.first_size.is_none())
                .then_some("handing off: starting…"),
        }
    }

    /// `link` words the link to the page.
    pub fn result(&self, link: fn(&Path) -> String) -> Option<String> {
        let (baton, first) = self.seeded_by.as_ref().zip(self.first_size)?;
        let page = baton
            .page
            .as_deref()
            .map(|page| format!(" · {}", link(page)))
            .unwrap_or_default();
        Some(format!(
            "✓ handed off · {} → {}{page}",
            thousands(baton.size),
            thousands(first)
        ))
    }
}

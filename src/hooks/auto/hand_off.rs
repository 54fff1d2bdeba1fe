//! Carries out the handoff: writes the brief and its page, and leaves word for the next session.

use super::brief::{self, BriefKind};
use super::progress::thousands;
use super::{judge, model, notify, take_reading};
use crate::agents::Reply;
use crate::base::error::{Error, Result};
use crate::hooks::call::HookCall;
use crate::memory::auto_handoff::{self, FinishedHandoff, Stage};
use crate::memory::notices;
use crate::project::Project;
use crate::viewer;
use std::path::PathBuf;

/// A refused call always ends in a handoff, even if the real size comes in lower.
pub(super) fn write_if_owed(call: &HookCall, kind: BriefKind) -> Result<Reply> {
    match call.load_session().auto.stage {
        Stage::Refused { .. } => write(call, kind),
        Stage::Writing { at } => {
            let is_abandoned = call.project.now.seconds_since(at) > model::MAX_SECONDS as i64;
            let cannot_wait = kind != BriefKind::WithModel;
            if is_abandoned || cannot_wait {
                return write(call, BriefKind::FactsOnly("the brief was interrupted"));
            }
            Ok(Reply::default())
        }
        Stage::Watching | Stage::Written { .. } | Stage::Off { .. } => Ok(Reply::default()),
    }
}

pub(super) fn write(call: &HookCall, kind: BriefKind) -> Result<Reply> {
    let project = call.project;
    let Some(begun) = begin(call, kind)? else {
        return Ok(Reply::default());
    };
    let written = match brief::write(call, begun.size, kind) {
        Ok(written) => written,
        Err(error) => return switch_off(call, &error),
    };
    call.update_session(|session| {
        let may_clear = begun.may_clear;
        session.auto.stage = Stage::Written { may_clear };
        // With no refusal behind it, the session gets no extra room: its next call is refused.
        session.auto.size = if may_clear { begun.size } else { 0 };
    })?;
    let page = write_page(project);
    let finished = FinishedHandoff {
        at: project.environment().now(),
        size: begun.size,
        idle_handoffs: begun.idle_handoffs,
        page,
    };
    auto_handoff::leave_for_next_session(project, &finished)?;

    let mut message = format!("gsd: handoff written at {}", thousands(begun.size));
    if let Some(reason) = written.facts_only_because {
        notices::post(project, &format!("facts-only brief: {reason}"))?;
        message += &format!(", facts only ({reason})");
    }
    message.push('.');
    let mod_will_clear = begun.has_mod && begun.may_clear;
    if !mod_will_clear {
        message += " Type /clear to go on in a fresh context.";
    }
    Ok(Reply::to_user(message))
}

/// The session as it was when the handoff began.
struct BegunHandoff {
    size: u64,
    idle_handoffs: u32,
    has_mod: bool,
    /// False if the turn ended by itself: a clear would wipe an answer that the user has not read.
    may_clear: bool,
}

/// `None` when a second registration of the hook is at work on it, or has finished.
fn begin(call: &HookCall, kind: BriefKind) -> Result<Option<BegunHandoff>> {
    call.update_session(|session| {
        let state = &mut session.auto;
        let is_taken = matches!(state.stage, Stage::Writing { .. } | Stage::Written { .. });
        if is_taken && kind == BriefKind::WithModel {
            return None;
        }
        let begun = BegunHandoff {
            size: state.size,
            idle_handoffs: judge::idle_handoffs(state),
            has_mod: state.has_mod,
            may_clear: state.stage != Stage::Watching,
        };
        let at = call.project.now;
        state.stage = Stage::Writing { at };
        Some(begun)
    })
}

fn switch_off(call: &HookCall, error: &Error) -> Result<Reply> {
    let threshold = take_reading(call).map_or(0, |reading| reading.threshold);
    call.update_session(|session| session.auto.stage = Stage::Off { threshold })?;
    let notice = format!("the automatic handoff failed, so tools run freely: {error}");
    notify(call.project, &notice)
}

/// The handoff stands without its page, so a failure here is only a notice.
fn write_page(project: &Project) -> Option<PathBuf> {
    let written = project
        .refreshed()
        .and_then(|project| viewer::write(&project, None));
    match written {
        Ok(page) => Some(page),
        Err(error) => {
            let _ = notices::post(project, &format!("no page was written: {error}"));
            None
        }
    }
}

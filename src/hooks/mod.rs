//! What happens at each of an agent's events. A hook informs; only the automatic handoff instructs.
//!
//! A hook never breaks a session: whatever goes wrong, it stays silent and logs why.

mod auto;
mod call;
mod command_line;
mod draft;
mod recap;
pub(crate) mod registered_line;
mod reminder;
mod restore;
pub(crate) mod status_line;

use crate::agents::{Agent, Event, Payload, Reply};
use crate::base::error::Result;
use crate::memory::hook_failures;
use crate::project::Location;
use call::HookCall;
use serde_json::Value;

/// With this variable set to `off`, no hook does anything.
const SWITCH_VARIABLE: &str = "GSD_HOOKS";
const SWITCHED_OFF: &str = "off";

pub(crate) struct HookRequest<'a> {
    pub event: Event,
    /// The agent that the hook was registered for. The payload may show that another is calling.
    pub agent: &'static Agent,
    /// Where the hook is registered: the project's settings, the user's, or the plugin.
    pub origin: Option<&'a str>,
    /// What the agent wrote to standard input.
    pub input: &'a [u8],
}

pub(crate) enum HookOutcome {
    Silent,
    /// In the shape that the calling agent reads.
    Json(Value),
}

pub(crate) fn run(request: &HookRequest, location: &Location) -> HookOutcome {
    if location.environment.text(SWITCH_VARIABLE) == Some(SWITCHED_OFF) {
        return HookOutcome::Silent;
    }
    let Some(payload) = Payload::parse(request.input) else {
        return HookOutcome::Silent;
    };
    let Some(session) = payload.session() else {
        return HookOutcome::Silent;
    };
    let Some(project) = call::find_project(&payload, location) else {
        return HookOutcome::Silent;
    };
    let call = HookCall {
        project: &project,
        payload: &payload,
        session,
        agent: payload.sender().unwrap_or(request.agent),
    };
    match call::catch_bugs(|| respond(&call, request)) {
        Ok(Some(json)) => HookOutcome::Json(json),
        Ok(None) => HookOutcome::Silent,
        Err(error) => {
            // If even the log cannot be kept, silence is all that is left.
            let _ = hook_failures::record(&project, request.event.name(), &error);
            HookOutcome::Silent
        }
    }
}

fn respond(call: &HookCall, request: &HookRequest) -> Result<Option<Value>> {
    let reply = match request.event {
        Event::Mod => return auto::answer_mod(call).map(Some),
        Event::SessionStart => restore::at_start(call, request.origin),
        Event::PostToolUse => reminder::after_command(call)?,
        // The rest concern the main agent's context, which a subagent does not share.
        _ if call.payload.is_from_subagent() => Reply::default(),
        Event::PreToolUse => auto::before_tool(call)?,
        Event::PreCompact => {
            draft::save(call)?;
            Reply::default()
        }
        Event::SessionEnd => {
            auto::before_end(call)?;
            draft::save(call)?;
            Reply::default()
        }
        Event::Stop => {
            draft::note_jobs(call)?;
            auto::after_turn(call)?
        }
    };
    Ok((call.agent.shape_reply)(reply, request.event))
}

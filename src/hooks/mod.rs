//! What each hook does. A hook informs; only the automatic handoff instructs.

use crate::agents::Payload;
use crate::agents::hosts::{Agent, Event};
use crate::memory::sessions::{self as session, Session};
pub(crate) mod auto;
mod brief;
mod digest;
pub(crate) mod draft;
mod reminder;
pub(crate) mod watch;
use crate::base::error::Result;
use crate::project::Project;
use crate::render::markdown;
use crate::report::Report;
use serde_json::{Value, json};

pub(crate) const FAILURE_LOG: &str = "hook-failures.log";
/// Past 10,000 characters Claude Code gives the model a file path instead of the text.
const CONTEXT_LIMIT: usize = 9_500;
const TWIN_SECONDS: i64 = 5;

/// What a hook has to say, whichever agent is listening.
#[derive(Default)]
pub(crate) struct Reply {
    pub for_model: Option<String>,
    pub for_user: Option<String>,
    pub refusal: Option<String>,
}

pub(crate) struct Call<'a> {
    pub project: &'a Project,
    pub payload: &'a Payload,
    pub session: &'a str,
    pub agent: Agent,
}

/// `origin` names the registration that made the call: the project's settings, the user's, or the plugin.
pub(crate) fn respond(
    project: &Project,
    payload: &Payload,
    event: Event,
    agent: Agent,
    origin: Option<&str>,
) -> Result<Option<Value>> {
    let Some(session) = payload.session() else {
        return Ok(None);
    };
    let agent = if payload.is_cursor() {
        Agent::Cursor
    } else {
        agent
    };
    let call = Call {
        project,
        payload,
        session,
        agent,
    };
    let reply = match event {
        Event::Mod => return auto::direct_mod(&call).map(Some),
        Event::SessionStart if is_twin(&call, origin) => Reply::default(),
        Event::SessionStart => restore(&call)?,
        Event::PostToolUse => Reply {
            for_model: reminder::after_command(&call)?,
            ..Reply::default()
        },
        _ if payload.is_subagent() => Reply::default(),
        Event::PreToolUse => auto::before_tool(&call)?,
        Event::PreCompact => draft::save(&call).map(|()| Reply::default())?,
        Event::SessionEnd => auto::before_end(&call)
            .and_then(|()| draft::save(&call))
            .map(|()| Reply::default())?,
        Event::Stop => {
            draft::note_jobs(&call)?;
            auto::after_turn(&call)?
        }
    };
    Ok(reply.for_agent(agent, event))
}

/// Whether another registration has just answered this. The other hooks are harmless to repeat.
fn is_twin(call: &Call, origin: Option<&str>) -> bool {
    let (Some(origin), source, now) = (
        origin,
        call.payload.text("/source").unwrap_or_default(),
        call.project.now,
    ) else {
        return false;
    };
    let claim = |session: &mut Session| {
        let is_twin = session.last_start.as_ref().is_some_and(|(event, by, at)| {
            event == source && by != origin && now.seconds_since(*at) <= TWIN_SECONDS
        });
        if !is_twin {
            session.last_start = Some((source.to_owned(), origin.to_owned(), now));
        }
        is_twin
    };
    // With nowhere to keep state, saying it twice is better than not at all.
    Session::update(call.project, call.session, claim).is_ok_and(|is_twin| is_twin)
}

fn restore(call: &Call) -> Result<Reply> {
    let (project, source) = (
        call.project,
        call.payload.text("/source").unwrap_or("startup"),
    );
    project.repo.as_ref().inspect(|repo| repo.start_status());
    let noted = session::begin(
        project,
        call.session,
        !matches!(source, "resume" | "compact"),
    )
    .and_then(|()| auto::session_started(call, source));
    let mut report = match Report::build(project, false) {
        Ok(report) => report,
        Err(error) => {
            return Ok(Reply {
                for_user: Some(format!("gsd could not read the handoff: {error}")),
                ..Reply::default()
            });
        }
    };
    report.warnings.extend(
        noted
            .err()
            .map(|error| format!("this session is not counted: {error}")),
    );
    let drift = report.drift.describe().filter(|_| report.drift.red);
    if let Some(drift) = &drift {
        report.warnings.insert(
            0,
            format!("{drift} since the pause, so the handoff may be out of date"),
        );
    }
    // A resumed session still has its context.
    if (report.rows.is_empty()
        && report.session_note.is_none()
        && report.prose().is_empty()
        && drift.is_none())
        || (source == "resume" && drift.is_none())
    {
        return Ok(Reply::default());
    }
    let counts: Vec<String> = report
        .open_counts()
        .iter()
        .map(|(priority, count)| format!("{} {count}", priority.mark()))
        .collect();
    let counts = if counts.is_empty() {
        "nothing open".into()
    } else {
        counts.join("  ")
    };
    Ok(Reply {
        for_model: Some(markdown::render(&report, Some(CONTEXT_LIMIT))),
        for_user: Some(format!("gsd: {counts} · {}", report.header)),
        refusal: None,
    })
}

impl Reply {
    fn for_agent(self, agent: Agent, event: Event) -> Option<Value> {
        if agent == Agent::Cursor {
            return self
                .for_model
                .map(|text| json!({"additional_context": text}));
        }
        let name = agent.event_name(event);
        let mut out = match (self.refusal, self.for_model) {
            (Some(reason), _) if agent == Agent::Gemini => {
                json!({"decision": "deny", "reason": reason})
            }
            (Some(reason), _) => {
                json!({"hookSpecificOutput": {"hookEventName": name, "permissionDecision": "deny", "permissionDecisionReason": reason}})
            }
            (None, Some(text)) => {
                json!({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}})
            }
            (None, None) => self.for_user.as_ref().map(|_| json!({}))?,
        };
        if let Some(text) = self.for_user {
            out["systemMessage"] = crate::base::text::printable(&text).into();
        }
        Some(out)
    }
}

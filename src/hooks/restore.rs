//! The start of a session: it is noted, and the agent is given the resume report.

use super::auto;
use super::call::HookCall;
use crate::agents::{Reply, StartSource};
use crate::base::error::Result;
use crate::base::warning::Warning;
use crate::memory::sessions::{self, AnsweredStart};
use crate::ops::resume;
use crate::render::{drift, markdown, notes, words};
use crate::report::{Listing, Report};

/// Past 10,000 characters an agent may give the model a file path instead of the text.
const MAX_REPORT_CHARS: usize = 9_500;
/// Two registrations of the hook are called for the same start within this time.
const SAME_START_SECONDS: i64 = 5;

pub(super) fn at_start(call: &HookCall, origin: Option<&str>) -> Reply {
    if let Some(origin) = origin
        && !claim_start(call, origin)
    {
        return Reply::default();
    }
    call.project.start_status();
    let source = call.payload.start_source();
    let noted = note_start(call, source).and_then(|()| auto::at_start(call, source));

    let mut report = match resume::report(call.project, Listing::Folded) {
        Ok(report) => report,
        Err(error) => return Reply::to_user(format!("gsd could not read the handoff: {error}")),
    };
    if let Err(error) = noted {
        let warning = Warning::SessionNotCounted(error);
        report.warnings.push(warning);
    }
    if report.drift.red
        && let Some(description) = drift::describe(&report.drift)
    {
        let warning = Warning::HighDrift { description };
        report.warnings.insert(0, warning);
    } else if source == StartSource::Resume || is_empty(&report) {
        // A resumed session still has its context.
        return Reply::default();
    }
    Reply {
        for_model: Some(markdown::render(&report, Some(MAX_REPORT_CHARS))),
        for_user: Some(headline(&report)),
        refusal: None,
    }
}

/// False if another registration has just answered this start. Other hooks are harmless to repeat.
fn claim_start(call: &HookCall, origin: &str) -> bool {
    let start = AnsweredStart {
        source: call.payload.start_source_name().to_owned(),
        origin: origin.to_owned(),
        at: call.project.now,
    };
    let claimed = call.update_session(|session| {
        if let Some(last) = &session.last_start
            && last.source == start.source
            && last.origin != start.origin
            && start.at.seconds_since(last.at) <= SAME_START_SECONDS
        {
            return false;
        }
        session.last_start = Some(start);
        true
    });
    // With nowhere to keep state, saying it twice is better than not at all.
    claimed.unwrap_or(true)
}

/// Records where the session began, once however often it starts.
fn note_start(call: &HookCall, source: StartSource) -> Result<()> {
    let project = call.project;
    let head = project.head().map(str::to_owned);
    let tree = project.fingerprint();
    let is_first_start = call.update_session(|session| {
        if session.started.is_some() {
            return false;
        }
        session.started = Some(project.now);
        session.head_at_start = head;
        session.tree_at_start = tree;
        true
    })?;
    if is_first_start && source.is_new_conversation() {
        sessions::count_start(project)?;
    }
    Ok(())
}

fn is_empty(report: &Report) -> bool {
    report.rows.is_empty() && report.session_note.is_none() && notes::of(report).is_empty()
}

/// The one line that the user sees.
fn headline(report: &Report) -> String {
    let counts: Vec<String> = report
        .open_counts()
        .iter()
        .map(|(priority, count)| format!("{} {count}", words::rank_mark(*priority)))
        .collect();
    if counts.is_empty() {
        return format!("gsd: nothing open · {}", words::header(report));
    }
    format!("gsd: {} · {}", counts.join("  "), words::header(report))
}

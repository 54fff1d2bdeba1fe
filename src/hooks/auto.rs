//! The automatic handoff: refuse tools past the threshold, write the brief, clear, and seed a fresh session.

use super::brief;
use super::digest::is_gsd_command;
use super::watch::{Baton, Reading, Stage, Verdict, thousands};
use super::{Call, Reply};
use crate::agents::context_size;
use crate::base::error::Result;
use crate::base::files::{self, Durability};
use crate::memory::notices;
use crate::memory::sessions::Session;
use crate::project::Project;
use crate::project::settings::Threshold;
use crate::viewer;
use serde_json::{Value, json};

const BATON: &str = "baton.json";
const RESULT_SECONDS: i64 = 600;
const SEED: &str = "Continue from the handoff in .planning/HANDOFF.md; gsd's report of it is above, or run `gsd resume`. Close finished items with `gsd done ID`.";
/// `None` when the feature is off or the size cannot be told; then nothing is refused.
fn take_reading(call: &Call) -> Option<Reading> {
    let settings = call.project.settings();
    let setting = settings.threshold?;
    let transcript = call.payload.transcript();
    let size = match call.payload.number("/context/tokens") {
        Some(tokens) => {
            context_size::Size::reported(tokens, call.payload.number("/context/window"))?
        }
        None => context_size::measure(transcript?)?,
    };
    let window = call
        .payload
        .number("/context_window/context_window_size")
        .or(size.window)
        .unwrap_or(settings.window);
    let threshold = match setting {
        Threshold::Tokens(tokens) => tokens,
        Threshold::Percent(share) => window / 100 * share,
    };
    Some(Reading {
        size,
        threshold,
        transcript: transcript.map(Into::into),
    })
}

fn notify(project: &Project, notice: String) -> Result<Reply> {
    notices::post(project, &notice)?;
    Ok(Reply {
        for_user: Some(format!("gsd: {notice}")),
        ..Reply::default()
    })
}

pub(crate) fn before_tool(call: &Call) -> Result<Reply> {
    let Some(reading) =
        take_reading(call).filter(|_| !call.payload.command().is_some_and(is_gsd_command))
    else {
        return Ok(Reply::default());
    };
    let (verdict, size) = Session::update(call.project, call.session, |session| {
        (session.auto.judge_call(call, &reading), session.auto.size)
    })?;
    match verdict {
        Verdict::Allow => Ok(Reply::default()),
        Verdict::Notice(notice) => notify(call.project, notice),
        Verdict::Overdue => hand_off(call, Some("the agent did not end its turn")),
        Verdict::Refuse { is_first } => {
            let sizes = format!(
                "the context is at about {} tokens, past the threshold of {}",
                thousands(size),
                thousands(reading.threshold)
            );
            let refusal = format!(
                "gsd: {sizes}. Call no more tools. Say in a few lines what you were doing and what comes next, then end your turn: \
                 a handoff will be written, and the work goes on in a fresh session."
            );
            Ok(Reply {
                refusal: Some(refusal),
                for_user: is_first.then(|| format!("gsd: {sizes}; handing off")),
                for_model: None,
            })
        }
    }
}

pub(crate) fn after_turn(call: &Call) -> Result<Reply> {
    let Some(reading) = take_reading(call) else {
        return hand_off_if_refused(call, None);
    };
    let (tight, is_full) = Session::update(call.project, call.session, |session| {
        let tight = session.auto.note_first_size(&reading);
        session.auto.settle(&reading);
        (
            tight,
            session.auto.stage == Stage::Watching && reading.size.measured >= reading.threshold,
        )
    })?;
    if is_full {
        // The turn ended by itself. Clearing now would wipe an answer that the user has not read.
        return hand_off(call, None);
    }
    let tight = tight
        .map(|notice| notify(call.project, notice))
        .transpose()?;
    let reply = hand_off_if_refused(call, None)?;
    Ok(tight.filter(|_| reply.for_user.is_none()).unwrap_or(reply))
}

pub(crate) fn before_end(call: &Call) -> Result<()> {
    hand_off_if_refused(call, Some("the session ended first")).map(drop)
}

/// A refused call always ends in a handoff, even if the real size comes in lower.
fn hand_off_if_refused(call: &Call, without_model: Option<&str>) -> Result<Reply> {
    match Session::load(call.project, call.session).auto.stage {
        Stage::Refused { .. } => hand_off(call, without_model),
        Stage::Writing { at }
            if call.project.now.seconds_since(at) > brief::MAX_MODEL_SECONDS as i64
                || without_model.is_some() =>
        {
            hand_off(call, Some("the brief was interrupted"))
        }
        _ => Ok(Reply::default()),
    }
}

fn hand_off(call: &Call, without_model: Option<&str>) -> Result<Reply> {
    let project = call.project;
    let (before, size, idle_handoffs, has_mod) =
        Session::update(project, call.session, |Session { auto, .. }| {
            (
                std::mem::replace(&mut auto.stage, Stage::Writing { at: project.now }),
                auto.size,
                auto.idle_handoffs(),
                auto.has_mod,
            )
        })?;
    // A hook that is registered twice finds its twin at work, or done.
    if without_model.is_none() && matches!(before, Stage::Writing { .. } | Stage::Written { .. }) {
        return Session::update(project, call.session, |session| session.auto.stage = before)
            .map(|()| Reply::default());
    }
    let facts_only = match brief::write(call, &thousands(size), without_model) {
        Ok(facts_only) => facts_only,
        Err(error) => {
            let threshold = take_reading(call).map_or(0, |reading| reading.threshold);
            Session::update(project, call.session, |session| {
                session.auto.stage = Stage::Off { threshold }
            })?;
            return notify(
                project,
                format!("the automatic handoff failed, so tools run freely: {error}"),
            );
        }
    };
    let may_clear = before != Stage::Watching;
    Session::update(project, call.session, |Session { auto, .. }| {
        auto.stage = Stage::Written { may_clear };
        // With no refusal behind it, the next tool call still gets one.
        auto.size = if may_clear { size } else { 0 };
    })?;
    let page = project
        .refreshed()
        .and_then(|now| viewer::write(&now, None))
        .map_err(|error| notices::post(project, &format!("no page was written: {error}")))
        .ok();
    crate::memory::shelf::Shelf::of(project).save(
        BATON,
        &Baton {
            at: project.environment().now(),
            size,
            idle_handoffs,
            page,
        },
        Durability::Fast,
    )?;
    let next = if has_mod && may_clear {
        ""
    } else {
        " Type /clear to go on in a fresh context."
    };
    let kind = match facts_only {
        Some(reason) => notices::post(project, &format!("facts-only brief: {reason}"))
            .map(|()| format!(", facts only ({reason})"))?,
        None => String::new(),
    };
    Ok(Reply {
        for_user: Some(format!(
            "gsd: handoff written at {}{kind}.{next}",
            thousands(size)
        )),
        ..Reply::default()
    })
}

pub(crate) fn session_started(call: &Call, source: &str) -> Result<()> {
    let project = call.project;
    let baton = crate::memory::shelf::Shelf::of(project)
        .load::<Baton>(BATON)
        .filter(|baton| {
            source != "compact" && source != "resume" && project.now.seconds_since(baton.at) < 3600
        });
    if baton.is_some() {
        files::remove(&crate::memory::shelf::Shelf::of(project).dir.join(BATON))?;
    } else if source == "clear"
        && Session::load(project, call.session)
            .auto
            .seeded_by
            .is_none()
    {
        notices::dismiss(project)?;
    }
    if baton.is_some() || source == "compact" {
        hand_off_if_refused(call, Some("the session was compacted first"))?;
        Session::update(project, call.session, |session| {
            session.auto = session.auto.fresh(baton)
        })?;
    }
    Ok(())
}

/// For the status line: the step under way or the recent result, then any notices.
pub(crate) fn status(project: &Project, session: Option<&str>) -> Vec<String> {
    let watch = session
        .map(|id| Session::load(project, id).auto)
        .unwrap_or_default();
    let is_recent = watch
        .seeded_by
        .as_ref()
        .is_some_and(|baton| project.now.seconds_since(baton.at) < RESULT_SECONDS);
    let progress = watch
        .step()
        .map(str::to_owned)
        .or_else(|| watch.result(notices::link).filter(|_| is_recent));
    progress
        .into_iter()
        .chain(
            notices::all(project)
                .iter()
                .map(|notice| format!("⚠ {notice}")),
        )
        .collect()
}

/// Answers the Claude Code mod, which pins `status`, prints `log`, and for a `seed` clears and submits it.
pub(crate) fn direct_mod(call: &Call) -> Result<Value> {
    let project = call.project;
    if project.settings().threshold.is_none() {
        return Ok(json!({}));
    }
    let has_ended = call.payload.text("/moment") == Some("turn-complete");
    if has_ended {
        // After an API error no Stop hook runs.
        hand_off_if_refused(call, Some("the turn ended in an error"))?;
    }
    let reading = if has_ended { take_reading(call) } else { None };
    let (tight, step, result, clears) =
        Session::update(project, call.session, |Session { auto, .. }| {
            auto.has_mod = true;
            let tight = reading.and_then(|reading| auto.note_first_size(&reading));
            let result = auto
                .result(viewer::file_url)
                .filter(|_| !std::mem::replace(&mut auto.has_shown_result, true));
            let (step, clears) = (
                auto.step(),
                has_ended && auto.stage == Stage::Written { may_clear: true },
            );
            if clears {
                // Once only: if the clear fails, the user is told to type it.
                auto.stage = Stage::Written { may_clear: false };
            }
            (tight, step, result, clears)
        })?;
    tight
        .iter()
        .try_for_each(|notice| notices::post(project, notice))?;
    let pinned: Vec<String> = step
        .map(str::to_owned)
        .into_iter()
        .chain(notices::all(project))
        .collect();
    Ok(
        json!({"status": (!pinned.is_empty()).then(|| pinned.join(" · ")), "log": result, "seed": clears.then_some(SEED)}),
    )
}

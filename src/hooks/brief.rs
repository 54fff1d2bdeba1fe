//! The automatic handoff's content: judgment from a small model, facts from code, saved by an ordinary pause.

use super::Call;
use super::digest::Digest;
use crate::agents::hosts::Agent;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::process;
use crate::base::text;
use crate::formats::secrets;
use crate::handoff::body::Topic;
use crate::handoff::input::PauseInput;
use crate::handoff::{Patch, Status};
use crate::memory::approvals as verify;
use crate::memory::drafts::Draft;
use crate::memory::writer::{self as store, Mode};
use crate::project::Project;
use serde::Deserialize;
use serde_json::Value;
use std::process::Command;
use std::time::Duration;

const PROMPT: &str = include_str!("../../templates/brief-prompt.md");
/// The agent ends the Stop hook after three minutes, and the facts-only brief must be written by then.
pub(crate) const MAX_MODEL_SECONDS: u64 = 150;
const MAX_ENTRIES: usize = 8;

/// All that the model may say. It has no field with which to close an item or add a command.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Judgment {
    work_in_progress: String,
    next_step: String,
    decisions: Vec<String>,
    assumptions: Vec<String>,
    dead_ends: Vec<String>,
    last_request_answered: Option<bool>,
}

/// Returns why the brief holds facts only, if it does. `without_model` gives such a reason beforehand.
pub(crate) fn write(
    call: &Call,
    size: &str,
    without_model: Option<&str>,
) -> Result<Option<String>> {
    let digest = Digest::of(call.payload, call.project.now)?;
    let judged = without_model.map_or_else(
        || ask_model(call, &digest),
        |reason| Err(Error::invalid(reason)),
    );
    let facts_only = judged
        .as_ref()
        .err()
        .map(|error| text::shorten(&secrets::mask_transcript(&error.message), 160));
    let judgment = judged.unwrap_or_default();
    // The model took a while, and the project may have moved meanwhile.
    let project = &Project::find(&call.project.location)?;
    let draft = Draft::of(&Call { project, ..*call }, &digest);

    let clean = |text: &String| text::shorten(&secrets::mask_transcript(text), 500);
    let list = |entries: &[String]| {
        entries
            .iter()
            .take(MAX_ENTRIES)
            .map(clean)
            .collect::<Vec<_>>()
    };
    let answered = judgment.last_request_answered.map_or("", |answered| {
        if answered {
            " (answered)"
        } else {
            " (not answered yet)"
        }
    });
    let note = match &facts_only {
        Some(reason) => format!("Automatic handoff at {size}, facts only: {reason}"),
        None => format!(
            "Automatic handoff at {size}. {}",
            clean(&judgment.work_in_progress)
        ),
    };
    let prose = vec![
        (Topic::Decisions, list(&judgment.decisions)),
        (Topic::Tried, list(&judgment.dead_ends)),
        (Topic::Assumptions, list(&judgment.assumptions)),
        (
            Topic::LastRequest,
            draft
                .last_request
                .iter()
                .map(|request| format!("{request}{answered}"))
                .collect(),
        ),
        (
            Topic::SessionFacts,
            crate::render::draft::fact_lines(&draft),
        ),
    ];
    store::update(project, Mode::Write, |edit| {
        // A text that is an item already would change that item.
        let step = Some(clean(&judgment.next_step))
            .filter(|step| !step.is_empty() && edit.handoff.position_of_text(step).is_none());
        edit.pause(PauseInput {
            note: Some(note),
            items: step
                .map(|step| Patch::new(Status::Next, step))
                .into_iter()
                .collect(),
            prose,
        })
    })?;
    Ok(facts_only)
}

/// The user's requests are given whole, and of the rest as much of the end as fits.
fn record(digest: &Digest) -> String {
    let requests: Vec<String> = digest
        .requests
        .iter()
        .map(|request| format!("- {request}"))
        .collect();
    let cut = if digest.is_cut {
        " (the earlier part is left out)"
    } else {
        ""
    };
    let story: Vec<&str> = digest.story.iter().map(String::as_str).collect();
    format!(
        "The user's requests, in order:\n{}\n\nThe session{cut}:\n{}\n",
        requests.join("\n"),
        story.join("\n")
    )
}

fn ask_model(call: &Call, digest: &Digest) -> Result<Judgment> {
    let settings = call.project.settings();
    let prompt = match &settings.brief_prompt {
        Some(file) => {
            files::read_text(file)?
                .ok_or_else(|| Error::invalid("the file in auto.prompt does not exist"))?
                .content
        }
        None => PROMPT.to_owned(),
    };
    let approved = settings
        .project_brief_command
        .as_ref()
        .filter(|command| verify::is_approved(call.project, command));
    let (mut command, input) = match approved.or(settings.brief_command.as_ref()) {
        Some(line) => (
            process::shell(line),
            format!("{prompt}\n\n{}", record(digest)),
        ),
        None if settings.project_brief_command.is_some() => {
            return Err(Error::invalid(
                "the project's auto.command is not approved; run `gsd verify`",
            ));
        }
        // Another agent's conversation is not sent to a provider that its user did not choose.
        None if call.agent != Agent::Claude => {
            return Err(Error::invalid("no auto.command is set for this agent"));
        }
        None => {
            let mut claude =
                Command::new(which::which("claude").unwrap_or_else(|_| "claude".into()));
            claude.args([
                "-p",
                "--safe-mode",
                "--no-session-persistence",
                "--output-format",
                "json",
                &format!("--model={}", settings.brief_model),
            ]);
            claude.args([&format!("--system-prompt={prompt}"), "--tools", ""]);
            (claude, record(digest))
        }
    };
    command
        .current_dir(&call.project.root)
        .env("GSD_HOOKS", "off");
    let seconds = settings.brief_timeout.min(MAX_MODEL_SECONDS);
    let finished = process::run(command, input.as_bytes(), Duration::from_secs(seconds))?;
    // Claude Code wraps the answer, or its error, in an envelope.
    let envelope: Value = serde_json::from_str(&finished.stdout).unwrap_or_default();
    let answer = envelope["result"].as_str().unwrap_or(&finished.stdout);
    if finished.status.is_none() {
        return Err(Error::invalid(format!(
            "the model did not answer within {seconds} s"
        )));
    } else if !finished.succeeded() || envelope["is_error"] == true {
        return Err(Error::invalid(format!(
            "the model failed: {}",
            if answer.trim().is_empty() {
                &finished.stderr
            } else {
                answer
            }
        )));
    }
    let object = answer.find('{').and_then(|start| {
        serde_json::Deserializer::from_str(&answer[start..])
            .into_iter::<Judgment>()
            .next()?
            .ok()
    });
    let says_something = |judgment: &Judgment| {
        !judgment.next_step.trim().is_empty() || !judgment.work_in_progress.trim().is_empty()
    };
    object
        .filter(says_something)
        .ok_or_else(|| Error::invalid("the model's answer was not a brief"))
}

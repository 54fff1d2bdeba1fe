//! `gsd statusline`.

use super::console::{self, Console};
use super::{Answer, hook};
use crate::agents::Payload;
use crate::base::error::Result;
use crate::base::files::{self, Durability};
use crate::base::process;
use crate::base::time::Time;
use crate::facts::drift::{Drift, State};
use crate::hooks::auto;
use crate::project::{Location, Project};
use crate::report::Report;
use crate::rules::Priority;
use clap::ColorChoice;
use owo_colors::{AnsiColors, OwoColorize};
use serde::{Deserialize, Serialize};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

const CACHE: &str = "statusline.json";
const CACHE_MILLIS: i64 = 3_000;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Run this status line too, and show it first
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true)]
    with: Option<String>,
    /// Do so with the status line in your own Claude Code settings
    #[arg(long, conflicts_with = "with")]
    with_user: bool,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    at: Time,
    /// Tells whether the handoff has been written since.
    stamp: String,
    counts: Vec<(Priority, usize)>,
    drift: Drift,
}

pub(super) fn run(
    args: &Args,
    location: &Location,
    color: ColorChoice,
    console: &Console,
) -> Result<Answer> {
    let input = if std::io::stdin().is_terminal() {
        Vec::new()
    } else {
        console::read_stdin().unwrap_or_default()
    };
    let payload = Payload::parse(&input);
    // An agent reads the line through a pipe, and still shows its colours.
    let color = console.layout().color
        || (color == ColorChoice::Auto && payload.is_some() && !console::colour_is_unwanted());
    let payload = payload.unwrap_or_default();
    let theirs = args
        .with
        .clone()
        .or_else(|| args.with_user.then(users_command).flatten());
    let theirs = theirs
        .and_then(|command| {
            process::run(process::shell(&command), &input, Duration::from_secs(5)).ok()
        })
        .map(|finished| finished.stdout.trim_end().to_owned());
    let ours = payload.project(location).map(|project| {
        hook::shielded(|| line(&project, &payload, color))
            .unwrap_or_else(|_| "gsd ? (run gsd doctor)".into())
    });
    let parts: Vec<String> = [theirs, ours]
        .into_iter()
        .flatten()
        .filter(|part| !part.is_empty())
        .collect();
    if parts.is_empty() {
        Ok(Answer::Yes)
    } else {
        console.print(&(parts.join(" │ ") + "\n"))
    }
}

fn users_command() -> Option<String> {
    let folder = std::env::var_os("CLAUDE_CONFIG_DIR")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".claude")))?;
    let settings = Payload::parse(&files::read_bytes(&folder.join("settings.json")).ok()??)?;
    let command = settings.text("/statusLine/command")?;
    crate::install::agent::users_status_line(command).unwrap_or(Some(command.to_owned()))
}

fn snapshot(project: &Project) -> Result<Snapshot> {
    let stamp = format!(
        "{:?} {:?}",
        project
            .handoff_file()
            .metadata()
            .map(|file| (file.len(), file.modified().ok()))
            .ok(),
        project.location.workstream
    );
    let is_fresh = |cached: &Snapshot| {
        cached.stamp == stamp
            && (0..CACHE_MILLIS).contains(&(project.now.millis() - cached.at.millis()))
    };
    if let Some(cached) = crate::memory::shelf::Shelf::of(project)
        .load(CACHE)
        .filter(is_fresh)
    {
        return Ok(cached);
    }
    let report = Report::build(project, false)?;
    let snapshot = Snapshot {
        at: project.now,
        stamp,
        counts: report.open_counts(),
        drift: report.drift,
    };
    // Without the cache the line is only slower.
    let _ = crate::memory::shelf::Shelf::of(project).save(CACHE, &snapshot, Durability::Fast);
    Ok(snapshot)
}

fn line(project: &Project, payload: &Payload, color: bool) -> Result<String> {
    let Snapshot { counts, drift, .. } = snapshot(project)?;
    let tone = match drift.state {
        _ if drift.red => AnsiColors::Red,
        State::Stale => AnsiColors::Yellow,
        State::Ok if drift.files.is_some() && drift.commits.is_some() => AnsiColors::Green,
        _ => AnsiColors::Default,
    };
    let words = drift.describe().unwrap_or("no handoff".into());
    let counts: String = counts
        .iter()
        .map(|(priority, count)| format!(" {}{count}", priority.mark()))
        .collect();
    let parts = [
        format!("gsd{counts}"),
        if color {
            words.color(tone).to_string()
        } else {
            words
        },
    ];
    Ok(parts
        .into_iter()
        .chain(auto::status(project, payload.session()))
        .collect::<Vec<_>>()
        .join(" · "))
}

//! Gathers what an agent's status bar shows: the user's own line, and the state of the handoff.

use super::auto::{self, Progress};
use super::{call, registered_line};
use crate::agents::{self, Payload};
use crate::base::environment::Environment;
use crate::base::error::Result;
use crate::base::process;
use crate::facts::drift::Drift;
use crate::memory::{notices, status_cache};
use crate::ops::resume;
use crate::project::{Location, Project};
use crate::report::Listing;
use crate::rules::Priority;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const OTHER_LINE_TIMEOUT: Duration = Duration::from_secs(5);

pub(crate) struct StatusRequest<'a> {
    /// What the agent wrote to standard input. The other line's command gets it too.
    pub input: &'a [u8],
    pub other_line: Option<OtherLine<'a>>,
}

/// A status line to show beside ours.
pub(crate) enum OtherLine<'a> {
    Command(&'a str),
    /// The one in the user's own settings, which a project's status line hides.
    FromUserSettings,
}

pub(crate) struct StatusLine {
    /// The input was an agent's payload.
    pub is_for_agent: bool,
    /// What the other line's command printed, if there is one and it could be run.
    pub other_line: Option<String>,
    /// `None` outside a project.
    pub project: Option<Result<ProjectStatus>>,
}

pub(crate) struct ProjectStatus {
    pub overview: Overview,
    pub progress: Option<Progress>,
    pub notices: Vec<String>,
}

/// The part that takes a whole report to find out, and is therefore cached.
#[derive(Serialize, Deserialize)]
pub(crate) struct Overview {
    /// How many open rows each rank has.
    pub counts: Vec<(Priority, usize)>,
    pub drift: Drift,
}

pub(crate) fn gather(request: &StatusRequest, location: &Location) -> StatusLine {
    let other_line = run_other_line(request, &location.environment);
    let payload = Payload::parse(request.input);
    let is_for_agent = payload.is_some();
    let payload = payload.unwrap_or_default();
    let project = call::find_project(&payload, location)
        .map(|project| call::catch_bugs(|| project_status(&project, payload.session())));
    StatusLine {
        is_for_agent,
        other_line,
        project,
    }
}

fn run_other_line(request: &StatusRequest, environment: &Environment) -> Option<String> {
    let command = match request.other_line.as_ref()? {
        OtherLine::Command(line) => process::shell(line),
        OtherLine::FromUserSettings => {
            let configured = agents::ALL
                .iter()
                .find_map(|agent| agent.users_status_line(environment))?;
            process::shell(&registered_line::users_part_of_status_line(&configured)?)
        }
    };
    let finished = process::run(command, request.input, OTHER_LINE_TIMEOUT).ok()?;
    Some(finished.stdout.trim_end().to_owned())
}

fn project_status(project: &Project, session: Option<&str>) -> Result<ProjectStatus> {
    let overview = status_cache::get_or_compute(project, || {
        let report = resume::report(project, Listing::Folded)?;
        Ok(Overview {
            counts: report.open_counts(),
            drift: report.drift,
        })
    })?;
    Ok(ProjectStatus {
        overview,
        progress: session.and_then(|session| auto::current_progress(project, session)),
        notices: notices::all(project),
    })
}

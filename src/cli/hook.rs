//! `gsd hook`. It never breaks a session: whatever goes wrong, it prints nothing and logs why.

use super::Answer;
use super::console::{self, Console};
use crate::agents::Payload;
use crate::agents::hosts::{Agent, Event};
use crate::base::error::{Error, Result};
use crate::hooks::{self as agents, FAILURE_LOG};
use crate::project::Location;
use std::io::IsTerminal;
use std::panic::{self, AssertUnwindSafe};

const MAX_LOG_BYTES: u64 = 64 << 10;

#[derive(clap::Args)]
pub(super) struct Args {
    event: Event,
    /// The agent that is calling
    #[arg(long, default_value = "claude")]
    agent: Agent,
    /// Where the hook is registered, so that two registrations act once
    #[arg(long, value_name = "NAME")]
    origin: Option<String>,
}

pub(super) fn read_payload() -> Option<Payload> {
    Payload::parse(
        &(!std::io::stdin().is_terminal())
            .then(console::read_stdin)?
            .ok()?,
    )
}

/// Runs `work`, turning even a bug in it into an error.
pub(super) fn shielded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::set_hook(Box::new(|_| {}));
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Error::invalid(format!(
            "a bug in gsd: {}",
            message.unwrap_or("unknown")
        )))
    })
}

pub(super) fn run(args: &Args, location: &Location, console: &Console) -> Result<Answer> {
    let payload = read_payload()
        .filter(|_| std::env::var_os("GSD_HOOKS").is_none_or(|setting| setting != "off"));
    let Some((project, payload)) =
        payload.and_then(|payload| Some((payload.project(location)?, payload)))
    else {
        return Ok(Answer::Yes);
    };
    match shielded(|| {
        agents::respond(
            &project,
            &payload,
            args.event,
            args.agent,
            args.origin.as_deref(),
        )
    }) {
        Ok(reply) => reply.map_or(Ok(Answer::Yes), |reply| {
            console.print(&format!("{reply}\n"))
        }),
        Err(error) => {
            let log = crate::memory::shelf::Shelf::of(&project)
                .dir
                .join(FAILURE_LOG);
            // If even the log cannot be kept, silence is all that is left.
            if log
                .metadata()
                .is_ok_and(|metadata| metadata.len() > MAX_LOG_BYTES)
            {
                let _ = crate::base::files::remove(&log);
            }
            let _ = crate::memory::shelf::Shelf::of(&project).append(
                FAILURE_LOG,
                &crate::base::text::one_line(&format!(
                    "{} {}: {error}",
                    project.now.whole_seconds(),
                    args.event.name()
                )),
            );
            Ok(Answer::Yes)
        }
    }
}

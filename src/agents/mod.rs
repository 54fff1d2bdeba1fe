//! What differs between coding agents. Each has one file, and no code outside this folder asks
//! which one it is dealing with.
//!
//! To add an agent, describe it as an [`Agent`] in a new module and put it in [`ALL`].
//! `opencode.rs` is a short example, and `gemini.rs` one with hooks and a transcript.

mod claude;
mod codex;
mod cursor;
mod gemini;
mod opencode;

mod agent;
mod content;
pub(crate) mod context_size;
mod event;
mod payload;
mod reply;
mod request;
mod rows_from_end;
mod slash_command;
pub(crate) mod transcript;
pub(crate) mod upstream;

pub(crate) use agent::{Agent, CommandBase, HookSupport, ModelAnswer};
pub(crate) use event::Event;
pub(crate) use payload::{Payload, StartSource};
pub(crate) use reply::Reply;
pub(crate) use slash_command::SlashCommand;

use crate::base::environment::Environment;
use std::path::PathBuf;

/// In the order in which `--help` and `gsd doctor` list them.
pub(crate) static ALL: &[&Agent] = &[
    &claude::AGENT,
    &codex::AGENT,
    &gemini::AGENT,
    &opencode::AGENT,
    &cursor::AGENT,
];

/// The agent that is meant where none is named.
pub(crate) static DEFAULT: &Agent = &claude::AGENT;

pub(crate) fn named(name: &str) -> Option<&'static Agent> {
    ALL.iter().copied().find(|agent| agent.name == name)
}

/// The session whose shell is running this `gsd`.
pub(crate) fn calling_session(environment: &Environment) -> Option<&str> {
    ALL.iter()
        .find_map(|agent| environment.text(agent.session_variable?))
}

/// The folder in which the calling agent was started.
pub(crate) fn starting_folder(environment: &Environment) -> Option<PathBuf> {
    ALL.iter()
        .find_map(|agent| environment.path(agent.starting_folder_variable?))
}

/// What a model's command printed, unwrapped. The user's own command may run any of the agents.
pub(crate) fn model_answer(stdout: &str) -> ModelAnswer {
    let unwrapped = ALL
        .iter()
        .find_map(|agent| (agent.model.as_ref()?.unwrap_answer)(stdout));
    unwrapped.unwrap_or_else(|| ModelAnswer {
        text: stdout.to_owned(),
        is_error: false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_agent_is_found_by_its_own_name() {
        for agent in ALL {
            assert_eq!(named(agent.name).unwrap().title, agent.title);
        }
        assert!(named("git").is_none());
    }

    #[test]
    fn an_answer_is_taken_out_of_its_envelope_if_it_has_one() {
        let wrapped = model_answer(r#"{"result": "Overloaded", "is_error": true}"#);
        assert_eq!(wrapped.text, "Overloaded");
        assert!(wrapped.is_error);

        let bare = model_answer(r#"{"next_step": "Rest"}"#);
        assert_eq!(bare.text, r#"{"next_step": "Rest"}"#);
        assert!(!bare.is_error);
    }
}

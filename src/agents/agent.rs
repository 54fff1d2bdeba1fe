//! The form that each agent's file fills in.

use super::event::Event;
use super::payload::{Payload, PayloadExtras};
use super::reply::{self, Reply};
use super::slash_command::SlashCommand;
use super::transcript::TranscriptFormat;
use super::upstream::{self, UpstreamFile};
use crate::base::environment::Environment;
use crate::base::files;
use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;

pub(crate) struct Agent {
    /// As it is typed on the command line.
    pub name: &'static str,
    pub title: &'static str,

    /// Its folder in a project.
    pub project_dir: &'static str,
    /// Its folder in the user's home.
    pub(super) user_dir: &'static str,
    /// The variable that moves `user_dir` elsewhere.
    pub(super) user_dir_variable: Option<&'static str>,
    /// The variable that tells a shell command which session runs it.
    pub(super) session_variable: Option<&'static str>,
    /// The variable that tells a hook where the agent was started.
    pub(super) starting_folder_variable: Option<&'static str>,
    /// A variable that it sets for shell commands, where neither of those two shows that it runs.
    pub(super) shell_variable: Option<&'static str>,
    /// Where upstream GSD installs its own commands, its newest layout first.
    pub(super) upstream_files: &'static [UpstreamFile],

    pub commands: CommandSupport,
    pub hooks: Option<HookSupport>,
    pub has_status_line: bool,
    /// The files of the mod: a plugin that clears the session after an automatic handoff.
    pub mod_files: Option<ModFiles>,
    pub model: Option<BuiltInModel>,

    pub(super) payload: PayloadExtras,
    /// Puts a hook's reply into the agent's JSON; `None` when there is nothing to print.
    pub shape_reply: fn(Reply, Event) -> Option<Value>,
    /// Tools that return a file's content.
    pub(super) file_reading_tools: &'static [&'static str],
    /// Its other tools that change nothing.
    pub(super) searching_tools: &'static [&'static str],
    pub(super) transcript: Option<TranscriptFormat>,
}

/// Where slash commands go, and how they are written.
pub(crate) struct CommandSupport {
    pub base: CommandBase,
    /// From `base`, with `{}` for the command's name. Upstream GSD's installer deletes `gsd-*`
    /// and `commands/gsd/`, so those names are avoided wherever it installs.
    pub path: &'static str,
    /// What the user types before a command's name.
    pub(super) prefix: &'static str,
    pub render: fn(&SlashCommand) -> String,
}

pub(crate) enum CommandBase {
    AgentFolder,
    /// The project's root, or the home folder.
    Root,
}

pub(crate) struct HookSupport {
    /// The settings file, in the agent's folder.
    pub file: &'static str,
    /// A project's uncommitted settings file, which outranks `file`.
    pub personal_file: Option<&'static str>,
    /// The agent's name for an event; `None` if it has no such hook.
    pub event_name: fn(Event) -> Option<&'static str>,
    /// The matcher for tools that run a shell command.
    pub shell_tools: &'static str,
    pub timeout_units_per_second: u64,
    /// The agent warns at every start if the hook for a session's end asks for longer.
    pub max_session_end_seconds: Option<u64>,
    /// Shown once the hooks are installed.
    pub install_note: Option<&'static str>,
}

/// `program` is how the mod runs `gsd`, and every file must hold `marker`.
pub(crate) type ModFiles = fn(program: &str, marker: &str) -> Vec<ModFile>;

pub(crate) struct ModFile {
    /// In the agent's folder.
    pub path: &'static str,
    pub content: String,
}

/// The agent's own program, as the small model that writes the brief.
pub(crate) struct BuiltInModel {
    /// The command gets the session on standard input.
    pub command: fn(model: &str, prompt: &str) -> Command,
    /// `None` when the output is not in this agent's envelope.
    pub(super) unwrap_answer: fn(stdout: &str) -> Option<ModelAnswer>,
}

pub(crate) struct ModelAnswer {
    pub text: String,
    pub is_error: bool,
}

impl Agent {
    /// An agent that supports nothing but commands. Each agent's file says how it differs.
    pub(super) const BASIC: Self = Self {
        name: "",
        title: "",
        project_dir: "",
        user_dir: "",
        user_dir_variable: None,
        session_variable: None,
        starting_folder_variable: None,
        shell_variable: None,
        upstream_files: upstream::USUAL_FILES,
        commands: CommandSupport {
            base: CommandBase::AgentFolder,
            path: "",
            prefix: "",
            render: |command| command.source.to_owned(),
        },
        hooks: None,
        has_status_line: false,
        mod_files: None,
        model: None,
        payload: PayloadExtras::NONE,
        shape_reply: reply::in_common_shape,
        file_reading_tools: &[],
        searching_tools: &[],
        transcript: None,
    };

    /// Whether `gsd hook` means this agent when it is given no `--agent`.
    pub fn is_default(&self) -> bool {
        self.name == super::DEFAULT.name
    }

    /// What the user types to pause.
    pub fn pause_command(&self) -> String {
        format!("{}pause-work", self.commands.prefix)
    }

    /// Whether it tells its hook at the end of a turn which jobs are running.
    pub fn reports_jobs(&self) -> bool {
        self.payload.running_jobs.is_some()
    }

    /// `None` when there is no home folder.
    pub fn user_folder(&self, environment: &Environment) -> Option<PathBuf> {
        if let Some(variable) = self.user_dir_variable
            && let Some(moved) = environment.path(variable)
        {
            return Some(moved);
        }
        Some(environment.home_dir()?.join(self.user_dir))
    }

    /// The status line's command in the user's settings, if they can be read and have one.
    pub fn users_status_line(&self, environment: &Environment) -> Option<String> {
        if !self.has_status_line {
            return None;
        }
        let folder = self.user_folder(environment)?;
        let Ok(Some(bytes)) = files::read_bytes(&folder.join(self.hooks.as_ref()?.file)) else {
            return None;
        };
        let settings = Payload::parse(&bytes)?;
        settings.text("/statusLine/command").map(str::to_owned)
    }
}

impl HookSupport {
    /// The events that the agent has, each with its name for it.
    pub fn events(&self) -> impl Iterator<Item = (Event, &'static str)> {
        Event::ALL
            .into_iter()
            .filter_map(|event| Some((event, (self.event_name)(event)?)))
    }
}

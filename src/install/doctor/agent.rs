//! Checks what is installed in each agent, for the project and for the user.

use crate::agents::{self, Agent, Event};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::hooks::registered_line::Author;
use crate::install::agent_settings::{AgentSettings, RegisteredHook};
use crate::install::program;
use crate::install::scope::{InstallScope, OwnFile, Reach};
use crate::project::Project;

/// An agent in which something of ours was found.
pub(super) struct Installation {
    /// The agent and the reach, as in "Codex (user)".
    pub subject: String,
    /// The events that it has working hooks for.
    pub events: Vec<Event>,
    pub health: Result<String>,
}

pub(super) fn installations(project: &Project) -> Vec<Installation> {
    let mut found = Vec::new();
    for agent in agents::ALL {
        for reach in [Reach::Project.within(project), Reach::User] {
            found.extend(inspect(&InstallScope { project, reach }, agent));
        }
    }
    found
}

fn inspect(scope: &InstallScope, agent: &Agent) -> Option<Installation> {
    let subject = format!("{} ({})", agent.title, scope.reach.name());
    match working_events(scope, agent) {
        Ok(None) => None,
        Ok(Some(events)) => Some(Installation {
            subject,
            health: check_mod(scope, agent, &events).map(|()| describe(&events)),
            events,
        }),
        Err(fault) => Some(Installation {
            subject,
            events: Vec::new(),
            health: Err(fault),
        }),
    }
}

/// Checks the commands and the hooks. `None` when nothing of ours is there.
fn working_events(scope: &InstallScope, agent: &Agent) -> Result<Option<Vec<Event>>> {
    let commands = scope.command_files(agent)?;
    let has_commands = commands.iter().any(|file| file.path.exists());
    let mut hooks = Vec::new();
    for path in scope.agent_settings_files(agent)? {
        match AgentSettings::read(path) {
            Ok(settings) if has_commands && settings.disables_hooks() => {
                return Err(Error::invalid("disableAllHooks switches the hooks off")
                    .in_file(settings.path.display())
                    .hint("remove that setting"));
            }
            Ok(settings) => hooks.extend(settings.own_hooks()),
            Err(error) if has_commands => return Err(error),
            // The settings of an agent that does not use gsd are not ours to judge.
            Err(_) => {}
        }
    }
    if !has_commands && hooks.is_empty() {
        return Ok(None);
    }
    if let Some(file) = commands.iter().find(|file| !is_up_to_date(file)) {
        return Err(Error::invalid("missing, edited or from another version")
            .in_file(file.path.display())
            .hint(reinstall_advice(scope, agent)));
    }
    if let Some(program) = hooks.iter().find_map(missing_program) {
        let fault = format!("a hook runs {program}, which is gone");
        return Err(Error::not_found(fault).hint(reinstall_advice(scope, agent)));
    }
    Ok(Some(events_of(&hooks, agent)))
}

fn is_up_to_date(file: &OwnFile) -> bool {
    matches!(files::read_text(&file.path), Ok(Some(found)) if found.content == file.content)
}

/// The program that a hook runs, if it is gone. A bare `gsd` has a check of its own.
fn missing_program(hook: &RegisteredHook) -> Option<String> {
    if hook.author == Author::Both {
        return None;
    }
    let program = shlex::split(&hook.command)?.into_iter().next()?;
    if program == program::BARE_NAME || which::which(&program).is_ok() {
        return None;
    }
    Some(program)
}

fn events_of(hooks: &[RegisteredHook], agent: &Agent) -> Vec<Event> {
    let Some(support) = &agent.hooks else {
        return Vec::new();
    };
    support
        .events()
        .filter(|(_, name)| hooks.iter().any(|hook| hook.event == *name))
        .map(|(event, _)| event)
        .collect()
}

/// Where the automatic handoff is installed, an agent that can have the mod must have it.
fn check_mod(scope: &InstallScope, agent: &Agent, events: &[Event]) -> Result<()> {
    if !events.contains(&Event::PreToolUse) {
        return Ok(());
    }
    let files = scope.mod_files(agent, program::BARE_NAME)?;
    if files.iter().all(|file| file.path.exists()) {
        return Ok(());
    }
    let fix = format!("{} with --auto", reinstall_advice(scope, agent));
    Err(Error::not_found("the mod that clears the session is missing").hint(fix))
}

fn describe(events: &[Event]) -> String {
    if events.is_empty() {
        return "commands; no hooks".into();
    }
    let names: Vec<&str> = events.iter().map(|event| event.name()).collect();
    format!("commands; hooks: {}", names.join(", "))
}

fn reinstall_advice(scope: &InstallScope, agent: &Agent) -> String {
    match scope.reach {
        Reach::Project | Reach::Private => format!("run `gsd install {}`", agent.name),
        Reach::User => format!("run `gsd install {} --global`", agent.name),
    }
}

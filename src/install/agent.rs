//! What installing into an agent changes, and how that is taken back.

use super::agent_settings::{AgentSettings, HookEntry};
use super::changes::ChangeSet;
use super::scope::{InstallScope, Reach};
use super::{InstallOptions, program, switches};
use crate::agents::{self, Agent, Event, HookSupport};
use crate::base::error::Result;
use crate::base::text::shell_word;
use crate::hooks::command_line::users_part_of_status_line;

const HOOK_SECONDS: u64 = 20;
/// The hook at the end of a turn may wait for a model to write the brief.
const STOP_HOOK_SECONDS: u64 = 180;

pub(super) fn install(
    scope: &InstallScope,
    agent: &Agent,
    options: InstallOptions,
) -> Result<ChangeSet> {
    let installer = AgentInstaller {
        scope,
        agent,
        options,
        program: program::for_hooks(),
    };
    let mut changes = ChangeSet::default();
    installer.write_own_files(&mut changes)?;
    if let Some(hooks) = &agent.hooks {
        installer.edit_settings(hooks, &mut changes)?;
        switches::turn_on(scope, options, &mut changes)?;
    }
    changes.notes = installer.notes();
    Ok(changes)
}

struct AgentInstaller<'a> {
    scope: &'a InstallScope<'a>,
    agent: &'a Agent,
    options: InstallOptions,
    /// How hooks run `gsd`.
    program: String,
}

impl AgentInstaller<'_> {
    fn write_own_files(&self, changes: &mut ChangeSet) -> Result<()> {
        for file in self.scope.command_files(self.agent)? {
            changes.write_own(file.path, file.content)?;
        }
        for file in self.scope.mod_files(self.agent, &self.program)? {
            // What an earlier install put there is brought up to date.
            if self.options.auto_handoff || file.path.exists() {
                changes.write_own(file.path, file.content)?;
            }
        }
        Ok(())
    }

    fn edit_settings(&self, hooks: &HookSupport, changes: &mut ChangeSet) -> Result<()> {
        let options = self.options;
        if !options.hooks && !options.status_line {
            return Ok(());
        }
        let mut paths = self.scope.agent_settings_files(self.agent)?;
        if !options.status_line {
            // Only a status line ever goes into the personal settings.
            paths.truncate(1);
        }
        let files: Result<Vec<_>> = paths.into_iter().map(AgentSettings::read).collect();
        let files = files?;
        let Some(main) = files.first() else {
            return Ok(());
        };
        if options.hooks {
            self.add_hooks(hooks, main)?;
        }
        if options.status_line && self.agent.has_status_line {
            // Personal settings outrank the others, so a status line there is the one that shows.
            let showing = files.iter().rfind(|file| file.status_line().is_some());
            self.add_status_line(showing.unwrap_or(main));
        }
        for file in files {
            if !file.is_empty() {
                let after = file.text();
                changes.edit_shared(file.path, file.as_read, Some(after));
            }
        }
        Ok(())
    }

    fn add_hooks(&self, hooks: &HookSupport, settings: &AgentSettings) -> Result<()> {
        let present = settings.own_hooks();
        for (event, name) in hooks.events() {
            let is_present = present.iter().any(|hook| hook.event == name);
            if self.wants_hook(event) || is_present {
                settings.set_hook(name, &self.hook_entry(event, hooks))?;
            }
        }
        Ok(())
    }

    fn wants_hook(&self, event: Event) -> bool {
        match event {
            Event::SessionStart | Event::SessionEnd | Event::PreCompact => true,
            Event::PreToolUse => self.options.auto_handoff,
            Event::PostToolUse => self.options.commit_reminder,
            Event::Stop => self.options.auto_handoff || self.agent.reports_jobs(),
            Event::Mod => false,
        }
    }

    fn hook_entry(&self, event: Event, hooks: &HookSupport) -> HookEntry {
        let mut command = format!("{} hook {}", shell_word(&self.program), event.name());
        if !self.agent.is_default() {
            command += &format!(" --agent {}", self.agent.name);
        }
        command += &format!(" --origin {}", self.scope.reach.name());
        let seconds = match event {
            Event::Stop => STOP_HOOK_SECONDS,
            _ => HOOK_SECONDS,
        };
        let matcher = match event {
            Event::PostToolUse => Some(hooks.shell_tools),
            _ => None,
        };
        HookEntry {
            command,
            timeout: seconds * hooks.timeout_units_per_second,
            matcher,
        }
    }

    fn add_status_line(&self, settings: &AgentSettings) {
        let mut command = format!("{} statusline", shell_word(&self.program));
        if let Some(users_own) = settings.status_line().and_then(users_part_of_status_line) {
            command += &format!(" --with {}", shell_word(&users_own));
        } else if self.scope.reach == Reach::Project {
            // A project's status line hides the user's own, so that one is looked up each time.
            command += " --with-user";
        }
        settings.set_status_line(&command);
    }

    fn notes(&self) -> Vec<String> {
        let Self {
            agent,
            options,
            program,
            ..
        } = self;
        let title = agent.title;
        let mut notes = vec![format!("In {title}, pause with {}.", agent.pause_command())];
        if program != program::BARE_NAME {
            notes.push(format!(
                "The commands need this program on PATH as `gsd`, and it is not there. \
                 Hooks use its full path, {program}."
            ));
        }
        if let Some(hooks) = &agent.hooks {
            if options.hooks {
                notes.extend(hooks.install_note.map(str::to_owned));
            }
            if options.hooks && options.auto_handoff && agent.mod_files.is_none() {
                notes.push(format!(
                    "{title} cannot be cleared from outside: \
                     after a handoff you are asked to type /clear."
                ));
            }
        } else if options.auto_handoff || options.commit_reminder {
            notes.push(format!(
                "{title} gets no hooks, so --auto and --commit-reminder do nothing there."
            ));
        }
        if options.status_line && !agent.has_status_line {
            notes.push(format!("{title} has no status line to add to."));
        }
        notes
    }
}

pub(super) fn uninstall(scope: &InstallScope, agent: &Agent) -> Result<ChangeSet> {
    let mut changes = ChangeSet::default();
    let mut own_files = scope.command_files(agent)?;
    own_files.extend(scope.mod_files(agent, program::BARE_NAME)?);
    for file in own_files {
        changes.remove_own(file.path)?;
    }
    for path in scope.agent_settings_files(agent)? {
        restore_settings(scope, AgentSettings::read(path)?, &mut changes);
    }
    if !has_other_agent_with_hooks(scope, agent) {
        switches::restore(scope, &mut changes)?;
    }
    Ok(changes)
}

/// Gives the original back if nobody has edited the file, and else only takes our entries out.
fn restore_settings(scope: &InstallScope, settings: AgentSettings, changes: &mut ChangeSet) {
    let current = settings.as_read.as_deref().unwrap_or_default();
    if current.trim().is_empty() {
        return;
    }
    settings.remove_own_hooks();
    if let Some(line) = settings.status_line() {
        match users_part_of_status_line(line) {
            Some(users_own) => settings.set_status_line(&users_own),
            None => settings.remove_status_line(),
        }
    }
    let without_ours = settings.text();
    if without_ours == current {
        return;
    }
    let after = match scope.originals().load(&settings.path) {
        Some(installed) if installed.is_untouched(Some(current)) => installed.before,
        _ if settings.is_empty() => None,
        _ => Some(without_ours),
    };
    changes.edit_shared(settings.path, settings.as_read, after);
}

fn has_other_agent_with_hooks(scope: &InstallScope, agent: &Agent) -> bool {
    let is_installed = |other: &Agent| match scope.command_files(other).as_deref() {
        Ok([first, ..]) => first.path.exists(),
        _ => false,
    };
    agents::ALL
        .iter()
        .any(|other| other.name != agent.name && other.hooks.is_some() && is_installed(other))
}

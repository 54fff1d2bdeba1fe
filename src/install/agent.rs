//! What installing into an agent changes, and how that is taken back.

use super::agent_settings::{AgentSettings, HookEntry, RegisteredHook, mentions_gsd};
use super::changes::{ChangeSet, read_exact};
use super::scope::{InstallScope, Reach};
use super::{InstallOptions, private, program, switches};
use crate::agents::{self, Agent, Event, HookSupport};
use crate::base::error::Result;
use crate::base::text::shell_word;
use crate::hooks::registered_line::{
    Author, author_of_status_line, guarded, users_part_of_status_line,
};
use std::path::Path;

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
        match scope.reach {
            _ if !options.hooks && !options.status_line => {}
            Reach::Private => installer.edit_personal_settings(hooks, &mut changes)?,
            Reach::Project | Reach::User => installer.edit_settings(hooks, &mut changes)?,
        }
        if can_have_hooks(scope, hooks) {
            switches::turn_on(scope, options, &mut changes)?;
        }
    }
    changes.notes.extend(installer.notes());
    Ok(changes)
}

fn can_have_hooks(scope: &InstallScope, hooks: &HookSupport) -> bool {
    scope.reach != Reach::Private || hooks.personal_file.is_some()
}

/// Whether private use has nothing to put into these settings or take out, so that they need not parse.
fn is_beside_the_point(scope: &InstallScope, agent: &Agent, settings: &Path) -> Result<bool> {
    if agent
        .hooks
        .as_ref()
        .is_some_and(|hooks| can_have_hooks(scope, hooks))
    {
        return Ok(false);
    }
    Ok(!read_exact(settings)?.as_deref().is_some_and(mentions_gsd))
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
            self.add_hooks(hooks, main, &main.own_hooks())?;
        }
        let has_status_line = files
            .iter()
            .any(|file| file.has_status_line_by(Author::Gsd));
        if (options.status_line || has_status_line) && self.agent.has_status_line {
            // Personal settings outrank the others, so a status line there is the one that shows.
            let showing = files.iter().rfind(|file| file.status_line().is_some());
            let showing = showing.unwrap_or(main);
            self.add_status_line(showing, showing.status_line());
        }
        for file in files {
            note_mixed_lines(self.scope, &file, changes);
            if !file.is_empty() {
                let after = file.text();
                changes.edit_shared(file.path, file.as_read, Some(after));
            }
        }
        Ok(())
    }

    /// What an earlier install left in the shared settings moves over, unless it is committed.
    fn edit_personal_settings(&self, hooks: &HookSupport, changes: &mut ChangeSet) -> Result<()> {
        let Some(path) = self.scope.main_settings_file(self.agent)? else {
            return Ok(());
        };
        if is_beside_the_point(self.scope, self.agent, &path)? {
            return Ok(());
        }
        let shared = AgentSettings::read(path)?;
        if let Some(path) = self.scope.personal_settings_file(self.agent)? {
            let fix = "take it out of git with `git rm --cached`, or use --no-hooks";
            private::refuse_if_tracked(self.scope, &path, fix)?;
            let personal = AgentSettings::read(path)?;
            if self.options.hooks {
                let mut present = personal.own_hooks();
                present.extend(shared.own_hooks());
                self.add_hooks(hooks, &personal, &present)?;
            }
            let wants_status_line =
                self.options.status_line || shared.has_status_line_by(Author::Gsd);
            if wants_status_line && self.agent.has_status_line {
                self.add_status_line(&personal, personal.status_line().or(shared.status_line()));
            }
            note_mixed_lines(self.scope, &personal, changes);
            let after = personal.text();
            changes.edit_shared(personal.path, personal.as_read, Some(after));
        }
        if self.options.hooks {
            restore_settings(self.scope, shared, None, changes);
        }
        Ok(())
    }

    /// A hook that is `present` is brought up to date, even if the options do not ask for it.
    fn add_hooks(
        &self,
        hooks: &HookSupport,
        settings: &AgentSettings,
        present: &[RegisteredHook],
    ) -> Result<()> {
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
        let limit = match event {
            Event::SessionEnd => hooks.max_session_end_seconds,
            _ => None,
        };
        let matcher = match event {
            Event::PostToolUse => Some(hooks.shell_tools),
            _ => None,
        };
        HookEntry {
            command: guarded(command, None),
            timeout: limit.unwrap_or(seconds) * hooks.timeout_units_per_second,
            is_timeout_fixed: limit.is_some(),
            matcher,
        }
    }

    /// `showing` is the command that shows so far.
    fn add_status_line(&self, settings: &AgentSettings, showing: Option<&str>) {
        if showing.map(author_of_status_line) == Some(Author::Both) {
            return;
        }
        let mut command = format!("{} statusline", shell_word(&self.program));
        let users_own = showing.and_then(users_part_of_status_line);
        if let Some(users_own) = &users_own {
            command += &format!(" --with {}", shell_word(users_own));
        } else if self.scope.reach != Reach::User {
            // A project's status line hides the user's own, so that one is looked up each time.
            command += " --with-user";
        }
        settings.set_status_line(&guarded(command, users_own.as_deref()));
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
                notes.extend(self.notes_on_hooks(hooks));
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

    fn notes_on_hooks(&self, hooks: &HookSupport) -> Vec<String> {
        let Agent { title, name, .. } = self.agent;
        if !can_have_hooks(self.scope, hooks) {
            return vec![format!(
                "{title} has no personal settings for a project, so it got no hooks. \
                 `gsd install {name} --global` adds them outside the project."
            )];
        }
        let mut notes = Vec::from_iter(hooks.install_note.map(str::to_owned));
        if self.options.auto_handoff && self.agent.mod_files.is_none() {
            notes.push(format!(
                "{title} cannot be cleared from outside: \
                 after a handoff you are asked to type /clear."
            ));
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
    let mut line_below = None;
    for path in scope.agent_settings_files(agent)? {
        if is_beside_the_point(scope, agent, &path)? {
            continue;
        }
        let settings = AgentSettings::read(path)?;
        let users_line = settings.status_line().and_then(users_part_of_status_line);
        restore_settings(scope, settings, line_below, &mut changes);
        line_below = users_line;
    }
    if !has_other_agent_with_hooks(scope, agent) {
        switches::restore(scope, &mut changes)?;
    }
    Ok(changes)
}

/// Gives the original back if nobody has edited the file, and else only takes our entries out.
/// `line_below` is the status line that shows if this file has none.
fn restore_settings(
    scope: &InstallScope,
    settings: AgentSettings,
    line_below: Option<String>,
    changes: &mut ChangeSet,
) {
    let current = settings.as_read.as_deref().unwrap_or_default();
    if current.trim().is_empty() {
        return;
    }
    note_mixed_lines(scope, &settings, changes);
    settings.remove_own_hooks();
    if settings.has_status_line_by(Author::Gsd) {
        match settings.status_line().and_then(users_part_of_status_line) {
            Some(users_own) if line_below.as_ref() != Some(&users_own) => {
                settings.set_status_line(&users_own)
            }
            _ => settings.remove_status_line(),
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

fn note_mixed_lines(scope: &InstallScope, settings: &AgentSettings, changes: &mut ChangeSet) {
    let shown_path = scope.project.relative(&settings.path);
    changes
        .notes
        .extend(settings.notes_on_mixed_lines(&shown_path));
}

fn has_other_agent_with_hooks(scope: &InstallScope, agent: &Agent) -> bool {
    let is_installed = |other: &Agent| match scope.command_files(other).as_deref() {
        Ok([first, ..]) => first.path.exists(),
        _ => false,
    };
    let has_hooks = |other: &Agent| {
        other
            .hooks
            .as_ref()
            .is_some_and(|hooks| can_have_hooks(scope, hooks))
    };
    agents::ALL
        .iter()
        .any(|other| other.name != agent.name && has_hooks(other) && is_installed(other))
}

//! What installing into an agent changes, and how that is taken back.

use super::commands::{self, COMMANDS};
use super::hook_settings::{Settings, gsd_arguments};
use super::{MARKER, Plan, Scope, is_our_program, own_path, read_exact};
use crate::agents::hosts::{Agent, Event, HOSTS, Hooks, Host};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::project::settings;
use serde_json::json;
use std::path::PathBuf;

const PLUGIN_MANIFEST: &str = include_str!("../../.claude-plugin/plugin.json");
const MOD: &str = include_str!("../../hooks/mod.js");

#[derive(Clone, Copy, Default, clap::Args)]
pub(crate) struct Options {
    /// Install the commands only, and leave the agent's hooks alone
    #[arg(long, conflicts_with_all = ["commit_reminder", "auto"])]
    pub no_hooks: bool,
    /// Suggest a pause after a substantive commit
    #[arg(long)]
    pub commit_reminder: bool,
    /// Add gsd to Claude Code's status line, beside your own
    #[arg(long)]
    pub statusline: bool,
    /// Hand off automatically before the context fills
    #[arg(long)]
    pub auto: bool,
}

impl Scope<'_> {
    pub(super) fn agent_dir(&self, host: &Host) -> Result<PathBuf> {
        let moved =
            std::env::var_os(host.user_dir.1).filter(|folder| self.global && !folder.is_empty());
        Ok(moved.map_or(
            self.root()?.join(if self.global {
                host.user_dir.0
            } else {
                host.project_dir
            }),
            PathBuf::from,
        ))
    }

    /// Each command's path and content.
    pub(super) fn command_files(&self, host: &Host) -> Result<Vec<(PathBuf, String)>> {
        let base = if host.command_path.starts_with('/') {
            self.root()?
        } else {
            self.agent_dir(host)?
        };
        let file = |(name, source): (&str, &str)| {
            (
                base.join(
                    host.command_path
                        .trim_start_matches('/')
                        .replace("{}", name),
                ),
                commands::render(name, source, host.style),
            )
        };
        Ok(COMMANDS.into_iter().map(file).collect())
    }

    /// The mod that clears the session, as a plugin that Claude Code loads from among the skills.
    pub(super) fn mod_files(&self, host: &Host, program: &str) -> Result<Vec<(PathBuf, String)>> {
        let folder = self.agent_dir(host)?.join("skills/gsd");
        let listing = format!(
            "{:#}\n",
            json!({"description": format!("Installed by {MARKER}"), "modules": ["./mod.js"]})
        );
        let script = MOD.replace(
            "const GSD = \"gsd\"",
            &format!("const GSD = {}", json!(program)),
        );
        Ok(if host.agent == Agent::Claude {
            vec![
                (
                    folder.join(".claude-plugin/plugin.json"),
                    PLUGIN_MANIFEST.to_owned(),
                ),
                (folder.join("hooks/hooks.json"), listing),
                (folder.join("hooks/mod.js"), script),
            ]
        } else {
            Vec::new()
        })
    }

    /// A project's personal settings outrank its shared ones, so a status line there is the one that shows.
    pub(super) fn settings_files(&self, host: &Host) -> Result<Vec<PathBuf>> {
        let folder = self.agent_dir(host)?;
        let personal = Some(folder.join("settings.local.json"))
            .filter(|file| host.agent == Agent::Claude && !self.global && file.exists());
        Ok(host
            .hooks
            .iter()
            .map(|hooks| folder.join(hooks.file))
            .chain(personal)
            .collect())
    }

    fn own_settings_file(&self) -> Result<PathBuf> {
        let user = || {
            settings::user_file(self.project.environment()).ok_or_else(|| {
                Error::invalid("there is no config folder").hint("set GSD_CONFIG_DIR")
            })
        };
        if self.global {
            user()
        } else {
            Ok(self.project.settings_file())
        }
    }
}

/// A bare `gsd` suits settings that get committed, but only if it finds this program.
pub(super) fn program() -> String {
    if which::which("gsd").is_ok_and(|found| is_our_program(&found)) {
        "gsd".into()
    } else {
        own_path()
    }
}

pub(crate) fn install(scope: &Scope, agent: Agent, options: Options) -> Result<Plan> {
    let (host, program, mut plan) = (agent.host(), program(), Plan::default());
    let mod_files = scope
        .mod_files(host, &program)?
        .into_iter()
        .filter(|(path, _)| options.auto || path.exists());
    for (path, text) in scope.command_files(host)?.into_iter().chain(mod_files) {
        plan.own_file(path, Some(text))?;
    }
    let files = if options.no_hooks && !options.statusline {
        Vec::new()
    } else {
        scope.settings_files(host)?
    };
    let mut opened = Vec::new();
    for path in files
        .into_iter()
        .take(if options.statusline { 2 } else { 1 })
    {
        let before = read_exact(&path)?;
        opened.push((Settings::parse(before.as_deref(), &path)?, path, before));
    }
    if let (Some(hooks), Some((settings, path, _)), false) =
        (&host.hooks, opened.first(), options.no_hooks)
    {
        add_hooks(settings, hooks, scope, agent, options, &program)
            .map_err(|error| error.in_file(path.display()))?;
    }
    if options.statusline
        && agent == Agent::Claude
        && let Some((settings, ..)) = opened
            .iter()
            .rfind(|(settings, ..)| settings.status_line().is_some())
            .or(opened.first())
    {
        let kept = settings
            .status_line()
            .and_then(|line| users_status_line(line).unwrap_or(Some(line.to_owned())));
        // A project's status line hides the user's own, so that one is looked up each time.
        let beside = kept.map_or(
            if scope.global { "" } else { " --with-user" }.to_owned(),
            |line| format!(" --with {}", text::shell_word(&line)),
        );
        settings.set_status_line(Some(&format!(
            "{} statusline{beside}",
            text::shell_word(&program)
        )));
    }
    for (settings, path, before) in opened
        .into_iter()
        .filter(|(settings, ..)| !settings.is_empty())
    {
        plan.shared_file(path, before, Some(settings.text()));
    }
    if host.hooks.is_some() {
        switch_on(scope, options, &mut plan)?;
    }
    plan.notes = notes(host, options, &program);
    Ok(plan)
}

fn add_hooks(
    settings: &Settings,
    hooks: &Hooks,
    scope: &Scope,
    agent: Agent,
    options: Options,
    program: &str,
) -> Result<()> {
    let present = settings.hooks();
    for (event, name) in hooks.events {
        let is_wanted = match event {
            Event::PostToolUse => options.commit_reminder,
            Event::PreToolUse => options.auto,
            // Only Claude Code tells this hook which jobs are running.
            Event::Stop => options.auto || agent == Agent::Claude,
            _ => true,
        };
        let which_agent = if agent == Agent::Claude {
            String::new()
        } else {
            format!(" --agent {}", agent.name())
        };
        let command = format!(
            "{} hook {}{which_agent} --origin {}",
            text::shell_word(program),
            event.name(),
            if scope.global { "user" } else { "project" }
        );
        let seconds = if *event == Event::Stop { 180 } else { 20 };
        let handlers = json!([{"type": "command", "command": command, "timeout": seconds * hooks.timeout_units_per_second}]);
        let group = if *event == Event::PostToolUse {
            json!({"matcher": hooks.shell_tool, "hooks": handlers})
        } else {
            json!({"hooks": handlers})
        };
        if is_wanted || present.iter().any(|(known, _)| known == name) {
            settings.set_hook(name, &group)?;
        }
    }
    Ok(())
}

/// For a status line that is ours, the user's own that it wraps.
pub(crate) fn users_status_line(command: &str) -> Option<Option<String>> {
    Some(
        gsd_arguments(command, "statusline")?
            .into_iter()
            .skip_while(|word| word != "--with")
            .nth(1),
    )
}

/// The hooks do nothing until their setting is on.
fn switch_on(scope: &Scope, options: Options, plan: &mut Plan) -> Result<()> {
    let wants_threshold =
        options.auto && (scope.global || scope.project.settings().threshold.is_none());
    if !options.commit_reminder && !wants_threshold {
        return Ok(());
    }
    let path = scope.own_settings_file()?;
    let before = read_exact(&path)?;
    let refuse = |why: String| {
        Error::invalid(format!("{why}, so it was left alone"))
            .in_file(path.display())
            .hint("mend it, then try again")
    };
    let mut document: toml_edit::DocumentMut = before
        .as_deref()
        .unwrap_or_default()
        .parse()
        .map_err(|cause: toml_edit::TomlError| refuse(cause.message().to_owned()))?;
    let wanted = [
        (
            "hooks",
            "commit_reminder",
            toml_edit::value(true),
            options.commit_reminder,
        ),
        (
            "auto",
            "threshold",
            toml_edit::value("75%"),
            wants_threshold,
        ),
    ];
    for (section, key, value, _) in wanted.into_iter().filter(|(.., is_wanted)| *is_wanted) {
        let table = document
            .entry(section)
            .or_insert(toml_edit::table())
            .as_table_like_mut()
            .ok_or_else(|| refuse(format!("`{section}` is not a table")))?;
        if table
            .get(key)
            .is_none_or(|current| current.as_bool() == Some(false))
        {
            table.insert(key, value);
        }
    }
    plan.shared_file(path, before, Some(document.to_string()));
    Ok(())
}

fn notes(host: &Host, options: Options, program: &str) -> Vec<String> {
    let (title, has_hooks) = (host.title, host.hooks.is_some() && !options.no_hooks);
    let notes = [
        (true, format!("In {title}, pause with {}.", host.invocation)),
        (
            program != "gsd",
            format!(
                "The commands need this program on PATH as `gsd`, and it is not there. Hooks use its full path, {program}."
            ),
        ),
        (
            has_hooks && host.agent == Agent::Codex,
            "Codex runs the hooks once you have trusted them: open /hooks there.".into(),
        ),
        (
            host.hooks.is_none() && (options.auto || options.commit_reminder),
            format!("{title} gets no hooks, so --auto and --commit-reminder do nothing there."),
        ),
        (
            has_hooks && options.auto && host.agent != Agent::Claude,
            format!(
                "{title} cannot be cleared from outside: after a handoff you are asked to type /clear."
            ),
        ),
        (
            options.statusline && host.agent != Agent::Claude,
            format!("{title} has no status line to add to."),
        ),
    ];
    notes
        .into_iter()
        .filter_map(|(applies, note)| applies.then_some(note))
        .collect()
}

pub(crate) fn uninstall(scope: &Scope, agent: Agent) -> Result<Plan> {
    let (host, mut plan) = (agent.host(), Plan::default());
    for (path, _) in scope
        .command_files(host)?
        .into_iter()
        .chain(scope.mod_files(host, "gsd")?)
    {
        plan.own_file(path, None)?;
    }
    for path in scope.settings_files(host)? {
        let Some(current) = read_exact(&path)? else {
            continue;
        };
        let settings = Settings::parse(Some(&current), &path)?;
        settings.remove_hooks();
        if let Some(own) = settings.status_line().and_then(users_status_line) {
            settings.set_status_line(own.as_deref());
        }
        if settings.text() != current && !current.trim().is_empty() {
            let after = scope
                .original(&path, Some(&current))
                .unwrap_or_else(|| (!settings.is_empty()).then(|| settings.text()));
            plan.shared_file(path, Some(current), after);
        }
    }
    let is_installed = |other: &Host| {
        scope
            .command_files(other)
            .is_ok_and(|files| files[0].0.exists())
    };
    let path = scope.own_settings_file()?;
    let current = read_exact(&path)?;
    if !HOSTS
        .iter()
        .any(|other| other.agent != agent && other.hooks.is_some() && is_installed(other))
        && let Some(original) = scope.original(&path, current.as_deref())
    {
        plan.shared_file(path, current, original);
    }
    Ok(plan)
}

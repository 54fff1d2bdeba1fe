//! What is installed, what is broken, and how to mend it.

use super::hook_settings::Settings;
use super::{Scope, git_hook, is_our_program, own_path, read_exact};
use crate::agents::hosts::{Agent, Event, HOSTS, Host};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text;
use crate::git;
use crate::hooks::FAILURE_LOG;
use crate::memory::approvals as verify;
use crate::memory::notices;
use crate::project::Project;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Check {
    pub subject: String,
    pub ok: bool,
    pub detail: String,
    pub mend: Option<String>,
}

/// The result of `gsd doctor`.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Diagnosis {
    pub version: u32,
    pub checks: Vec<Check>,
}

impl Diagnosis {
    fn add(&mut self, subject: &str, outcome: Result<String>) {
        let (ok, detail, mend) = outcome.map_or_else(
            |error| (false, error.to_string(), error.hint),
            |detail| (true, detail, None),
        );
        self.checks.push(Check {
            subject: subject.to_owned(),
            ok,
            detail,
            mend,
        });
    }

    pub fn of(project: &Project) -> Self {
        let mut found = Self {
            version: 1,
            checks: Vec::new(),
        };
        let mut events = Vec::new();
        let mut installed = Vec::new();
        for (host, global) in HOSTS.iter().flat_map(|host| [(host, false), (host, true)]) {
            let subject = format!(
                "{} ({})",
                host.title,
                if global { "user" } else { "project" }
            );
            installed.extend(
                agent(&Scope { project, global }, host, &mut events)
                    .transpose()
                    .map(|outcome| (subject, outcome)),
            );
        }
        found.add("gsd", program(!installed.is_empty()));
        let version = git::version(&project.root);
        found.add(
            "git",
            project.git_trouble().map_or(version, |trouble| {
                Err(Error::git(trouble.to_string()).hint("make `git status` work here"))
            }),
        );
        found.add("handoff", handoff(project));
        if installed.is_empty() {
            found.add(
                "agents",
                Ok("none is set up; try `gsd install claude`".into()),
            );
        }
        installed
            .into_iter()
            .for_each(|(subject, outcome)| found.add(&subject, outcome));
        if project.repo.is_some() && project.git_trouble().is_none() {
            found.add("pre-commit", pre_commit(project));
        }
        let settings = project.settings();
        let mut problems: Vec<(&str, String, String)> = settings
            .warnings
            .iter()
            .map(|warning| ("settings", warning.to_string(), "edit that line".into()))
            .collect();
        let switched_on = [
            (settings.threshold.is_some(), Event::PreToolUse, "--auto"),
            (
                settings.commit_reminder,
                Event::PostToolUse,
                "--commit-reminder",
            ),
        ];
        for (_, event, flag) in switched_on
            .into_iter()
            .filter(|(is_on, event, _)| *is_on && !events.is_empty() && !events.contains(event))
        {
            problems.push((
                "settings",
                format!(
                    "a setting needs the {} hook, which no agent has",
                    event.name()
                ),
                format!("run `gsd install AGENT {flag}`"),
            ));
        }
        if settings
            .project_brief_command
            .as_ref()
            .is_some_and(|command| !verify::is_approved(project, command))
        {
            problems.push((
                "settings",
                "the project's auto.command is not approved on this checkout".into(),
                "run `gsd verify` to see and approve it".into(),
            ));
        }
        let dismiss = || "deal with the cause, then run `gsd doctor --dismiss`".to_owned();
        let log = std::fs::read_to_string(
            crate::memory::shelf::Shelf::of(project)
                .dir
                .join(FAILURE_LOG),
        )
        .unwrap_or_default();
        problems.extend(
            log.lines()
                .rev()
                .take(5)
                .map(|failure| ("hook failure", failure.to_owned(), dismiss())),
        );
        problems.extend(
            notices::all(project)
                .into_iter()
                .map(|notice| ("automatic handoff", notice, dismiss())),
        );
        problems.into_iter().for_each(|(subject, what, mend)| {
            found.add(subject, Err(Error::invalid(what).hint(mend)))
        });
        found
    }
}

fn program(is_needed: bool) -> Result<String> {
    let mend = format!("put the folder of {} first on PATH", own_path());
    match which::which("gsd") {
        Ok(found) if is_our_program(&found) => Ok(format!(
            "{} on PATH at {}",
            env!("CARGO_PKG_VERSION"),
            found.display()
        )),
        Ok(found) => Err(Error::invalid(format!(
            "another program named gsd comes first on PATH: {}",
            found.display()
        ))
        .hint(mend)),
        Err(_) if is_needed => {
            Err(Error::invalid("not on PATH, so the slash commands cannot run it").hint(mend))
        }
        Err(_) => Ok(format!("{}, not on PATH", env!("CARGO_PKG_VERSION"))),
    }
}

fn handoff(project: &Project) -> Result<String> {
    let loaded = crate::memory::load::load(project)?;
    let open = format!(
        "{} open",
        text::count(loaded.handoff.open_items().count(), "item")
    );
    loaded.damage.map_or(
        Ok(if loaded.exists {
            open
        } else {
            "none yet".into()
        }),
        Err,
    )
}

fn pre_commit(project: &Project) -> Result<String> {
    let path = git_hook::hook_file(&Scope {
        project,
        global: false,
    })?;
    match git_hook::read_hook(&path)
        .as_deref()
        .and_then(git_hook::without_block)
    {
        None => Ok("not installed; `gsd install git` adds it".into()),
        Some(_)
            if cfg!(windows)
                || path
                    .metadata()
                    .is_ok_and(|metadata| files::is_executable(&metadata)) =>
        {
            Ok(format!("installed in {}", project.relative(&path)))
        }
        Some(_) => Err(Error::invalid("not executable, so git skips it")
            .in_file(path.display())
            .hint("run `gsd install git`")),
    }
}

/// `None` when nothing of ours is there. Adds the events that it has hooks for.
fn agent(scope: &Scope, host: &Host, events: &mut Vec<Event>) -> Result<Option<String>> {
    let reinstall = format!(
        "run `gsd install {}{}`",
        host.agent.name(),
        if scope.global { " --global" } else { "" }
    );
    let files = scope.command_files(host)?;
    let has_commands = files.iter().any(|(path, _)| path.exists());
    let mut hooks = Vec::new();
    for path in scope.settings_files(host)? {
        match read_exact(&path).and_then(|text| Settings::parse(text.as_deref(), &path)) {
            Ok(settings) if has_commands && settings.value["disableAllHooks"] == true => {
                return Err(Error::invalid("disableAllHooks switches the hooks off")
                    .in_file(path.display())
                    .hint("remove that setting"));
            }
            Ok(settings) => hooks.extend(settings.hooks()),
            Err(error) if has_commands => return Err(error),
            Err(_) => {}
        }
    }
    if !has_commands && hooks.is_empty() {
        return Ok(None);
    }
    if let Some((path, _)) = files.iter().find(|(path, text)| {
        files::read_text(path)
            .ok()
            .flatten()
            .is_none_or(|found| found.content != *text)
    }) {
        return Err(Error::invalid("missing, edited or from another version")
            .in_file(path.display())
            .hint(reinstall));
    }
    let programs = hooks
        .iter()
        .filter_map(|(_, command)| shlex::split(command)?.into_iter().next());
    if let Some(program) = programs
        .into_iter()
        .find(|program| program != "gsd" && which::which(program).is_err())
    {
        return Err(
            Error::invalid(format!("a hook runs {program}, which is gone")).hint(reinstall),
        );
    }
    let present: Vec<Event> = host
        .hooks
        .iter()
        .flat_map(|table| table.events)
        .filter(|(_, name)| hooks.iter().any(|(known, _)| known == name))
        .map(|(event, _)| *event)
        .collect();
    events.extend(&present);
    let lacks_mod = host.agent == Agent::Claude
        && present.contains(&Event::PreToolUse)
        && scope
            .mod_files(host, "gsd")?
            .iter()
            .any(|(path, _)| !path.exists());
    if lacks_mod {
        return Err(Error::invalid("the mod that clears the session is missing")
            .hint(format!("{reinstall} with --auto")));
    }
    let names: Vec<String> = present.into_iter().map(Event::name).collect();
    Ok(Some(format!(
        "commands; {}",
        if names.is_empty() {
            "no hooks".into()
        } else {
            format!("hooks: {}", names.join(", "))
        }
    )))
}

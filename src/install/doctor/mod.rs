//! What is installed, what is broken, and how to fix it.

mod agent;
mod planning;

use super::scope::{InstallScope, Reach};
use super::{git_hook, merge_driver, private, program};
use crate::agents::{self, Event};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::git;
use crate::memory::{self, approvals, hook_failures, notices, privacy};
use crate::project::Project;
use agent::Installation;
use schemars::JsonSchema;
use serde::Serialize;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const SHOWN_FAILURES: usize = 5;

pub(crate) struct DoctorRequest {
    /// Clear the hook failures and the automatic handoff's notices first.
    pub dismiss: bool,
}

/// The result of `gsd doctor`.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Diagnosis {
    pub version: u32,
    pub checks: Vec<DoctorCheck>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Check")]
pub(crate) struct DoctorCheck {
    pub subject: String,
    pub ok: bool,
    pub detail: String,
    pub mend: Option<String>,
}

pub(crate) fn run(request: &DoctorRequest, project: &Project) -> Result<Diagnosis> {
    if request.dismiss {
        notices::dismiss(project)?;
        hook_failures::dismiss(project)?;
    }
    let installations = agent::installations(project);
    let mut diagnosis = Diagnosis {
        version: 1,
        checks: Vec::new(),
    };
    diagnosis.add("gsd", check_program(&installations));
    diagnosis.add("git", check_git(project));
    for health in planning::check(project) {
        diagnosis.add("planning folder", health);
    }
    diagnosis.add("handoff", check_handoff(project));
    if installations.is_empty() {
        let advice = format!("none is set up; try `gsd install {}`", agents::DEFAULT.name);
        diagnosis.add("agents", Ok(advice));
    }
    for installation in &installations {
        diagnosis.add(&installation.subject, installation.health.clone());
    }
    if let Some(repo) = &project.repo
        && project.git_trouble().is_none()
    {
        diagnosis.add("pre-commit", check_pre_commit(project));
        diagnosis.add("merge driver", merge_driver::check(project, repo));
        if privacy::is_on(project) {
            let reach = Reach::Private;
            diagnosis.add(
                "private use",
                private::check(&InstallScope { project, reach }),
            );
        }
    }
    diagnosis.add_settings_problems(project, &installations);
    diagnosis.add_logged_problems(project);
    Ok(diagnosis)
}

impl Diagnosis {
    pub fn is_healthy(&self) -> bool {
        self.checks.iter().all(|check| check.ok)
    }

    /// `health` describes what is in order, or is the fault with its fix.
    fn add(&mut self, subject: &str, health: Result<String>) {
        let subject = subject.to_owned();
        self.checks.push(match health {
            Ok(detail) => DoctorCheck {
                subject,
                ok: true,
                detail,
                mend: None,
            },
            Err(error) => DoctorCheck {
                subject,
                ok: false,
                detail: error.to_string(),
                mend: error.hint,
            },
        });
    }

    fn add_problem(&mut self, subject: &str, detail: String, fix: &str) {
        self.checks.push(DoctorCheck {
            subject: subject.to_owned(),
            ok: false,
            detail,
            mend: Some(fix.to_owned()),
        });
    }

    fn add_settings_problems(&mut self, project: &Project, installations: &[Installation]) {
        let settings = project.settings();
        for warning in &settings.warnings {
            self.add_problem("settings", warning.to_string(), "edit that line");
        }
        if settings.threshold.is_some() {
            self.require_hook(installations, Event::PreToolUse, "--auto");
        }
        if settings.commit_reminder {
            self.require_hook(installations, Event::PostToolUse, "--commit-reminder");
        }
        if let Some(command) = &settings.project_brief_command
            && !approvals::is_approved(project, command)
        {
            let detail = "the project's auto.command is not approved on this checkout";
            let fix = "run `gsd verify` to see and approve it";
            self.add_problem("settings", detail.into(), fix);
        }
    }

    /// With no hooks in any settings, nothing is missing: they may come from the plugin.
    fn require_hook(&mut self, installations: &[Installation], event: Event, flag: &str) {
        let hooked: Vec<Event> = installations
            .iter()
            .flat_map(|installation| installation.events.iter().copied())
            .collect();
        if hooked.is_empty() || hooked.contains(&event) {
            return;
        }
        let name = event.name();
        let detail = format!("a setting needs the {name} hook, which no agent has");
        let fix = format!("run `gsd install AGENT {flag}`");
        self.add_problem("settings", detail, &fix);
    }

    fn add_logged_problems(&mut self, project: &Project) {
        let fix = "deal with the cause, then run `gsd doctor --dismiss`";
        for failure in hook_failures::latest(project, SHOWN_FAILURES) {
            self.add_problem("hook failure", failure, fix);
        }
        for notice in notices::all(project) {
            self.add_problem("automatic handoff", notice, fix);
        }
    }
}

fn check_program(installations: &[Installation]) -> Result<String> {
    let fault = match which::which(program::BARE_NAME) {
        Ok(found) if program::is_ours(&found) => {
            return Ok(format!("{VERSION} on PATH at {}", found.display()));
        }
        Ok(found) => format!(
            "another program named gsd comes first on PATH: {}",
            found.display()
        ),
        Err(_) if installations.is_empty() => return Ok(format!("{VERSION}, not on PATH")),
        Err(_) => "not on PATH, so the slash commands cannot run it".into(),
    };
    let fix = format!("put the folder of {} first on PATH", program::own_path());
    Err(Error::program(fault).hint(fix))
}

fn check_git(project: &Project) -> Result<String> {
    let version = git::version(&project.root)?;
    if git::version_number(&version).is_some_and(|number| number < git::OLDEST_VERSION) {
        let (major, minor) = git::OLDEST_VERSION;
        let fix = format!("install git {major}.{minor} or newer");
        return Err(Error::git(format!("{version} is too old")).hint(fix));
    }
    match project.git_trouble() {
        Some(trouble) => Err(Error::git(trouble.to_string()).hint("make `git status` work here")),
        None => Ok(version),
    }
}

fn check_handoff(project: &Project) -> Result<String> {
    let loaded = memory::load(project)?;
    if let Some(damage) = loaded.damage {
        return Err(damage);
    }
    if !loaded.exists {
        return Ok("none yet".into());
    }
    let open = loaded.handoff.open_items().count();
    Ok(format!("{} open", text::count(open, "item")))
}

fn check_pre_commit(project: &Project) -> Result<String> {
    let reach = Reach::Project.within(project);
    let scope = InstallScope { project, reach };
    let path = git_hook::hook_file(&scope)?;
    if !git_hook::has_block(&path) {
        let reason = git_hook::reason_to_leave(&scope, &path);
        let advice = reason.as_deref().unwrap_or("`gsd install git` adds it");
        return Ok(format!("not installed; {advice}"));
    }
    if !git_hook::is_executable(&path) {
        return Err(Error::invalid("not executable, so git skips it")
            .in_file(path.display())
            .hint("run `gsd install git`"));
    }
    Ok(format!("installed in {}", project.relative(&path)))
}

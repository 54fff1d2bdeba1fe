//! `gsd install`, `uninstall` and `doctor`.

use super::console::Console;
use super::{Answer, Output};
use crate::agents::hosts::{Agent, HOSTS};
use crate::base::error::Result;
use crate::base::files;
use crate::hooks::FAILURE_LOG;
use crate::install::doctor::Diagnosis;
use crate::install::{Plan, Scope, agent, git_hook};
use crate::memory::notices;
use crate::project::Project;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Where {
    /// Agents, or git for the pre-commit check
    #[arg(required = true, value_name = "TARGET", value_parser = ["claude", "codex", "gemini", "opencode", "cursor", "git"])]
    targets: Vec<String>,
    /// For every project of this user
    #[arg(long)]
    global: bool,
    /// List the changes, and make none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub(super) struct Install {
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    options: agent::Options,
}

#[derive(clap::Args)]
pub(super) struct Doctor {
    /// Clear the hook failures and the automatic handoff's notices first
    #[arg(long)]
    dismiss: bool,
    #[command(flatten)]
    output: Output,
}

pub(super) fn install(args: &Install, project: &Project, console: &Console) -> Result<Answer> {
    let plan = |scope: &Scope, agent: Option<Agent>| {
        agent.map_or_else(
            || git_hook::install(scope),
            |agent| agent::install(scope, agent, args.options),
        )
    };
    let answer = carry_out(&args.place, true, &plan, project, console)?;
    if !args.place.global
        && !args.place.dry_run
        && args.place.targets.iter().any(|target| target != "git")
    {
        // From now on the hooks act here, even before the first pause.
        files::create_dir(&crate::memory::shelf::Shelf::of(project).dir)?;
    }
    Ok(answer)
}

pub(super) fn uninstall(args: &Where, project: &Project, console: &Console) -> Result<Answer> {
    carry_out(
        args,
        false,
        &|scope, agent| {
            agent.map_or_else(
                || git_hook::uninstall(scope),
                |agent| agent::uninstall(scope, agent),
            )
        },
        project,
        console,
    )
}

type Planner<'a> = &'a dyn Fn(&Scope, Option<Agent>) -> Result<Plan>;

fn carry_out(
    args: &Where,
    is_install: bool,
    planner: Planner,
    project: &Project,
    console: &Console,
) -> Result<Answer> {
    let scope = Scope {
        project,
        global: args.global,
    };
    let plan = |target: &String| {
        planner(
            &scope,
            HOSTS
                .iter()
                .map(|host| host.agent)
                .find(|agent| agent.name() == *target),
        )
    };
    // A refusal for any target comes before the first write. Targets share a file, so each is then planned afresh.
    args.targets
        .iter()
        .try_for_each(|target| plan(target)?.check(&scope))?;
    let (mut changes, mut notes): (Vec<(&str, PathBuf)>, Vec<String>) = Default::default();
    for target in &args.targets {
        let plan = plan(target)?;
        if !args.dry_run {
            plan.apply(&scope, is_install)?;
        }
        changes.extend(
            plan.rename
                .map(|(from, to)| ("move", if is_install { to } else { from })),
        );
        let verb = |change: &crate::install::Change| {
            if change.after.is_none() {
                "remove"
            } else if change.before.is_none() {
                "create"
            } else {
                "update"
            }
        };
        changes.extend(
            plan.changes
                .iter()
                .map(|change| (verb(change), change.path.clone())),
        );
        notes.extend(
            plan.notes
                .into_iter()
                .filter(|note| !notes.contains(note))
                .collect::<Vec<_>>(),
        );
    }
    if args.output.is_json() {
        let changes: Vec<_> = changes
            .iter()
            .map(|(verb, path)| serde_json::json!({"change": verb, "path": project.relative(path)}))
            .collect();
        return console
            .json(&serde_json::json!({"version": 1, "dry_run": args.dry_run, "changes": changes, "notes": notes}));
    }
    let line = |(verb, path): &(&str, PathBuf)| {
        format!(
            "{} {}",
            if args.dry_run {
                format!("would {verb}")
            } else {
                format!("{verb}d")
            },
            project.relative(path)
        )
    };
    let lines = changes
        .iter()
        .map(line)
        .chain(changes.is_empty().then(|| "Nothing to change.".to_owned()))
        .chain(notes);
    console.line(&lines.collect::<Vec<_>>().join("\n"))
}

pub(super) fn doctor(args: &Doctor, project: &Project, console: &Console) -> Result<Answer> {
    if args.dismiss {
        notices::dismiss(project)?;
        files::remove(
            &crate::memory::shelf::Shelf::of(project)
                .dir
                .join(FAILURE_LOG),
        )?;
    }
    let diagnosis = Diagnosis::of(project);
    if args.output.is_json() {
        console.json(&diagnosis)?;
    }
    for check in diagnosis.checks.iter().filter(|_| !args.output.is_json()) {
        let mend = check
            .mend
            .as_ref()
            .map(|mend| format!("\n        → {mend}"))
            .unwrap_or_default();
        console.line(&format!(
            "{:<7} {}: {}{mend}",
            if check.ok { "ok" } else { "BROKEN" },
            check.subject,
            check.detail
        ))?;
    }
    Ok(diagnosis.checks.iter().all(|check| check.ok).into())
}

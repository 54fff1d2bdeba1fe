//! `gsd verify`.

use super::console::{self, Console};
use super::{Answer, Output};
use crate::base::error::{Error, Result};
use crate::base::process;
use crate::base::text;
use crate::handoff::{Item, Status};
use crate::memory::approvals::{self as verify, Run};
use crate::project::Project;
use crate::report::Report;
use crate::rules::Priority;
use schemars::JsonSchema;
use serde::Serialize;
use std::time::Duration;

const SHOWN_LINES: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The items to verify [default: every done item that has a command]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Approve commands that were not entered on this checkout
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Passed,
    Failed,
    TimedOut,
    NotApproved,
}

#[derive(Serialize, JsonSchema)]
struct Check {
    id: String,
    command: String,
    outcome: Outcome,
    /// The end of what it printed.
    output: String,
}

/// The result of `gsd verify`.
#[derive(Serialize, JsonSchema)]
pub(super) struct Verification {
    version: u32,
    ok: bool,
    results: Vec<Check>,
    contradictions: Vec<String>,
}

pub(super) fn run(args: &Args, project: &Project, console: &Console) -> Result<Answer> {
    let handoff = crate::memory::load::load(project)?.handoff;
    let items: Vec<&Item> = match args.ids.as_slice() {
        [] => handoff
            .in_flight
            .iter()
            .filter(|item| item.status == Status::Done && item.verify.is_some())
            .collect(),
        ids => ids
            .iter()
            .map(|id| Ok(&handoff.in_flight[handoff.find(id)?]))
            .collect::<Result<_>>()?,
    };
    if let Some(item) = items.iter().find(|item| item.verify.is_none()) {
        return Err(
            Error::invalid(format!("`{}` has no verify command", item.id)).hint(format!(
                "give it one with `gsd edit {} --status {} --verify COMMAND`",
                item.id,
                item.status.name()
            )),
        );
    }
    if let Some(command) = &project.settings().project_brief_command {
        is_allowed(
            command,
            "the project's setting auto.command",
            args,
            project,
            console,
        )?;
    }
    let mut results = Vec::new();
    for (item, command) in items
        .iter()
        .filter_map(|item| Some((item, item.verify.as_ref()?)))
    {
        let (outcome, output) = if is_allowed(command, &item.id, args, project, console)? {
            execute(command, project)?
        } else {
            (Outcome::NotApproved, String::new())
        };
        if !args.output.is_json() {
            let word = ["passed", "FAILED", "TIMED OUT", "NOT RUN"][outcome as usize];
            console.line(&format!(
                "{word:<9} {}  {}  ({})",
                item.id,
                text::one_line(&item.item),
                text::one_line(command)
            ))?;
            output
                .lines()
                .filter(|_| outcome != Outcome::Passed)
                .for_each(|line| console.say(&format!("    {line}")));
        }
        results.push(Check {
            id: item.id.clone(),
            command: command.clone(),
            outcome,
            output,
        });
    }

    // The commands may have changed the tree, and it is the tree they leave that their results describe.
    let project = &project.refreshed()?;
    for check in results
        .iter()
        .filter(|check| check.outcome != Outcome::NotApproved)
    {
        let run = Run {
            passed: check.outcome == Outcome::Passed,
            at: project.now,
            tree: verify::tree_fingerprint(project),
        };
        console.warn(&Vec::from_iter(
            verify::remember(project, &check.command, &run)
                .err()
                .map(|error| error.to_string()),
        ));
    }
    let rows = Report::build(project, false)?
        .rows
        .into_iter()
        .filter(|row| row.priority == Priority::Contradiction);
    let contradictions: Vec<String> = rows
        .map(|row| text::one_line(&format!("{} {}: {}", row.id, row.item, row.status)))
        .collect();
    let passed = results
        .iter()
        .filter(|check| check.outcome == Outcome::Passed)
        .count();
    let ok = passed == results.len() && contradictions.is_empty();
    if args.output.is_json() {
        console.json(&Verification {
            version: 1,
            ok,
            results,
            contradictions,
        })?;
    } else {
        contradictions
            .iter()
            .try_for_each(|row| console.line(&format!("⛔ {row}")).map(drop))?;
        console.line(&format!(
            "{passed} of {} passed; {}",
            text::count(results.len(), "command"),
            text::count(contradictions.len(), "contradiction")
        ))?;
    }
    Ok(ok.into())
}

fn is_allowed(
    command: &str,
    owner: &str,
    args: &Args,
    project: &Project,
    console: &Console,
) -> Result<bool> {
    if verify::is_approved(project, command) {
        return Ok(true);
    }
    // Escaped, not dropped: whoever approves a command must see all of it.
    let shown: String = command
        .chars()
        .map(|c| {
            if matches!(c, '"' | '\'' | '\\') {
                c.to_string()
            } else {
                c.escape_debug().to_string()
            }
        })
        .collect();
    console.say(&format!(
        "The command of {owner} was not entered on this checkout:\n    {shown}"
    ));
    let approved = args.yes || (console.can_prompt() && console::confirm("Allow it to run?")?);
    if approved {
        console.warn(&Vec::from_iter(
            verify::approve(project, &[command.to_owned()])
                .err()
                .map(|error| error.to_string()),
        ));
    } else if !console.can_prompt() {
        console.say("Read it, then run `gsd verify` in a terminal, or with --yes.");
    }
    Ok(approved)
}

fn execute(command: &str, project: &Project) -> Result<(Outcome, String)> {
    let mut shell = process::shell(command);
    shell.current_dir(&project.root);
    let finished = process::run(
        shell,
        b"",
        Duration::from_secs(project.settings().verify_timeout),
    )?;
    let lines: Vec<&str> = finished
        .stdout
        .lines()
        .chain(finished.stderr.lines())
        .collect();
    let outcome = finished.status.map_or(Outcome::TimedOut, |status| {
        if status.success() {
            Outcome::Passed
        } else {
            Outcome::Failed
        }
    });
    Ok((
        outcome,
        lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n"),
    ))
}

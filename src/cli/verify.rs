//! `gsd verify`.

use super::console::Console;
use super::{Answer, Output, prompt};
use crate::base::error::Result;
use crate::base::text::{count, one_line};
use crate::ops::verify::{self, CommandOutcome, CommandResult, ItemCommand, Verification};
use crate::project::Project;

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

pub(super) fn run(args: &Args, project: &Project, console: &Console) -> Result<Answer> {
    let commands = verify::commands(project, &args.ids)?;
    // The automatic handoff runs in a hook, which cannot ask, so its command is approved here.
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
    for item in &commands {
        let result = if is_allowed(&item.command, &item.id, args, project, console)? {
            verify::run(project, item)?
        } else {
            verify::not_approved(item)
        };
        if !args.output.is_json() {
            print_result(item, &result, console)?;
        }
        results.push(result);
    }

    let verification = verify::conclude(project, results)?;
    console.warn(&verification.warnings);
    if args.output.is_json() {
        console.json(&verification)?;
    } else {
        print_conclusion(&verification, console)?;
    }
    Ok(verification.ok.into())
}

fn is_allowed(
    command: &str,
    owner: &str,
    args: &Args,
    project: &Project,
    console: &Console,
) -> Result<bool> {
    if !verify::needs_approval(project, command) {
        return Ok(true);
    }
    console.say(&format!(
        "The command of {owner} was not entered on this checkout:"
    ));
    console.say(&format!("    {}", with_visible_controls(command)));
    if !args.yes && !prompt::is_possible() {
        console.say("Read it, then run `gsd verify` in a terminal, or with --yes.");
        return Ok(false);
    }
    let is_approved = args.yes || prompt::confirm("Allow it to run?")?;
    if is_approved {
        console.warn(&verify::approve(project, command));
    }
    Ok(is_approved)
}

/// Escaped, not dropped: whoever approves a command must see all of it.
fn with_visible_controls(command: &str) -> String {
    let mut shown = String::new();
    for c in command.chars() {
        match c {
            '"' | '\'' | '\\' => shown.push(c),
            _ => shown.extend(c.escape_debug()),
        }
    }
    shown
}

fn print_result(item: &ItemCommand, result: &CommandResult, console: &Console) -> Result<()> {
    let word = match result.outcome {
        CommandOutcome::Passed => "passed",
        CommandOutcome::Failed => "FAILED",
        CommandOutcome::TimedOut => "TIMED OUT",
        CommandOutcome::NotApproved => "NOT RUN",
    };
    let (text, command) = (one_line(&item.item_text), one_line(&item.command));
    console.line(&format!("{word:<9} {}  {text}  ({command})", item.id))?;
    if result.outcome != CommandOutcome::Passed {
        for line in result.output.lines() {
            console.say(&format!("    {line}"));
        }
    }
    Ok(())
}

fn print_conclusion(verification: &Verification, console: &Console) -> Result<()> {
    for contradiction in &verification.contradictions {
        console.line(&format!("⛔ {contradiction}"))?;
    }
    console.line(&format!(
        "{} of {} passed; {}",
        verification.passed(),
        count(verification.results.len(), "command"),
        count(verification.contradictions.len(), "contradiction")
    ))
}

//! `gsd recover`.

use super::console::Console;
use super::{Answer, Output, prompt};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::ops::recover::{self, RecoverRequest, Recovery};
use crate::project::Project;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files or folders to bring back [default: what resume reports as lost]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the files under this folder instead of into the project
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,
    /// Overwrite files that have been edited since
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    output: Output,
}

pub(super) fn run(args: Args, project: &Project, console: &Console) -> Result<Answer> {
    let files = recover::plan(
        project,
        &RecoverRequest {
            paths: args.paths,
            to: args.to,
        },
    )?;
    let mut recovery = Recovery {
        version: 1,
        restored: Vec::new(),
        skipped: Vec::new(),
    };
    for file in &files {
        if file.has_newer_edits && !args.force && !may_overwrite(&file.name)? {
            recovery.skipped.push(file.name.clone());
        } else {
            recover::restore(file)?;
            recovery.restored.push(file.name.clone());
        }
    }

    if args.output.is_json() {
        console.json(&recovery)?;
    } else if files.is_empty() {
        console.line("Nothing is lost. Name a path to bring back its saved copy all the same.")?;
    } else {
        for name in &recovery.restored {
            console.line(&format!("restored {}", text::one_line(name)))?;
        }
    }
    if recovery.skipped.is_empty() {
        return Ok(Answer::Yes);
    }
    let skipped = text::some_of(&recovery.skipped, 10);
    Err(
        Error::refused(format!("newer edits were not overwritten: {skipped}"))
            .hint("compare with `--to DIR`, or overwrite with `--force`"),
    )
}

fn may_overwrite(name: &str) -> Result<bool> {
    Ok(prompt::is_possible()
        && prompt::confirm(&format!("{name} has newer edits. Overwrite them?"))?)
}

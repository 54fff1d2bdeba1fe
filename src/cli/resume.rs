//! `gsd resume` and `gsd drift`.

use super::console::Console;
use super::{Answer, Output};
use crate::base::error::Result;
use crate::ops::resume;
use crate::project::Project;
use crate::render::{self, json, markdown, table};
use crate::report::Listing;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ReportFormat {
    #[default]
    #[value(alias = "text")]
    Table,
    /// Short, for agents
    #[value(alias = "md")]
    Markdown,
    Json,
}

#[derive(Default, clap::Args)]
pub(super) struct Args {
    /// How to print the report
    #[arg(long, default_value = "table")]
    format: ReportFormat,
    /// Unfold the counted rows, and show each row's evidence and action
    #[arg(long)]
    all: bool,
    /// Exit 1 if there is a contradiction
    #[arg(long)]
    strict: bool,
}

pub(super) fn run(args: &Args, project: &Project, console: &Console) -> Result<Answer> {
    let listing = if args.all {
        Listing::Full
    } else {
        Listing::Folded
    };
    let report = resume::report(project, listing)?;
    match args.format {
        ReportFormat::Json => console.json(&json::report(&report))?,
        ReportFormat::Markdown => console.print(&markdown::render(&report, None))?,
        ReportFormat::Table => {
            // First, so that the Next line is the last one on a screen.
            console.warn(&report.warnings);
            console.print(&table::render(&report, &console.layout(), listing))?;
        }
    }
    if args.strict && report.contradictions().next().is_some() {
        return Ok(Answer::No);
    }
    Ok(Answer::Yes)
}

pub(super) fn drift(output: &Output, project: &Project, console: &Console) -> Result<Answer> {
    let drift = resume::drift(project)?;
    console.warn(&project.settings().warnings);
    if output.is_json() {
        console.json(&drift)?;
    } else {
        console.line(&render::drift::line(&drift))?;
    }
    Ok(Answer::Yes)
}

//! `gsd resume` and `gsd drift`.

use super::console::Console;
use super::{Answer, Output};
use crate::base::error::Result;
use crate::facts::drift;
use crate::project::Project;
use crate::render::markdown;
use crate::render::table::{self, Layout};
use crate::report::Report;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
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
    format: Format,
    /// Unfold the counted rows, and show each row's evidence and action
    #[arg(long)]
    all: bool,
    /// Exit 1 if there is a contradiction
    #[arg(long)]
    strict: bool,
}

pub(super) fn run(args: &Args, project: &Project, console: &Console) -> Result<Answer> {
    let report = Report::build(project, args.all)?;
    match args.format {
        Format::Json => console.json(&report)?,
        Format::Markdown => console.print(&markdown::render(&report, None))?,
        Format::Table => {
            let layout = console.layout();
            let shown = console.print(&table::render(
                &report,
                &Layout {
                    details: args.all,
                    brief: layout.brief && !args.all,
                    ..layout
                },
            ))?;
            console.warn(&report.warnings);
            shown
        }
    };
    Ok((!args.strict || !report.has_contradiction()).into())
}

pub(super) fn drift(output: &Output, project: &Project, console: &Console) -> Result<Answer> {
    project.repo.as_ref().inspect(|repo| repo.start_status());
    let loaded = crate::memory::load::load(project)?;
    let drift = drift::measure(project, loaded.exists.then_some(&loaded.handoff));
    console.warn(&project.settings().warnings);
    if output.is_json() {
        console.json(&drift)
    } else {
        console.line(&drift.to_string())
    }
}

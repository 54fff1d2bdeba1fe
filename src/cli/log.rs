//! `gsd log`: the pauses so far, or one item's story.

use super::console::Console;
use super::{Answer, Output};
use crate::base::error::Result;
use crate::ops::log::{self, LogOutcome, LogRequest};
use crate::project::Project;
use crate::render::log::{history, lives};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Tell this item's story
    id: Option<String>,
    /// Show only the newest N entries
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    output: Output,
}

pub(super) fn run(args: &Args, project: &Project, console: &Console) -> Result<Answer> {
    let request = LogRequest {
        id: args.id.clone(),
        limit: args.limit,
    };
    let (text, story) = match log::run(project, &request)? {
        LogOutcome::History { story, limit } => (history(&story, limit), story),
        LogOutcome::OneItem(story) => (lives(&story), story),
        LogOutcome::UnknownId { error, warnings } => {
            console.warn(&warnings);
            return Err(error);
        }
    };
    console.warn(&story.warnings);
    if args.output.is_json() {
        console.json(&story)?;
    } else {
        console.line(&text)?;
    }
    Ok(Answer::Yes)
}

//! `gsd demo`.

use super::console::Console;
use super::{Answer, resume};
use crate::base::error::Result;
use crate::ops::demo;
use crate::project::Location;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A new or empty folder [default: a temporary one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub(super) fn run(args: &Args, location: &Location, console: &Console) -> Result<Answer> {
    let folder = args.folder.as_ref().map(|folder| location.cwd.join(folder));
    let demo = demo::build(folder, location.environment.clone())?;
    console.warn(&demo.warnings);
    resume::run(&resume::Args::default(), &demo.project, console)?;
    console.say(&format!(
        "\nThe example is in {}",
        demo.project.root.display()
    ));
    console.say(
        "There, try `gsd check`, or `git checkout .` and then `gsd resume` and `gsd recover`.",
    );
    console.say("The ingestion job ends with this demo, and the next resume will say so.");
    Ok(Answer::Yes)
}

//! `gsd view`: the handoff and its history in a browser.

use super::console::Console;
use super::{Answer, prompt};
use crate::base::error::Result;
use crate::base::warning::Warning;
use crate::project::Project;
use crate::viewer::{self, Server};
use std::path::PathBuf;

const LOOPBACK: &str = "127.0.0.1";

#[derive(clap::Args)]
pub(super) struct Args {
    /// Write the pages into this folder, and do not open them
    #[arg(long, value_name = "DIR", conflicts_with = "serve")]
    out: Option<PathBuf>,
    /// Serve the pages under an unguessable link until interrupted
    #[arg(long)]
    serve: bool,
    /// The address to serve on, with or without a port [default: 127.0.0.1]
    #[arg(long, value_name = "ADDRESS", requires = "serve")]
    bind: Option<String>,
}

pub(super) fn run(args: &Args, project: &Project, console: &Console) -> Result<Answer> {
    if args.serve {
        return serve(args.bind.as_deref().unwrap_or(LOOPBACK), project, console);
    }
    let Some(folder) = &args.out else {
        return write_and_open(project, console);
    };
    let page = viewer::write(project, Some(&project.location.cwd.join(folder)))?;
    console.line(&page.to_string_lossy())?;
    Ok(Answer::Yes)
}

fn write_and_open(project: &Project, console: &Console) -> Result<Answer> {
    let page = viewer::write(project, None)?;
    // With nobody at a terminal, there is nobody to open a browser for.
    if prompt::is_possible()
        && let Err(cause) = open::that_detached(&page)
    {
        let why = cause.to_string();
        console.warn(&[Warning::NoBrowser { why }]);
    }
    console.line(&page.to_string_lossy())?;
    Ok(Answer::Yes)
}

fn serve(address: &str, project: &Project, console: &Console) -> Result<Answer> {
    let server = Server::bind(address)?;
    console.line(&server.url())?;
    console.say(
        "Anyone who has this link and can reach the address can read the handoffs. \
         Ctrl-C stops.",
    );
    server.run(&project.location);
    Ok(Answer::Yes)
}

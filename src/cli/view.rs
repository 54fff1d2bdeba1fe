//! `gsd view`.

use super::Answer;
use super::console::Console;
use crate::base::error::Result;
use crate::project::Project;
use crate::viewer::{self, serve::Server};
use std::path::PathBuf;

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
        let server = Server::bind(args.bind.as_deref().unwrap_or("127.0.0.1"))?;
        console.line(&server.url())?;
        console.say("Anyone who has this link and can reach the address can read the handoffs. Ctrl-C stops.");
        server.run(&project.location);
        return Ok(Answer::Yes);
    }
    let folder = args
        .out
        .as_ref()
        .map(|folder| project.location.cwd.join(folder));
    let page = viewer::write(project, folder.as_deref())?;
    if folder.is_none()
        && console.can_prompt()
        && let Err(cause) = open::that_detached(&page)
    {
        console.warn(&[format!("no browser could be opened: {cause}")]);
    }
    console.line(&page.to_string_lossy())
}

//! The list of commands, and the options that all of them take.

use super::{
    Output, check, demo, hook, install, items, log, pause, recover, reference, resume, statusline,
    verify, view,
};
use clap::{ColorChoice, Parser, Subcommand};
use std::path::PathBuf;

/// Pause and resume work with coding agents. Nothing gets dropped, and no claim is believed unchecked.
#[derive(Parser)]
#[command(name = "gsd", bin_name = "gsd", version = concat!(env!("CARGO_PKG_VERSION"), " (gsd-handoff)"), max_term_width = 100)]
#[command(
    after_help = "Example:\n  gsd demo\n\nExit codes: 0 done, 1 the answer is no, 2 the command could not do its job."
)]
pub(super) struct Cli {
    /// Run as if started in this folder
    #[arg(
        short = 'C',
        global = true,
        value_name = "DIR",
        help_heading = "Global options"
    )]
    pub directory: Option<PathBuf>,
    /// Use this planning folder instead of the nearest .planning
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        help_heading = "Global options"
    )]
    pub planning_dir: Option<PathBuf>,
    /// Follow this GSD workstream [default: GSD_WORKSTREAM, or the active one]
    #[arg(
        long,
        alias = "ws",
        global = true,
        value_name = "NAME",
        help_heading = "Global options"
    )]
    pub workstream: Option<String>,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Global options"
    )]
    pub color: ColorChoice,
    #[command(subcommand)]
    pub command: Command,
}

// Deferred, so that a hook does not pay for building every other command's options.
#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Write the handoff: what you say, what is still open, and what git shows
    #[command(
        after_help = "Example:\n  gsd pause -m 'login works' --human 'Approve the deploy' --next 'Add logout'"
    )]
    Pause(Box<pause::Args>),
    /// Check the handoff against the project, and show one ranked table
    #[command(alias = "status", after_help = "Example:\n  gsd resume --all")]
    Resume(resume::Args),
    /// Record one item, and print its id
    #[command(
        after_help = "Example:\n  gsd add background 'Ingestion job' --pid 48211 --log logs/ingest.log"
    )]
    Add(items::AddArgs),
    /// Close items as done
    #[command(after_help = "Example:\n  gsd done k3f9 --commit HEAD")]
    Done(items::DoneArgs),
    /// Close items without doing them, or dismiss rows that gsd found
    #[command(after_help = "Example:\n  gsd drop b71c --why 'no longer needed'")]
    Drop(items::DropArgs),
    /// Change an item, and reopen it if it is closed
    #[command(
        after_help = "Example:\n  gsd edit k3f9 --status deferred --context 'after the release'"
    )]
    Edit(items::EditArgs),
    /// Find SUMMARY files that claim more than they hold
    #[command(after_help = "Example:\n  gsd check --staged")]
    Check(check::Args),
    /// Run the handoff's verify commands
    #[command(after_help = "Example:\n  gsd verify t8qe")]
    Verify(verify::Args),
    /// Bring back work that was uncommitted at a pause
    #[command(after_help = "Example:\n  gsd recover src/main.rs --to recovered")]
    Recover(recover::Args),
    /// Print how far the project has moved: state, hours, files, commits, sessions
    #[command(after_help = "Example:\n  gsd drift")]
    Drift(Output),
    /// Print one short line for an agent's status bar
    #[command(after_help = "Example:\n  gsd statusline --with 'git branch --show-current'")]
    Statusline(statusline::Args),
    /// List the pauses, or tell one item's story
    #[command(after_help = "Example:\n  gsd log k3f9")]
    Log(log::Args),
    /// Show the table and the earlier handoffs as linked pages
    #[command(after_help = "Example:\n  gsd view --serve")]
    View(view::Args),
    /// Set up slash commands and hooks in an agent, or the pre-commit check and merge driver in git
    #[command(after_help = "Example:\n  gsd install claude git --statusline")]
    Install(install::InstallArgs),
    /// Take back what install did
    #[command(after_help = "Example:\n  gsd uninstall claude")]
    Uninstall(install::TargetArgs),
    /// Say what is installed, what is broken and how to fix it
    #[command(after_help = "Example:\n  gsd doctor")]
    Doctor(install::DoctorArgs),
    /// Answer an agent's hook, given its JSON on standard input
    #[command(after_help = "Example:\n  gsd hook session-start --agent codex")]
    Hook(hook::Args),
    /// Merge two handoffs, as git's merge driver
    #[command(after_help = "Example:\n  gsd merge-driver base.md ours.md theirs.md")]
    MergeDriver {
        /// The handoff that both sides started from
        base: PathBuf,
        /// Our side, which is replaced by the result
        ours: PathBuf,
        /// Their side
        theirs: PathBuf,
    },
    /// Make the example a real repository, and pause and resume there
    #[command(after_help = "Example:\n  gsd demo playground")]
    Demo(demo::Args),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  gsd completions zsh")]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(after_help = "Example:\n  gsd man")]
    Man,
    /// Print the JSON Schema of the handoff or of a command's JSON output
    #[command(after_help = "Example:\n  gsd schema resume")]
    Schema { of: reference::SchemaOf },
}

impl Command {
    pub fn has_no_mask(&self) -> bool {
        match self {
            Self::Pause(args) => args.masking.no_mask,
            Self::Add(args) => args.masking.no_mask,
            Self::Drop(args) => args.masking.no_mask,
            Self::Edit(args) => args.masking.no_mask,
            _ => false,
        }
    }
}

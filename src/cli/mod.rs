//! The command line: one file for each command, and the only code that prints or prompts.

mod check;
mod console;
mod demo;
mod hook;
mod install;
mod interview;
mod items;
mod log;
mod pause;
mod recover;
mod reference;
mod resume;
mod statusline;
mod verify;
mod view;

use crate::base::error::{Error, Result};
use crate::project::{Location, Project};
use clap::{ColorChoice, Parser, Subcommand, ValueEnum};
use console::Console;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

/// Pause and resume work with coding agents. Nothing gets dropped, and no claim is believed unchecked.
#[derive(Parser)]
#[command(name = "gsd", bin_name = "gsd", version = concat!(env!("CARGO_PKG_VERSION"), " (gsd-handoff)"), max_term_width = 100)]
#[command(
    after_help = "Example:\n  gsd demo\n\nExit codes: 0 done, 1 the answer is no, 2 the command could not do its job."
)]
struct Cli {
    /// Run as if started in this folder
    #[arg(
        short = 'C',
        global = true,
        value_name = "DIR",
        help_heading = "Global options"
    )]
    directory: Option<PathBuf>,
    /// Use this planning folder instead of the nearest .planning
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        help_heading = "Global options"
    )]
    planning_dir: Option<PathBuf>,
    /// Follow this GSD workstream [default: GSD_WORKSTREAM, or the active one]
    #[arg(
        long,
        alias = "ws",
        global = true,
        value_name = "NAME",
        help_heading = "Global options"
    )]
    workstream: Option<String>,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Global options"
    )]
    color: ColorChoice,
    #[command(subcommand)]
    command: Command,
}

// Deferred, so that a hook does not pay for building every other command's options.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Write the handoff: what you say, what is still open, and what git shows
    #[command(
        after_help = "Example:\n  gsd pause -m 'login works' --human 'Approve the deploy' --next 'Add logout'"
    )]
    Pause(Box<pause::Args>),
    /// Check the handoff against the project, and show one ranked table
    #[command(after_help = "Example:\n  gsd resume --all")]
    Resume(resume::Args),
    /// Record one item, and print its id
    #[command(
        after_help = "Example:\n  gsd add background 'Ingestion job' --pid 48211 --log logs/ingest.log"
    )]
    Add(items::Add),
    /// Close items as done
    #[command(after_help = "Example:\n  gsd done k3f9 --commit HEAD")]
    Done(items::Done),
    /// Close items without doing them, or dismiss rows that gsd found
    #[command(after_help = "Example:\n  gsd drop b71c --why 'no longer needed'")]
    Drop(items::Drop),
    /// Change an item, and reopen it if it is closed
    #[command(
        after_help = "Example:\n  gsd edit k3f9 --status deferred --context 'after the release'"
    )]
    Edit(items::Edit),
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
    /// Set up slash commands and hooks in an agent, or the pre-commit check in git
    #[command(after_help = "Example:\n  gsd install claude git --statusline")]
    Install(install::Install),
    /// Take back what install did
    #[command(after_help = "Example:\n  gsd uninstall claude")]
    Uninstall(install::Where),
    /// Say what is installed, what is broken and how to mend it
    #[command(after_help = "Example:\n  gsd doctor")]
    Doctor(install::Doctor),
    /// Answer an agent's hook, given its JSON on standard input
    #[command(after_help = "Example:\n  gsd hook session-start --agent codex")]
    Hook(hook::Args),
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
    Schema { of: reference::Schema },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    #[value(alias = "table")]
    Text,
    Json,
}

#[derive(clap::Args)]
struct Output {
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: Format,
}

impl Output {
    fn is_json(&self) -> bool {
        self.format == Format::Json
    }
}

/// What a command that did its job has to say.
#[derive(PartialEq)]
enum Answer {
    Yes,
    No,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

/// Runs `gsd` with these arguments, the first being the program's name.
pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    let args: Vec<OsString> = args.into_iter().collect();
    // Agents read exit code 2 as "block", so what they call exits 0 whatever happens.
    let failure = if is_for_an_agent(&args) {
        ExitCode::SUCCESS
    } else {
        ExitCode::from(2)
    };
    let cli = match Cli::try_parse_from(&args) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() {
                failure
            } else {
                ExitCode::SUCCESS
            };
        }
    };
    let console = Console::new(cli.color);
    match cli.execute(&console) {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) => {
            console.error(&error);
            failure
        }
    }
}

fn is_for_an_agent(args: &[OsString]) -> bool {
    let mut words = args.iter().skip(1).map(|word| word.to_string_lossy());
    while let Some(word) = words.next() {
        match &*word {
            "-C" | "--planning-dir" | "--workstream" | "--ws" | "--color" | "--agent" => {
                drop(words.next())
            }
            flag if flag.starts_with('-') => {}
            command => return matches!(command, "hook" | "statusline"),
        }
    }
    false
}

impl Cli {
    fn execute(self, console: &Console) -> Result<Answer> {
        let workstream = self
            .workstream
            .or_else(|| std::env::var("GSD_WORKSTREAM").ok())
            .filter(|name| !name.is_empty());
        if let Some(name) = workstream
            .as_ref()
            .filter(|name| name.contains(['/', '\\']) || name.contains(".."))
        {
            return Err(
                Error::invalid(format!("`{name}` is not a workstream's name"))
                    .hint("give the name of a folder in .planning/workstreams"),
            );
        }
        let location = Location {
            cwd: self.directory.unwrap_or_else(|| ".".into()),
            planning_dir: self.planning_dir,
            workstream,
            environment: crate::base::environment::Environment::capture().into(),
        };
        let may_create = matches!(self.command, Command::Pause(_) | Command::Add(_));
        let project = || match Project::find(&location)? {
            project if location.planning_dir.is_some() && !may_create && !project.is_set_up() => {
                Err(Error::invalid("there is no such folder")
                    .in_file(project.planning.display())
                    .hint("check the path given to --planning-dir"))
            }
            project => Ok(project),
        };
        match self.command {
            Command::Pause(args) => pause::run(*args, &project()?, console),
            Command::Resume(args) => resume::run(&args, &project()?, console),
            Command::Add(args) => items::add(args, &project()?, console),
            Command::Done(args) => items::done(&args, &project()?, console),
            Command::Drop(args) => items::drop(&args, &project()?, console),
            Command::Edit(args) => items::edit(args, &project()?, console),
            Command::Check(args) => check::run(&args, &project()?, console),
            Command::Verify(args) => verify::run(&args, &project()?, console),
            Command::Recover(args) => recover::run(&args, &project()?, console),
            Command::Drift(output) => resume::drift(&output, &project()?, console),
            Command::Statusline(args) => statusline::run(&args, &location, self.color, console),
            Command::Log(args) => log::run(&args, &project()?, console),
            Command::View(args) => view::run(&args, &project()?, console),
            Command::Install(args) => install::install(&args, &project()?, console),
            Command::Uninstall(args) => install::uninstall(&args, &project()?, console),
            Command::Doctor(args) => install::doctor(&args, &project()?, console),
            Command::Hook(args) => hook::run(&args, &location, console),
            Command::Demo(args) => demo::run(&args, &location, console),
            Command::Completions { shell } => reference::completions(shell, console),
            Command::Man => reference::man(console),
            Command::Schema { of } => reference::schema(of, console),
        }
    }
}

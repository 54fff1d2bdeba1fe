//! `gsd demo`: the example as a real repository.

use super::console::Console;
use super::{Answer, resume};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Durability};
use crate::base::time::Time;
use crate::git;
use crate::handoff::input::PauseInput;
use crate::handoff::{Item, Patch, Status, read};
use crate::memory::writer::{self as store, Mode};
use crate::project::{Location, Project};
use std::path::{Path, PathBuf};

const HANDOFF: &str = include_str!("../../.planning-example/HANDOFF.md");
const PAUSED_SECONDS_AGO: i64 = 3 * 3600;

type Files = &'static [(&'static str, &'static str)];

const START: Files = &[
    (
        ".planning/STATE.md",
        include_str!("../../.planning-example/STATE.md"),
    ),
    (
        ".planning/ROADMAP.md",
        include_str!("../../.planning-example/ROADMAP.md"),
    ),
    (
        ".planning/REQUIREMENTS.md",
        include_str!("../../.planning-example/REQUIREMENTS.md"),
    ),
    (
        ".planning/phases/134-validation/134-01-PLAN.md",
        include_str!("../../.planning-example/phases/134-validation/134-01-PLAN.md"),
    ),
    (
        ".planning/phases/134-validation/134-01-SUMMARY.md",
        include_str!("../../.planning-example/phases/134-validation/134-01-SUMMARY.md"),
    ),
    (".gitignore", "logs/\n"),
    ("logs/ingest.log", "ingested 1,204 of 96,000 documents\n"),
    (
        "docker-compose.yml",
        "services:\n  server:\n    command: serve --daemon\n",
    ),
    ("templates/tool.html", "<p>Run this tol</p>\n"),
];
/// The last two are the commits of the example's two done items.
const COMMITS: [(&str, Files); 3] = [
    ("feat: add the server and its plan", START),
    (
        "fix: list every source type in the dropdown",
        &[(
            "templates/sources.html",
            "<select><option>pdf<option>web</select>\n",
        )],
    ),
    (
        "fix: update the model config",
        &[("config/models.toml", "default = \"large\"\n")],
    ),
];
const UNCOMMITTED: Files = &[
    (
        "docker-compose.yml",
        "services:\n  server:\n    command: serve\n",
    ),
    ("templates/tool.html", "<p>Run this tool</p>\n"),
];

#[derive(clap::Args)]
pub(super) struct Args {
    /// A new or empty folder [default: a temporary one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

fn write_files(root: &Path, files: Files) -> Result<()> {
    files.iter().try_for_each(|(name, text)| {
        files::write_atomic(&root.join(name), text.as_bytes(), Durability::Fast)
    })
}

pub(super) fn run(args: &Args, location: &Location, console: &Console) -> Result<Answer> {
    let root = match &args.folder {
        Some(folder) => location.cwd.join(folder),
        None => tempfile::Builder::new()
            .prefix("gsd-demo-")
            .tempdir()
            .map_err(|cause| Error::io("create a folder", &std::env::temp_dir(), &cause))?
            .keep(),
    };
    if !files::list(&root)?.is_empty() {
        return Err(Error::invalid("this folder is not empty")
            .in_file(root.display())
            .hint("name a new folder, or none"));
    }
    files::create_dir(&root)?;
    git::example::init(&root)?;
    let mut commits = Vec::new();
    for (subject, files) in COMMITS {
        write_files(&root, files)?;
        commits.push(git::example::commit_all(&root, subject)?);
    }
    write_files(&root, UNCOMMITTED)?;

    let example = read::parse(HANDOFF)?.handoff;
    let mut fixes = commits.into_iter().skip(1);
    let patch = |item: Item| Patch {
        context: item.context,
        human: Some(item.human),
        log: item.log,
        commit: item.commit.and_then(|_| fixes.next()),
        // This very process plays the job, so that none is left behind.
        pid: (item.status == Status::Background).then(std::process::id),
        ..Patch::new(item.status, item.item)
    };
    let input = PauseInput {
        note: example.session_note,
        items: example.in_flight.into_iter().map(patch).collect(),
        prose: Vec::new(),
    };
    let location = Location {
        cwd: root,
        environment: location.environment.clone(),
        ..Location::default()
    };
    let mut earlier = Project::find(&location)?;
    earlier.now = Time::from_seconds(earlier.now.seconds() - PAUSED_SECONDS_AGO);
    console.warn(&store::update(&earlier, Mode::Write, |edit| edit.pause(input))?.warnings);

    let project = Project::find(&location)?;
    resume::run(&resume::Args::default(), &project, console)?;
    console.say(&format!("\nThe example is in {}", project.root.display()));
    console.say("There, try `gsd check`, or `git checkout .` and then `gsd resume` and `gsd recover`.\nThe ingestion job ends with this demo, and the next resume will say so.");
    Ok(Answer::Yes)
}

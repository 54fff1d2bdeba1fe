//! `gsd pause`.

use super::console::{self, Console};
use super::{Answer, Output, interview};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text::{self, count};
use crate::handoff::body::Topic;
use crate::handoff::input::PauseInput;
use crate::handoff::{Handoff, Patch, Status};
use crate::memory::writer::{self as store, Mode};
use crate::project::Project;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// One line on where things stand
    #[arg(short = 'm', long, value_name = "TEXT")]
    note: Option<String>,
    /// Something that stops the work
    #[arg(long, value_name = "TEXT")]
    blocking: Vec<String>,
    /// Something that stops the work and needs a person
    #[arg(long, value_name = "TEXT")]
    human: Vec<String>,
    /// What the uncommitted changes are
    #[arg(long, value_name = "TEXT")]
    uncommitted: Vec<String>,
    /// Work in progress or a step ahead, in order
    #[arg(long, value_name = "TEXT")]
    next: Vec<String>,
    /// Something put off on purpose
    #[arg(long, value_name = "TEXT")]
    deferred: Vec<String>,
    /// A job that is still running
    #[arg(long, value_name = "TEXT")]
    background: Vec<String>,
    /// Something finished: its text, or an open item's id
    #[arg(long, value_name = "TEXT")]
    done: Vec<String>,
    /// What the work is for
    #[arg(long, value_name = "TEXT")]
    goal: Vec<String>,
    /// A choice, and its reason
    #[arg(long, value_name = "TEXT")]
    decision: Vec<String>,
    /// An approach that failed
    #[arg(long, value_name = "TEXT")]
    tried: Vec<String>,
    /// Something taken for granted and not yet checked
    #[arg(long, value_name = "TEXT")]
    assumption: Vec<String>,
    /// An open question
    #[arg(long, value_name = "TEXT")]
    question: Vec<String>,
    /// Read YAML or JSON from this file, or from standard input with -
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Print the handoff, and write nothing
    #[arg(long, conflicts_with = "commit")]
    dry_run: bool,
    /// Commit the handoff and its history, and nothing else
    #[arg(long)]
    commit: bool,
    #[command(flatten)]
    output: Output,
}

fn read_input(file: &Path, project: &Project) -> Result<PauseInput> {
    let missing = || {
        Error::invalid("there is no such file")
            .hint("check the path, or use `--from -` for standard input")
    };
    let bytes = if file == Path::new("-") {
        console::read_stdin()
    } else {
        files::read_bytes(&project.location.cwd.join(file))
            .and_then(|bytes| bytes.ok_or_else(missing))
    };
    PauseInput::parse(&files::decode(&bytes?).exact()?)
}

pub(super) fn run(args: Args, project: &Project, console: &Console) -> Result<Answer> {
    let source = args.from.as_ref().map(|file| {
        if file == Path::new("-") {
            "standard input".into()
        } else {
            file.display().to_string()
        }
    });
    let in_source = |error: Error| source.iter().fold(error, Error::in_file);
    let mut input = args
        .from
        .as_deref()
        .map(|file| read_input(file, project))
        .transpose()
        .map_err(in_source)?
        .unwrap_or_default();
    input.note = args.note.or(input.note);
    input.items.extend(args.human.into_iter().map(|text| Patch {
        human: Some(true),
        ..Patch::new(Status::Blocking, text)
    }));
    let lists = [
        (Status::Blocking, args.blocking),
        (Status::Uncommitted, args.uncommitted),
        (Status::Next, args.next),
        (Status::Deferred, args.deferred),
        (Status::Background, args.background),
        (Status::Done, args.done),
    ];
    input
        .items
        .extend(lists.into_iter().flat_map(|(status, texts)| {
            texts
                .into_iter()
                .map(move |text| Patch::new(status.clone(), text))
        }));
    let prose = [
        (Topic::Goal, args.goal),
        (Topic::Decisions, args.decision),
        (Topic::Tried, args.tried),
        (Topic::Assumptions, args.assumption),
        (Topic::Questions, args.question),
    ];
    input
        .prose
        .extend(prose.into_iter().filter(|(_, entries)| !entries.is_empty()));
    if args.from.is_none()
        && input.note.is_none()
        && input.items.is_empty()
        && input.prose.is_empty()
        && console.can_prompt()
    {
        input = interview::ask(project, console)?;
    }

    // The interview may have taken minutes, so the clock and git are asked anew.
    let project = &project.refreshed()?;
    let written = store::update(
        project,
        if args.dry_run {
            Mode::DryRun
        } else {
            Mode::Write
        },
        |edit| {
            for patch in input
                .items
                .iter_mut()
                .filter(|patch| patch.status == Some(Status::Done) && patch.id.is_none())
            {
                patch.id = patch.item.take_if(|text| edit.handoff.item(text).is_some());
            }
            edit.pause(input).map_err(|error| {
                if error.line.is_some() {
                    in_source(error)
                } else {
                    error
                }
            })
        },
    )?;
    console.warn(&written.warnings);
    console.warn(&project.settings().warnings);
    match (args.output.is_json(), args.dry_run) {
        (true, _) => console.json(&written.handoff)?,
        (false, true) => console.line(written.text.trim_end())?,
        (false, false) => console.line(&receipt(project, &written.handoff))?,
    };
    if !args.dry_run {
        commit_or_remind(project, args.commit, console)?;
    }
    Ok(Answer::Yes)
}

fn receipt(project: &Project, handoff: &Handoff) -> String {
    let mut lines = vec![format!(
        "Paused: {} in {}",
        count(handoff.open_items().count(), "open item"),
        project.relative(&project.handoff_file())
    )];
    lines.extend(
        handoff
            .in_flight
            .iter()
            .map(|item| format!("  {}", super::items::describe(item))),
    );
    let dirty: Vec<&str> = project
        .dirty()
        .unwrap_or_default()
        .iter()
        .map(|change| change.path.as_str())
        .collect();
    lines.extend((!dirty.is_empty()).then(|| {
        format!(
            "Uncommitted: {}",
            text::one_line(&text::some_of(&dirty, 20))
        )
    }));
    lines.join("\n")
}

fn commit_or_remind(project: &Project, commit: bool, console: &Console) -> Result<()> {
    let (file, history) = (
        project.relative(&project.handoff_file()),
        project.relative(&project.history_dir()),
    );
    let repo = project.repo.as_ref().filter(|repo| !repo.ignores(&file));
    match repo {
        Some(repo) if commit => {
            let paths: Vec<&str> = [file.as_str()]
                .into_iter()
                .chain(
                    Some(history.as_str()).filter(|history| !repo.ignores(&format!("{history}/"))),
                )
                .collect();
            let failed = |cause: Error| {
                Error::invalid(format!(
                    "the handoff was written but not committed: {cause}"
                ))
                .hint(format!("mend that, then commit {file}"))
            };
            repo.commit_only(&paths, "docs: pause work")
                .map_err(failed)?;
            console.say("Committed the handoff.");
        }
        Some(repo) if repo.tracks_anything_in(&project.relative(&project.planning)) == Ok(true) => {
            console.say(&format!(
                "Commit {file} and {history} to share the handoff, or pause with --commit."
            ));
        }
        None if commit => console.warn(&[format!(
            "nothing was committed: {}",
            if project.repo.is_some() {
                format!("git ignores {file}")
            } else {
                "this is not a git repository".into()
            }
        )]),
        _ => {}
    }
    Ok(())
}

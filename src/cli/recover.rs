//! `gsd recover`.

use super::console::{self, Console};
use super::{Answer, Output};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::facts::work::{self, Fate, Tracer};
use crate::git::{Repo, Snapshot, path};
use crate::project::Project;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files or folders to bring back [default: what resume reports as lost]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the files under this folder instead of into the project
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,
    /// Overwrite files that have been edited since
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    output: Output,
}

pub(super) fn run(args: &Args, project: &Project, console: &Console) -> Result<Answer> {
    let repo = project.repo.as_ref().ok_or_else(|| {
        Error::invalid("there are no snapshots, because this is not a git repository")
            .hint("run `git init`; later pauses then save uncommitted work")
    })?;
    let dirty = project.dirty().ok_or_else(|| {
        Error::invalid(
            project
                .git_trouble()
                .map(|w| w.to_string())
                .unwrap_or_default(),
        )
        .hint("make `git status` work here")
    })?;
    let tracer = Tracer::new(project);
    let mut newest: BTreeMap<&str, &Snapshot> = BTreeMap::new();
    for snapshot in tracer.snapshots().iter().rev() {
        newest.extend(
            snapshot
                .paths
                .iter()
                .filter(|(_, saved)| saved.has_content())
                .map(|(name, _)| (name.as_str(), snapshot)),
        );
    }
    let wanted = choose(args, project, &tracer, &newest)?;
    let folder = args.to.as_ref().map_or(project.root.clone(), |folder| {
        project.location.cwd.join(folder)
    });
    let (mut restored, mut skipped) = (Vec::new(), Vec::new());
    for (name, snapshot) in newest
        .into_iter()
        .filter(|(name, _)| wanted.contains(*name))
    {
        let target = folder.join(path::on_disk(name));
        crate::base::paths::ensure_inside(&folder, target.parent().unwrap_or(&folder))?;
        let is_as_before = args.to.is_none()
            && !work::is_dirty(&dirty, name)
            && is_unchanged_in_git(repo, snapshot, name);
        let is_free = target.symlink_metadata().is_err()
            || is_as_before
            || std::fs::read(&target).ok() == repo.file_at(&snapshot.reference, name);
        if is_free
            || args.force
            || (console.can_prompt()
                && console::confirm(&format!("{name} has newer edits. Overwrite them?"))?)
        {
            repo.restore(snapshot, name, &target)?;
            restored.push(name);
        } else {
            skipped.push(name);
        }
    }
    match (
        args.output.is_json(),
        restored.is_empty() && skipped.is_empty(),
    ) {
        (true, _) => console
            .json(&serde_json::json!({"version": 1, "restored": restored, "skipped": skipped}))?,
        (false, true) => console
            .line("Nothing is lost. Name a path to bring back its saved copy all the same.")?,
        (false, false) => console.print(
            &restored
                .iter()
                .map(|name| format!("restored {}\n", text::one_line(name)))
                .collect::<String>(),
        )?,
    };
    if skipped.is_empty() {
        return Ok(Answer::Yes);
    }
    Err(Error::invalid(format!(
        "newer edits were not overwritten: {}",
        text::some_of(&skipped, 10)
    ))
    .hint("compare with `--to DIR`, or overwrite with `--force`"))
}

/// The committed file is the one that the saved edit was made on, so restoring it undoes nothing.
fn is_unchanged_in_git(repo: &Repo, snapshot: &Snapshot, name: &str) -> bool {
    let now = repo.file_at("HEAD", name);
    now.is_some()
        && now
            == snapshot
                .base
                .as_ref()
                .and_then(|base| repo.file_at(base, name))
}

fn choose(
    args: &Args,
    project: &Project,
    tracer: &Tracer,
    saved: &BTreeMap<&str, &Snapshot>,
) -> Result<std::collections::HashSet<String>> {
    if args.paths.is_empty() {
        let handoff = crate::memory::load::load(project)?.handoff;
        // Into another folder nothing can be overwritten, so every open item's files go there.
        let is_wanted =
            |(_, fate): &(String, Fate)| args.to.is_some() || matches!(fate, Fate::Lost { .. });
        return Ok(handoff
            .open_items()
            .flat_map(|item| tracer.trace(item))
            .filter(is_wanted)
            .map(|(name, _)| name)
            .collect());
    }
    let mut chosen = std::collections::HashSet::new();
    for given in &args.paths {
        let under = |folder: &PathBuf| {
            let full = folder.join(given);
            let full = if full.is_symlink() {
                full
            } else {
                crate::base::paths::resolve(&full)
            };
            saved
                .keys()
                .filter(|name| project.root.join(path::on_disk(name)).starts_with(&full))
                .map(|name| (*name).to_owned())
                .collect::<Vec<_>>()
        };
        let names = [&project.location.cwd, &project.root]
            .into_iter()
            .map(under)
            .find(|names| !names.is_empty());
        let known: Vec<&str> = saved.keys().copied().collect();
        let hint = if known.is_empty() {
            "no pause on this checkout has saved a file".into()
        } else {
            format!("copies exist of {}", text::some_of(&known, 8))
        };
        chosen.extend(names.ok_or_else(|| {
            Error::invalid("no snapshot holds a copy of it")
                .in_file(given.display())
                .hint(hint)
        })?);
    }
    Ok(chosen)
}

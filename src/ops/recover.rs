//! Brings back files that were uncommitted at a pause, from the newest snapshot that holds each.
//!
//! [`plan`] says what would be written and where that would overwrite newer edits; [`restore`] writes one file.

use crate::base::error::{Error, Result};
use crate::base::{paths, text};
use crate::facts::across_parts::Tracers;
use crate::facts::work::FileFate;
use crate::git::{Repo, Snapshot, path};
use crate::memory;
use crate::project::{Project, is_dirty};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub(crate) struct RecoverRequest {
    /// Files or folders, as typed. With none, what `resume` reports as lost.
    pub paths: Vec<PathBuf>,
    /// Write under this folder instead of into the project.
    pub to: Option<PathBuf>,
}

pub(crate) struct SavedFile<'p> {
    pub name: String,
    /// Restoring it would overwrite something that no commit and no snapshot holds.
    pub has_newer_edits: bool,
    copy: SavedCopy<'p>,
    /// The folder that it is restored under.
    folder: PathBuf,
}

/// The result of `gsd recover`.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Recovery {
    pub version: u32,
    pub restored: Vec<String>,
    /// Files whose newer edits were not overwritten.
    pub skipped: Vec<String>,
}

/// A file in a snapshot of the project's repository, or of a sub-repository.
struct SavedCopy<'p> {
    /// The project as that repository sees it.
    holder: &'p Project,
    repo: &'p Repo,
    snapshot: Rc<Snapshot>,
    /// The snapshot's name for the file.
    name: String,
}

/// For each file that has a copy, the newest one.
type Copies<'p> = BTreeMap<String, SavedCopy<'p>>;

pub(crate) fn plan<'p>(
    project: &'p Project,
    request: &RecoverRequest,
) -> Result<Vec<SavedFile<'p>>> {
    if project.repo.is_none() && !project.has_sub_repos() {
        return Err(
            Error::git("there are no snapshots, because this is not a git repository")
                .hint("run `git init`; later pauses then save uncommitted work"),
        );
    }
    if let Some(trouble) = project.git_trouble() {
        return Err(Error::git(trouble.to_string()).hint("make `git status` work here"));
    }
    let tracer = Tracers::new(project);
    let copies = newest_copies(&tracer);
    let mut wanted = HashSet::new();
    if request.paths.is_empty() {
        wanted = files_of_open_items(project, &tracer, request)?;
    }
    for typed in &request.paths {
        wanted.extend(copies_under(project, &copies, typed)?);
    }

    let folder = match &request.to {
        Some(folder) => project.location.cwd.join(folder),
        None => project.root.clone(),
    };
    let mut files = Vec::new();
    for (name, copy) in copies.into_iter().filter(|(name, _)| wanted.contains(name)) {
        let mut file = SavedFile {
            name,
            has_newer_edits: false,
            copy,
            folder: folder.clone(),
        };
        let is_in_project = request.to.is_none();
        let is_harmless = file.is_absent()
            || (is_in_project && file.copy.has_file_as_before_the_edit())
            || file.is_restored_already();
        file.has_newer_edits = !is_harmless;
        files.push(file);
    }
    Ok(files)
}

pub(crate) fn restore(file: &SavedFile) -> Result<()> {
    let target = file.target();
    // Checked just before the write, since an earlier file may have been restored as a link.
    paths::ensure_inside(&file.folder, target.parent().unwrap_or(&file.folder))?;
    let copy = &file.copy;
    copy.repo.restore(&copy.snapshot, &copy.name, &target)
}

impl SavedFile<'_> {
    fn target(&self) -> PathBuf {
        self.folder.join(path::on_disk(&self.name))
    }

    fn is_absent(&self) -> bool {
        self.target().symlink_metadata().is_err()
    }

    fn is_restored_already(&self) -> bool {
        let copy = &self.copy;
        std::fs::read(self.target()).ok() == copy.repo.file_at(&copy.snapshot.reference, &copy.name)
    }
}

impl SavedCopy<'_> {
    /// The file is the one that the saved edit was made on, so restoring it undoes nothing.
    fn has_file_as_before_the_edit(&self) -> bool {
        let (Some(base), Some(dirty)) = (&self.snapshot.base, self.holder.dirty()) else {
            return false;
        };
        let committed = self.repo.file_at("HEAD", &self.name);
        !is_dirty(&dirty, &self.name)
            && committed.is_some()
            && committed == self.repo.file_at(base, &self.name)
    }
}

fn newest_copies<'p>(tracer: &Tracers<'p>) -> Copies<'p> {
    let mut copies = Copies::new();
    for (part, newest_first) in tracer.snapshots() {
        let Some(repo) = part.repo() else {
            continue;
        };
        for snapshot in newest_first.iter().cloned().map(Rc::new) {
            let held = snapshot
                .paths
                .iter()
                .filter(|(_, saved)| saved.has_content());
            for (name, _) in held {
                copies
                    .entry(part.outer_name(name))
                    .or_insert_with(|| SavedCopy {
                        holder: part.project,
                        repo,
                        snapshot: snapshot.clone(),
                        name: name.clone(),
                    });
            }
        }
    }
    copies
}

/// The lost ones. Into another folder nothing can be overwritten, so there they all go.
fn files_of_open_items(
    project: &Project,
    tracer: &Tracers,
    request: &RecoverRequest,
) -> Result<HashSet<String>> {
    let handoff = memory::load(project)?.handoff;
    let mut names = HashSet::new();
    for (name, fate) in handoff.open_items().flat_map(|item| tracer.trace(item)) {
        if request.to.is_some() || matches!(fate, FileFate::Lost { .. }) {
            names.insert(name);
        }
    }
    Ok(names)
}

/// A typed path is tried from the working folder, then from the project's root.
fn copies_under(project: &Project, copies: &Copies, typed: &Path) -> Result<Vec<String>> {
    for start in [&project.location.cwd, &project.root] {
        let mut wanted = start.join(typed);
        if !wanted.is_symlink() {
            wanted = paths::resolve(&wanted);
        }
        let is_under = |name: &&String| project.root.join(path::on_disk(name)).starts_with(&wanted);
        let names: Vec<String> = copies.keys().filter(is_under).cloned().collect();
        if !names.is_empty() {
            return Ok(names);
        }
    }
    let known: Vec<&String> = copies.keys().collect();
    let hint = if known.is_empty() {
        "no pause on this checkout has saved a file".into()
    } else {
        format!("copies exist of {}", text::some_of(&known, 8))
    };
    Err(Error::not_found("no snapshot holds a copy of it")
        .in_file(typed.display())
        .hint(hint))
}

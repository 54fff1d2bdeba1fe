//! Brings back files that were uncommitted at a pause, from the newest snapshot that holds each.
//! The snapshots are this checkout's, and those of worktrees that have been removed.
//!
//! [`plan`] says what would be written and where that would overwrite newer edits; [`restore`] writes one file.

use crate::base::error::{Error, Result};
use crate::base::{paths, text};
use crate::facts::across_parts::Tracers;
use crate::facts::work::FileFate;
use crate::git::{Repo, Snapshot, path};
use crate::handoff::{Handoff, Item};
use crate::memory;
use crate::project::{Part, Project, is_dirty};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, HashSet};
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

/// A file that an open item names.
struct PausedFile<'h> {
    item: &'h Item,
    name: String,
    is_lost: bool,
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
    let handoff = match memory::load(project) {
        Ok(loaded) => Some(loaded.handoff),
        // A file that is asked for by name comes back whatever state the handoff is in.
        Err(_) if !request.paths.is_empty() => None,
        Err(error) => return Err(error),
    };
    let paused = paused_files(handoff.iter().flat_map(Handoff::open_items), &tracer);
    let mut copies = newest_copies(&tracer);
    prefer_copies_of_items(&mut copies, &paused, &tracer);
    let mut wanted = HashSet::new();
    if request.paths.is_empty() {
        // Into another folder nothing can be overwritten, so there they all go.
        let is_wanted = |file: &PausedFile| file.is_lost || request.to.is_some();
        wanted.extend(paused.into_iter().filter(is_wanted).map(|file| file.name));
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

impl<'p> SavedCopy<'p> {
    fn new(part: Part<'p>, snapshot: &Rc<Snapshot>, name: &str) -> Option<Self> {
        Some(Self {
            holder: part.project,
            repo: part.repo()?,
            snapshot: snapshot.clone(),
            name: name.to_owned(),
        })
    }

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
    for (part, snapshot) in tracer.snapshots() {
        let snapshot = Rc::new(snapshot.clone());
        for (name, saved) in &snapshot.paths {
            if saved.has_content()
                && let Some(copy) = SavedCopy::new(part, &snapshot, name)
            {
                copies.entry(part.outer_name(name)).or_insert(copy);
            }
        }
    }
    copies
}

/// The lost ones come last.
fn paused_files<'h>(
    items: impl Iterator<Item = &'h Item>,
    tracer: &Tracers,
) -> Vec<PausedFile<'h>> {
    let mut files = Vec::new();
    for item in items {
        for (name, fate) in tracer.trace(item) {
            let is_lost = matches!(fate, FileFate::Lost { .. });
            files.push(PausedFile {
                item,
                name,
                is_lost,
            });
        }
    }
    files.sort_by_key(|file| file.is_lost);
    files
}

/// Several worktrees may have saved the same file. The copy that an open item stands for is meant,
/// and that of a lost one above all.
fn prefer_copies_of_items<'p>(
    copies: &mut Copies<'p>,
    paused: &[PausedFile],
    tracer: &Tracers<'p>,
) {
    let mut shared = HashMap::new();
    for file in paused {
        let Some((part, snapshot)) = tracer.copy_of(file.item, &file.name) else {
            continue;
        };
        let key = (part.folder, snapshot.reference.as_str());
        let snapshot = shared
            .entry(key)
            .or_insert_with(|| Rc::new(snapshot.clone()));
        if let Some(name) = part.inner_name(&file.name)
            && let Some(copy) = SavedCopy::new(part, snapshot, &name)
        {
            copies.insert(file.name.clone(), copy);
        }
    }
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

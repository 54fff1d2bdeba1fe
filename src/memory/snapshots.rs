//! Copies of uncommitted files: which are saved at a write, and for how long they are kept.
//! How git holds them is in `git/`.

use super::{Edit, checkout};
use crate::base::error::Result;
use crate::base::files;
use crate::base::warning::Warning;
use crate::formats::secrets;
use crate::git::{DirtyFile, Saved, Snapshot, path};
use crate::handoff::{Handoff, Item};
use crate::project::{Part, Project};
use std::collections::{BTreeMap, HashSet};
use std::fs::File;

const KEPT: usize = 20;
const MIB: u64 = 1 << 20;
const MAX_BYTES: u64 = 512 * MIB;

/// This checkout's snapshots, newest first.
pub(crate) fn all(project: &Project) -> Result<Vec<Snapshot>> {
    match (&project.repo, checkout::id(project)) {
        (Some(repo), Some(checkout)) => repo.snapshots(&checkout),
        _ => Ok(Vec::new()),
    }
}

/// The snapshots in one part whose checkouts no longer exist, newest first.
///
/// Those that an older version saved may be another project's: an item that names their checkout
/// settles that, or else [`is_of`].
pub(crate) fn left_behind(project: &Project, part: Part) -> Result<Vec<Snapshot>> {
    let Some(repo) = part.repo() else {
        return Ok(Vec::new());
    };
    let existing = checkout::Existing::find(project);
    let mut snapshots = repo.every_snapshot()?;
    snapshots.retain(|snapshot| !existing.has(snapshot.checkout()));
    // On a list but not on ours, it is another project's, or came from another clone by a mirror.
    snapshots
        .retain(|snapshot| !snapshot.listed || checkout::is_listed(project, snapshot.checkout()));
    Ok(snapshots)
}

/// Whether a snapshot is this project's. An older one shows it by the folder that its files are in.
pub(crate) fn is_of(project: &Project, part: Part, snapshot: &Snapshot) -> bool {
    if checkout::is_listed(project, snapshot.checkout()) {
        return true;
    }
    let Some(repo) = part.repo() else {
        return false;
    };
    let mut held = snapshot
        .paths
        .iter()
        .filter(|(_, saved)| saved.has_content());
    held.all(|(name, _)| repo.id_at(&snapshot.reference, name).is_some())
}

/// Whether the item was open, and named one of its files, when the snapshot was saved.
pub(crate) fn is_for(snapshot: &Snapshot, item: &Item) -> bool {
    match &snapshot.items {
        Some(keys) => keys.contains(&item.key),
        None => Some(snapshot.at) >= item.since,
    }
}

/// Saves the files that the edit has marked, and removes the snapshots that have expired.
pub(super) fn save(edit: &mut Edit) -> Result<()> {
    if edit.checkout.is_none() || edit.to_snapshot.is_empty() {
        return Ok(());
    }
    let chosen = choose_files(edit);
    // Each repository holds its own files, and one that fails does not cost the others theirs.
    let parts = edit.project().parts();
    let outcomes: Vec<Result<()>> = parts.map(|part| save_in(part, edit, &chosen)).collect();
    outcomes.into_iter().collect()
}

fn save_in(part: Part, edit: &Edit, chosen: &BTreeMap<String, Saved>) -> Result<()> {
    let (Some(repo), Some(checkout)) = (part.repo(), edit.checkout.clone()) else {
        return Ok(());
    };
    let mut snapshot = Snapshot {
        reference: String::new(),
        tree: String::new(),
        staged: BTreeMap::new(),
        items: None,
        at: part.project.now,
        base: part.project.head().map(str::to_owned),
        paths: BTreeMap::new(),
        listed: checkout::is_listed(edit.project(), &checkout),
    };
    for (name, saved) in chosen {
        let (holder, inner) = edit.project().part_holding(name);
        if holder.folder == part.folder {
            snapshot.paths.insert(inner, *saved);
        }
    }
    if snapshot.paths.is_empty() {
        return Ok(());
    }
    let mut all = repo.snapshots(&checkout)?;
    repo.save_snapshot(&checkout, &mut snapshot, all.first())?;
    all.insert(0, snapshot);
    // The new copy is safe whatever happens here, and the next pause tries again.
    let _ = repo.delete_snapshots(&expired(&all, &edit.handoff, part));
    Ok(())
}

fn choose_files(edit: &mut Edit) -> BTreeMap<String, Saved> {
    let project = edit.project();
    let mut chosen = BTreeMap::new();
    let mut bytes_left = MAX_BYTES;
    for file in project.dirty().unwrap_or_default() {
        if !edit.to_snapshot.contains(&file.path) {
            continue;
        }
        let saved = match how_to_save(project, file, &mut bytes_left) {
            Ok(saved) => saved,
            Err(why) => {
                edit.warn(Warning::NotInSnapshot {
                    path: file.path.clone(),
                    why,
                });
                Saved::LeftOut
            }
        };
        chosen.insert(file.path.clone(), saved);
    }
    chosen
}

/// The error says why the file is left out.
fn how_to_save(
    project: &Project,
    file: &DirtyFile,
    bytes_left: &mut u64,
) -> std::result::Result<Saved, String> {
    let on_disk = project.root.join(path::on_disk(&file.path));
    let Ok(metadata) = on_disk.symlink_metadata() else {
        return Ok(Saved::Deleted);
    };
    if metadata.is_symlink() {
        return Ok(Saved::Link);
    }
    if file.untracked && secrets::is_secret_file(&file.path) {
        return Err("it is untracked and named like a secret".into());
    }
    if !metadata.is_file() {
        return Err("it is a repository of its own, or not a regular file".into());
    }
    let limit = project.settings().snapshot_max_mib;
    if metadata.len() > limit.saturating_mul(MIB) {
        return Err(format!(
            "it is larger than {limit} MiB (setting snapshot.max_file_mib)"
        ));
    }
    File::open(&on_disk).map_err(|cause| cause.to_string())?;
    if metadata.len() > *bytes_left {
        return Err("the snapshot has reached its limit of 512 MiB".into());
    }
    *bytes_left -= metadata.len();
    Ok(if files::is_executable(&metadata) {
        Saved::Executable
    } else {
        Saved::File
    })
}

/// The old snapshots that no open item needs. `all` is newest first.
fn expired<'s>(all: &'s [Snapshot], handoff: &Handoff, part: Part) -> Vec<&'s Snapshot> {
    let mut needed = HashSet::new();
    for name in handoff.open_items().flat_map(|item| &item.files) {
        let Some(name) = &part.inner_name(name) else {
            continue;
        };
        // The newest one that names the file says what became of it, and may hold no copy.
        let names_it = |snapshot: &Snapshot| snapshot.paths.contains_key(name);
        let holds_it = |snapshot: &Snapshot| {
            snapshot
                .paths
                .get(name)
                .is_some_and(|saved| saved.has_content())
        };
        needed.extend(all.iter().position(names_it));
        needed.extend(all.iter().position(holds_it));
    }
    (KEPT..all.len())
        .filter(|index| !needed.contains(index))
        .map(|index| &all[index])
        .collect()
}

//! Which phase folders belong to the milestone in progress, where their place does not tell.
//!
//! Its own may be kept in a folder named after it, and an earlier milestone's may have been left
//! in `phases/` under a number that is in use again.

use super::reader::Reader;
use super::roadmap::Present;
use super::{Phase, Roadmap, State, Tree, is_archived, phase};
use crate::base::paths;
use crate::base::phrases::Phrases;
use crate::summary::Checker;
use std::cell::LazyCell;
use std::path::{Path, PathBuf};

/// A shorter word of a folder's name is in too many other names to tell them apart.
const MIN_NAME_WORD_BYTES: usize = 3;

const MILESTONES: &str = "milestones";

/// The paths of the archived roadmaps, one for each closed milestone.
pub(super) fn closed_ones(reader: &Reader, base: &Path) -> Vec<String> {
    reader.paths_ending(&base.join(MILESTONES), "-roadmap.md")
}

/// The milestone that STATE.md names, unless it has been closed.
pub(super) fn open_one<'s>(state: &'s State, closed: &[String]) -> Option<&'s str> {
    let milestone = state.milestone.as_deref()?;
    let archived_name = format!("{milestone}-ROADMAP.md");
    let is_its_archive =
        |path: &String| paths::file_name(path).eq_ignore_ascii_case(&archived_name);
    if state.is_between_milestones() || closed.iter().any(is_its_archive) {
        return None;
    }
    Some(milestone)
}

/// The folders of phases that are named after a milestone.
fn own_folders(base: &Path, milestone: &str) -> Vec<PathBuf> {
    if milestone.contains(['/', '\\']) || milestone.contains("..") {
        return Vec::new();
    }
    let places = [
        format!("{MILESTONES}/{milestone}-phases"),
        format!("{MILESTONES}/{milestone}/phases"),
        format!("phases/{milestone}"),
    ];
    let folders = places.iter().map(|place| base.join(place));
    folders.filter(|folder| folder.is_dir()).collect()
}

/// The folders within an archive that hold the open milestone's phases. It reads only STATE.md,
/// for callers that have no use for a whole [`Tree`].
pub(crate) fn live_folders_in(archive: &Path) -> Vec<PathBuf> {
    let Some(base) = archive.parent().filter(|_| archive.ends_with(MILESTONES)) else {
        return Vec::new();
    };
    let reader = Reader::new(base);
    let Some(source) = reader.read(&base.join("STATE.md")) else {
        return Vec::new();
    };
    let state = State::parse(&source);
    let Some(milestone) = open_one(&state, &closed_ones(&reader, base)) else {
        return Vec::new();
    };
    let mut folders = own_folders(base, milestone);
    folders.retain(|folder| folder.starts_with(archive));
    folders
}

/// As [`is_archived`] for `inner`, the end of the file's path, but the open milestone is live.
pub(crate) fn is_in_archive(file: &Path, inner: &str) -> bool {
    let mut folders = file.ancestors().take(inner.split('/').count());
    folders.any(|folder| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        is_archived(&name)
            && !live_folders_in(folder)
                .iter()
                .any(|live| file.starts_with(live))
    })
}

pub(super) fn add_live_phases(tree: &mut Tree, reader: &Reader, base: &Path, checker: &Checker) {
    let Some(milestone) = tree.open_milestone() else {
        return;
    };
    for place in own_folders(base, milestone) {
        for phase in phase::read_all(reader, &place, checker) {
            let is_a_copy = tree.phases.iter().any(|other| other.name == phase.name);
            if phase.id.is_some() && !is_a_copy {
                tree.phases.push(phase);
            }
        }
    }
}

pub(super) fn mark_earlier_folders(tree: &mut Tree, reader: &Reader, root: &Path) {
    let archives = LazyCell::new(|| read_archives(tree, reader, root));
    let is_earlier = |phase: &Phase| {
        let Some(listed) = phase.id.as_ref().and_then(|id| tree.roadmap.phase(id)) else {
            return false;
        };
        if listed.shipped || phase.summaries.is_empty() {
            return false;
        }
        let fit = shared_words(&phase.name, &listed.name);
        let fits_better = |name: &String| shared_words(&phase.name, name) > fit;
        let is_better_folder =
            |other: &Phase| other.id == phase.id && shared_words(&other.name, &listed.name) > fit;
        if listed.earlier_names.iter().any(fits_better) || tree.phases.iter().any(is_better_folder)
        {
            return true;
        }
        // The archives are read only for a folder whose name has nothing of the phase's.
        fit == 0
            && archives
                .iter()
                .filter_map(|roadmap| roadmap.phase(&listed.id))
                .any(|old| fits_better(&old.name))
    };
    let verdicts: Vec<bool> = tree.phases.iter().map(is_earlier).collect();
    for (phase, is_earlier) in tree.phases.iter_mut().zip(verdicts) {
        phase.is_from_earlier_milestone = is_earlier;
    }
}

fn read_archives(tree: &Tree, reader: &Reader, root: &Path) -> Vec<Roadmap> {
    let sources = tree
        .closed_milestones
        .iter()
        .filter_map(|path| reader.read(&root.join(path)));
    sources
        .map(|source| Roadmap::parse(&source, &Present::default()))
        .collect()
}

/// How many words of a folder's name are in a phase's name.
pub(super) fn shared_words(folder_name: &str, phase_name: &str) -> usize {
    let phase_name = phase_name.to_lowercase();
    Phrases::of(folder_name)
        .words()
        .filter(|word| word.len() >= MIN_NAME_WORD_BYTES && phase_name.contains(word))
        .count()
}

//! Which phase folders belong to the milestone in progress, where their place does not tell.
//!
//! Its own may be kept in a folder named after it, and an earlier milestone's may have been left
//! in `phases/` under a number that is in use again.

use super::reader::Reader;
use super::roadmap::Present;
use super::{Phase, Roadmap, Tree, phase};
use crate::base::phrases::Phrases;
use crate::summary::CheckSettings;
use std::cell::LazyCell;
use std::path::Path;

/// A shorter word of a folder's name is in too many other names to tell them apart.
const MIN_NAME_WORD_BYTES: usize = 3;

pub(super) fn add_live_phases(
    tree: &mut Tree,
    reader: &Reader,
    base: &Path,
    check: &CheckSettings,
) {
    let Some(milestone) = tree.open_milestone() else {
        return;
    };
    if milestone.contains(['/', '\\']) || milestone.contains("..") {
        return;
    }
    let places = [
        format!("milestones/{milestone}-phases"),
        format!("milestones/{milestone}/phases"),
        format!("phases/{milestone}"),
    ];
    for place in places.map(|place| base.join(place)) {
        if !place.is_dir() {
            continue;
        }
        for phase in phase::read_all(reader, &place, check) {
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

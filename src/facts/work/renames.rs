//! Looks for a paused file under another name, where git saw no rename: the file was never
//! committed under its old name, or is not yet under the new one.

use super::search::read_file;
use super::{FileFate, Tracer};
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::proof::{Change, Presence, Version};
use crate::git::{Snapshot, path};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

/// Among how many new files one is looked for that has another file name and other content too.
const MAX_COMPARED: usize = 200;
/// A new file on disk that is larger is not read.
const MAX_BYTES: u64 = 64 << 20;

/// For each snapshot, by its reference, the files that have appeared since.
#[derive(Default)]
pub(super) struct NewFiles(RefCell<HashMap<String, Rc<Candidates>>>);

#[derive(Default)]
struct Candidates {
    all: Vec<Candidate>,
    by_id: HashMap<String, usize>,
    by_file_name: HashMap<String, Vec<usize>>,
}

struct Candidate {
    version: Version,
    /// What became of a change that this file holds.
    fate: FileFate,
}

impl Candidates {
    fn add(&mut self, name: &str, version: Version, fate: FileFate) {
        let index = self.all.len();
        self.by_id.entry(version.id().to_owned()).or_insert(index);
        let namesakes = self.by_file_name.entry(paths::file_name(name).to_owned());
        namesakes.or_default().push(index);
        self.all.push(Candidate { version, fate });
    }
}

impl Tracer<'_> {
    pub(super) fn under_another_name(
        &self,
        snapshot: &Snapshot,
        change: &Change,
    ) -> Result<Option<FileFate>> {
        let Some(after) = &change.after else {
            return Ok(None);
        };
        let on_disk = self.repo.work_tree.join(path::on_disk(&change.path));
        if on_disk.symlink_metadata().is_ok() {
            return Ok(None);
        }
        let candidates = self.candidates(snapshot)?;
        let namesakes = candidates.by_file_name.get(paths::file_name(&change.path));
        let namesakes = namesakes.into_iter().flatten().copied().take(MAX_COMPARED);
        let identical = candidates.by_id.get(after.id()).copied();
        let others = (0..candidates.all.len()).take(MAX_COMPARED);
        let mut doubtful = None;
        for index in identical.into_iter().chain(namesakes).chain(others) {
            let Candidate { version, fate } = &candidates.all[index];
            if !change.resembles(version)? {
                continue;
            }
            match (change.presence_in(Some(version))?, fate) {
                (Presence::Whole, _) => return Ok(Some(fate.clone())),
                _ if change.is_gone_from(Some(version))? => {}
                (_, FileFate::Committed(id)) => doubtful = Some(FileFate::Rewritten(id.clone())),
                _ => return Ok(Some(fate.clone())),
            }
        }
        Ok(doubtful)
    }

    fn candidates(&self, snapshot: &Snapshot) -> Result<Rc<Candidates>> {
        if let Some(known) = self.new_files.0.borrow().get(&snapshot.reference) {
            return Ok(known.clone());
        }
        let is_new = |name: &str| !snapshot.paths.contains_key(name);
        let mut candidates = Candidates::default();
        let history = self.history_after(snapshot.base.as_deref())?;
        for path in history.new_paths().collect::<BTreeSet<_>>() {
            let name = self.repo.name_in_project(path);
            if name.is_none_or(|name| is_new(&name))
                && let Some(blob) = self.repo.blob_from_top("HEAD", path)
            {
                let fate = self.committed_in(history.last_to_change(path));
                candidates.add(path, blob.into(), fate);
            }
        }
        for name in self.dirty.iter().map(|file| &file.path) {
            let file = self.project.root.join(path::on_disk(name));
            let is_small = |file: std::fs::Metadata| file.len() <= MAX_BYTES;
            if is_new(name)
                && self.repo.id_at("HEAD", name).is_none()
                && file.symlink_metadata().is_ok_and(is_small)
                && let Some(version) = read_file(&self.project.root, name)?
            {
                candidates.add(name, version, FileFate::Renamed(name.clone()));
            }
        }
        let candidates = Rc::new(candidates);
        let mut known = self.new_files.0.borrow_mut();
        known.insert(snapshot.reference.clone(), candidates.clone());
        Ok(candidates)
    }
}

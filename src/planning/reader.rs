//! Reads the tree's files and folders. One that cannot be read becomes a warning, and the rest
//! go on.

use super::source::Source;
use crate::base::error::{Error, Result};
use crate::base::files::{self, Decoded, FolderEntry};
use crate::base::paths;
use crate::base::warning::Warning;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

pub(super) struct Reader<'a> {
    root: &'a Path,
    /// Phases are read on several threads.
    warnings: Mutex<Vec<Warning>>,
}

impl<'a> Reader<'a> {
    pub fn new(root: &'a Path) -> Self {
        let warnings = Mutex::default();
        Self { root, warnings }
    }

    /// A path as it is shown: from the project's root.
    pub fn relative(&self, path: &Path) -> String {
        paths::relative(self.root, path)
    }

    /// `None` when there is no such file, or after a warning.
    pub fn read(&self, file: &Path) -> Option<Source> {
        match readable_text(file) {
            Ok(text) => Some(Source {
                text: text?,
                path: self.relative(file),
            }),
            Err(error) => {
                self.warn(file, error);
                None
            }
        }
    }

    /// Empty when there is no such folder, or after a warning.
    pub fn list(&self, folder: &Path) -> Vec<FolderEntry> {
        files::list(folder).unwrap_or_else(|error| {
            self.warn(folder, error);
            Vec::new()
        })
    }

    pub fn subfolders(&self, folder: &Path) -> Vec<FolderEntry> {
        let mut entries = self.list(folder);
        entries.retain(|entry| entry.is_dir);
        entries
    }

    /// The files of a folder whose names end so, in any letter case. `ending` is lower case.
    pub fn paths_ending(&self, folder: &Path, ending: &str) -> Vec<String> {
        let mut files = self.list(folder);
        files.retain(|file| !file.is_dir && file.name.to_ascii_lowercase().ends_with(ending));
        files.iter().map(|file| self.relative(&file.path)).collect()
    }

    pub fn warn(&self, path: &Path, error: Error) {
        let warning = Warning::NotChecked(error.in_file(self.relative(path)));
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        warnings.push(warning);
    }

    pub fn into_warnings(self) -> Vec<Warning> {
        let warnings = self.warnings.into_inner();
        warnings.unwrap_or_else(PoisonError::into_inner)
    }
}

fn readable_text(file: &Path) -> Result<Option<String>> {
    files::read_text(file)?.map(Decoded::readable).transpose()
}

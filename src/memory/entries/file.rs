//! The memory on disk: one file of three JSON lines, which is replaced in one step.
//!
//! The first line is a digest of the others. The second is what `resume` needs, and the third is
//! the archive, which is read only when something has changed.

use super::{Archive, Memory};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Durability};
use crate::base::ids;
use crate::memory::shelf::{Shelf, names};
use crate::project::Project;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;

const BUFFER_BYTES: usize = 1 << 16;

pub(in crate::memory) struct MemoryFile {
    pub memory: Memory,
    path: PathBuf,
    /// Outside the memory's folder, so that the loss of that folder is noticed.
    marker: Option<PathBuf>,
    /// The first line as it was read; empty if there was no file.
    digest: String,
    /// The rest of the very file that was opened, even if it has been replaced since.
    unread_archive: Option<BufReader<File>>,
    is_open: bool,
    is_damaged: bool,
}

fn next_line<T: DeserializeOwned>(reader: &mut BufReader<File>) -> io::Result<T> {
    let mut line = String::new();
    reader.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

impl MemoryFile {
    /// A memory that cannot be read starts empty, and is rebuilt from the files and branches.
    pub fn read(project: &Project) -> Self {
        let mut file = Self {
            memory: Memory::default(),
            path: Shelf::shared(project).path(names::MEMORY),
            marker: marker(project),
            digest: String::new(),
            unread_archive: None,
            is_open: false,
            is_damaged: false,
        };
        // Asked first: the marker is written after the memory.
        let has_existed = file.marker.as_ref().is_some_and(|marker| marker.exists());
        if let Err(cause) = file.read_first_lines() {
            file.is_damaged = file.path.exists() && cause.kind() != io::ErrorKind::NotFound;
            file.memory.was_rebuilt = file.is_damaged || has_existed;
        }
        file
    }

    fn read_first_lines(&mut self) -> io::Result<()> {
        let mut reader = BufReader::with_capacity(BUFFER_BYTES, File::open(&self.path)?);
        self.digest = next_line(&mut reader)?;
        self.memory = next_line(&mut reader)?;
        self.unread_archive = Some(reader);
        Ok(())
    }

    /// Nothing in the memory may be changed before this.
    pub fn open_archive(&mut self) {
        self.is_open = true;
        let Some(mut reader) = self.unread_archive.take() else {
            return;
        };
        let memory = &mut self.memory;
        match next_line::<Archive>(&mut reader) {
            Ok(archive) => memory.archive = archive,
            Err(_) => {
                self.is_damaged = true;
                memory.was_rebuilt = true;
                memory.forget_what_was_met();
            }
        }
        memory.entries.append(&mut memory.archive.closed_entries);
    }

    /// Whether the memory may differ from the file.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Whether another process has saved the memory since this one read it.
    pub fn is_outdated(&self) -> bool {
        let first_line = |file| next_line::<String>(&mut BufReader::new(file));
        let digest = File::open(&self.path).and_then(first_line);
        digest.unwrap_or_default() != self.digest
    }

    /// Call with the memory's lock held.
    pub fn save(&mut self, durability: Durability) -> Result<()> {
        self.open_archive();
        let content = self.memory.as_two_lines()?;
        let digest = ids::digest(&content);
        if digest == self.digest && !self.is_damaged {
            return Ok(());
        }
        if self.is_damaged {
            files::rename(&self.path, &self.path.with_file_name(names::DAMAGED_MEMORY))?;
            self.is_damaged = false;
        }
        let text = format!("\"{digest}\"\n{content}");
        files::write_atomic(&self.path, text.as_bytes(), durability)?;
        self.digest = digest;
        match &self.marker {
            Some(marker) if !marker.exists() => files::write_atomic(marker, b"", Durability::Fast),
            _ => Ok(()),
        }
    }
}

fn marker(project: &Project) -> Option<PathBuf> {
    let folder = project.shared_dir.file_name()?.to_string_lossy();
    let info = project.planning_repo()?.common_dir.join("info");
    Some(info.join(format!("{folder}-has-memory")))
}

impl Memory {
    fn as_two_lines(&mut self) -> Result<String> {
        let listed = self.listed_keys();
        let closed = self
            .entries
            .extract_if(.., |key, entry| entry.is_over() && !listed.contains(key));
        self.archive.closed_entries = closed.collect();
        let lines = [
            serde_json::to_string(self),
            serde_json::to_string(&self.archive),
        ];
        self.entries.append(&mut self.archive.closed_entries);

        let mut content = String::new();
        for line in lines {
            let failed = |cause| Error::internal(format!("cannot store the memory: {cause}"));
            content += &line.map_err(failed)?;
            content.push('\n');
        }
        Ok(content)
    }
}

//! What is uncommitted.

use super::{Repo, finish, nul_fields, path};
use crate::base::error::Error;
use std::io::Read;
use std::path::Path;
use std::process::Command;

/// Larger files are told apart by size and time, which needs no reading.
const HASHED_UP_TO: u64 = 1 << 20;

#[derive(Debug, Clone)]
pub(crate) struct DirtyFile {
    /// Relative to the project.
    pub path: String,
    pub untracked: bool,
    pub conflicted: bool,
}

impl DirtyFile {
    /// Differs whenever the file's content does.
    pub fn fingerprint(&self, root: &Path) -> String {
        let file = root.join(path::on_disk(&self.path));
        let Ok(metadata) = file.symlink_metadata() else {
            return "absent".into();
        };
        if metadata.is_dir() {
            return "folder".into();
        }
        if let Ok(target) = file.read_link() {
            return crate::base::ids::digest(target.as_os_str().as_encoded_bytes());
        }
        let mut content = Vec::new();
        let is_small = metadata.is_file() && metadata.len() <= HASHED_UP_TO;
        match is_small.then(|| std::fs::File::open(&file)?.read_to_end(&mut content)) {
            Some(Ok(_)) => crate::base::ids::digest(content),
            _ => format!(
                "{} {:?}",
                metadata.len(),
                crate::base::time::Time::modified(&file).map(|time| time.millis())
            ),
        }
    }
}

impl Repo {
    fn status_command(&self) -> Command {
        let mut git = self.git(&["status", "--porcelain=v1", "-z", "-uall", "--no-renames"]);
        if !self.prefix.is_empty() {
            git.args(["--", "."]);
        }
        git
    }

    /// Lets git work while the planning tree is being read.
    pub fn start_status(&self) {
        if self.status.get().is_none() {
            // A failure to start shows when the result is asked for.
            self.running_status.set(
                self.running_status
                    .take()
                    .or_else(|| self.status_command().spawn().ok()),
            );
        }
    }

    /// Sorted by path.
    pub fn status(&self) -> Result<&[DirtyFile], &Error> {
        let read = || {
            let output = finish(match self.running_status.take() {
                Some(child) => child.wait_with_output(),
                None => self.status_command().output(),
            })?;
            let parse = |entry: &[u8]| {
                let (code, name) = entry.split_at_checked(3)?;
                let name = name.strip_prefix(self.prefix.as_bytes())?;
                let conflicted = code.contains(&b'U') || code == b"AA " || code == b"DD ";
                Some(DirtyFile {
                    path: path::encode(name.strip_suffix(b"/").unwrap_or(name)),
                    untracked: code == b"?? ",
                    conflicted,
                })
            };
            let mut changes: Vec<DirtyFile> = nul_fields(&output).filter_map(parse).collect();
            changes.sort_by(|a, b| a.path.cmp(&b.path));
            changes.dedup_by(|a, b| a.path == b.path);
            Ok(changes)
        };
        self.status.get_or_init(read).as_deref()
    }
}

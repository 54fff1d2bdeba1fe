//! Copies of uncommitted files, under `refs/gsd/`.
//!
//! A snapshot is a tree that holds only those files, unfiltered, so they come back byte for byte.
//! Its reference names a tag object, whose message describes it. With no commit in it, it stays
//! out of `git log --all`. The first version stored a commit with the same tree and message.
//! Making one leaves the index, the work tree and the stash alone.

use super::Repo;
use super::run::{self, nul_fields};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Durability};
use crate::base::paths;
use crate::base::time::Time;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

const REFERENCES: &str = "refs/gsd/";
const SUBJECT: &str = "gsd snapshot of uncommitted work";
/// Numbers are padded to this width, so that references sort by name as they do by number.
const NUMBER_DIGITS: usize = 15;

/// What a snapshot has of one path.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Saved {
    File,
    Executable,
    Link,
    /// The uncommitted change was to delete it.
    Deleted,
    /// It was dirty, but a secret, too large, unreadable or a submodule.
    LeftOut,
    /// A flood of untracked files. They are in the tree, and only their folder is named.
    Folder,
}

impl Saved {
    pub fn has_content(self) -> bool {
        self.mode().is_some() || self == Self::Folder
    }

    fn mode(self) -> Option<u32> {
        match self {
            Self::File => Some(0o100644),
            Self::Executable => Some(0o100755),
            Self::Link => Some(0o120000),
            Self::Deleted | Self::LeftOut | Self::Folder => None,
        }
    }
}

/// One version of a file, as git holds it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Blob {
    pub id: String,
    /// git's: 0o100644, 0o100755, or 0o120000 for a link.
    pub mode: u32,
}

/// Stored as JSON, in the body of the message.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    #[serde(skip)]
    pub reference: String,
    /// The id of the tree that holds the files.
    #[serde(skip)]
    pub tree: String,
    pub at: Time,
    /// HEAD's commit at the time.
    pub base: Option<String>,
    pub paths: BTreeMap<String, Saved>,
    /// The index's version of a path, where that is neither HEAD's nor the work tree's.
    #[serde(default)]
    pub staged: BTreeMap<String, Blob>,
    /// The keys of the open items that named its files. The first version did not record them.
    pub items: Option<BTreeSet<String>>,
    /// Its checkout is on its project's list, in the clone that saved it. Older versions kept no list.
    #[serde(default)]
    pub listed: bool,
}

impl Snapshot {
    /// The id of the checkout that saved it.
    pub fn checkout(&self) -> &str {
        let name = self.reference.trim_start_matches(REFERENCES);
        name.split_once('/').map_or(name, |(checkout, _)| checkout)
    }

    /// A later snapshot has a higher number, whatever the clock did.
    pub fn order(&self) -> u64 {
        paths::file_name(&self.reference).parse().unwrap_or(0)
    }
}

impl Repo {
    /// This checkout's snapshots, newest first.
    pub fn snapshots(&self, checkout: &str) -> Result<Vec<Snapshot>> {
        self.snapshots_under(&namespace(checkout))
    }

    /// Those of every checkout and every project in this repository. Newest first.
    pub fn every_snapshot(&self) -> Result<Vec<Snapshot>> {
        self.snapshots_under(REFERENCES)
    }

    fn snapshots_under(&self, prefix: &str) -> Result<Vec<Snapshot>> {
        let listing = run::bytes(self.git(&[
            "for-each-ref",
            "--format=%(refname) %(tree)%(object) %(contents:body)%00",
            prefix,
        ]))?;
        let mut snapshots: Vec<_> = nul_fields(&listing).filter_map(parse_snapshot).collect();
        snapshots.sort_by_key(|snapshot| Reverse(snapshot.order()));
        Ok(snapshots)
    }

    /// The work tree's version of a file. `None` where the snapshot has no copy of it.
    pub fn saved_version(&self, snapshot: &Snapshot, name: &str) -> Option<Blob> {
        Some(Blob {
            mode: snapshot.paths.get(name)?.mode()?,
            id: self.id_at(&snapshot.tree, name)?,
        })
    }

    /// Stores `snapshot` as the one after `newest`, and fills in its reference.
    pub fn save_snapshot(
        &self,
        checkout: &str,
        snapshot: &mut Snapshot,
        newest: Option<&Snapshot>,
    ) -> Result<()> {
        snapshot.reference = next_reference(checkout, snapshot.at, newest);
        let import = self.git(&["fast-import", "--quiet", "--done"]);
        run::with_input(import, |input| self.write_import(snapshot, input))
    }

    /// The snapshot's commit, in the language of `git fast-import`.
    fn write_import(&self, snapshot: &Snapshot, out: &mut dyn Write) -> io::Result<()> {
        let message = format!("{SUBJECT}\n\n{}\n", serde_json::to_string(snapshot)?);
        writeln!(out, "commit {}", snapshot.reference)?;
        writeln!(out, "committer gsd <> {} +0000", snapshot.at.seconds())?;
        write_data(out, message.as_bytes())?;
        for (name, saved) in &snapshot.paths {
            let Some(mode) = saved.mode() else {
                continue;
            };
            // A file that went away a moment ago must not cost the others their copy.
            let Ok(content) = self.content_on_disk(name) else {
                continue;
            };
            writeln!(out, "M {mode:o} inline {}", quoted(&self.stored_path(name)))?;
            write_data(out, &content)?;
        }
        writeln!(out, "done")
    }

    pub fn delete_snapshots(&self, snapshots: &[&Snapshot]) -> Result<()> {
        if snapshots.is_empty() {
            return Ok(());
        }
        run::with_input(self.git(&["update-ref", "--stdin"]), |input| {
            for snapshot in snapshots {
                writeln!(input, "delete {}", snapshot.reference)?;
            }
            Ok(())
        })
    }

    /// Writes a saved file at `target`, replacing what is there.
    pub fn restore(&self, snapshot: &Snapshot, name: &str, target: &Path) -> Result<()> {
        let Some(content) = self.file_at(&snapshot.reference, name) else {
            let message = format!("{} has no copy of it", snapshot.reference);
            return Err(Error::not_found(message).in_file(name));
        };
        // Writing through a link would change the file that it points to.
        if target.is_symlink() {
            files::remove(target)?;
        }
        match snapshot.paths.get(name) {
            Some(Saved::Link) => {
                files::remove(target)?;
                write_link(target, content)
            }
            Some(Saved::Executable) => {
                files::write_atomic(target, &content, Durability::Fast)?;
                files::make_executable(target)
            }
            _ => files::write_atomic(target, &content, Durability::Fast),
        }
    }
}

fn namespace(checkout: &str) -> String {
    format!("{REFERENCES}{checkout}/")
}

/// A snapshot is numbered by its time, so that a lock left by a killed git is never in the way of
/// the next one. If the clock stood still or went back, it still gets the highest number.
fn next_reference(checkout: &str, time: Time, newest: Option<&Snapshot>) -> String {
    let mut number = time.millis().unsigned_abs();
    if let Some(newest) = newest {
        number = number.max(newest.order().saturating_add(1));
    }
    format!("{}{number:0NUMBER_DIGITS$}", namespace(checkout))
}

/// Reads `REFERENCE TREE JSON`. `None` for a reference that is no snapshot.
fn parse_snapshot(record: &[u8]) -> Option<Snapshot> {
    let record = str::from_utf8(record).ok()?;
    let (reference, rest) = record.trim().split_once(' ')?;
    let (tree, json) = rest.split_once(' ')?;
    let mut snapshot: Snapshot = serde_json::from_str(json).ok()?;
    snapshot.reference = reference.to_owned();
    snapshot.tree = tree.to_owned();
    Some(snapshot)
}

fn write_data(out: &mut dyn Write, data: &[u8]) -> io::Result<()> {
    writeln!(out, "data {}", data.len())?;
    out.write_all(data)?;
    writeln!(out)
}

/// Every byte as an octal escape, so that no name can be taken for a command.
fn quoted(path: &[u8]) -> String {
    let escaped: String = path.iter().map(|byte| format!("\\{byte:03o}")).collect();
    format!("\"{escaped}\"")
}

#[cfg(unix)]
fn write_link(link: &Path, destination: Vec<u8>) -> Result<()> {
    use super::path;
    use std::os::unix::fs::symlink;
    files::create_dir(link.parent().unwrap_or(link))?;
    symlink(path::from_bytes(destination), link).map_err(|cause| Error::io("link", link, &cause))
}

/// Like git, where links need special rights: a plain file that holds the destination.
#[cfg(not(unix))]
fn write_link(link: &Path, destination: Vec<u8>) -> Result<()> {
    files::write_atomic(link, &destination, Durability::Fast)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECORD: &[u8] = br#"
refs/gsd/main/000000000005000 def {"at":"1970-01-01T00:00:05Z","base":"abc","paths":{"a b":"left_out"}}
"#;

    #[test]
    fn a_stored_snapshot_is_read_with_its_reference() {
        let snapshot = parse_snapshot(RECORD).unwrap();
        assert_eq!(snapshot.reference, "refs/gsd/main/000000000005000");
        assert_eq!(snapshot.base.as_deref(), Some("abc"));
        assert_eq!(snapshot.paths["a b"], Saved::LeftOut);
        assert!(parse_snapshot(b"refs/gsd/main/1 Some other commit").is_none());
    }

    #[test]
    fn a_new_snapshot_sorts_last_even_if_the_clock_went_back() {
        let newest = parse_snapshot(RECORD);
        let next = |seconds| next_reference("main", Time::from_seconds(seconds), newest.as_ref());
        assert_eq!(next(9), "refs/gsd/main/000000000009000");
        assert_eq!(next(1), "refs/gsd/main/000000000005001");
    }
}

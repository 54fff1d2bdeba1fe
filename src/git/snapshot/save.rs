//! Writes and deletes snapshots. Content that git already has is not stored again.

use super::{Saved, Snapshot, namespace};
use crate::base::error::Result;
use crate::base::time::Time;
use crate::git::{Repo, run};
use std::collections::BTreeMap;
use std::io::{self, Write};

const SUBJECT: &str = "gsd snapshot of uncommitted work";
/// Numbers are padded to this width, so that references sort by name as they do by number.
const NUMBER_DIGITS: usize = 15;
/// The folder of the tree that keeps the staged versions from git's garbage collection.
const STAGED_FOLDER: &str = ".gsd-staged";
/// `git fast-import` builds a tree only for a branch. This one is never written.
const SCRATCH_BRANCH: &str = "refs/gsd-import";

impl Repo {
    /// Stores `snapshot` as the one after `newest`, and fills in its reference and its tree.
    /// `files` are read from the work tree: its `paths`, with the files of each folder.
    pub fn save_snapshot(
        &self,
        checkout: &str,
        snapshot: &mut Snapshot,
        files: &BTreeMap<String, Saved>,
        newest: Option<&Snapshot>,
    ) -> Result<()> {
        snapshot.reference = next_reference(checkout, snapshot.at, newest);
        let import = self.git(&["fast-import", "--quiet", "--done"]);
        let answer = run::answer_to(import, |input| self.write_import(snapshot, files, input))?;
        // The answer is `MODE tree ID`.
        snapshot.tree = answer
            .split_whitespace()
            .nth(2)
            .unwrap_or_default()
            .to_owned();
        self.store_as_tag(snapshot)
    }

    /// Points the snapshot's reference at its tree, through a tag that describes it.
    pub fn store_as_tag(&self, snapshot: &Snapshot) -> Result<()> {
        let store = self.git(&["hash-object", "-t", "tag", "-w", "--stdin"]);
        let tag = run::answer_to(store, |input| {
            writeln!(
                input,
                "object {}\ntype tree\ntag gsd-snapshot",
                snapshot.tree
            )?;
            writeln!(
                input,
                "tagger gsd <> {} +0000\n",
                snapshot.at.seconds().max(0)
            )?;
            writeln!(input, "{SUBJECT}\n\n{}", serde_json::to_string(snapshot)?)
        })?;
        run::silently(self.git(&["update-ref", &snapshot.reference, &tag]))
    }

    /// Builds the tree and asks for its id, in the language of `git fast-import`.
    fn write_import(
        &self,
        snapshot: &Snapshot,
        files: &BTreeMap<String, Saved>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        // With a fixed date, the same files give the same objects.
        writeln!(
            out,
            "commit {SCRATCH_BRANCH}\nmark :1\ncommitter gsd <> 0 +0000"
        )?;
        write_data(out, SUBJECT.as_bytes())?;
        for (name, saved) in files {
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
        for blob in snapshot.staged.values() {
            writeln!(out, "M 100644 {0} {STAGED_FOLDER}/{0}", blob.id)?;
        }
        writeln!(out, "\nls :1 \"\"\nreset {SCRATCH_BRANCH}\n\ndone")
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
}

/// A snapshot is numbered by its time, so that a lock left by a killed git is never in the way of
/// the next one. If the clock stood still or went back, it still gets the highest number.
pub(super) fn next_reference(checkout: &str, time: Time, newest: Option<&Snapshot>) -> String {
    let mut number = time.millis().unsigned_abs();
    if let Some(newest) = newest {
        number = number.max(newest.order().saturating_add(1));
    }
    format!("{}{number:0NUMBER_DIGITS$}", namespace(checkout))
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

//! Copies of uncommitted files under `refs/gsd/`. A snapshot is a parentless commit that holds only
//! those files, unfiltered, so they come back byte for byte. The index, work tree and stash are untouched.

use super::{Repo, nul_fields, path, run_with_input};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::time::Time;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::Stdio;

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
}

/// Stored as the commit's message.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    #[serde(skip)]
    pub reference: String,
    pub at: Time,
    pub base: Option<String>,
    pub paths: BTreeMap<String, Saved>,
}

impl Saved {
    pub fn has_content(self) -> bool {
        self.mode().is_some()
    }

    fn mode(self) -> Option<&'static str> {
        match self {
            Self::File => Some("100644"),
            Self::Executable => Some("100755"),
            Self::Link => Some("120000"),
            Self::Deleted | Self::LeftOut => None,
        }
    }
}

fn namespace(checkout: &str) -> String {
    format!("refs/gsd/{checkout}/")
}

impl Repo {
    /// This checkout's snapshots, newest first.
    pub fn snapshots(&self, checkout: &str) -> Result<Vec<Snapshot>> {
        let listing = self.bytes(&[
            "for-each-ref",
            "--sort=-refname",
            "--format=%(refname) %(contents:body)%00",
            &namespace(checkout),
        ])?;
        let parse = |record: &[u8]| {
            let (reference, json) = std::str::from_utf8(record).ok()?.trim().split_once(' ')?;
            Some(Snapshot {
                reference: reference.to_owned(),
                ..serde_json::from_str(json).ok()?
            })
        };
        Ok(nul_fields(&listing).filter_map(parse).collect())
    }

    /// Stores `snapshot` as the one after `newest`, and fills in its reference.
    pub fn save_snapshot(
        &self,
        checkout: &str,
        snapshot: &mut Snapshot,
        newest: Option<&Snapshot>,
    ) -> Result<()> {
        let previous = newest.and_then(|newest| {
            crate::base::paths::file_name(&newest.reference)
                .parse::<u64>()
                .ok()
        });
        // Named by time, so that a lock left by a killed git never stands in the way of the next one.
        let number = previous
            .map_or(0, |number| number + 1)
            .max(snapshot.at.millis().unsigned_abs());
        snapshot.reference = format!("{}{number:015}", namespace(checkout));
        let import = self
            .git(&["fast-import", "--quiet", "--done"])
            .stdin(Stdio::piped())
            .spawn()
            .and_then(|mut child| {
                let sent = child.stdin.take().map_or(Ok(()), |stdin| {
                    self.stream(snapshot, io::BufWriter::new(stdin))
                });
                let output = child.wait_with_output()?;
                if output.status.success() {
                    sent.map(|()| output)
                } else {
                    Ok(output)
                }
            });
        super::finish(import).map(drop)
    }

    fn stream(&self, snapshot: &Snapshot, mut out: impl Write) -> io::Result<()> {
        let message = format!(
            "gsd snapshot of uncommitted work\n\n{}\n",
            serde_json::to_string(snapshot)?
        );
        write!(
            out,
            "commit {}\ncommitter gsd <> {} +0000\ndata {}\n{message}",
            snapshot.reference,
            snapshot.at.seconds(),
            message.len()
        )?;
        for (name, saved) in &snapshot.paths {
            let Some(mode) = saved.mode() else { continue };
            // A file that went away a moment ago must not cost the others their copy.
            let Ok(content) = self.content_on_disk(name) else {
                continue;
            };
            let full = [self.prefix.as_bytes(), &path::decode(name)].concat();
            let quoted: String = full.iter().map(|byte| format!("\\{byte:03o}")).collect();
            write!(
                out,
                "M {mode} inline \"{quoted}\"\ndata {}\n",
                content.len()
            )?;
            out.write_all(&content)?;
            out.write_all(b"\n")?;
        }
        out.write_all(b"done\n")?;
        out.flush()
    }

    /// A file's bytes, or a link's target, as git would store them.
    pub fn content_on_disk(&self, name: &str) -> io::Result<Vec<u8>> {
        let file = self.root.join(path::on_disk(name));
        match file.read_link() {
            Ok(target) => Ok(target.into_os_string().into_encoded_bytes()),
            Err(_) => std::fs::read(file),
        }
    }

    pub fn delete_snapshots(&self, snapshots: &[&Snapshot]) -> Result<()> {
        if snapshots.is_empty() {
            return Ok(());
        }
        let orders: String = snapshots
            .iter()
            .map(|snapshot| format!("delete {}\n", snapshot.reference))
            .collect();
        run_with_input(self.git(&["update-ref", "--stdin"]), orders.as_bytes()).map(drop)
    }

    /// Writes a saved file at `target`, replacing what is there.
    pub fn restore(&self, snapshot: &Snapshot, name: &str, target: &std::path::Path) -> Result<()> {
        let content = self.file_at(&snapshot.reference, name).ok_or_else(|| {
            Error::invalid(format!("{} has no copy of it", snapshot.reference)).in_file(name)
        })?;
        let saved = snapshot.paths.get(name).copied();
        if target.is_symlink() || saved == Some(Saved::Link) {
            files::remove(target)?;
        }
        #[cfg(unix)]
        if saved == Some(Saved::Link) {
            files::create_dir(target.parent().unwrap_or(target))?;
            return std::os::unix::fs::symlink(path::from_bytes(content), target)
                .map_err(|cause| Error::io("link", target, &cause));
        }
        files::write_atomic(target, &content, files::Durability::Fast)?;
        if saved == Some(Saved::Executable) {
            files::make_executable(target)
        } else {
            Ok(())
        }
    }
}

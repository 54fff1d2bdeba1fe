//! The index that is being committed.

use super::{Repo, command, finish, nul_fields};
use crate::base::error::Result;
use std::path::Path;
use std::process::Command;

pub(crate) struct StagedFile {
    /// Relative to the work tree.
    pub path: String,
    pub blob: String,
    /// What the file was in each commit that this one builds on, under whatever name.
    pub earlier_blobs: Vec<String>,
}

struct Difference {
    path: String,
    old: Option<String>,
    new: Option<String>,
}

impl Repo {
    /// `git commit -a` and `git commit PATH` pass their hook a temporary index.
    fn on_commit_index(&self, index: Option<&Path>, args: &[&str]) -> Command {
        let mut git = command(&self.work_tree, args);
        if let Some(index) = index {
            git.env("GIT_INDEX_FILE", index);
        }
        git
    }

    fn differences(
        &self,
        index: Option<&Path>,
        name_part: &str,
        against: Option<&str>,
    ) -> Result<Vec<Difference>> {
        let mut git = self.on_commit_index(
            index,
            &[
                "diff",
                "--cached",
                "--raw",
                "-z",
                "--no-abbrev",
                "-M",
                "--no-relative",
            ],
        );
        let output = finish(
            git.args(against)
                .args(["--", &format!(":(icase)*{name_part}*")])
                .output(),
        )?;
        let mut fields = nul_fields(&output).map(String::from_utf8_lossy);
        let mut found = Vec::new();
        while let Some(header) = fields.next() {
            let [_, mode, old, new, kind] = header.split(' ').collect::<Vec<_>>()[..] else {
                continue;
            };
            let Some(path) = fields.nth(usize::from(kind.starts_with(['R', 'C']))) else {
                break;
            };
            let blob = |id: &str| id.bytes().any(|digit| digit != b'0').then(|| id.to_owned());
            found.push(Difference {
                path: path.into_owned(),
                old: blob(old),
                new: blob(new).filter(|_| mode.starts_with("100")),
            });
        }
        Ok(found)
    }

    /// The commits besides HEAD whose content this commit takes over.
    fn merged_commits(&self) -> Vec<String> {
        let read =
            |name: &str| std::fs::read_to_string(self.git_dir.join(name)).unwrap_or_default();
        let squashed = read("SQUASH_MSG")
            .lines()
            .find_map(|line| line.strip_prefix("commit "))
            .map(str::to_owned);
        let picked = self
            .unfinished_operation()
            .and_then(|operation| match operation {
                super::Operation::CherryPick => Some("CHERRY_PICK_HEAD"),
                super::Operation::Rebase => Some("REBASE_HEAD"),
                _ => None,
            });
        let merged = read("MERGE_HEAD");
        let revisions = merged.lines().chain(squashed.as_deref()).chain(picked);
        revisions
            .filter_map(|revision| self.commit(revision))
            .map(|commit| commit.id)
            .collect()
    }

    /// The staged files that `wanted` accepts, leaving out those that a merged commit has as they are.
    /// Only paths that hold `name_part`, in any letter case, are looked at. `index` is the hook's GIT_INDEX_FILE.
    pub fn staged(
        &self,
        index: Option<&Path>,
        name_part: &str,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<StagedFile>> {
        let from_head = self.differences(index, name_part, None)?;
        let merged = self
            .merged_commits()
            .iter()
            .map(|id| self.differences(index, name_part, Some(id)))
            .collect::<Result<Vec<_>>>()?;
        let staged = from_head
            .iter()
            .filter(|change| wanted(&change.path))
            .filter_map(|change| {
                let mut earlier_blobs = Vec::from_iter(change.old.clone());
                for parent in &merged {
                    earlier_blobs.extend(
                        parent
                            .iter()
                            .find(|other| other.path == change.path)?
                            .old
                            .clone(),
                    );
                }
                // git misses a move that comes with a large edit; the file's name still tells.
                let name = crate::base::paths::file_name(&change.path);
                let removed = from_head.iter().filter(|other| {
                    other.new.is_none() && crate::base::paths::file_name(&other.path) == name
                });
                earlier_blobs.extend(removed.filter_map(|other| other.old.clone()));
                Some(StagedFile {
                    path: change.path.clone(),
                    blob: change.new.clone()?,
                    earlier_blobs,
                })
            });
        Ok(staged.collect())
    }

    pub fn blob(&self, id: &str, name: &str) -> Result<Vec<u8>> {
        let mut git = self
            .git(&["cat-file", "blob", id])
            .spawn()
            .map_err(|cause| crate::base::error::Error::io("run", Path::new("git"), &cause))?;
        let content = git.stdout.take().map_or(Ok(Vec::new()), |stdout| {
            crate::base::files::read_limited(stdout, Path::new(name), 0)
        });
        let outcome = finish(git.wait_with_output());
        content.and_then(|content| outcome.map(|_| content))
    }
}

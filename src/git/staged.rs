//! The files that are being committed, each with its earlier versions, for the commit hook.

use super::raw_diff::{self, Difference};
use super::{Operation, Repo, run};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::paths::file_name;
use std::path::Path;

pub(crate) struct StagedFile {
    /// Relative to the work tree.
    pub path: String,
    pub blob: String,
    /// What the file was in each commit that this one builds on, under whatever name.
    pub earlier_blobs: Vec<String>,
}

/// How the index differs from each commit that the next one builds on.
struct IndexChanges {
    from_head: Vec<Difference>,
    /// One list for each commit that is being merged, squashed or picked.
    from_incoming: Vec<Vec<Difference>>,
}

impl Repo {
    /// The staged files that `wanted` accepts, leaving out those that a merged commit has as they
    /// are. Only paths that hold `name_part`, in any letter case, are looked at.
    ///
    /// `index` is the hook's `GIT_INDEX_FILE`: `git commit -a` and `git commit PATH` stage their
    /// files in a temporary one.
    pub fn staged(
        &self,
        index: Option<&Path>,
        name_part: &str,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<StagedFile>> {
        let mut changes = IndexChanges {
            from_head: self.diff_index(index, name_part, None)?,
            from_incoming: Vec::new(),
        };
        for id in self.incoming_commits() {
            let differences = self.diff_index(index, name_part, Some(&id))?;
            changes.from_incoming.push(differences);
        }
        Ok(changes.staged_files(wanted))
    }

    /// The ids of the commits besides HEAD whose content the next commit takes over.
    fn incoming_commits(&self) -> Vec<String> {
        let mut revisions = Vec::new();
        let merged = self.state_file("MERGE_HEAD").unwrap_or_default();
        revisions.extend(merged.lines());

        // A squash leaves only its message, which names the newest commit first.
        let squashed = self.state_file("SQUASH_MSG").unwrap_or_default();
        revisions.extend(
            squashed
                .lines()
                .find_map(|line| line.strip_prefix("commit ")),
        );

        match self.unfinished_operation() {
            Some(Operation::CherryPick) => revisions.push("CHERRY_PICK_HEAD"),
            Some(Operation::Rebase) => revisions.push("REBASE_HEAD"),
            _ => {}
        }
        revisions
            .into_iter()
            .filter_map(|revision| self.commit(revision))
            .map(|commit| commit.id)
            .collect()
    }

    /// How the index differs from a commit, by default HEAD.
    fn diff_index(
        &self,
        index: Option<&Path>,
        name_part: &str,
        commit_id: Option<&str>,
    ) -> Result<Vec<Difference>> {
        let mut git = self.git_in(&self.work_tree, &["diff", "--cached", "--raw", "-z"]);
        git.args(["--no-abbrev", "-M", "--no-relative"]);
        if let Some(id) = commit_id {
            git.arg(id);
        }
        git.arg("--").arg(format!(":(icase)*{name_part}*"));
        if let Some(index) = index {
            git.env("GIT_INDEX_FILE", index);
        }
        let output = run::bytes(git).map_err(|error| self.refusal().unwrap_or(error))?;
        Ok(raw_diff::parse(&output))
    }

    /// Why git will not open the repository. `git diff` only complains about its options then.
    fn refusal(&self) -> Option<Error> {
        run::silently(self.git(&["rev-parse", "--git-dir"])).err()
    }

    /// A blob's content, within the size limit for any file. `name` is for the error.
    pub fn blob(&self, id: &str, name: &str) -> Result<Vec<u8>> {
        let mut child = run::start(self.git(&["cat-file", "blob", id]))?;
        let content = match child.stdout.take() {
            Some(stdout) => files::read_limited(stdout, Path::new(name), 0),
            None => Ok(Vec::new()),
        };
        let finished = run::finish(child);
        // Past the limit git fails too, on the closed pipe, but the limit is what to report.
        let content = content?;
        finished?;
        Ok(content)
    }
}

impl IndexChanges {
    fn staged_files(&self, wanted: impl Fn(&str) -> bool) -> Vec<StagedFile> {
        self.from_head
            .iter()
            .filter(|change| wanted(&change.path))
            .filter_map(|change| self.staged_file(change))
            .collect()
    }

    /// `None` for a file that is removed, or that an incoming commit has just as it is staged.
    fn staged_file(&self, change: &Difference) -> Option<StagedFile> {
        let blob = change.new_blob.clone()?;
        let mut versions = vec![change];
        for differences in &self.from_incoming {
            versions.push(differences.iter().find(|other| other.path == change.path)?);
        }
        // git misses a move that comes with a large edit; the file's name still tells.
        versions.extend(self.removals_named(file_name(&change.path)));
        Some(StagedFile {
            path: change.path.clone(),
            blob,
            earlier_blobs: versions
                .iter()
                .filter_map(|version| version.old_blob.clone())
                .collect(),
        })
    }

    fn removals_named(&self, name: &str) -> impl Iterator<Item = &Difference> {
        self.from_head
            .iter()
            .filter(move |change| change.new_blob.is_none() && file_name(&change.path) == name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::raw_diff::tests::difference;

    #[test]
    fn a_merge_counts_only_what_differs_from_both_sides() {
        let changes = IndexChanges {
            from_head: vec![
                difference("theirs.md", None, Some("same")),
                difference("both.md", Some("ours"), Some("merged")),
            ],
            from_incoming: vec![vec![difference("both.md", Some("theirs"), Some("merged"))]],
        };
        let [file] = &changes.staged_files(|_| true)[..] else {
            panic!("one file is new to both sides");
        };
        assert_eq!(file.path, "both.md");
        assert_eq!(file.blob, "merged");
        assert_eq!(file.earlier_blobs, ["ours", "theirs"]);
    }

    #[test]
    fn a_removed_file_of_the_same_name_is_an_earlier_version() {
        let changes = IndexChanges {
            from_head: vec![
                difference("archive/a.md", None, Some("edited")),
                difference("phases/a.md", Some("original"), None),
                difference("phases/b.md", Some("unrelated"), None),
            ],
            from_incoming: Vec::new(),
        };
        let [file] = &changes.staged_files(|_| true)[..] else {
            panic!("removed files are not listed");
        };
        assert_eq!(file.earlier_blobs, ["original"]);
    }
}

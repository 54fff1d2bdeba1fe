//! The few primitive questions about history. git2 answers them; where it cannot open the
//! repository (reftable, SHA-256) or follow it (shallow), the `git` program does.

use super::{Repo, finish, nul_fields, path};
use crate::base::error::{Error, Result};
use crate::base::time::Time;
use git2::Oid;
use std::collections::HashMap;

/// The object id of each name in a folder of a commit.
pub(super) type Listing = HashMap<Vec<u8>, String>;

pub(super) const COMMIT_FORMAT: &str = "--format=%x01%H%x02%at%x02%ct%x02%B%x02";

#[derive(Debug, Clone, Default)]
pub(crate) struct Head {
    /// `None` when detached.
    pub branch: Option<String>,
    /// `None` before the first commit.
    pub commit: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Commit {
    pub id: String,
    pub authored: Time,
    pub committed: Time,
    pub message: String,
}

impl Commit {
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default().trim()
    }

    pub fn body(&self) -> &str {
        self.message
            .split_once('\n')
            .map_or("", |(_, body)| body.trim())
    }

    fn from_library(commit: &git2::Commit) -> Self {
        Self {
            id: commit.id().to_string(),
            authored: Time::from_seconds(commit.author().when().seconds()),
            committed: Time::from_seconds(commit.time().seconds()),
            message: String::from_utf8_lossy(commit.message_bytes()).into_owned(),
        }
    }
}

/// Each commit of a log in [`COMMIT_FORMAT`], with the bytes that follow it.
pub(super) fn parse_log(output: &[u8]) -> impl Iterator<Item = (Commit, &[u8])> {
    output.split(|byte| *byte == 1).filter_map(|record| {
        let mut parts = record.splitn(5, |byte| *byte == 2);
        let mut text = || {
            parts
                .next()
                .map(|part| String::from_utf8_lossy(part).into_owned())
        };
        let id = text()?;
        let (authored, committed) = (
            Time::from_seconds(text()?.parse().ok()?),
            Time::from_seconds(text()?.parse().ok()?),
        );
        let message = text()?;
        Some((
            Commit {
                id,
                authored,
                committed,
                message,
            },
            parts.next()?,
        ))
    })
}

fn library_error(cause: git2::Error) -> Error {
    Error::invalid(cause.message())
}

impl Repo {
    fn library(&self) -> Option<&git2::Repository> {
        self.library
            .get_or_init(|| {
                git2::Repository::open(&self.work_tree)
                    .ok()
                    .filter(|repo| !repo.is_shallow())
            })
            .as_ref()
    }

    pub fn is_shallow(&self) -> bool {
        self.library().is_none()
            && self
                .ask(&["rev-parse", "--is-shallow-repository"])
                .is_ok_and(|answer| answer == "true")
    }

    pub fn head(&self) -> &Head {
        self.head.get_or_init(|| {
            let (target, commit) = match self.library() {
                Some(repo) => (
                    repo.find_reference("HEAD").ok().and_then(|head| {
                        head.symbolic_target_bytes()
                            .map(|name| String::from_utf8_lossy(name).into_owned())
                    }),
                    repo.refname_to_id("HEAD").ok().map(|id| id.to_string()),
                ),
                None => (
                    self.ask(&["symbolic-ref", "-q", "HEAD"]).ok(),
                    self.ask(&["rev-parse", "-q", "--verify", "HEAD"]).ok(),
                ),
            };
            // A rebase detaches HEAD, but the work is still that branch's.
            let rebased = || {
                ["rebase-merge", "rebase-apply"].iter().find_map(|folder| {
                    std::fs::read_to_string(self.git_dir.join(folder).join("head-name")).ok()
                })
            };
            let branch = target
                .or_else(rebased)
                .and_then(|name| Some(name.trim().strip_prefix("refs/heads/")?.to_owned()));
            Head { branch, commit }
        })
    }

    pub fn commit(&self, revision: &str) -> Option<Commit> {
        if let Some(repo) = self.library() {
            return Some(Commit::from_library(
                &repo.revparse_single(revision).ok()?.peel_to_commit().ok()?,
            ));
        }
        let log = self
            .bytes(&[
                "log",
                "-1",
                "--no-show-signature",
                COMMIT_FORMAT,
                "--end-of-options",
                &format!("{revision}^{{commit}}"),
                "--",
            ])
            .ok()?;
        parse_log(&log).next().map(|(commit, _)| commit)
    }

    /// Whether HEAD's history holds this commit, given by its full id.
    pub fn reaches(&self, id: &str) -> bool {
        let Some(head) = &self.head().commit else {
            return false;
        };
        head == id
            || match (self.library(), Oid::from_str(head), Oid::from_str(id)) {
                (Some(repo), Ok(head), Ok(id)) => repo
                    .graph_descendant_of(head, id)
                    .is_ok_and(|reached| reached),
                _ => self
                    .ask(&["merge-base", "--is-ancestor", "--end-of-options", id, head])
                    .is_ok(),
            }
    }

    /// HEAD's commits that `base` does not have, newest first.
    pub fn commits_after(&self, base: Option<&str>, limit: usize) -> Result<Vec<Commit>> {
        let Some(head) = self
            .head()
            .commit
            .as_deref()
            .filter(|head| Some(*head) != base)
        else {
            return Ok(Vec::new());
        };
        let Some(repo) = self.library() else {
            let range = base.map_or(head.to_owned(), |base| format!("{base}..{head}"));
            let log = self.bytes(&[
                "log",
                "--no-show-signature",
                &format!("-{limit}"),
                COMMIT_FORMAT,
                "--end-of-options",
                &range,
                "--",
            ])?;
            return Ok(parse_log(&log).map(|(commit, _)| commit).collect());
        };
        let walk = || {
            let mut walk = repo.revwalk()?;
            walk.push(Oid::from_str(head)?)?;
            if let Some(base) = base {
                walk.hide(Oid::from_str(base)?)?;
            }
            walk.take(limit)
                .map(|id| Ok(Commit::from_library(&repo.find_commit(id?)?)))
                .collect::<std::result::Result<_, _>>()
        };
        walk().map_err(library_error)
    }

    /// A project file's content in a commit.
    pub fn file_at(&self, revision: &str, name: &str) -> Option<Vec<u8>> {
        let full = [self.prefix.as_bytes(), &path::decode(name)].concat();
        let (folder, name) =
            full.split_at(memchr::memrchr(b'/', &full).map_or(0, |slash| slash + 1));
        // Listing a folder once keeps a thousand lost files from costing a thousand listings.
        let mut folders = self.folders.borrow_mut();
        let listing = folders
            .entry((revision.to_owned(), folder.to_vec()))
            .or_insert_with(|| self.folder_at(revision, folder).unwrap_or_default());
        let id = listing.get(name)?;
        match self.library() {
            Some(repo) => Some(
                repo.find_blob(Oid::from_str(id).ok()?)
                    .ok()?
                    .content()
                    .to_vec(),
            ),
            None => self.bytes(&["cat-file", "blob", id]).ok(),
        }
    }

    fn folder_at(&self, revision: &str, folder: &[u8]) -> Option<Listing> {
        let folder = path::from_bytes(folder.strip_suffix(b"/").unwrap_or(folder).to_vec());
        if let Some(repo) = self.library() {
            let root = repo.revparse_single(revision).ok()?.peel_to_tree().ok()?;
            let tree = if folder.as_os_str().is_empty() {
                root
            } else {
                repo.find_tree(root.get_path(&folder).ok()?.id()).ok()?
            };
            return Some(
                tree.iter()
                    .map(|entry| (entry.name_bytes().to_vec(), entry.id().to_string()))
                    .collect(),
            );
        }
        let mut object = std::ffi::OsString::from(format!("{revision}:"));
        object.push(folder);
        let output = finish(
            self.git(&["ls-tree", "-z", "--full-tree", "--end-of-options"])
                .arg(object)
                .output(),
        )
        .ok()?;
        let entry = |line: &[u8]| {
            let tab = memchr::memchr(b'\t', line)?;
            Some((
                line[tab + 1..].to_vec(),
                std::str::from_utf8(&line[..tab])
                    .ok()?
                    .rsplit(' ')
                    .next()?
                    .to_owned(),
            ))
        };
        Some(nul_fields(&output).filter_map(entry).collect())
    }
}

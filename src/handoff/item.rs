//! One thing in flight, and a change to it.

use super::Extra;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::time::Time;
use schemars::JsonSchema;
use serde::Serialize;
use std::ops::Not;

#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Blocking,
    Uncommitted,
    #[default]
    Next,
    Deferred,
    Background,
    Done,
    Dropped,
    /// Any other word is kept, and shown with a warning.
    #[serde(untagged)]
    Unknown(String),
}

impl Status {
    const NAMES: &[&str] = &[
        "blocking",
        "uncommitted",
        "next",
        "deferred",
        "background",
        "done",
        "dropped",
    ];

    pub fn read(word: &str) -> Self {
        match text::key(word).as_str() {
            "blocking" | "blocked" | "blocker" | "waiting" | "stuck" => Self::Blocking,
            "uncommitted" | "uncommited" | "dirty" | "unstaged" => Self::Uncommitted,
            "next" | "in_progress" | "inprogress" | "wip" | "todo" | "to_do" | "doing" | "open"
            | "pending" | "not_started" => Self::Next,
            "deferred" | "later" | "postponed" | "backlog" | "parked" | "on_hold" => Self::Deferred,
            "background" | "running" | "job" => Self::Background,
            "done" | "complete" | "completed" | "finished" | "closed" | "fixed" | "resolved" => {
                Self::Done
            }
            "dropped" | "cancelled" | "canceled" | "abandoned" | "wontfix" => Self::Dropped,
            _ => Self::Unknown(word.trim().to_owned()),
        }
    }

    /// For input, where a typo can still be put right by its author.
    pub fn read_strictly(word: &str) -> Result<Self> {
        match Self::read(word) {
            Self::Unknown(word) => Err(Error::invalid(format!("unknown status `{word}`")).hint(
                crate::base::suggest::hint(&word.to_lowercase(), Self::NAMES),
            )),
            status => Ok(status),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Blocking => "blocking",
            Self::Uncommitted => "uncommitted",
            Self::Next => "next",
            Self::Deferred => "deferred",
            Self::Background => "background",
            Self::Done => "done",
            Self::Dropped => "dropped",
            Self::Unknown(word) => word,
        }
    }

    pub fn is_open(&self) -> bool {
        !matches!(self, Self::Done | Self::Dropped)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Item {
    /// Made from the item's first text. It never changes.
    #[serde(default)]
    pub id: String,
    pub status: Status,
    pub item: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// Only a person can do it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub human: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// A command that proves it done. Only `gsd verify` runs it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verify: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// With `commit_at`, recognises the commit after a rebase or a squash.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit_subject: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit_at: Option<Time>,
    /// There was no such commit even when it was recorded.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub commit_missing: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pid: Option<u32>,
    /// Seconds since the epoch; tells the process from a later one with its pid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pid_started: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    /// The checkout that has its files or its process.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkout: Option<String>,
    /// HEAD when its files were last seen uncommitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Time>,
    /// Decides between two versions of the item after a merge or a reset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closed_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// Its status before it was closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Status>,
    /// It was closed at the last pause, so the next one leaves it to the history.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub retiring: bool,
    #[serde(flatten)]
    #[schemars(skip)]
    pub extra: Extra,
}

/// Fields to set. An empty text clears its field.
#[derive(Debug, Clone, Default)]
pub(crate) struct Patch {
    pub id: Option<String>,
    pub status: Option<Status>,
    pub item: Option<String>,
    pub context: Option<String>,
    pub human: Option<bool>,
    pub files: Option<Vec<String>>,
    pub verify: Option<String>,
    pub commit: Option<String>,
    /// 0 clears it.
    pub pid: Option<u32>,
    pub log: Option<String>,
    pub why: Option<String>,
    pub since: Option<Time>,
    /// Where in `--from` input it stands, for errors.
    pub line: Option<usize>,
}

impl Patch {
    pub fn new(status: Status, item: impl Into<String>) -> Self {
        Self {
            status: Some(status),
            item: Some(item.into()),
            ..Self::default()
        }
    }
}

impl Item {
    pub fn new(status: Status, item: impl Into<String>) -> Self {
        Self {
            status,
            item: item.into(),
            ..Self::default()
        }
    }

    /// Its text and context, where ids of requirements and phases are looked for.
    pub fn wording(&self) -> String {
        format!(
            "{} {}",
            self.item,
            self.context.as_deref().unwrap_or_default()
        )
    }

    pub fn set_status(&mut self, status: Status, now: Time) {
        if status == self.status {
            return;
        }
        match (self.status.is_open(), status.is_open()) {
            (true, false) => {
                (self.closed_at, self.was) = (Some(now.whole_seconds()), Some(self.status.clone()))
            }
            (false, true) => {
                self.forget_commit();
                (self.closed_at, self.was, self.why, self.since) =
                    (None, None, None, Some(now.whole_seconds()))
            }
            _ => {}
        }
        (self.status, self.retiring, self.changed_at) = (status, false, Some(now));
    }

    /// Reopened work is new work: the commit that closed it, and the files that commit took, say nothing of it.
    fn forget_commit(&mut self) {
        if self.commit.take().is_some() && self.was == Some(Status::Uncommitted) {
            (self.files, self.base, self.checkout) = Default::default();
        }
        (self.commit_subject, self.commit_at, self.commit_missing) = Default::default();
    }

    /// Whether this version should replace another of the same item. On a tie, an open one does.
    pub fn supersedes(&self, other: &Self) -> bool {
        let order = |item: &Self| {
            (
                item.changed_at.or(item.closed_at).or(item.since),
                item.status.is_open(),
            )
        };
        order(self) > order(other)
    }
}

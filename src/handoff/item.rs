//! One thing in flight.
//!
//! A new field needs a line here and a line in the table of `fields.rs`.

use super::{Extra, Status};
use crate::base::time::Time;
use schemars::JsonSchema;
use serde::Serialize;
use std::ops::Not;

#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Item {
    /// Made from the item's first text. It never changes.
    #[serde(default)]
    pub id: String,
    pub status: Status,
    #[serde(rename = "item")]
    pub text: String,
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

impl Item {
    pub fn new(status: Status, text: impl Into<String>) -> Self {
        Self {
            status,
            text: text.into(),
            ..Self::default()
        }
    }

    pub fn is_open(&self) -> bool {
        self.status.is_open()
    }

    /// Its text and context, where ids of requirements and phases are looked for.
    pub fn wording(&self) -> String {
        format!(
            "{} {}",
            self.text,
            self.context.as_deref().unwrap_or_default()
        )
    }

    pub fn set_status(&mut self, status: Status, now: Time) {
        if status == self.status {
            return;
        }
        if self.is_open() && !status.is_open() {
            self.closed_at = Some(now.whole_seconds());
            self.was = Some(self.status.clone());
        } else if !self.is_open() && status.is_open() {
            self.reopen(now);
        }
        self.status = status;
        self.retiring = false;
        self.changed_at = Some(now);
    }

    /// Reopened work is new work: the commit that closed it says nothing about it.
    fn reopen(&mut self, now: Time) {
        let commit_took_its_files = self.commit.is_some() && self.was == Some(Status::Uncommitted);
        if commit_took_its_files {
            self.files.clear();
            self.base = None;
            self.checkout = None;
        }
        self.commit = None;
        self.commit_subject = None;
        self.commit_at = None;
        self.commit_missing = false;
        self.closed_at = None;
        self.was = None;
        self.why = None;
        self.since = Some(now.whole_seconds());
    }

    /// Whether this version should replace another of the same item. On a tie, an open one does.
    pub fn supersedes(&self, other: &Self) -> bool {
        (self.last_change(), self.is_open()) > (other.last_change(), other.is_open())
    }

    fn last_change(&self) -> Option<Time> {
        self.changed_at.or(self.closed_at).or(self.since)
    }
}

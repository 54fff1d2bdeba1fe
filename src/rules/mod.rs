//! One file for each rule: facts in, findings out, no I/O.

mod backlog;
mod claimed_but_blocked;
mod ended_job;
mod human_checks;
mod interrupted;
mod lost_work;
mod missing_commit;
mod moved_on;
mod next_plan;
mod removed_item;
mod state_blockers;
mod state_mismatch;
pub(crate) mod unfilled_summary;
mod verified;

use crate::base::evidence::Evidence;
use crate::facts::Facts;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Within a rank, found rows come in this order.
const RULES: &[fn(&Facts) -> Vec<Finding>] = &[
    interrupted::find,
    lost_work::find,
    missing_commit::find,
    verified::find,
    unfilled_summary::find,
    claimed_but_blocked::find,
    state_mismatch::find,
    ended_job::find,
    human_checks::find,
    state_blockers::find,
    next_plan::find,
    removed_item::find,
    moved_on::find,
    backlog::find,
];

pub(crate) fn judge(facts: &Facts) -> Vec<Finding> {
    RULES.iter().flat_map(|rule| rule(facts)).collect()
}

/// Things that are worth a line but not a row.
pub(crate) fn remarks(facts: &Facts) -> Vec<String> {
    let sub_repos = &facts.tree.sub_repos;
    let unchecked = (!sub_repos.is_empty()).then(|| {
        format!(
            "files and commits in the sub_repos were not checked: {}",
            sub_repos.join(", ")
        )
    });
    unchecked
        .into_iter()
        .chain(state_mismatch::lag(facts))
        .collect()
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Priority {
    Contradiction,
    Blocking,
    Uncommitted,
    Next,
    Deferred,
    Background,
    Done,
}

impl Priority {
    pub fn mark(self) -> &'static str {
        ["⛔", "🔴", "🟡", "🟢", "🟠", "🔵", "✅"][self as usize]
    }
}

/// A kind of found row that is counted, not listed, when it is not about live work.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Fold {
    /// What several are called: "pending todos".
    pub plural: &'static str,
    pub status: &'static str,
}

pub(crate) enum Subject {
    /// The handoff's item at this place; the finding shows in its row.
    Item(usize),
    /// Something in the files. Findings with one key share a row, whose id is made from the key.
    Found { key: String, text: String },
}

pub(crate) struct Finding {
    pub subject: Subject,
    /// `None` leaves an item in its own rank.
    pub priority: Option<Priority>,
    pub status: Option<String>,
    /// Added to the status.
    pub aside: Option<String>,
    pub rule: Option<&'static str>,
    pub context: Option<String>,
    pub evidence: Vec<Evidence>,
    pub action: Option<String>,
    pub fold: Option<Fold>,
    /// What stands for it in a counted row.
    pub name: Option<String>,
}

impl Finding {
    fn new(subject: Subject) -> Self {
        Self {
            subject,
            priority: None,
            status: None,
            aside: None,
            rule: None,
            context: None,
            evidence: Vec::new(),
            action: None,
            fold: None,
            name: None,
        }
    }

    fn about(item: usize) -> Self {
        Self::new(Subject::Item(item))
    }

    fn found(key: impl Into<String>, text: impl Into<String>) -> Self {
        Self::new(Subject::Found {
            key: key.into(),
            text: text.into(),
        })
    }

    fn rank(self, priority: Priority, status: impl Into<String>) -> Self {
        Self {
            priority: Some(priority),
            ..self
        }
        .status(status)
    }

    fn status(self, status: impl Into<String>) -> Self {
        Self {
            status: Some(status.into()),
            ..self
        }
    }

    fn aside(self, aside: impl Into<String>) -> Self {
        Self {
            aside: Some(aside.into()),
            ..self
        }
    }

    fn rule(self, rule: &'static str) -> Self {
        Self {
            rule: Some(rule),
            ..self
        }
    }

    fn context(self, context: Option<String>) -> Self {
        Self { context, ..self }
    }

    fn evidence(mut self, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    fn action(self, action: impl Into<String>) -> Self {
        Self {
            action: Some(action.into()),
            ..self
        }
    }

    /// Unless it is live, it goes into the counted row of its kind, under this name.
    fn folded_unless(self, is_live: bool, fold: Fold, name: &str) -> Self {
        Self {
            fold: (!is_live).then_some(fold),
            name: Some(name.to_owned()),
            ..self
        }
    }
}

/// Whether an item already speaks of this, so that it is shown once.
fn is_an_item(facts: &Facts, text: &str) -> bool {
    facts
        .handoff()
        .open_items()
        .any(|item| crate::formats::wording::say_the_same(&item.item, text))
}

/// A file's name, with its folder where the name alone says nothing.
fn short_name(path: &str) -> String {
    let mut parts = path.rsplit('/');
    match (parts.next(), parts.next()) {
        (Some(name), Some(folder))
            if !name.contains(|c: char| c.is_ascii_digit()) && !folder.starts_with('.') =>
        {
            format!("{folder}/{name}")
        }
        (name, _) => name.unwrap_or(path).to_owned(),
    }
}

//! Gives every item a row, adds what the rules found, folds what is not live, and ranks the lot.

use crate::base::evidence::Evidence;
use crate::base::text;
use crate::base::time::{DAY, Time};
use crate::facts::Facts;
use crate::handoff::{Item, Status};
use crate::rules::{Finding, Fold, Priority, Subject};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct Row {
    pub id: String,
    pub priority: Priority,
    pub item: String,
    pub status: String,
    pub context: Option<String>,
    pub rule: Option<&'static str>,
    pub evidence: Vec<Evidence>,
    pub action: Option<String>,
    /// `gsd` found it in the files; it is not an item of the handoff.
    pub found: bool,
    /// For a counted row, the id and evidence digest of each row in it.
    #[serde(skip)]
    members: Vec<(String, String)>,
}

impl Row {
    /// A claim that could not be checked must not wear the tick of one that was.
    pub fn mark(&self) -> &'static str {
        if self.priority == Priority::Done && self.status.starts_with("Unverified") {
            "❔"
        } else {
            self.priority.mark()
        }
    }

    /// Line numbers are left out: an edit elsewhere in the file is no new evidence.
    fn evidence_digest(&self) -> String {
        let parts = self
            .evidence
            .iter()
            .flat_map(|at| [&at.path, &at.text, &at.commit])
            .flatten();
        crate::base::ids::digest(parts.map(String::as_str).collect::<Vec<_>>().join("\n"))
    }

    /// What to record, as (id, evidence digest), to dismiss this row.
    pub fn dismissal_keys(&self) -> Vec<(String, String)> {
        if self.members.is_empty() {
            vec![(self.id.clone(), self.evidence_digest())]
        } else {
            self.members.clone()
        }
    }

    fn absorb(&mut self, finding: Finding) {
        // The first contradiction found in a row is the one that it reports.
        if self.priority != Priority::Contradiction {
            self.priority = finding.priority.unwrap_or(self.priority);
            self.status = finding.status.unwrap_or(std::mem::take(&mut self.status));
            self.rule = finding.rule.or(self.rule);
            self.action = finding.action.or(self
                .action
                .take()
                .filter(|_| finding.priority != Some(Priority::Done)));
        }
        self.status
            .extend(finding.aside.map(|aside| format!(" · {aside}")));
        self.context = self.context.take().or(finding.context);
        let is_first = self.evidence.is_empty();
        for at in finding.evidence {
            if is_first || !self.evidence.contains(&at) {
                self.evidence.push(at);
            }
        }
    }
}

/// An item's first words, for a sentence about it.
pub(crate) fn headline(item: &str) -> String {
    text::shorten(item.split(" — ").next().unwrap_or(item), 70)
        .trim_end_matches('.')
        .to_owned()
}

fn item_row(item: &Item, is_first_next: bool, now: Time) -> Row {
    let (id, name) = (
        &item.id,
        text::shorten(&item.item, 90)
            .trim_end_matches('.')
            .to_owned(),
    );
    let then_close = |what: String| Some(format!("{what}. Then run `gsd done {id}`."));
    let days = item.since.map_or(0, |since| now.seconds_since(since) / DAY);
    let (priority, status, action) = match &item.status {
        Status::Blocking if item.human => (
            Priority::Blocking,
            "PENDING (human)".into(),
            then_close(format!("{} needs you", headline(&item.item))),
        ),
        Status::Blocking => (
            Priority::Blocking,
            "BLOCKED".into(),
            then_close(format!("Unblock: {name}")),
        ),
        Status::Uncommitted => (
            Priority::Uncommitted,
            "Needs commit".into(),
            Some(format!("Commit: {name}.")),
        ),
        Status::Next if item.human => (Priority::Next, "For a person".into(), then_close(name)),
        Status::Next => (
            Priority::Next,
            if is_first_next {
                "In progress"
            } else {
                "Queued"
            }
            .into(),
            then_close(name),
        ),
        Status::Deferred if days > 0 => (
            Priority::Deferred,
            format!("Deferred ({})", text::count(days as usize, "day")),
            None,
        ),
        Status::Deferred => (Priority::Deferred, "Deferred".into(), None),
        Status::Background => (Priority::Background, String::new(), None),
        Status::Done => (Priority::Done, "Done".into(), None),
        Status::Dropped => (
            Priority::Done,
            item.why.as_ref().map_or("Dropped".into(), |why| {
                format!("Dropped ({})", text::shorten(why, 40))
            }),
            None,
        ),
        Status::Unknown(word) => (
            Priority::Next,
            format!("Unknown status: {}", text::shorten(word, 24)),
            Some(format!(
                "Give it a status with `gsd edit {id} --status STATUS`."
            )),
        ),
    };
    Row {
        id: id.clone(),
        priority,
        item: item.item.clone(),
        status,
        context: item.context.clone(),
        action,
        ..found_row(String::new(), String::new(), false)
    }
}

fn found_row(id: String, item: String, found: bool) -> Row {
    Row {
        id,
        priority: Priority::Deferred,
        item,
        status: String::new(),
        context: None,
        rule: None,
        evidence: Vec::new(),
        action: None,
        found,
        members: Vec::new(),
    }
}

struct Found {
    row: Row,
    fold: Option<Fold>,
    name: String,
}

pub(crate) fn rank(facts: &Facts, findings: Vec<Finding>, unfold: bool) -> Vec<Row> {
    let handoff = facts.handoff();
    let first_next = handoff
        .in_flight
        .iter()
        .position(|item| item.status == Status::Next);
    let mut rows: Vec<Row> = handoff
        .in_flight
        .iter()
        .enumerate()
        .map(|(at, item)| item_row(item, first_next == Some(at), facts.now))
        .collect();
    let mut taken: HashSet<String> = rows.iter().map(|row| row.id.clone()).collect();
    let mut new_id = |key: &str| {
        let id = crate::base::ids::free_id(key, |id| taken.contains(id));
        taken.insert(id.clone());
        id
    };
    let (mut found, mut places): (Vec<Found>, HashMap<String, usize>) = Default::default();
    for finding in findings {
        match &finding.subject {
            Subject::Item(at) => rows[*at].absorb(finding),
            Subject::Found { key, text } => {
                let at = *places.entry(key.clone()).or_insert_with(|| {
                    found.push(Found {
                        row: found_row(new_id(key), text.clone(), true),
                        fold: finding.fold,
                        name: finding.name.clone().unwrap_or_default(),
                    });
                    found.len() - 1
                });
                found[at].fold = found[at].fold.and(finding.fold);
                found[at].row.absorb(finding);
            }
        }
    }
    let mut folds: Vec<(Fold, Vec<Found>)> = Vec::new();
    for mut entry in found {
        let row = &mut entry.row;
        let dismissal = handoff.dismissed.iter().find(|dismissal| {
            dismissal.id == row.id && dismissal.evidence == row.evidence_digest()
        });
        match (dismissal, entry.fold) {
            (Some(dismissal), _) if unfold => rows.push(Row {
                priority: Priority::Done,
                status: format!("Dismissed ({})", text::shorten(&dismissal.why, 40)),
                ..entry.row
            }),
            (Some(_), _) => {}
            (None, Some(fold)) if !unfold => match folds.iter_mut().find(|(kind, _)| *kind == fold)
            {
                Some((_, members)) => members.push(entry),
                None => folds.push((fold, vec![entry])),
            },
            (None, _) => rows.push(entry.row),
        }
    }
    rows.extend(
        folds
            .into_iter()
            .map(|(fold, members)| counted_row(new_id(fold.plural), fold, &members)),
    );
    rows.sort_by_key(|row| (row.priority, row.rule != Some("damaged-handoff"), row.found));
    rows
}

fn counted_row(id: String, fold: Fold, members: &[Found]) -> Row {
    if let [only] = members {
        return Row {
            priority: Priority::Deferred,
            status: fold.status.into(),
            ..only.row.clone()
        };
    }
    let mut names: Vec<&str> = members.iter().map(|member| member.name.as_str()).collect();
    names.dedup();
    let separator = if names.iter().all(|name| name.len() < 16) {
        ", "
    } else {
        "; "
    };
    Row {
        status: fold.status.into(),
        rule: members[0].row.rule,
        evidence: members
            .iter()
            .flat_map(|member| member.row.evidence.clone())
            .collect(),
        action: Some("`gsd resume --all` lists them.".into()),
        members: members
            .iter()
            .flat_map(|member| member.row.dismissal_keys())
            .collect(),
        ..found_row(
            id,
            text::shorten(
                &format!(
                    "{} {}: {}",
                    members.len(),
                    fold.plural,
                    names.join(separator)
                ),
                100,
            ),
            true,
        )
    }
}

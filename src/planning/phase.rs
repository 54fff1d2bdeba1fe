//! A phase's or quick task's folder: its plans paired with their summaries, and its reviews.

use super::plan::{self, Plan};
use super::{Entry, Reader, backlog};
use crate::base::evidence::Evidence;
use crate::base::files;
use crate::base::text;
use crate::formats::markdown::Keys;
use crate::formats::phase_id::PhaseId;
use crate::summary::{Summary, is_summary_name};
use std::path::Path;

/// A VERIFICATION or UAT file.
pub(crate) struct Review {
    pub is_uat: bool,
    /// Lower case with `_`, as in `human_needed`.
    pub status: String,
    pub at: Evidence,
}

impl Review {
    pub fn is_open(&self) -> bool {
        let open = [
            "gaps_found",
            "human_needed",
            "failed",
            "testing",
            "partial",
            "diagnosed",
            "pending",
            "in_progress",
            "blocked",
        ];
        open.contains(&self.status.as_str())
    }
}

pub(crate) struct Phase {
    pub id: Option<PhaseId>,
    pub name: String,
    pub path: String,
    pub plans: Vec<Plan>,
    pub summaries: Vec<Summary>,
    pub reviews: Vec<Review>,
    pub deferred: Vec<Entry>,
}

impl Phase {
    /// "Phase 3", or the folder's name where that holds no id.
    pub fn label(&self) -> String {
        self.id
            .as_ref()
            .map_or_else(|| self.name.clone(), |id| format!("Phase {id}"))
    }

    pub fn summary_of(&self, plan: &Plan) -> Option<&Summary> {
        self.summaries.get(plan.summary?)
    }

    /// The plans with no SUMMARY, or a halted one.
    pub fn unexecuted(&self) -> impl Iterator<Item = &Plan> {
        self.plans.iter().filter(|plan| {
            self.summary_of(plan)
                .is_none_or(|summary| summary.claims.halted)
        })
    }

    pub fn is_executed(&self) -> bool {
        !self.summaries.is_empty() && self.unexecuted().next().is_none()
    }

    pub fn is_finished(&self) -> bool {
        self.is_executed()
            && (self.summaries.iter().all(Summary::is_sound)
                || self.is_accepted()
                || self.is_verified())
    }

    /// A person has tested the phase to the end, which settles any checkpoint that an earlier file awaits.
    pub fn is_accepted(&self) -> bool {
        self.reviews.iter().any(|review| {
            review.is_uat
                && matches!(
                    review.status.as_str(),
                    "complete" | "completed" | "resolved" | "passed"
                )
        })
    }

    pub fn is_verified(&self) -> bool {
        self.reviews
            .iter()
            .any(|review| !review.is_uat && review.status == "passed")
    }
}

pub(super) fn read_all(reader: &Reader, folder: &Path) -> Vec<Phase> {
    let folders: Vec<files::FolderEntry> = reader
        .list(folder)
        .into_iter()
        .filter(|entry| entry.is_dir)
        .collect();
    crate::base::parallel::map(&folders, 8, |entry| read(reader, entry))
}

fn read(reader: &Reader, folder: &files::FolderEntry) -> Phase {
    let mut entries = reader.list(&folder.path);
    if entries
        .iter()
        .any(|entry| entry.is_dir && entry.name == "plans")
    {
        entries.extend(reader.list(&folder.path.join("plans")));
    }
    let path = crate::base::paths::relative(reader.root, &folder.path);
    let mut phase = Phase {
        id: PhaseId::parse(&folder.name),
        name: folder.name.clone(),
        path,
        plans: vec![],
        summaries: vec![],
        reviews: vec![],
        deferred: vec![],
    };
    let mut plan_files = Vec::new();
    for entry in entries.iter().filter(|entry| !entry.is_dir) {
        let name = entry.name.to_ascii_lowercase();
        if is_summary_name(&name) {
            // An unreadable SUMMARY still pairs with its plan; the warning says that it went unchecked.
            let text = reader
                .read(&entry.path)
                .map(|source| source.text)
                .unwrap_or_default();
            phase.summaries.push(Summary::read(
                crate::base::paths::relative(reader.root, &entry.path),
                &text,
                reader.check,
            ));
        } else if plan::is_plan_name(&name) {
            plan_files.push(entry);
        } else if name.ends_with("verification.md") || name == "uat.md" || name.ends_with("-uat.md")
        {
            phase
                .reviews
                .extend(read_review(reader, &entry.path, name.ends_with("uat.md")));
        } else if name == "deferred-items.md" {
            phase.deferred.extend(
                reader
                    .read(&entry.path)
                    .iter()
                    .flat_map(backlog::deferred_items),
            );
        }
    }
    phase.plans = plan::pair(reader, &plan_files, &phase);
    phase
}

fn read_review(reader: &Reader, file: &Path, is_uat: bool) -> Option<Review> {
    let source = reader.read(file)?;
    let keys = Keys::of(&source.text);
    let status = keys
        .top("status")
        .filter(|_| keys.top("audit_acknowledged").is_none())?;
    Some(Review {
        is_uat,
        status: text::key(status.value()),
        at: source.at(status.offset),
    })
}

//! A phase's or quick task's folder: its plans paired with their summaries, and its reviews.

use super::pairing::{self, FileName};
use super::reader::Reader;
use super::review::{self, Review};
use super::{Entry, Plan, PlanFiles, deferred};
use crate::base::files::{self, FolderEntry};
use crate::base::parallel;
use crate::formats::phase_id::PhaseId;
use crate::summary::{Checker, Summary, is_summary_name};
use std::path::Path;

const FOLDERS_PER_THREAD: usize = 8;

pub(crate) struct Phase {
    pub id: Option<PhaseId>,
    /// Its number has since been given to another phase.
    pub is_from_earlier_milestone: bool,
    /// The folder's name.
    pub name: String,
    pub path: String,
    /// The path of every file in the folder and in its `plans/`.
    pub files: Vec<String>,
    /// In the order of their numbers, without those that are superseded.
    pub plans: Vec<Plan>,
    pub summaries: Vec<Summary>,
    /// Those that still count, the most trusted first.
    pub reviews: Vec<Review>,
    pub deferred: Vec<Entry>,
}

impl Phase {
    /// "Phase 3", or the folder's name where that holds no id.
    pub fn label(&self) -> String {
        match &self.id {
            Some(id) => format!("Phase {id}"),
            None => self.name.clone(),
        }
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

    /// It is executed, and a review has settled anything that its summaries leave open.
    pub fn is_finished(&self) -> bool {
        if !self.is_executed() {
            return false;
        }
        self.summaries.iter().all(Summary::is_sound) || self.is_accepted() || self.is_verified()
    }

    /// The phase's own VERIFICATION, or with none a side report.
    pub fn verification(&self) -> Option<&Review> {
        self.reviews.iter().find(|review| !review.is_uat)
    }

    /// The phase's own UAT, or with none a side report.
    pub fn uat(&self) -> Option<&Review> {
        self.reviews.iter().find(|review| review.is_uat)
    }

    /// A person has tested it to the end, which settles any checkpoint that an earlier file awaits.
    pub fn is_accepted(&self) -> bool {
        self.reviews.iter().any(Review::is_accepted_uat)
    }

    pub fn is_verified(&self) -> bool {
        self.reviews.iter().any(Review::is_passed_verification)
    }
}

/// One phase for each folder within `parent`.
pub(super) fn read_all(reader: &Reader, parent: &Path, checker: &Checker) -> Vec<Phase> {
    let folders = reader.subfolders(parent);
    parallel::map(&folders, FOLDERS_PER_THREAD, |folder| {
        read(reader, folder, checker)
    })
}

fn read(reader: &Reader, folder: &FolderEntry, checker: &Checker) -> Phase {
    let mut phase = Phase {
        id: PhaseId::of_folder(&folder.name),
        is_from_earlier_milestone: false,
        name: folder.name.clone(),
        path: reader.relative(&folder.path),
        files: Vec::new(),
        plans: Vec::new(),
        summaries: Vec::new(),
        reviews: Vec::new(),
        deferred: Vec::new(),
    };
    let mut plan_files = Vec::new();
    let mut review_files = Vec::new();
    for file in files_in(reader, &folder.path) {
        phase.files.push(reader.relative(&file.path));
        let name = file.name.to_ascii_lowercase();
        if is_summary_name(&name) {
            let summary = read_summary(reader, &file.path, checker);
            phase.summaries.push(summary);
        } else if pairing::is_plan_name(&name) {
            plan_files.push(file);
        } else if review::is_review_name(&name)
            && let Some(source) = reader.read(&file.path)
        {
            review_files.push(source);
        } else if name == "deferred-items.md"
            && let Some(source) = reader.read(&file.path)
        {
            phase.deferred.extend(deferred::open_items(&source));
        }
    }
    phase.reviews = review::that_count(&review_files, &folder.name);
    phase.plans = read_plans(reader, &plan_files, &phase);
    phase
}

/// The files of a phase's folder, then those of its `plans/`.
fn files_in(reader: &Reader, folder: &Path) -> Vec<FolderEntry> {
    let mut entries = reader.list(folder);
    let is_plans = |entry: &FolderEntry| entry.is_dir && entry.name == "plans";
    if entries.iter().any(is_plans) {
        entries.extend(reader.list(&folder.join("plans")));
    }
    entries.retain(|entry| !entry.is_dir);
    entries
}

fn read_summary(reader: &Reader, file: &Path, checker: &Checker) -> Summary {
    // An unreadable SUMMARY still pairs with its plan; the warning says that it went unchecked.
    let text = match reader.read(file) {
        Some(source) => source.text,
        None => String::new(),
    };
    let mut summary = checker.read(reader.relative(file), &text);
    if summary.depends_on_plan() {
        let plan = PlanFiles::default().read_beside(file, files::read_bytes);
        summary.weigh_against(plan.as_ref());
    }
    summary
}

fn read_plans(reader: &Reader, files: &[FolderEntry], phase: &Phase) -> Vec<Plan> {
    let summary_names: Vec<FileName> = phase
        .summaries
        .iter()
        .map(|summary| FileName::of(&summary.path, &phase.name))
        .collect();
    let plan_names: Vec<FileName> = files
        .iter()
        .map(|file| FileName::of(&file.name, &phase.name))
        .collect();
    let mut plans = Vec::new();
    for (file, name) in files.iter().zip(&plan_names) {
        let plan = Plan {
            id: name.plan_id(&phase.name),
            number: name.number,
            path: reader.relative(&file.path),
            summary: pairing::find_summary(name, &plan_names, &summary_names),
            ..Plan::default()
        };
        let is_finished = phase.summary_of(&plan).is_some_and(Summary::is_sound);
        if !is_finished && let Some(source) = reader.read(&file.path) {
            plans.extend(plan.with_contents(&source));
        } else {
            plans.push(plan);
        }
    }
    plans.sort_by_key(|plan| plan.number);
    plans
}

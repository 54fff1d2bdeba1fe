//! `check --staged`: the findings that a commit brings in.
//!
//! The pre-commit framework also runs its hooks outside a commit, mostly in CI, where nothing is
//! staged. It tells by its variables and the files that it passes what is to be checked instead.

use super::citations::{self, Commits, NewSummaries};
use super::judge::{Judged, judge};
use super::{CheckRequest, Outcomes, disk, is_plan_summary, on_disk};
use crate::base::error::{Error, Result};
use crate::base::phrases::Phrases;
use crate::base::{files, paths};
use crate::formats::markdown;
use crate::git::{Repo, StagedFile, Stored};
use crate::planning::{PlanFiles, is_in_archive};
use crate::project::Project;
use crate::report::check::SlotFinding;
use crate::summary::PlanOutline;
use std::path::{Path, PathBuf};

const NAME_PART: &str = "summary";

pub(super) fn check(project: &Project, request: &CheckRequest) -> Result<Outcomes> {
    let Some(repo) = &project.repo else {
        return Err(no_repository(project));
    };
    let environment = project.environment();
    let scope = Scope {
        project,
        repo,
        named: request
            .paths
            .iter()
            .map(|typed| on_disk(project, typed))
            .collect(),
        is_in_framework: environment.text("PRE_COMMIT").is_some(),
        with_archives: request.with_archives,
    };
    let is_wanted = |path: &str| scope.includes(&repo.work_tree.join(path));

    if scope.is_in_framework
        && let Some(from) = environment.text("PRE_COMMIT_FROM_REF")
        && let Some(to) = environment.text("PRE_COMMIT_TO_REF")
    {
        let changed = repo.changed_between(from, to, NAME_PART, is_wanted)?;
        return Ok(check_changed(project, repo, &changed, Stored::Commit(to)));
    }

    // git sets this for the hooks of a commit, and only for them.
    let index = environment.path("GIT_INDEX_FILE");
    if scope.is_in_framework && index.is_none() && !scope.is_just_what_is_staged()? {
        if scope.named.is_empty() {
            return disk::check(project, request);
        }
        let named = scope.named.iter().filter(|file| scope.includes(file));
        return Ok(disk::check_files(project, named.cloned().collect()));
    }
    let staged = repo.staged(index.as_deref(), NAME_PART, is_wanted)?;
    Ok(check_changed(
        project,
        repo,
        &staged,
        Stored::Index(index.as_deref()),
    ))
}

fn no_repository(project: &Project) -> Error {
    let fault = match project.environment().path("GIT_DIR") {
        Some(_) => "--staged needs a git repository; GIT_DIR is followed only with GIT_WORK_TREE",
        None => "--staged needs a git repository",
    };
    Error::git(fault).hint("leave it out to check the files on disk")
}

/// Which files are to be checked.
struct Scope<'a> {
    project: &'a Project,
    repo: &'a Repo,
    named: Vec<PathBuf>,
    /// The framework names files by a pattern, so naming one does not put it in a planning folder.
    is_in_framework: bool,
    with_archives: bool,
}

impl Scope<'_> {
    fn includes(&self, file: &Path) -> bool {
        let was_named = self.named.iter().any(|named| file.starts_with(named));
        if !was_named && !self.named.is_empty() {
            return false;
        }
        let in_repo = paths::relative(&self.repo.work_tree, file);
        let path = match self.within_planning(file, &in_repo) {
            Some(inside) => inside,
            None if was_named && !self.is_in_framework => in_repo,
            None => return false,
        };
        is_plan_summary(&path) && (self.with_archives || !is_in_archive(file, &path))
    }

    /// A monorepo may hold several planning folders, and the hook runs at its root.
    fn within_planning(&self, file: &Path, in_repo: &str) -> Option<String> {
        match file.strip_prefix(&self.project.planning) {
            Ok(inside) => Some(paths::with_slashes(inside)),
            Err(_) => Some(in_repo.split_once(".planning/")?.1.to_owned()),
        }
    }

    /// Tells a plain `pre-commit run` from one with `--all-files` or `--files`.
    fn is_just_what_is_staged(&self) -> Result<bool> {
        let paths = self.repo.staged_paths()?.into_iter();
        let staged: Vec<PathBuf> = paths.map(|path| self.repo.work_tree.join(path)).collect();
        Ok(!staged.is_empty() && self.named.iter().all(|file| staged.contains(file)))
    }
}

fn check_changed(
    project: &Project,
    repo: &Repo,
    changed: &[StagedFile],
    stored: Stored,
) -> Outcomes {
    let mut checker = Checker {
        project,
        repo,
        stored,
        plans: PlanFiles::default(),
        new: NewSummaries::default(),
    };
    let mut outcomes = Outcomes::default();
    for file in changed {
        outcomes.files.push(checker.new_findings(file));
    }
    citations::add_missing(project, checker.new, &mut outcomes);
    outcomes
}

struct Checker<'a> {
    project: &'a Project,
    repo: &'a Repo,
    stored: Stored<'a>,
    plans: PlanFiles,
    new: NewSummaries,
}

impl Checker<'_> {
    /// Each finding in an earlier version of the file excuses one in the new version.
    fn new_findings(&mut self, changed: &StagedFile) -> Result<Judged> {
        let file = self.repo.work_tree.join(&changed.path);
        let path = self.project.relative(&file);
        let settings = &self.project.settings().check;
        let plan = self.plan_beside(&file);

        let bytes = self.repo.blob(&changed.blob, &path)?;
        let mut judged = judge(path.clone(), &bytes, plan.clone(), settings)?;
        for blob in &changed.earlier_blobs {
            // An earlier version that cannot be read excuses nothing.
            let Ok(earlier) = self.repo.blob(blob, &path) else {
                continue;
            };
            if let Ok(old) = judge(path.clone(), &earlier, plan.clone(), settings) {
                remove_old(&mut judged.findings, &old.findings);
            }
            self.new.add_earlier(earlier);
        }
        // A branch is often rebased before it is checked, which gives its commits new hashes.
        let commits = match self.stored {
            Stored::Index(_) => Commits::AsCited,
            Stored::Commit(_) => Commits::MayBeRewritten,
        };
        self.new.add(path, bytes, commits);
        Ok(judged)
    }

    /// As git has it; a PLAN that is not in git is read from the disk.
    fn plan_beside(&self, summary: &Path) -> Option<PlanOutline> {
        self.plans.read_beside(summary, |plan| {
            let path = paths::relative(&self.repo.work_tree, plan);
            match self.repo.stored_file(self.stored, &path)? {
                Some(bytes) => Ok(Some(bytes)),
                None => files::read_bytes(plan),
            }
        })
    }
}

fn remove_old(findings: &mut Vec<SlotFinding>, earlier: &[SlotFinding]) {
    for old in earlier {
        if let Some(index) = findings.iter().position(|new| is_same_finding(new, old)) {
            findings.remove(index);
        }
    }
}

/// By their words, which a formatter, a moved line or a renumbered list leaves as they are.
fn is_same_finding(a: &SlotFinding, b: &SlotFinding) -> bool {
    let words = |line: &str| Phrases::of(markdown::bullet(line).unwrap_or(line));
    a.severity == b.severity && words(&a.text) == words(&b.text)
}

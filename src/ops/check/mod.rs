//! Checks SUMMARY files: those on disk, or those that a commit brings in.
//!
//! `disk` and `changes` find the files, and `judge` reads one beside its PLAN. For a new
//! SUMMARY, `citations` also asks whether the files and commits that it names exist.

mod changes;
mod citations;
mod disk;
mod judge;

use crate::base::error::{Error, Result};
use crate::base::paths;
use crate::base::warning::Warning;
use crate::project::Project;
use crate::report::check::{CheckReport, HeldBackLine};
use crate::summary::is_summary_name;
use judge::Judged;
use std::path::{Path, PathBuf};

pub(crate) struct CheckRequest {
    /// Files or folders, as typed. With none, the planning folder.
    pub paths: Vec<PathBuf>,
    pub source: CheckSource,
    pub with_archives: bool,
    /// Also report the lines that a veto held back.
    pub explains: bool,
}

pub(crate) enum CheckSource {
    Disk,
    /// The index that is being committed. Only findings that the commit brings in are reported.
    Staged,
}

pub(crate) struct Checked {
    pub report: CheckReport,
    /// Why some files could not be checked.
    pub failures: Vec<Error>,
    pub warnings: Vec<Warning>,
}

#[derive(Default)]
struct Outcomes {
    /// The findings in each file, or why it could not be read.
    files: Vec<Result<Judged>>,
    warnings: Vec<Warning>,
}

impl Outcomes {
    fn git_failed(&mut self, error: Error) {
        self.warnings.push(Warning::GitUnavailable(error));
    }
}

pub(crate) fn run(project: &Project, request: &CheckRequest) -> Result<Checked> {
    let outcomes = match request.source {
        CheckSource::Disk => disk::check(project, request)?,
        // The index that is being committed is that of the repository that the command is run in.
        CheckSource::Staged => match project.inner_repository() {
            Some(inner) => changes::check(&inner, request)?,
            None => changes::check(project, request)?,
        },
    };
    let mut report = CheckReport {
        version: 1,
        files: 0,
        findings: Vec::new(),
        held_back: Vec::new(),
    };
    let mut failures = Vec::new();
    for outcome in outcomes.files {
        match outcome {
            Ok(judged) => {
                report.files += 1;
                report.findings.extend(judged.findings);
                if request.explains {
                    let lines = HeldBackLine::all_in(&judged.summary);
                    report.held_back.extend(lines);
                }
            }
            Err(error) => failures.push(error),
        }
    }
    Ok(Checked {
        report,
        failures,
        warnings: outcomes.warnings,
    })
}

/// `research/SUMMARY.md` sums up research, not a plan.
fn is_plan_summary(path: &str) -> bool {
    let folder = path.rsplit('/').nth(1);
    is_summary_name(paths::file_name(path)) && folder != Some("research")
}

fn on_disk(project: &Project, typed: &Path) -> PathBuf {
    paths::resolve(&project.location.cwd.join(typed))
}

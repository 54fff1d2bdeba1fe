//! Checks the SUMMARY files that are on disk.

use super::judge::{Judged, judge};
use super::{CheckRequest, Outcomes, citations, is_plan_summary, on_disk};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{files, parallel, paths};
use crate::planning::{PlanFiles, is_archived, live_folders_in};
use crate::project::Project;
use std::path::PathBuf;
use walkdir::{DirEntry, WalkDir};

const UNSEARCHED_FOLDERS: [&str; 3] = [".git", "node_modules", "target"];
const FILES_PER_THREAD: usize = 32;

pub(super) fn check(project: &Project, request: &CheckRequest) -> Result<Outcomes> {
    let mut found = Vec::new();
    let mut failures = Vec::new();
    let mut starts = starting_points(project, request)?;
    while let Some(start) = starts.pop() {
        let is_searched = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            if entry.depth() == 0 {
                return true;
            }
            if !request.with_archives && is_archived(&name) {
                starts.extend(live_folders_in(entry.path()));
                return false;
            }
            !UNSEARCHED_FOLDERS.contains(&&*name)
        };
        for entry in WalkDir::new(&start).into_iter().filter_entry(is_searched) {
            match entry {
                Ok(entry) if is_to_check(&entry) => found.push(entry.into_path()),
                Ok(_) => {}
                Err(cause) => {
                    let error = Error::of_kind(ErrorKind::Io, cause.to_string());
                    failures.push(Err(error.hint("check its permissions")));
                }
            }
        }
    }
    let mut outcomes = check_files(project, found);
    outcomes.files.extend(failures);
    Ok(outcomes)
}

pub(super) fn check_files(project: &Project, mut found: Vec<PathBuf>) -> Outcomes {
    found.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    found.dedup();
    if found.is_empty() {
        return Outcomes::default();
    }
    let asked = citations::start_listing(project);

    let settings = &project.settings().check;
    let plans = PlanFiles::default();
    let named: Vec<(String, PathBuf)> = found
        .into_iter()
        .map(|file| (project.relative(&file), file))
        .collect();
    let check_one = |(name, file): &(String, PathBuf)| -> Result<Judged> {
        let bytes = files::read_bytes(file)?.unwrap_or_default();
        let plan = plans.read_beside(file, files::read_bytes);
        judge(name.clone(), &bytes, plan, settings)
    };
    let mut outcomes = Outcomes {
        files: parallel::map(&named, FILES_PER_THREAD, check_one),
        warnings: Vec::new(),
    };
    match citations::new_on_disk(project, asked) {
        Ok(new) => citations::add_missing(project, new, &mut outcomes),
        Err(error) => outcomes.git_failed(error),
    }
    outcomes
}

fn starting_points(project: &Project, request: &CheckRequest) -> Result<Vec<PathBuf>> {
    let mut starts = Vec::new();
    for typed in &request.paths {
        let path = on_disk(project, typed);
        if !path.exists() {
            return Err(Error::not_found("there is no such file or folder")
                .in_file(typed.display())
                .hint("check the path"));
        }
        starts.push(path);
    }
    if starts.is_empty() && project.planning.is_dir() {
        starts.push(project.planning.clone());
    }
    Ok(starts)
}

/// A file that was named is checked whatever it is called.
fn is_to_check(entry: &DirEntry) -> bool {
    let was_named = entry.depth() == 0;
    !entry.file_type().is_dir()
        && (was_named || is_plan_summary(&paths::with_slashes(entry.path())))
}

//! Checks SUMMARY files: those on disk, or those that are being committed.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::phrases::Phrases;
use crate::base::{files, parallel, paths};
use crate::formats::markdown;
use crate::git::{Repo, StagedFile};
use crate::planning::is_archived;
use crate::project::Project;
use crate::report::check::{CheckReport, SlotFinding};
use crate::summary::{CheckSettings, Summary, is_summary_name};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const UNSEARCHED_FOLDERS: [&str; 3] = [".git", "node_modules", "target"];
const FILES_PER_THREAD: usize = 32;

pub(crate) struct CheckRequest {
    /// Files or folders, as typed. With none, the planning folder.
    pub paths: Vec<PathBuf>,
    pub source: CheckSource,
    pub with_archives: bool,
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
}

/// The findings in one file, or why it could not be read.
type FileOutcome = Result<Vec<SlotFinding>>;

pub(crate) fn run(project: &Project, request: &CheckRequest) -> Result<Checked> {
    let outcomes = match request.source {
        CheckSource::Disk => check_disk(project, request)?,
        CheckSource::Staged => check_staged(project, request)?,
    };
    let mut report = CheckReport {
        version: 1,
        files: 0,
        findings: Vec::new(),
    };
    let mut failures = Vec::new();
    for outcome in outcomes {
        match outcome {
            Ok(findings) => {
                report.files += 1;
                report.findings.extend(findings);
            }
            Err(error) => failures.push(error),
        }
    }
    Ok(Checked { report, failures })
}

fn judge(path: String, bytes: &[u8], settings: &CheckSettings) -> FileOutcome {
    let source = files::decode(bytes)
        .readable()
        .map_err(|error| error.in_file(&path))?;
    Ok(SlotFinding::all_in(&Summary::read(path, &source, settings)))
}

/// `research/SUMMARY.md` sums up research, not a plan.
fn is_plan_summary(path: &str) -> bool {
    let folder = path.rsplit('/').nth(1);
    is_summary_name(paths::file_name(path)) && folder != Some("research")
}

fn on_disk(project: &Project, typed: &Path) -> PathBuf {
    paths::resolve(&project.location.cwd.join(typed))
}

fn check_disk(project: &Project, request: &CheckRequest) -> Result<Vec<FileOutcome>> {
    let mut found = Vec::new();
    let mut failures = Vec::new();
    for start in starting_points(project, request)? {
        let is_searched = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_skipped = UNSEARCHED_FOLDERS.contains(&&*name)
                || (!request.with_archives && is_archived(&name));
            entry.depth() == 0 || !is_skipped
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
    found.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    found.dedup();

    let (root, settings) = (&project.root, &project.settings().check);
    let mut outcomes = parallel::map(&found, FILES_PER_THREAD, |file| {
        let bytes = files::read_bytes(file)?.unwrap_or_default();
        judge(paths::relative(root, file), &bytes, settings)
    });
    outcomes.extend(failures);
    Ok(outcomes)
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

fn check_staged(project: &Project, request: &CheckRequest) -> Result<Vec<FileOutcome>> {
    let Some(repo) = &project.repo else {
        return Err(Error::git("--staged needs a git repository")
            .hint("leave it out to check the files on disk"));
    };
    let named: Vec<PathBuf> = request
        .paths
        .iter()
        .map(|typed| on_disk(project, typed))
        .collect();
    let is_wanted = |path: &str| {
        let file = repo.work_tree.join(path);
        let was_named = named.iter().any(|named| file.starts_with(named));
        let inside = within_planning(project, &file, path);
        let is_in_scope = was_named || (named.is_empty() && inside.is_some());
        let path = inside.as_deref().unwrap_or(path);
        is_in_scope && is_plan_summary(path) && (request.with_archives || !is_archived(path))
    };
    let index = project.environment().path("GIT_INDEX_FILE");
    let staged = repo.staged(index.as_deref(), "summary", is_wanted)?;
    Ok(staged
        .iter()
        .map(|file| new_findings(project, repo, file))
        .collect())
}

/// A file's path inside its planning folder. A monorepo may hold several, and the hook runs at its root.
fn within_planning(project: &Project, file: &Path, path_in_repo: &str) -> Option<String> {
    match file.strip_prefix(&project.planning) {
        Ok(inside) => Some(paths::with_slashes(inside)),
        Err(_) => Some(path_in_repo.split_once(".planning/")?.1.to_owned()),
    }
}

/// Each finding in an earlier version of the file excuses one in the staged version.
fn new_findings(project: &Project, repo: &Repo, file: &StagedFile) -> FileOutcome {
    let path = project.relative(&repo.work_tree.join(&file.path));
    let findings_in = |blob: &str| {
        judge(
            path.clone(),
            &repo.blob(blob, &path)?,
            &project.settings().check,
        )
    };
    let mut findings = findings_in(&file.blob)?;
    for blob in &file.earlier_blobs {
        if findings.is_empty() {
            break;
        }
        // An earlier version that cannot be read excuses nothing.
        for old in findings_in(blob).unwrap_or_default() {
            if let Some(index) = findings.iter().position(|new| is_same_finding(new, &old)) {
                findings.remove(index);
            }
        }
    }
    Ok(findings)
}

/// By their words, which a formatter, a moved line or a renumbered list leaves as they are.
fn is_same_finding(a: &SlotFinding, b: &SlotFinding) -> bool {
    let words = |line: &str| Phrases::of(markdown::bullet(line).unwrap_or(line));
    a.severity == b.severity && words(&a.text) == words(&b.text)
}

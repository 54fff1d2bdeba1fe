//! `gsd check`.

use super::Answer;
use super::console::Console;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::planning;
use crate::project::Project;
use crate::render::findings::{Finding, Findings, Severity};
use crate::summary::CheckSettings;
use crate::summary::{Summary, is_summary_name};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0
    Sarif,
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files of any name, or folders to search [default: the planning folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check what is being committed, and report only what this commit brings in
    #[arg(long)]
    staged: bool,
    /// Include the archives, and list the warnings
    #[arg(long)]
    all: bool,
    /// List the warnings, and exit 1 for them too
    #[arg(long)]
    strict: bool,
    /// Print no text when the check passes
    #[arg(short, long)]
    quiet: bool,
    /// How to print the findings
    #[arg(long, default_value = "text")]
    format: Format,
}

pub(super) fn run(args: &Args, project: &Project, console: &Console) -> Result<Answer> {
    let settings = project.settings();
    console.warn(&settings.warnings);
    let outcomes = if args.staged {
        check_staged(args, project)?
    } else {
        check_files(args, project)?
    };
    let mut result = Findings {
        version: 1,
        files: 0,
        findings: Vec::new(),
    };
    let mut unread = Vec::new();
    for outcome in outcomes {
        match outcome {
            Ok(findings) => {
                result.files += 1;
                result.findings.extend(findings);
            }
            Err(error) => unread.push(error),
        }
    }
    let passes = result.count(Severity::Error) == 0 && (!args.strict || result.findings.is_empty());
    let (layout, prefix) = (
        console.layout(),
        project.repo.as_ref().map_or("", |repo| &repo.prefix),
    );
    match args.format {
        Format::Text if args.quiet && passes => Answer::Yes,
        Format::Text => console.print(&result.to_text(
            args.all || args.strict,
            layout.color,
            layout.width.unwrap_or(140),
        ))?,
        Format::Json => console.json(&result)?,
        Format::Github => console.print(&result.to_github(prefix))?,
        Format::Sarif => console.json(&result.to_sarif(prefix))?,
    };
    // A file that could not be read is never passed in silence, but findings in the others come first.
    let last = unread.pop_if(|_| passes);
    unread.iter().for_each(|error| console.error(error));
    last.map_or(Ok(passes.into()), Err)
}

/// `path` starts at the folder being searched.
fn is_wanted(path: &str, with_archives: bool) -> bool {
    let is_research = path
        .rsplit('/')
        .nth(1)
        .is_some_and(|folder| folder == "research");
    is_summary_name(crate::base::paths::file_name(path))
        && !is_research
        && (with_archives || !planning::is_archived(path))
}

fn judge(path: String, bytes: &[u8], settings: &CheckSettings) -> Result<Vec<Finding>> {
    let source = files::decode(bytes)
        .readable()
        .map_err(|error| error.in_file(&path))?;
    Ok(Finding::all_in(&Summary::read(path, &source, settings)))
}

fn check_files(args: &Args, project: &Project) -> Result<Vec<Result<Vec<Finding>>>> {
    let given: Vec<PathBuf> = args
        .paths
        .iter()
        .map(|path| crate::base::paths::resolve(&project.location.cwd.join(path)))
        .collect();
    if let Some((missing, _)) = args
        .paths
        .iter()
        .zip(&given)
        .find(|(_, path)| !path.exists())
    {
        return Err(Error::invalid("there is no such file or folder")
            .in_file(missing.display())
            .hint("check the path"));
    }
    let starts = if given.is_empty() {
        Vec::from_iter(Some(project.planning.clone()).filter(|folder| folder.is_dir()))
    } else {
        given
    };
    let (mut found, mut failures) = (Vec::new(), Vec::new());
    for start in &starts {
        let is_skipped = |name: &str| {
            [".git", "node_modules", "target"].contains(&name)
                || (!args.all && planning::is_archived(name))
        };
        for entry in WalkDir::new(start).into_iter().filter_entry(|entry| {
            entry.depth() == 0 || !is_skipped(&entry.file_name().to_string_lossy())
        }) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry)
                    if entry.depth() == 0
                        || is_wanted(
                            &crate::base::paths::relative(
                                start.parent().unwrap_or(start),
                                entry.path(),
                            ),
                            true,
                        ) =>
                {
                    found.push(entry.into_path())
                }
                Ok(_) => {}
                Err(cause) => failures.push(Err(
                    Error::invalid(cause.to_string()).hint("check its permissions")
                )),
            }
        }
    }
    found.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    found.dedup();
    let (root, settings) = (&project.root, &project.settings().check);
    let check = |path: &PathBuf| {
        judge(
            crate::base::paths::relative(root, path),
            &files::read_bytes(path)?.unwrap_or_default(),
            settings,
        )
    };
    Ok(crate::base::parallel::map(&found, 32, check)
        .into_iter()
        .chain(failures)
        .collect())
}

fn check_staged(args: &Args, project: &Project) -> Result<Vec<Result<Vec<Finding>>>> {
    let repo = project.repo.as_ref().ok_or_else(|| {
        Error::invalid("--staged needs a git repository")
            .hint("leave it out to check the files on disk")
    })?;
    let limits: Vec<PathBuf> = args
        .paths
        .iter()
        .map(|path| crate::base::paths::resolve(&project.location.cwd.join(path)))
        .collect();
    let wanted = |path: &str| {
        let on_disk = repo.work_tree.join(path);
        // A monorepo may hold several planning trees, and the hook runs at its root.
        let in_planning = on_disk.strip_prefix(&project.planning).ok().or_else(|| {
            path.split_once(".planning/")
                .map(|(_, inside)| Path::new(inside))
        });
        let is_given = limits.iter().any(|limit| on_disk.starts_with(limit));
        in_planning.map_or(is_given && is_wanted(path, args.all), |inside| {
            (is_given || limits.is_empty())
                && is_wanted(
                    &crate::base::paths::relative(Path::new(""), inside),
                    args.all,
                )
        })
    };
    let settings = &project.settings().check;
    let check = |file: crate::git::StagedFile| {
        let path = project.relative(&repo.work_tree.join(&file.path));
        let findings_in = |blob: &str| judge(path.clone(), &repo.blob(blob, &path)?, settings);
        let mut findings = findings_in(&file.blob)?;
        for blob in file
            .earlier_blobs
            .iter()
            .filter(|_| !findings.is_empty())
            .collect::<Vec<_>>()
        {
            // Each old finding excuses one new one, wherever its line has moved to.
            for old in findings_in(blob).unwrap_or_default() {
                let is_same =
                    |new: &Finding| new.severity == old.severity && new.wording() == old.wording();
                findings
                    .iter()
                    .position(is_same)
                    .map(|at| findings.remove(at));
            }
        }
        Ok(findings)
    };
    Ok(repo
        .staged(
            project.environment().path("GIT_INDEX_FILE").as_deref(),
            "summary",
            wanted,
        )?
        .into_iter()
        .map(check)
        .collect())
}

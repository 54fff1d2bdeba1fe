//! Warns when a new SUMMARY cites a file or a commit that does not exist.
//!
//! Only new ones are asked about. Later on, files are rightly deleted and squashes remove hashes:
//! in public projects, one cited hash in seven is on no branch. Wherever git cannot know for
//! certain, nothing is reported.

use super::{Outcomes, is_plan_summary};
use crate::base::error::Result;
use crate::base::files;
use crate::git::{self, AskedChanges, Commit, Repo, Touch};
use crate::project::Project;
use crate::report::check::SlotFinding;
use crate::summary::{self, Citation, Cited};
use std::path::Path;

/// More than a wave of plans at once is an import or a move of old ones.
const MAX_NEW_SUMMARIES: usize = 12;
const MAX_LATEST_COMMITS: usize = 10;
const SPELLINGS: [&str; 3] = ["SUMMARY", "Summary", "summary"];
const SEARCHED_COMMITS: usize = 200;

/// Whether the commits that a SUMMARY cites should still have the same hashes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Commits {
    AsCited,
    MayBeRewritten,
}

/// The SUMMARY files that were just added or changed.
#[derive(Default)]
pub(super) struct NewSummaries {
    files: Vec<NewSummary>,
    /// What they were before, under whatever name. What those cite is not new.
    earlier: Vec<Vec<u8>>,
}

struct NewSummary {
    path: String,
    content: Vec<u8>,
    commits: Commits,
}

impl NewSummaries {
    pub fn add(&mut self, path: String, content: Vec<u8>, commits: Commits) {
        self.files.push(NewSummary {
            path,
            content,
            commits,
        });
    }

    pub fn add_earlier(&mut self, content: Vec<u8>) {
        self.earlier.push(content);
    }
}

/// Lets git look for new SUMMARY files while they are being read.
pub(super) fn start_listing(project: &Project) -> Option<AskedChanges> {
    let planning = project.relative(&project.planning);
    let patterns = SPELLINGS.map(|name| format!("{planning}/*{name}*"));
    Some(
        project
            .repo
            .as_ref()?
            .ask_latest_changes(&patterns, MAX_LATEST_COMMITS),
    )
}

/// Those that are uncommitted, or that the latest commits changed.
pub(super) fn new_on_disk(project: &Project, asked: Option<AskedChanges>) -> Result<NewSummaries> {
    let mut new = NewSummaries::default();
    let (Some(repo), Some(asked)) = (&project.repo, asked) else {
        return Ok(new);
    };
    let changes = asked.wait()?;
    let latest = latest_commits(project, &changes.commits);

    let committed = latest.iter().flat_map(|touch| &touch.paths);
    let mut paths: Vec<&String> = changes.uncommitted.iter().chain(committed).collect();
    paths.retain(|path| is_plan_summary(path));
    paths.sort_unstable();
    paths.dedup();
    if paths.is_empty() || paths.len() > MAX_NEW_SUMMARIES {
        return Ok(new);
    }

    let base = match latest.last() {
        Some(oldest) => Some(git::parent_of(&oldest.commit.id)),
        None => project.head().map(str::to_owned),
    };
    for path in paths {
        if let Some(earlier) = base.as_ref().and_then(|base| repo.file_at(base, path)) {
            new.add_earlier(earlier);
        }
        let commits = match latest.iter().rfind(|touch| touch.changes(path)) {
            Some(touch) if may_be_rewritten(project, repo, touch)? => Commits::MayBeRewritten,
            _ => Commits::AsCited,
        };
        // A file that cannot be read is reported by the check itself.
        if let Ok(Some(content)) = files::read_bytes(&project.root.join(path)) {
            new.add(path.clone(), content, commits);
        }
    }
    Ok(new)
}

/// The commits since the last one that changed code, which are a plan's closing paperwork.
/// If HEAD itself changed code, it alone.
fn latest_commits<'t>(project: &Project, log: &'t [Touch]) -> &'t [Touch] {
    let paperwork = log.iter().take_while(|touch| is_paperwork(project, touch));
    match (paperwork.count(), log.first()) {
        (0, Some(head)) if !head.paths.is_empty() => &log[..1],
        (count, _) => &log[..count],
    }
}

fn is_paperwork(project: &Project, touch: &Touch) -> bool {
    let is_planning = |path: &String| project.root.join(path).starts_with(&project.planning);
    !touch.paths.is_empty() && touch.paths.iter().all(is_planning)
}

/// Whether the commits before this one, which brought a SUMMARY, may have got new hashes since.
fn may_be_rewritten(project: &Project, repo: &Repo, touch: &Touch) -> Result<bool> {
    let commit = &touch.commit;
    let may_be_a_squash = !is_paperwork(project, touch);
    let was_rebased = commit.authored != commit.committed;
    if may_be_a_squash || was_rebased {
        return Ok(true);
    }
    // A checkout keeps its own rewritten commits for weeks, but a clone never had them.
    if repo.was_committed_here(&commit.id)? {
        return Ok(false);
    }
    has_work_of_its_plan(repo, commit)
}

/// Whether `docs(03-02): …` follows a commit such as `feat(03-02): …`.
fn has_work_of_its_plan(repo: &Repo, closing: &Commit) -> Result<bool> {
    let Some(own) = Subject::of(closing) else {
        return Ok(false);
    };
    let commits = repo.commits_after(None, SEARCHED_COMMITS)?;
    let mut subjects = commits.iter().filter_map(Subject::of);
    Ok(subjects.any(|other| other.scope == own.scope && other.change != own.change))
}

/// The start of `feat(03-02): add the cart`.
struct Subject<'a> {
    change: &'a str,
    scope: &'a str,
}

impl<'a> Subject<'a> {
    fn of(commit: &'a Commit) -> Option<Self> {
        let (start, _) = commit.subject().split_once("):")?;
        let (change, scope) = start.split_once('(')?;
        Some(Self { change, scope })
    }
}

/// Adds a finding to the outcome of each new SUMMARY for each thing it cites that does not exist.
pub(super) fn add_missing(project: &Project, new: NewSummaries, outcomes: &mut Outcomes) {
    let Some(repo) = &project.repo else {
        return;
    };
    if new.files.len() > MAX_NEW_SUMMARIES {
        return;
    }
    let read = |content: &Vec<u8>| {
        summary::citations(&files::decode(content).content, &project.settings().check)
    };
    let old: Vec<Citation> = new.earlier.iter().flat_map(read).collect();
    for file in &new.files {
        let mut checked = outcomes.files.iter_mut().flatten();
        let Some(judged) = checked.find(|judged| judged.summary.path == file.path) else {
            continue;
        };
        let mut cited = read(&file.content);
        cited.retain(|citation| old.iter().all(|old| old.cited != citation.cited));
        match missing(project, repo, file, cited) {
            Ok(missing) => {
                let finding = |citation| SlotFinding::of_missing(&file.path, citation);
                judged.findings.extend(missing.into_iter().map(finding));
            }
            Err(error) => return outcomes.git_failed(error),
        }
    }
}

fn missing(
    project: &Project,
    repo: &Repo,
    summary: &NewSummary,
    cited: Vec<Citation>,
) -> Result<Vec<Citation>> {
    let file = project.root.join(&summary.path);
    let mut missing = Vec::new();
    for citation in cited {
        let exists = match &citation.cited {
            // Planning files are often left out of git, and are not the work.
            Cited::File(path) if project.root.join(path).starts_with(&project.planning) => true,
            // Paths are given from the project's root, the repository's or the SUMMARY's folder.
            Cited::File(path) => {
                folders_above(repo, &file)
                    .any(|folder| folder.join(path).symlink_metadata().is_ok())
                    || repo.ignores(path)
                    || repo.knows_file_ending_in(path)?
            }
            Cited::Commit(_) if summary.commits == Commits::MayBeRewritten => true,
            Cited::Commit(hash) => repo.has_object_starting_with(hash)?,
        };
        if !exists {
            missing.push(citation);
        }
    }
    if !missing.is_empty() && !holds_all_the_work(project, repo)? {
        return Ok(Vec::new());
    }
    Ok(missing)
}

fn folders_above<'f>(repo: &Repo, file: &'f Path) -> impl Iterator<Item = &'f Path> {
    let folders = file.ancestors().skip(1);
    folders.take_while(|folder| folder.starts_with(&repo.work_tree))
}

/// Not so if history is cut short, or if work may be done in another repository inside this one.
fn holds_all_the_work(project: &Project, repo: &Repo) -> Result<bool> {
    let is_repository = |entry: &files::FolderEntry| entry.path.join(".git").exists();
    Ok(!repo.is_shallow()
        && !repo.has_submodules()
        && !files::list(&project.root)?.iter().any(is_repository)
        && project.tree().config.sub_repos.is_empty())
}

//! How far the project has moved since the pause.
//!
//! One function feeds `gsd drift`, the status line, `resume` and the hooks, so they always agree.

use crate::base::time::{HOUR, Time};
use crate::git::{DirtyFile, Repo, Touch};
use crate::handoff::Handoff;
use crate::memory::baselines::{self, Baseline};
use crate::memory::commits_since::{self, CommitsSince};
use crate::memory::{Loaded, sessions};
use crate::project::{Part, Project};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Freshness {
    /// There is no handoff.
    #[default]
    None,
    Ok,
    Stale,
}

/// A counter that cannot be computed is null, never 0.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Drift {
    pub state: Freshness,
    pub hours: Option<u64>,
    /// Dirty files that differ from what they were at the pause.
    pub files: Option<u64>,
    pub commits: Option<u64>,
    pub sessions: Option<u64>,
    pub red: bool,
    #[serde(skip)]
    pub changed_paths: Vec<String>,
}

impl Drift {
    pub fn has_new_work(&self) -> bool {
        self.files > Some(0) || self.commits > Some(0)
    }

    /// Whether git could count both files and commits.
    pub fn is_known(&self) -> bool {
        self.files.is_some() && self.commits.is_some()
    }
}

pub(crate) fn measure(project: &Project, loaded: &Loaded) -> Drift {
    let mut drift = Drift::default();
    if !loaded.exists {
        return drift;
    }
    let handoff = &loaded.handoff;
    let baseline = baselines::of(project, handoff);
    if let Some(paused_at) = handoff.paused_at {
        drift.hours = u64::try_from(project.now.seconds_since(paused_at) / HOUR).ok();
    }
    if let Some(paused_at) = baseline
        .as_ref()
        .map(|baseline| baseline.at)
        .or(handoff.paused_at)
    {
        drift.sessions = sessions::started_after(project, paused_at);
    }
    if let Some(commits) = commits_in_all_parts(project, handoff, baseline.as_ref()) {
        drift.commits = Some(commits.len() as u64);
        drift.changed_paths.extend(commits.into_iter().flatten());
    }
    if let Some(files) = changed_files(project, handoff, baseline) {
        drift.files = Some(files.len() as u64);
        drift
            .changed_paths
            .extend(files.iter().map(|file| file.path.clone()));
    }

    let settings = project.settings();
    drift.red =
        drift.files > Some(settings.red_files) || drift.sessions >= Some(settings.red_sessions);
    drift.state = if drift.red || drift.has_new_work() {
        Freshness::Stale
    } else {
        Freshness::Ok
    };
    drift
}

/// The dirty files that differ from what they were at the pause; `None` when that cannot be told.
fn changed_files<'p>(
    project: &'p Project,
    handoff: &Handoff,
    baseline: Option<Baseline>,
) -> Option<Vec<&'p DirtyFile>> {
    let mut dirty = project.dirty()?;
    if project
        .parts()
        .any(|part| part.project.git_trouble().is_some())
    {
        return None;
    }
    if let Some(baseline) = baseline
        && let Some(at_pause) = baseline.files
    {
        dirty.retain(|file| match at_pause.get(&file.path) {
            Some(fingerprint) => *fingerprint != file.fingerprint(&project.root),
            None => baseline.floods.holding(&file.path).is_none(),
        });
        return Some(dirty);
    }
    if handoff.checkout.is_some() {
        // The pause was made elsewhere. Whether a file that it names is still the same cannot be told.
        let unclaimed = handoff.unclaimed(dirty.iter().map(|file| file.path.as_str()));
        return if unclaimed.len() == dirty.len() {
            Some(dirty)
        } else {
            None
        };
    }
    // For a handoff that was written by hand, only the files' times are left to go by.
    let mut changed = Vec::new();
    for file in dirty {
        let modified = Time::modified(&project.root.join(&file.path))?;
        if modified.whole_seconds() > handoff.paused_at? {
            changed.push(file);
        }
    }
    Some(changed)
}

fn commits_in_all_parts(
    project: &Project,
    handoff: &Handoff,
    baseline: Option<&Baseline>,
) -> Option<CommitsSince> {
    let mut commits = Vec::new();
    if project.repo.is_some() || !project.has_sub_repos() {
        commits = commits_since_pause(project, handoff)?;
    }
    for part in project.parts().filter(|part| part.is_sub_repo()) {
        for touch in commits_in_sub_repo(part, handoff, baseline)? {
            commits.push(
                touch
                    .paths
                    .iter()
                    .map(|path| part.outer_name(path))
                    .collect(),
            );
        }
    }
    Some(commits)
}

/// Only the checkout that paused knows where a sub-repository stood. Others go by the time.
fn commits_in_sub_repo(
    part: Part,
    handoff: &Handoff,
    baseline: Option<&Baseline>,
) -> Option<Vec<Touch>> {
    let repo = part.repo()?;
    match baseline.and_then(|baseline| baseline.sub_repo_heads.get(part.folder)) {
        Some(paused_head) => touches_after_head(repo, paused_head, handoff),
        None => touches_after_time(repo, handoff),
    }
}

/// Leaves out the commits that touch only the handoff and its history.
fn commits_since_pause(project: &Project, handoff: &Handoff) -> Option<CommitsSince> {
    let repo = project.repo.as_ref()?;
    let commits = commits_since::get_or_ask(project, handoff, || {
        let mut touches = touches_since_pause(repo, handoff)?;
        touches.retain(|touch| {
            // A merge lists no paths. In a subfolder, neither does a commit to the rest of the repository.
            let is_merge_or_empty = touch.paths.is_empty() && repo.prefix.is_empty();
            is_merge_or_empty || touch.paths.iter().any(|path| !project.owns(path))
        });
        Some(touches.into_iter().map(|touch| touch.paths).collect())
    });
    if project.git_trouble().is_some() {
        return None;
    }
    commits
}

fn touches_since_pause(repo: &Repo, handoff: &Handoff) -> Option<Vec<Touch>> {
    let Some(paused_head) = handoff.paused_head() else {
        let paused_before_first_commit = handoff.git.is_some() && handoff.checkout.is_some();
        if paused_before_first_commit {
            return repo.touches_after(None).ok();
        }
        return touches_after_time(repo, handoff);
    };
    touches_after_head(repo, paused_head, handoff)
}

fn touches_after_time(repo: &Repo, handoff: &Handoff) -> Option<Vec<Touch>> {
    let next_second = Time::from_seconds(handoff.paused_at?.seconds() + 1);
    repo.touches_since(next_second).ok()
}

fn touches_after_head(repo: &Repo, paused_head: &str, handoff: &Handoff) -> Option<Vec<Touch>> {
    if repo.head().commit.as_deref() == Some(paused_head) {
        return Some(Vec::new());
    }
    let base = repo.commit(paused_head)?.id;
    let mut touches = repo.touches_after(Some(&base)).ok()?;
    // On another line of history, only what was committed later came after the pause.
    if !repo.reaches(&base) {
        touches.retain(|touch| Some(touch.commit.committed) >= handoff.paused_at);
    }
    Some(touches)
}

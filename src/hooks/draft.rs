//! Saves a draft: the facts of a session that ends or is compacted with no pause.
//! A draft never replaces the handoff.

use super::call::HookCall;
use super::recap::{COMMIT_CHARS, FailedCommand, OpenTask, Recap, SUBJECT_CHARS, excerpt};
use crate::base::error::Result;
use crate::base::ids;
use crate::base::time::Time;
use crate::facts::across_parts::sub_repo_commits;
use crate::facts::drift::{self, Drift};
use crate::git::Commit;
use crate::handoff::Handoff;
use crate::memory::drafts::{self, Draft};
use crate::memory::sessions::Session;
use crate::memory::{self, baselines};
use crate::project::Project;
use crate::render;
use std::cmp::Reverse;

const MAX_COMMITS: usize = 50;
const MAX_UNCOMMITTED: usize = 1_000;

/// Keeps the agent's own list of running jobs, which it gives only at the end of a turn.
pub(super) fn note_jobs(call: &HookCall) -> Result<()> {
    let Some(running) = call.payload.running_jobs() else {
        return Ok(());
    };
    let jobs = running.iter().map(|job| excerpt(job, SUBJECT_CHARS));
    let jobs = jobs.collect();
    call.update_session(|session| session.jobs = Some(jobs))
}

/// Saves nothing if the session has done nothing since it started or last paused.
pub(super) fn save(call: &HookCall) -> Result<()> {
    let project = call.project;
    let session = call.load_session();
    project.start_status();
    let recap = Recap::of(call.payload, project.now)?;
    let loaded = memory::load(project)?;
    let drift = drift::measure(project, &loaded);

    let has_news = match own_pause(call, &session, &loaded.handoff) {
        Some(paused) => has_worked_since(paused, &recap, &drift),
        None => recap.last_activity.is_some() || has_changed_files(project, &session),
    };
    if !has_news {
        return Ok(());
    }
    let draft = Draft {
        drift: render::drift::describe(&drift),
        ..gather(call, &recap)
    };
    drafts::save(project, &draft)
}

/// The time of the last pause, if this session made it.
/// A pause by another session, running alongside, knew nothing of this one.
fn own_pause(call: &HookCall, session: &Session, handoff: &Handoff) -> Option<Time> {
    let pause = baselines::of(call.project, handoff)?;
    let is_own = match &pause.session {
        Some(id) => id == call.session,
        None => session.started.is_some_and(|started| started <= pause.at),
    };
    if is_own { Some(pause.at) } else { None }
}

fn has_worked_since(paused: Time, recap: &Recap, drift: &Drift) -> bool {
    recap.last_activity.is_some_and(|time| time > paused) || drift.has_new_work()
}

fn has_changed_files(project: &Project, session: &Session) -> bool {
    session.tree_at_start.is_some() && session.tree_at_start != project.fingerprint()
}

/// The session's facts, from git and the agent where they know, and else from the transcript.
pub(super) fn gather(call: &HookCall, recap: &Recap) -> Draft {
    let project = call.project;
    let session = call.load_session();
    let commits = commits_by_git(project, &session).unwrap_or_else(|| recap.commits.clone());
    let running_jobs = match session.jobs {
        Some(jobs) if !jobs.is_empty() => jobs,
        _ => texts(&recap.jobs),
    };
    let dirty = project.dirty().unwrap_or_default();
    let uncommitted = dirty.iter().take(MAX_UNCOMMITTED);
    let edited = recap.edited.iter();
    Draft {
        session: call.session.to_owned(),
        at: project.now,
        branch: project.branch().map(str::to_owned),
        last_request: recap.requests.back().cloned(),
        commits,
        uncommitted: uncommitted.map(|file| file.path.clone()).collect(),
        edited: edited.map(|path| project.relative(path.as_ref())).collect(),
        failed_commands: recap.failed.iter().map(FailedCommand::describe).collect(),
        running_jobs,
        open_todos: texts(&recap.todos),
        issues: recap.issues.clone(),
        drift: None,
    }
}

/// Oldest first. `None` when git cannot tell, or the session's start was not seen.
fn commits_by_git(project: &Project, session: &Session) -> Option<Vec<String>> {
    let (Some(repo), Some(started)) = (&project.repo, session.started) else {
        return None;
    };
    let base = session.head_at_start.as_deref();
    let mut newest_first = repo.commits_after(base, MAX_COMMITS).ok()?;
    if project.has_sub_repos() {
        newest_first.extend(sub_repo_commits(project, started, MAX_COMMITS)?);
        newest_first.sort_by_key(|commit| Reverse(commit.committed));
    }
    Some(newest_first.iter().rev().map(describe_commit).collect())
}

fn describe_commit(commit: &Commit) -> String {
    let subject = excerpt(commit.subject(), COMMIT_CHARS);
    format!("{} {subject}", ids::short_commit(&commit.id))
}

fn texts(tasks: &[OpenTask]) -> Vec<String> {
    tasks.iter().map(|task| task.text.clone()).collect()
}

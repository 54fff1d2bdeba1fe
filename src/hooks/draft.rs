//! A draft: the facts of a session that ended or was compacted with no pause. It never replaces the handoff.

use super::Call;
use super::digest::Digest;
use crate::base::error::Result;
use crate::base::files::Durability;
use crate::base::ids::slug;
use crate::base::text;
use crate::facts::drift;
use crate::formats::secrets;
use crate::git::Commit;
use crate::memory::approvals as verify;
use crate::memory::drafts::{Draft, PENDING};
use crate::memory::sessions::Session;

impl Draft {
    pub(crate) fn of(call: &Call, digest: &Digest) -> Self {
        let (project, session) = (call.project, Session::load(call.project, call.session));
        let by_git = project
            .repo
            .as_ref()
            .filter(|_| session.started.is_some())
            .and_then(|repo| {
                repo.commits_after(session.head_at_start.as_deref(), 50)
                    .ok()
            });
        let describe = |commit: &Commit| {
            format!(
                "{} {}",
                crate::base::ids::short_commit(&commit.id),
                text::shorten(&secrets::mask_transcript(commit.subject()), 100)
            )
        };
        let texts = |entries: &[(String, String)]| {
            entries
                .iter()
                .map(|(_, text)| text.clone())
                .collect::<Vec<_>>()
        };
        Self {
            session: call.session.to_owned(),
            at: project.now,
            branch: project.branch().map(str::to_owned),
            last_request: digest.requests.back().cloned(),
            commits: by_git.map_or_else(
                || digest.commits.clone(),
                |commits| commits.iter().rev().map(describe).collect(),
            ),
            uncommitted: project
                .dirty()
                .unwrap_or_default()
                .iter()
                .take(1_000)
                .map(|change| change.path.clone())
                .collect(),
            edited: digest
                .edited
                .iter()
                .map(|path| project.relative(path.as_ref()))
                .collect(),
            failed_commands: digest.failed.clone(),
            running_jobs: session
                .jobs
                .filter(|jobs| !jobs.is_empty())
                .unwrap_or_else(|| texts(&digest.jobs)),
            open_todos: texts(&digest.todos),
            issues: digest.issues.clone(),
            drift: None,
        }
    }
}

pub(crate) fn note_jobs(call: &Call) -> Result<()> {
    let Some(tasks) = call
        .payload
        .get("/background_tasks")
        .and_then(|tasks| tasks.as_array())
    else {
        return Ok(());
    };
    let running = tasks
        .iter()
        .filter(|task| task["status"] == "running")
        .filter_map(|task| task["command"].as_str().or(task["description"].as_str()));
    let jobs = running
        .map(|job| text::shorten(&secrets::mask_transcript(job), 200))
        .collect();
    Session::update(call.project, call.session, |session| {
        session.jobs = Some(jobs)
    })
}

pub(crate) fn save(call: &Call) -> Result<()> {
    let (project, session) = (call.project, Session::load(call.project, call.session));
    project.repo.as_ref().inspect(|repo| repo.start_status());
    let digest = Digest::of(call.payload, call.project.now)?;
    let loaded = crate::memory::load::load(project)?;
    let drift = drift::measure(project, loaded.exists.then_some(&loaded.handoff));
    // A pause by another session, running alongside, knew nothing of this one.
    let is_own = |pause: &drift::Baseline| {
        pause.session.as_ref().map_or(
            session.started.is_some_and(|started| started <= pause.at),
            |id| id == call.session,
        )
    };
    let own_pause = drift::baseline(project, &loaded.handoff)
        .filter(is_own)
        .map(|pause| pause.at);
    let has_moved_files = match own_pause {
        Some(_) => drift.files > Some(0) || drift.commits > Some(0),
        None => {
            session.tree_at_start.is_some()
                && session.tree_at_start != verify::tree_fingerprint(project)
        }
    };
    if digest.last_activity <= own_pause && !has_moved_files {
        return Ok(());
    }
    let draft = Draft {
        drift: drift.describe(),
        ..Draft::of(call, &digest)
    };
    crate::memory::shelf::Shelf::of(project).save(
        &format!("{PENDING}/{}.json", slug(call.session)),
        &draft,
        Durability::Synced,
    )
}

//! A draft: the facts of a session that ended or was compacted with no pause. It never replaces the handoff.

use super::digest::Digest;
use super::hooks::Call;
use super::session::Session;
use crate::error::{Error, Result};
use crate::files::{self, Durability};
use crate::git::Commit;
use crate::handoff;
use crate::local::slug;
use crate::project::Project;
use crate::time::Time;
use crate::{drift, secrets, text, verify};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const PENDING: &str = "drafts";
const RETIRED: &str = "retired-drafts";
const KEPT_RETIRED: usize = 50;
const MAX_LISTED: usize = 12;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Draft {
    pub session: String,
    pub at: Time,
    pub branch: Option<String>,
    pub last_request: Option<String>,
    pub commits: Vec<String>,
    pub uncommitted: Vec<String>,
    pub edited: Vec<String>,
    pub failed_commands: Vec<String>,
    pub running_jobs: Vec<String>,
    pub open_todos: Vec<String>,
    pub issues: Vec<String>,
    pub drift: Option<String>,
}

impl Draft {
    pub(super) fn of(call: &Call, digest: &Digest) -> Self {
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
                Commit::short(&commit.id),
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

    /// One bullet for each kind of fact there is.
    pub(super) fn fact_lines(&self) -> Vec<String> {
        let lists = [
            ("Open todos", &self.open_todos),
            ("Running jobs", &self.running_jobs),
            ("Failed commands", &self.failed_commands),
            ("Commits", &self.commits),
            ("Uncommitted", &self.uncommitted),
            ("Edited", &self.edited),
            ("Issues mentioned", &self.issues),
        ];
        let line = |(name, entries): (&str, &Vec<String>)| {
            let earlier = entries.len().saturating_sub(MAX_LISTED);
            let more = if earlier > 0 {
                format!(" (and {earlier} more)")
            } else {
                String::new()
            };
            (!entries.is_empty()).then(|| {
                text::one_line(&format!(
                    "- {name}: {}{more}",
                    entries[earlier..].join("; ")
                ))
            })
        };
        lists.into_iter().filter_map(line).collect()
    }

    pub fn to_markdown(&self) -> String {
        let place = self
            .branch
            .as_ref()
            .map(|branch| format!(" on {branch}"))
            .unwrap_or_default();
        let mut lines = vec![
            format!("## Draft saved {}{place}", self.at.whole_seconds()),
            String::new(),
        ];
        lines.push(
            "Facts only. Nobody has said what blocks, what was decided or what comes next.".into(),
        );
        lines.extend(
            self.last_request
                .iter()
                .map(|request| format!("- Last request: {request}")),
        );
        lines.extend(self.fact_lines());
        lines.extend(
            self.drift
                .iter()
                .map(|drift| format!("- Since the last pause: {drift}")),
        );
        lines.join("\n") + "\n"
    }
}

pub(super) fn note_jobs(call: &Call) -> Result<()> {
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

pub(super) fn save(call: &Call) -> Result<()> {
    let (project, session) = (call.project, Session::load(call.project, call.session));
    project.repo.as_ref().inspect(|repo| repo.start_status());
    let digest = Digest::of(call.payload)?;
    let loaded = handoff::load(project)?;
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
    project.local.save(
        &format!("{PENDING}/{}.json", slug(call.session)),
        &draft,
        Durability::Synced,
    )
}

/// Newest first.
pub(crate) fn pending(project: &Project) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = project.local.load_all(PENDING);
    drafts.sort_by_key(|draft| std::cmp::Reverse(draft.at));
    drafts
}

/// Oldest first.
pub(crate) fn retired(project: &Project) -> Vec<Draft> {
    project.local.load_all(RETIRED)
}

pub(crate) fn retire_all(project: &Project) -> Result<()> {
    let folder = project.local.dir.join(RETIRED);
    for draft in files::list(&project.local.dir.join(PENDING))?
        .iter()
        .filter(|file| file.name.ends_with(".json"))
    {
        files::create_dir(&folder)?;
        let target = folder.join(format!("{}-{}", project.now.millis(), draft.name));
        std::fs::rename(&draft.path, &target)
            .map_err(|cause| Error::io("move", &draft.path, &cause))?;
    }
    files::list(&folder)?
        .iter()
        .rev()
        .skip(KEPT_RETIRED)
        .try_for_each(|old| files::remove(&old.path))
}

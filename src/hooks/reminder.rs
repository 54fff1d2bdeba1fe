//! The opt-in reminder after a substantive commit. It only signals.

use super::Call;
use crate::base::error::Result;
use crate::base::files::Durability;
use crate::base::phrases::Phrases;
use crate::base::text::{self};
use crate::git::{Commit, Repo};
use crate::memory::sessions::Session;

const ANNOUNCED: &str = "announced-commits.json";
/// How much older than the command a commit may be, and still be taken for its work.
const SLACK_SECONDS: i64 = 30;

pub(crate) fn after_command(call: &Call) -> Result<Option<String>> {
    let project = call.project;
    let is_commit = |command: &&str| {
        Phrases::of(command).has(&["commit"]) && project.settings().commit_reminder
    };
    let Some(command) = call.payload.command().filter(is_commit) else {
        return Ok(None);
    };
    let Some((repo, commit)) = commit_just_made(call, command) else {
        return Ok(None);
    };
    let files = repo.touched_by(&commit.id)?;
    let from_project = |path: &String| project.relative(&repo.work_tree.join(path));
    if is_chore(commit.subject()) || files.iter().all(|path| project.owns(&from_project(path))) {
        return Ok(None);
    }
    let body = commit.body().chars().count();
    let announce = |session: &mut Session| -> Result<bool> {
        let mut announced: Vec<String> = crate::memory::shelf::Shelf::of(project)
            .load(ANNOUNCED)
            .unwrap_or_default();
        if announced.contains(&commit.id) || session.head_at_start.as_ref() == Some(&commit.id) {
            return Ok(false);
        }
        announced.insert(0, commit.id.clone());
        announced.truncate(100);
        crate::memory::shelf::Shelf::of(project).save(ANNOUNCED, &announced, Durability::Fast)?;
        let is_first = !std::mem::replace(&mut session.has_committed, true);
        Ok(is_first || body > 200 || files.len() > 3)
    };
    let folder = repo
        .work_tree
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let (subject, count) = (
        text::shorten(&crate::formats::secrets::mask(commit.subject()), 200),
        files.len(),
    );
    Ok(Session::update(project, call.session, announce)??.then(|| {
        format!(
            "Substantive commit detected on {folder}: {subject} ({count} files changed, body {body} chars). \
             This may be a good moment to pause, with {} or `gsd pause`.",
            call.agent.host().invocation
        )
    }))
}

/// The payload has no exit code, so git's own record of HEAD is what confirms a commit.
fn commit_just_made(call: &Call, command: &str) -> Option<(Repo, Commit)> {
    let cwd = call
        .payload
        .cwd()
        .unwrap_or_else(|| call.project.root.clone());
    let words = shlex::split(command.lines().next()?).unwrap_or_default();
    let named = words
        .windows(2)
        .rfind(|pair| pair[0] == "-C" || pair[0] == "cd")
        .map(|pair| crate::base::paths::resolve(&cwd.join(pair[1].trim_end_matches(';'))));
    let work_tree = Repo::around(&named.filter(|folder| folder.is_dir()).unwrap_or(cwd))?.work_tree;
    let repo = Repo::around(&work_tree)?;
    let crate::git::NewCommit { id, made_at: moved } = repo.last_new_commit()?;
    let took = call
        .payload
        .number("/duration_ms")
        .map_or(120, |millis| millis as i64 / 1000);
    let output = call
        .payload
        .get("/tool_response")
        .map(ToString::to_string)
        .unwrap_or_default();
    let says_failed = [
        "nothing to commit",
        "nothing added to commit",
        "no changes added to commit",
    ]
    .iter()
    .any(|words| output.contains(words));
    // Where the agent names the commit, it must be this one.
    let is_another = call
        .payload
        .text("/tool_response/gitOperation/commit/sha")
        .is_some_and(|sha| !id.starts_with(sha));
    let is_new_commit = !is_another;
    let commit = repo.commit(&id).filter(|_| {
        is_new_commit
            && !says_failed
            && call.project.now.seconds_since(moved) <= took + SLACK_SECONDS
    })?;
    Some((repo, commit))
}

fn is_chore(subject: &str) -> bool {
    let kind = subject
        .split([':', '(', '!'])
        .next()
        .unwrap_or_default()
        .trim()
        .to_lowercase();
    ["meta", "docs", "style", "chore"].contains(&kind.as_str())
        || Phrases::of(subject).starts_with(&["fix typo", "fix typos", "fix a typo"])
}

//! The opt-in reminder to pause after a substantive commit. It only signals.
//!
//! A commit is substantive if it is no chore, and is the session's first, has a long message or
//! changes several files.

use super::call::HookCall;
use crate::agents::{Payload, Reply};
use crate::base::error::Result;
use crate::base::phrases::Phrases;
use crate::base::{paths, text};
use crate::formats::secrets;
use crate::git::{Commit, NewCommit, Repo};
use crate::memory::announced_commits;
use crate::memory::sessions::Session;
use crate::project::Project;
use std::path::PathBuf;

const SMALL_BODY_CHARS: usize = 200;
const SMALL_FILE_COUNT: usize = 3;
const SHOWN_SUBJECT_CHARS: usize = 200;

/// How long a command is taken to have run when the agent does not say.
const ASSUMED_RUN_SECONDS: i64 = 120;
/// How much older than the command a commit may be, and still be taken for its work.
const SLACK_SECONDS: i64 = 30;

const CHORE_TYPES: [&str; 4] = ["meta", "docs", "style", "chore"];
const CHORE_OPENINGS: [&str; 3] = ["fix typo", "fix typos", "fix a typo"];
/// What git prints when it makes no commit.
const NO_COMMIT_MESSAGES: [&str; 3] = [
    "nothing to commit",
    "nothing added to commit",
    "no changes added to commit",
];

pub(super) fn after_command(call: &HookCall) -> Result<Reply> {
    let project = call.project;
    let Some((repo, commit)) = commit_just_made(call) else {
        return Ok(Reply::default());
    };
    let files = repo.touched_by(&commit.id)?;
    let is_ours = |path: &String| project.owns(&project.relative(&repo.work_tree.join(path)));
    if is_chore(commit.subject()) || files.iter().all(is_ours) {
        return Ok(Reply::default());
    }
    let file_count = files.len();
    let body_chars = commit.body().chars().count();
    let is_due = match call.update_session(|session| note_commit(project, session, &commit))?? {
        Novelty::Known => false,
        Novelty::FirstOfSession => true,
        Novelty::Further => body_chars > SMALL_BODY_CHARS || file_count > SMALL_FILE_COUNT,
    };
    if !is_due {
        return Ok(Reply::default());
    }
    let folder = repo.work_tree.file_name().unwrap_or_default().display();
    let subject = text::shorten(&secrets::mask(commit.subject()), SHOWN_SUBJECT_CHARS);
    let pause = call.agent.pause_command();
    Ok(Reply::to_model(format!(
        "Substantive commit detected on {folder}: {subject} \
         ({file_count} files changed, body {body_chars} chars). \
         This may be a good moment to pause, with {pause} or `gsd pause`."
    )))
}

enum Novelty {
    /// It is older than the session, or an earlier hook has dealt with it.
    Known,
    FirstOfSession,
    Further,
}

fn note_commit(project: &Project, session: &mut Session, commit: &Commit) -> Result<Novelty> {
    let predates_session = session.head_at_start.as_ref() == Some(&commit.id);
    if predates_session || !announced_commits::insert(project, &commit.id)? {
        return Ok(Novelty::Known);
    }
    if session.has_committed {
        return Ok(Novelty::Further);
    }
    session.has_committed = true;
    Ok(Novelty::FirstOfSession)
}

/// The payload has no exit code, so git's own record of HEAD is what confirms a commit.
/// `None` too when the reminder is off.
fn commit_just_made(call: &HookCall) -> Option<(Repo, Commit)> {
    let command = call.payload.shell_command()?;
    if !Phrases::of(command).has(&["commit"]) || !call.project.settings().commit_reminder {
        return None;
    }
    // From the top of the work tree, so that the commit's paths are not limited to one folder.
    let top = Repo::around(&folder_of(call, command))?.work_tree;
    let repo = Repo::around(&top)?;
    let NewCommit { id, made_at } = repo.last_new_commit()?;
    let run_seconds = match call.payload.tool_millis() {
        Some(millis) => (millis / 1000) as i64,
        None => ASSUMED_RUN_SECONDS,
    };
    let is_recent = call.project.now.seconds_since(made_at) <= run_seconds + SLACK_SECONDS;
    if !is_recent || denies_commit(call.payload, &id) {
        return None;
    }
    let commit = repo.commit(&id)?;
    Some((repo, commit))
}

/// Where the command ran: the last folder that it gives to `cd` or `-C`, or else the agent's own.
fn folder_of(call: &HookCall, command: &str) -> PathBuf {
    let cwd = call.payload.cwd();
    let cwd = cwd.unwrap_or_else(|| call.project.root.clone());
    let first_line = command.lines().next().unwrap_or_default();
    let words = shlex::split(first_line).unwrap_or_default();
    let changes_folder = |pair: &&[String]| pair[0] == "-C" || pair[0] == "cd";
    let Some([_, named]) = words.windows(2).rfind(changes_folder) else {
        return cwd;
    };
    let folder = paths::resolve(&cwd.join(named.trim_end_matches(';')));
    if folder.is_dir() { folder } else { cwd }
}

/// Whether the tool's response shows that it made no commit, or another one.
fn denies_commit(payload: &Payload, id: &str) -> bool {
    if let Some(named) = payload.new_commit()
        && !id.starts_with(named)
    {
        return true;
    }
    let response = payload.tool_response().unwrap_or_default();
    NO_COMMIT_MESSAGES
        .iter()
        .any(|message| response.contains(message))
}

fn is_chore(subject: &str) -> bool {
    // The `chore` of `chore(deps)!: bump`.
    let commit_type = subject.split([':', '(', '!']).next().unwrap_or_default();
    CHORE_TYPES.contains(&commit_type.trim().to_lowercase().as_str())
        || Phrases::of(subject).starts_with(&CHORE_OPENINGS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chore_is_told_by_how_its_subject_starts() {
        assert!(is_chore("Chore(deps)!: bump"));
        assert!(is_chore("Fix a typo in the README"));
        assert!(!is_chore("feat: docs search"));
    }
}

//! What the hooks remember about an agent's session.

use crate::base::error::{Error, Result};
use crate::base::files::{self, Durability};
use crate::base::ids::slug;
use crate::base::time::{DAY, Time};
use crate::project::Project;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

const STARTS: &str = "session-starts.log";
const KEPT_STARTS: usize = 1_000;
const KEPT_DAYS: i64 = 30;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Session {
    /// `None` when the hooks were installed in the middle of it.
    pub started: Option<Time>,
    pub head_at_start: Option<String>,
    /// Uncommitted files and HEAD at the start, to tell an idle session from a busy one.
    pub tree_at_start: Option<String>,
    /// The agent's own list of running jobs, as of its last stop.
    pub jobs: Option<Vec<String>>,
    pub has_committed: bool,
    /// The last start that was answered: its source, the registration that answered, and when.
    pub last_start: Option<(String, String, Time)>,
    pub auto: crate::hooks::watch::Watch,
}

impl Session {
    fn file(project: &Project, id: &str) -> PathBuf {
        crate::memory::shelf::Shelf::of(project)
            .dir
            .join(format!("sessions/{}.json", slug(id)))
    }

    /// A record that is absent or cannot be read is a session that starts afresh.
    fn read(file: &mut File) -> io::Result<(Self, Vec<u8>)> {
        let mut bytes = Vec::with_capacity(4096);
        file.read_to_end(&mut bytes)?;
        Ok((serde_json::from_slice(&bytes).unwrap_or_default(), bytes))
    }

    pub fn load(project: &Project, id: &str) -> Self {
        let read = |mut file: File| file.lock_shared().and_then(|()| Self::read(&mut file));
        File::open(Self::file(project, id))
            .and_then(read)
            .map(|(session, _)| session)
            .unwrap_or_default()
    }

    /// Hooks of one session run in parallel, so each change holds the file's lock. Keep `change` short.
    pub fn update<T>(
        project: &Project,
        id: &str,
        change: impl FnOnce(&mut Self) -> T,
    ) -> Result<T> {
        let path = Self::file(project, id);
        let mut file = files::lock(&path)?;
        let rewrite = || -> io::Result<T> {
            let (mut session, before) = Self::read(&mut file)?;
            let outcome = change(&mut session);
            // In place and in one write, padded over the old text: a rename would cost a third of a tool call's hook.
            let mut after = serde_json::to_vec(&session)?;
            after.resize(after.len().max(before.len()), b' ');
            if after != before {
                file.rewind()?;
                file.write_all(&after)?;
            }
            Ok(outcome)
        };
        rewrite().map_err(|cause| Error::io("write", &path, &cause))
    }
}

/// Records the start of a session, once however often it is told.
pub(crate) fn begin(project: &Project, id: &str, counts: bool) -> Result<()> {
    let (head, tree) = (
        project.head().map(str::to_owned),
        crate::memory::approvals::tree_fingerprint(project),
    );
    let is_new = Session::update(project, id, |session| {
        let is_new = session.started.is_none();
        if is_new {
            (
                session.started,
                session.head_at_start,
                session.tree_at_start,
            ) = (Some(project.now), head, tree);
        }
        is_new
    })?;
    if is_new && counts {
        crate::memory::shelf::Shelf::of(project)
            .append(STARTS, &project.now.millis().to_string())?;
        forget_old(project)?;
    }
    Ok(())
}

fn starts(project: &Project) -> Option<String> {
    std::fs::read_to_string(crate::memory::shelf::Shelf::of(project).dir.join(STARTS)).ok()
}

fn forget_old(project: &Project) -> Result<()> {
    let log = starts(project).unwrap_or_default();
    if let Some((cut, _)) = log
        .rmatch_indices('\n')
        .nth(KEPT_STARTS)
        .filter(|(cut, _)| *cut > log.len() / 2)
    {
        files::write_atomic(
            &crate::memory::shelf::Shelf::of(project).dir.join(STARTS),
            &log.as_bytes()[cut + 1..],
            Durability::Fast,
        )?;
    }
    let is_old = |file: &&files::FolderEntry| {
        Time::modified(&file.path)
            .is_some_and(|used| project.now.seconds_since(used) > KEPT_DAYS * DAY)
    };
    files::list(
        &crate::memory::shelf::Shelf::of(project)
            .dir
            .join("sessions"),
    )?
    .iter()
    .filter(is_old)
    .try_for_each(|file| files::remove(&file.path))
}

/// `None` when no hook has ever counted a session here.
pub(crate) fn started_after(project: &Project, pause: Time) -> Option<u64> {
    Some(
        starts(project)?
            .lines()
            .filter(|start| {
                start
                    .parse::<i64>()
                    .is_ok_and(|millis| millis > pause.millis())
            })
            .count() as u64,
    )
}

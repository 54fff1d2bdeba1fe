//! How far the project has moved since the pause. One function feeds `drift`, `statusline`, `resume` and the hooks.

use crate::base::error::Result;
use crate::base::files::{self, Durability};
use crate::base::text::count;
use crate::base::time::Time;
use crate::facts::work;
use crate::git::Touch;
use crate::handoff::Handoff;
use crate::memory::sessions as session;
use crate::project::Project;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::{self, Display};

const KEPT_BASELINES: usize = 50;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    /// There is no handoff.
    #[default]
    None,
    Ok,
    Stale,
}

/// A counter that cannot be computed is null, never 0.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Drift {
    pub state: State,
    pub hours: Option<u64>,
    /// Dirty files that differ from what they were at the pause.
    pub files: Option<u64>,
    pub commits: Option<u64>,
    pub sessions: Option<u64>,
    pub red: bool,
    #[serde(skip)]
    pub changed_paths: Vec<String>,
}

/// The dirty files at a pause, kept in the local state.
#[derive(Serialize, Deserialize)]
pub(crate) struct Baseline {
    /// To the millisecond, so that counts are exact within the pause's own second.
    pub at: Time,
    /// The agent session that paused.
    pub session: Option<String>,
    files: Option<BTreeMap<String, String>>,
}

fn baseline_name(handoff: &Handoff) -> Option<String> {
    let head = handoff
        .git
        .as_ref()
        .and_then(|git| git.head.as_deref())
        .unwrap_or_default();
    Some(format!(
        "pauses/{}-{}.json",
        handoff.paused_at?.seconds(),
        crate::base::ids::slug(crate::base::ids::short_commit(head))
    ))
}

pub(crate) fn baseline(project: &Project, handoff: &Handoff) -> Option<Baseline> {
    crate::memory::shelf::Shelf::of(project).load(&baseline_name(handoff)?)
}

pub(crate) fn save_baseline(project: &Project, handoff: &Handoff) -> Result<()> {
    let files = project.dirty().map(|dirty| {
        dirty
            .iter()
            .map(|change| (change.path.clone(), change.fingerprint(&project.root)))
            .collect()
    });
    let baseline = Baseline {
        at: project.now,
        session: crate::agents::calling_session(project.environment()).map(str::to_owned),
        files,
    };
    baseline_name(handoff).map_or(Ok(()), |name| {
        crate::memory::shelf::Shelf::of(project).save(&name, &baseline, Durability::Fast)
    })?;
    files::list(&crate::memory::shelf::Shelf::of(project).dir.join("pauses"))?
        .iter()
        .rev()
        .skip(KEPT_BASELINES)
        .try_for_each(|old| files::remove(&old.path))
}

pub(crate) fn measure(project: &Project, handoff: Option<&Handoff>) -> Drift {
    let Some(handoff) = handoff else {
        return Drift::default();
    };
    let baseline = baseline(project, handoff);
    let paused = baseline
        .as_ref()
        .map(|baseline| baseline.at)
        .or(handoff.paused_at);
    let commits = commits_since(project, handoff);
    let files = changed_files(
        project,
        handoff,
        baseline.and_then(|baseline| baseline.files),
    );
    let mut drift = Drift {
        hours: handoff
            .paused_at
            .and_then(|at| u64::try_from(project.now.seconds_since(at) / 3600).ok()),
        files: files.as_ref().map(|files| files.len() as u64),
        commits: commits.as_ref().map(|commits| commits.len() as u64),
        sessions: paused.and_then(|at| session::started_after(project, at)),
        changed_paths: commits
            .into_iter()
            .flatten()
            .flat_map(|touch| touch.paths)
            .chain(files.into_iter().flatten())
            .collect(),
        ..Drift::default()
    };
    let settings = project.settings();
    drift.red = drift.files.is_some_and(|files| files > settings.red_files)
        || drift
            .sessions
            .is_some_and(|sessions| sessions >= settings.red_sessions);
    drift.state = if drift.red || drift.files > Some(0) || drift.commits > Some(0) {
        State::Stale
    } else {
        State::Ok
    };
    drift
}

fn changed_files(
    project: &Project,
    handoff: &Handoff,
    at_pause: Option<BTreeMap<String, String>>,
) -> Option<Vec<String>> {
    let dirty = project.dirty()?;
    let changed: Vec<&str> = match at_pause {
        Some(then) => dirty
            .iter()
            .filter(|change| {
                then.get(&change.path)
                    .is_none_or(|print| *print != change.fingerprint(&project.root))
            })
            .map(|change| change.path.as_str())
            .collect(),
        // The pause was made elsewhere. Whether a file that it names is still the same cannot be told.
        None if handoff.checkout.is_some() => {
            Some(work::uncovered(handoff, &dirty)).filter(|loose| loose.len() == dirty.len())?
        }
        None => {
            let is_later = |path: &&str| {
                Some(Time::modified(&project.root.join(path))?.whole_seconds() > handoff.paused_at?)
            };
            let judged: Option<Vec<(&str, bool)>> = dirty
                .iter()
                .map(|change| Some((change.path.as_str(), is_later(&change.path.as_str())?)))
                .collect();
            judged?
                .into_iter()
                .filter(|(_, later)| *later)
                .map(|(path, _)| path)
                .collect()
        }
    };
    Some(changed.into_iter().map(str::to_owned).collect())
}

fn commits_since(project: &Project, handoff: &Handoff) -> Option<Vec<Touch>> {
    let repo = project.repo.as_ref()?;
    let mut touches = match handoff.git.as_ref().map(|git| git.head.as_deref()) {
        Some(Some(head)) if Some(head) == project.head() => Vec::new(),
        Some(Some(head)) => {
            let base = repo.commit(head)?.id;
            let mut touches = repo.touches_after(Some(&base)).ok()?;
            // On another line of history, only what was committed later came after the pause.
            let is_ancestor = repo.reaches(&base);
            touches
                .retain(|touch| is_ancestor || Some(touch.commit.committed) >= handoff.paused_at);
            touches
        }
        Some(None) if handoff.checkout.is_some() => repo.touches_after(None).ok()?,
        _ => repo
            .touches_since(Time::from_seconds(handoff.paused_at?.seconds() + 1))
            .ok()?,
    };
    repo.status().ok()?;
    touches.retain(|touch| {
        touch.paths.iter().any(|path| !project.owns(path))
            || (touch.paths.is_empty() && repo.prefix.is_empty())
    });
    Some(touches)
}

impl Drift {
    /// For a header: "no drift", "drift: 2 files, 1 commit".
    pub fn describe(&self) -> Option<String> {
        let counters = [
            (self.files, "file"),
            (self.commits, "commit"),
            (self.sessions.filter(|_| self.red), "session"),
        ];
        let moved: Vec<String> = counters
            .iter()
            .filter_map(|(number, noun)| {
                number
                    .filter(|number| *number > 0)
                    .map(|number| count(number as usize, noun))
            })
            .collect();
        Some(match self.state {
            State::None => return None,
            State::Stale => format!(
                "{}: {}",
                if self.red { "high drift" } else { "drift" },
                moved.join(", ")
            ),
            State::Ok if self.files.is_none() || self.commits.is_none() => "drift unknown".into(),
            State::Ok => "no drift".into(),
        })
    }
}

impl Display for Drift {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self.state {
            State::None => "none",
            State::Ok => "ok",
            State::Stale => "stale",
        })?;
        [self.hours, self.files, self.commits, self.sessions]
            .iter()
            .try_for_each(|counter| match counter {
                Some(number) => write!(out, " {number}"),
                None => out.write_str(" ?"),
            })
    }
}

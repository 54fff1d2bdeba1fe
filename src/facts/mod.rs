//! Everything that the rules judge, gathered once.

pub(crate) mod claims;
pub(crate) mod commits;
pub(crate) mod drift;
pub(crate) mod elsewhere;
pub(crate) mod work;

use crate::base::error::Result;
use crate::base::process;
use crate::base::time::Time;
use crate::formats::phase_id::PhaseId;
use crate::git::DirtyFile;
use crate::handoff::{Handoff, Item, Status};
use crate::memory::approvals as verify;
use crate::memory::drafts::{self as draft, Draft};
use crate::memory::load::Loaded;
use crate::planning::{Phase, Tree};
use crate::project::Project;
use drift::Drift;
use std::collections::HashSet;

/// When more planning files than this have changed, it was a bulk commit and singles nothing out.
const MAX_CHANGED_PLANNING_FILES: usize = 30;

pub(crate) enum Liveness {
    Running,
    Ended,
    /// Why it cannot be told.
    Unknown(&'static str),
}

pub(crate) struct LastVerify {
    pub passed: bool,
    /// `None` when git cannot tell.
    pub tree_changed: Option<bool>,
}

/// An item, and what the world says about it.
pub(crate) struct Checked {
    pub files: Vec<(String, work::Fate)>,
    pub commit: Option<commits::Fate>,
    pub job: Option<Liveness>,
    pub verify: Option<LastVerify>,
    /// What calls its subject complete, if it is blocking.
    pub claims: Vec<claims::Claim>,
}

pub(crate) struct Facts<'p> {
    pub now: Time,
    pub loaded: Loaded,
    pub handoff_path: String,
    /// In the order of the handoff's items.
    pub checked: Vec<Checked>,
    pub tree: &'p Tree,
    pub dirty: Option<Vec<&'p DirtyFile>>,
    pub branch: Option<&'p str>,
    pub unfinished_operation: Option<&'static str>,
    /// The commit of the pause is no longer in this branch's history.
    pub history_rewritten: bool,
    pub drift: Drift,
    pub other_handoffs: Vec<elsewhere::Other>,
    pub drafts: Vec<Draft>,
    pub warnings: Vec<String>,
    live_phases: HashSet<&'p str>,
    changed_paths: HashSet<String>,
}

impl<'p> Facts<'p> {
    pub fn gather(project: &'p Project) -> Result<Self> {
        let repo = project.repo.as_ref();
        repo.inspect(|repo| repo.start_status());
        let tree = project.tree();
        let loaded = crate::memory::load::load(project)?;
        let handoff = &loaded.handoff;
        // Whatever does not need `git status` is asked first, while that is still running.
        let mut checked = check_items(project, handoff);
        let drift = drift::measure(project, loaded.exists.then_some(handoff));
        let tracer = work::Tracer::new(project);
        for (item, checked) in handoff
            .in_flight
            .iter()
            .zip(&mut checked)
            .filter(|(item, _)| item.status.is_open())
        {
            checked.files = tracer.trace(item);
        }
        let mut changed_paths: HashSet<String> = drift
            .changed_paths
            .iter()
            .filter(|path| project.root.join(path).starts_with(&project.planning))
            .cloned()
            .collect();
        if changed_paths.len() > MAX_CHANGED_PLANNING_FILES {
            changed_paths.clear();
        }
        let named = handoff
            .open_items()
            .flat_map(|item| PhaseId::named_in(&item.wording()))
            .filter_map(|id| tree.phase(&id));
        let last = tree.last_executed().filter(|phase| !tree.is_shipped(phase));
        let paused_head = handoff
            .git
            .as_ref()
            .and_then(|git| git.head.as_deref())
            .filter(|head| Some(*head) != project.head());
        let is_rewritten = |(repo, head): (&crate::git::Repo, &str)| match repo.commit(head) {
            Some(commit) => !repo.reaches(&commit.id),
            None => project.dirty().is_some() && !repo.is_shallow(),
        };
        Ok(Self {
            now: project.now,
            handoff_path: project.relative(&project.handoff_file()),
            checked,
            tree,
            dirty: project.dirty(),
            branch: project.branch(),
            unfinished_operation: repo
                .and_then(|repo| repo.unfinished_operation())
                .map(|operation| operation.name()),
            history_rewritten: repo.zip(paused_head).is_some_and(is_rewritten),
            drift,
            other_handoffs: elsewhere::find(project, &loaded),
            drafts: draft::pending(project),
            warnings: [
                &loaded.warnings[..],
                &strings(&project.settings().warnings),
                &strings(&tree.warnings),
                &strings(project.git_trouble().as_slice()),
            ]
            .concat(),
            live_phases: named
                .chain(tree.current())
                .chain(last)
                .map(|phase| phase.path.as_str())
                .collect(),
            changed_paths,
            loaded,
        })
    }

    pub fn handoff(&self) -> &Handoff {
        &self.loaded.handoff
    }

    pub fn items(&self) -> impl Iterator<Item = (&Item, &Checked)> {
        self.handoff().in_flight.iter().zip(&self.checked)
    }

    /// Whether a file of this phase is listed by itself, instead of being counted with the rest.
    pub fn is_live(&self, phase: &Phase, path: &str) -> bool {
        self.live_phases.contains(phase.path.as_str()) || self.has_changed(path)
    }

    pub fn has_changed(&self, path: &str) -> bool {
        self.changed_paths.contains(path)
    }
}

fn check_items(project: &Project, handoff: &Handoff) -> Vec<Checked> {
    let checkout = crate::memory::checkout::id(project);
    let tree_now = std::cell::LazyCell::new(|| verify::tree_fingerprint(project));
    let last_verify = |run: verify::Run| LastVerify {
        passed: run.passed,
        tree_changed: run
            .tree
            .zip(tree_now.as_ref())
            .map(|(then, now)| then != *now),
    };
    let check = |item: &Item| Checked {
        files: Vec::new(),
        commit: (item.status == Status::Done)
            .then(|| commits::trace(project, item))
            .flatten(),
        job: (item.status == Status::Background).then(|| liveness(item, checkout.as_deref())),
        verify: item
            .verify
            .as_ref()
            .and_then(|command| verify::last_run(project, command))
            .map(last_verify),
        claims: if item.status == Status::Blocking {
            claims::about(project, item)
        } else {
            Vec::new()
        },
    };
    handoff.in_flight.iter().map(check).collect()
}

fn liveness(item: &Item, checkout: Option<&str>) -> Liveness {
    let Some(pid) = item.pid else {
        return Liveness::Unknown("no pid");
    };
    match item.checkout.as_deref() {
        None => Liveness::Unknown("pid not recorded by gsd"),
        recorded if recorded != checkout => Liveness::Unknown("other checkout"),
        // A start time is derived from the boot time, which wobbles by a second as the clock is adjusted.
        _ if process::start_time(pid)
            .zip(item.pid_started)
            .is_some_and(|(now, then)| now.abs_diff(then) <= 1) =>
        {
            Liveness::Running
        }
        _ => Liveness::Ended,
    }
}

fn strings(warnings: &[crate::base::warning::Warning]) -> Vec<String> {
    warnings.iter().map(ToString::to_string).collect()
}

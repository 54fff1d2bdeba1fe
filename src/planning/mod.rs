//! Read-only views of a GSD planning tree. Models write these files, so every field may be absent or odd.

mod backlog;
mod jobs;
mod phase;
mod plan;
mod roadmap;
mod state;

use crate::base::evidence::Evidence;
use crate::formats::phase_id::PhaseId;
pub(crate) use backlog::Backlog;
pub(crate) use jobs::{Job, JobState};
pub(crate) use phase::{Phase, Review};
pub(crate) use plan::{Checkpoint, Plan};
pub(crate) use roadmap::{Requirement, Roadmap};
pub(crate) use state::State;

use crate::base::error::Error;
use crate::base::files;
use crate::base::text;
use crate::base::warning::Warning;
use crate::formats::markdown;
use crate::summary::CheckSettings;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Which part of a planning folder is followed.
#[derive(Clone, Copy)]
pub(crate) struct Selection<'a> {
    pub project: Option<&'a str>,
    pub workstream: Option<&'a str>,
}

/// One thing that a planning file lists.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub text: String,
    pub at: Evidence,
}

/// A planning file's text.
struct Source {
    path: String,
    text: String,
    line_ends: OnceCell<Vec<usize>>,
}

impl Source {
    fn at(&self, offset: usize) -> Evidence {
        let line = self.text[offset..].split('\n').next().unwrap_or_default();
        let ends = self
            .line_ends
            .get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        Evidence {
            line: Some(ends.partition_point(|end| *end < offset) + 1),
            ..Evidence::file(&self.path)
        }
        .saying(line)
    }

    /// An entry that is struck through, ticked or "None" is no entry.
    fn open_entry(&self, offset: usize, raw: &str) -> Option<Entry> {
        let (ticked, raw) = markdown::checkbox(raw).unwrap_or((false, raw));
        let is_closed = ticked
            || raw.trim_start_matches('*').starts_with(['~', '✅', '✓'])
            || crate::formats::wording::says_none(raw);
        (!is_closed).then(|| Entry {
            text: text::unmarked(raw),
            at: self.at(offset),
        })
    }
}

/// Reads files for the report. One that cannot be read becomes a warning, and the rest go on.
struct Reader<'a> {
    root: &'a Path,
    check: &'a CheckSettings,
    warnings: Mutex<Vec<Warning>>,
}

impl Reader<'_> {
    fn warn(&self, path: &Path, error: Error) {
        let warning =
            Warning::NotChecked(error.in_file(crate::base::paths::relative(self.root, path)));
        self.warnings
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner())
            .push(warning);
    }

    fn read(&self, path: &Path) -> Option<Source> {
        let read =
            files::read_text(path).and_then(|text| text.map(files::Decoded::readable).transpose());
        let text = read.map_err(|error| self.warn(path, error)).ok()??;
        Some(Source {
            path: crate::base::paths::relative(self.root, path),
            text,
            line_ends: OnceCell::new(),
        })
    }

    fn list(&self, folder: &Path) -> Vec<files::FolderEntry> {
        files::list(folder)
            .map_err(|error| self.warn(folder, error))
            .unwrap_or_default()
    }
}

pub(crate) struct Tree {
    pub workstream: Option<String>,
    pub state: Option<State>,
    pub roadmap: Roadmap,
    /// Those that REQUIREMENTS.md calls complete.
    pub requirements: Vec<Requirement>,
    pub phases: Vec<Phase>,
    pub quick: Vec<Phase>,
    pub backlog: Backlog,
    pub jobs: Vec<Job>,
    pub sub_repos: Vec<String>,
    pub warnings: Vec<Warning>,
}

pub(crate) fn is_archived(path: &str) -> bool {
    path.split('/').any(|folder| {
        matches!(
            folder,
            "milestones" | "archive" | "archives" | "archived" | "_archive"
        )
    })
}

impl Tree {
    pub fn read(root: &Path, planning: &Path, selection: Selection, check: &CheckSettings) -> Self {
        let reader = Reader {
            root,
            check,
            warnings: Mutex::default(),
        };
        let (base, workstream) = active_base(&reader, planning, selection);
        let mut phases = phase::read_all(&reader, &base.join("phases"));
        phases.retain(|phase| !phase.id.as_ref().is_some_and(PhaseId::is_backlog));
        phases.sort_by(|a, b| a.id.cmp(&b.id));
        Self {
            workstream,
            state: reader
                .read(&base.join("STATE.md"))
                .map(|source| State::parse(&source)),
            roadmap: reader
                .read(&base.join("ROADMAP.md"))
                .map(|source| Roadmap::parse(&source))
                .unwrap_or_default(),
            requirements: reader
                .read(&base.join("REQUIREMENTS.md"))
                .map(|source| roadmap::completed_requirements(&source))
                .unwrap_or_default(),
            phases,
            quick: phase::read_all(&reader, &base.join("quick")),
            backlog: Backlog::read(&reader, planning, &base),
            jobs: jobs::read_all(&reader, &planning.join("async-jobs")),
            sub_repos: sub_repos(&reader, &planning.join("config.json")),
            warnings: reader
                .warnings
                .into_inner()
                .unwrap_or_else(|poisoned| poisoned.into_inner()),
        }
    }

    pub fn is_gsd_project(&self) -> bool {
        self.state.is_some() || !self.phases.is_empty() || !self.roadmap.phases.is_empty()
    }

    /// The folder of a phase. Where two share a number, the roadmap's name for it decides.
    pub fn phase(&self, id: &PhaseId) -> Option<&Phase> {
        let name = self
            .roadmap
            .phase(id)
            .map_or("", |listed| &listed.name)
            .to_lowercase();
        let likeness = |phase: &&Phase| {
            phase
                .name
                .split('-')
                .filter(|word| word.len() > 2 && name.contains(word))
                .count()
        };
        self.phases
            .iter()
            .filter(|phase| phase.id.as_ref() == Some(id))
            .max_by_key(likeness)
    }

    /// The phase that STATE.md names; with no STATE.md, the first unfinished one.
    pub fn current_id(&self) -> Option<PhaseId> {
        match &self.state {
            Some(state) => state.phase_id.clone(),
            None => {
                let unfinished = self
                    .phases
                    .iter()
                    .find(|phase| !phase.is_finished() && !self.is_shipped(phase));
                unfinished
                    .or_else(|| self.last_executed())
                    .and_then(|phase| phase.id.clone())
            }
        }
    }

    pub fn current(&self) -> Option<&Phase> {
        let custom = || {
            let named = self.state.as_ref()?.phase.as_deref()?;
            self.phases
                .iter()
                .find(|phase| phase.name.eq_ignore_ascii_case(named))
        };
        self.current_id()
            .and_then(|id| self.phase(&id))
            .or_else(custom)
    }

    pub fn last_executed(&self) -> Option<&Phase> {
        self.phases
            .iter()
            .rfind(|phase| !phase.summaries.is_empty())
    }

    /// It belongs to a closed milestone, though its folder was not moved to the archive.
    pub fn is_shipped(&self, phase: &Phase) -> bool {
        let listed = phase.id.as_ref().and_then(|id| self.roadmap.phase(id));
        listed.map_or(self.roadmap.has_shipped_milestones, |listed| listed.shipped)
    }

    /// Every plan is summarised with nothing left open; with no folder, the roadmap's word is taken.
    pub fn is_finished(&self, id: &PhaseId) -> bool {
        self.phase(id).map_or_else(
            || {
                self.roadmap
                    .phase(id)
                    .is_some_and(|listed| listed.complete.is_some())
            },
            Phase::is_finished,
        )
    }
}

fn active_base(
    reader: &Reader,
    planning: &Path,
    selection: Selection,
) -> (PathBuf, Option<String>) {
    let is_plain =
        |name: &String| !name.is_empty() && !name.contains(['/', '\\']) && !name.contains("..");
    let base = selection
        .project
        .map(str::to_owned)
        .filter(is_plain)
        .map_or(planning.to_path_buf(), |project| planning.join(project));
    let folder = base.join("workstreams");
    let pointer = || {
        reader
            .read(&base.join("active-workstream"))
            .map(|source| source.text.trim().to_owned())
    };
    let chosen = selection
        .workstream
        .map(str::to_owned)
        .or_else(pointer)
        .filter(|name| !name.is_empty());
    if let Some(name) = chosen
        .as_ref()
        .filter(|name| is_plain(name) && folder.join(name).is_dir())
    {
        return (folder.join(name), chosen);
    }
    let names: Vec<String> = reader
        .list(&folder)
        .into_iter()
        .filter(|entry| entry.is_dir)
        .map(|entry| entry.name)
        .collect();
    match (chosen, names.as_slice()) {
        (Some(name), _) => reader.warn(
            &folder,
            Error::invalid(format!("there is no workstream `{name}`")),
        ),
        (None, [only]) if !base.join("STATE.md").exists() => {
            return (folder.join(only), Some(only.clone()));
        }
        (None, []) => {}
        (None, _) => reader.warn(
            &folder,
            Error::invalid(format!(
                "no workstream is active (choose among {} with --workstream)",
                names.len()
            )),
        ),
    }
    (base, None)
}

fn sub_repos(reader: &Reader, file: &Path) -> Vec<String> {
    let Some(source) = reader.read(file) else {
        return Vec::new();
    };
    let config = serde_json::from_str::<serde_json::Value>(&source.text)
        .map_err(|cause| reader.warn(file, Error::invalid(cause.to_string())))
        .unwrap_or_default();
    let lists = [&config["sub_repos"], &config["planning"]["sub_repos"]]
        .into_iter()
        .filter_map(|list| list.as_array());
    lists
        .flatten()
        .filter_map(|name| name.as_str().map(str::to_owned))
        .collect()
}

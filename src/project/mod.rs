//! Finds the project, and says where its files are.
//!
//! A [`Project`] is a view of one moment: its clock, settings, planning tree and git status are
//! each read once. After anything slow, such as a prompt or a command, take [`Project::refreshed`].

pub(crate) mod settings;

use crate::base::environment::Environment;
use crate::base::error::{Error, Result};
use crate::base::files::{self, TEMP_PREFIX};
use crate::base::time::Time;
use crate::base::warning::Warning;
use crate::base::{ids, paths};
use crate::git::{DirtyFile, Repo};
use crate::handoff;
use crate::planning::{Selection, Tree};
use settings::Settings;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const PLANNING: &str = ".planning";

/// Where to look for the project, as the command line and the environment gave it.
#[derive(Clone, Default)]
pub(crate) struct Location {
    pub cwd: PathBuf,
    pub planning_dir: Option<PathBuf>,
    pub workstream: Option<String>,
    pub environment: Arc<Environment>,
}

pub(crate) struct Project {
    pub root: PathBuf,
    pub planning: PathBuf,
    pub location: Location,
    pub repo: Option<Repo>,
    /// The folder of this checkout's local state. Only `memory` looks inside it.
    pub state_dir: PathBuf,
    /// The folder of what all of the project's worktrees share. In the main one it is `state_dir`.
    pub shared_dir: PathBuf,
    pub now: Time,
    /// `planning` relative to `root`, with a trailing `/`.
    planning_prefix: String,
    settings: OnceCell<Settings>,
    tree: OnceCell<Tree>,
}

impl Project {
    /// Reads no file but `.git`, and starts no process: hooks call this hundreds of times an hour.
    pub fn find(location: &Location) -> Result<Self> {
        let cwd = dunce::canonicalize(&location.cwd)
            .map_err(|cause| Error::io("enter the folder", &location.cwd, &cause))?;
        let planning = match &location.planning_dir {
            Some(given) => paths::resolve(&cwd.join(given)),
            None => nearest_root(&cwd).join(PLANNING),
        };
        let root = planning.parent().unwrap_or(&planning).to_path_buf();
        let repo = Repo::around(&root);
        let planning_prefix = format!("{}/", paths::relative(&root, &planning));
        let state_dir = match &repo {
            Some(repo) => repo.git_dir.join(state_folder_name(repo, &planning_prefix)),
            None => {
                let projects = location.environment.state_dir().join("projects");
                projects.join(ids::slug(&planning.to_string_lossy()))
            }
        };
        let shared_dir = match &repo {
            Some(repo) => repo
                .common_dir
                .join(state_folder_name(repo, &planning_prefix)),
            None => state_dir.clone(),
        };
        Ok(Self {
            root,
            planning,
            location: Location {
                cwd,
                ..location.clone()
            },
            repo,
            state_dir,
            shared_dir,
            now: location.environment.now(),
            planning_prefix,
            settings: OnceCell::new(),
            tree: OnceCell::new(),
        })
    }

    /// The same project, as it is now.
    pub fn refreshed(&self) -> Result<Self> {
        Self::find(&self.location)
    }

    pub fn environment(&self) -> &Environment {
        &self.location.environment
    }

    /// Whether anyone uses `gsd` or GSD here. Hooks stay out of every other folder.
    pub fn is_set_up(&self) -> bool {
        self.planning.is_dir() || self.shared_dir.is_dir() || self.state_dir.is_dir()
    }

    pub fn name(&self) -> String {
        match self.root.file_name() {
            Some(name) => name.to_string_lossy().into_owned(),
            None => "project".into(),
        }
    }

    pub fn settings_file(&self) -> PathBuf {
        self.planning.join("gsd.toml")
    }

    pub fn handoff_file(&self) -> PathBuf {
        self.planning.join("HANDOFF.md")
    }

    pub fn history_dir(&self) -> PathBuf {
        self.planning.join("handoffs")
    }

    /// A path as it is shown: from the project's root.
    pub fn relative(&self, path: &Path) -> String {
        paths::relative(&self.root, path)
    }

    /// The handoff's path as it is shown.
    pub fn handoff_path(&self) -> String {
        self.relative(&self.handoff_file())
    }

    /// Whether `gsd` itself writes this path, which then never counts as the user's work.
    pub fn owns(&self, path: &str) -> bool {
        let Some(inside) = path.strip_prefix(&self.planning_prefix) else {
            return false;
        };
        inside == "HANDOFF.md"
            || inside.starts_with("handoffs/")
            || paths::file_name(inside).starts_with(TEMP_PREFIX)
    }

    pub fn settings(&self) -> &Settings {
        self.settings
            .get_or_init(|| Settings::load(self.environment(), &self.root, &self.settings_file()))
    }

    pub fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| {
            let paused = self.paused_workstream();
            let selection = Selection {
                project: self.environment().text("GSD_PROJECT"),
                workstream: self.location.workstream.as_deref(),
                paused: paused.as_deref(),
                environment: self.environment(),
            };
            Tree::read(
                &self.root,
                &self.planning,
                selection,
                &self.settings().check,
            )
        })
    }

    /// Upstream's choice of a workstream ends with its session, so the pause's stands in for it.
    fn paused_workstream(&self) -> Option<String> {
        if !self.planning.join("workstreams").is_dir() {
            return None;
        }
        let text = files::read_text(&self.handoff_file()).ok()??;
        handoff::parse(&text.content).ok()?.handoff.workstream
    }

    pub fn branch(&self) -> Option<&str> {
        self.repo.as_ref()?.head().branch.as_deref()
    }

    /// The id of the commit that is checked out.
    pub fn head(&self) -> Option<&str> {
        self.repo.as_ref()?.head().commit.as_deref()
    }

    /// Lets git look for uncommitted files while the caller does other work.
    pub fn start_status(&self) {
        if let Some(repo) = &self.repo {
            repo.start_status();
        }
    }

    /// The user's uncommitted files, sorted by path; `None` when there is no git or it could not tell.
    pub fn dirty(&self) -> Option<Vec<&DirtyFile>> {
        let files = self.repo.as_ref()?.status().ok()?;
        let is_work = |file: &&DirtyFile| !self.owns(&file.path) && !self.stays_local(&file.path);
        Some(files.iter().filter(is_work).collect())
    }

    /// With upstream's `commit_docs: false`, planning files are not meant to be committed.
    fn stays_local(&self, path: &str) -> bool {
        path.starts_with(&self.planning_prefix) && !self.tree().config.commit_docs
    }

    /// Changes with HEAD or any uncommitted file; `None` when git cannot tell.
    pub fn fingerprint(&self) -> Option<String> {
        let dirty: Vec<String> = self
            .dirty()?
            .iter()
            .map(|file| format!("{} {}", file.path, file.fingerprint(&self.root)))
            .collect();
        Some(ids::digest(format!("{:?} {dirty:?}", self.head())))
    }

    /// Why git facts are missing in a repository.
    pub fn git_trouble(&self) -> Option<Warning> {
        let error = self.repo.as_ref()?.status().err()?;
        Some(Warning::GitUnavailable(error.clone()))
    }
}

/// The nearest folder upward that has a planning folder or is the top of a repository.
fn nearest_root(cwd: &Path) -> &Path {
    cwd.ancestors()
        .find(|folder| folder.join(PLANNING).is_dir() || folder.join(".git").exists())
        .unwrap_or(cwd)
}

/// One repository can hold several projects; each has its own state.
fn state_folder_name(repo: &Repo, planning_prefix: &str) -> String {
    match format!("{}{planning_prefix}", repo.prefix).as_str() {
        ".planning/" => "gsd".into(),
        other => format!("gsd-{}", &ids::digest(other)[..8]),
    }
}

/// Whether a file is dirty, or a folder holds a dirty file. `dirty` is sorted by path.
pub(crate) fn is_dirty(dirty: &[&DirtyFile], file_or_folder: &str) -> bool {
    paths::covers_any(file_or_folder, dirty, |file| &file.path)
}

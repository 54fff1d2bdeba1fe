//! Finds the project, and holds what is read about it once per run.

use crate::error::{Error, Result};
use crate::files::{self, TEMP_PREFIX};
use crate::git::{Change, Repo};
use crate::local::{self, Local};
use crate::planning::Tree;
use crate::settings::Settings;
use crate::text;
use crate::time::Time;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

const PLANNING: &str = ".planning";

/// Where to look for the project, as the command line gave it.
#[derive(Clone, Default)]
pub(crate) struct Location {
    pub cwd: PathBuf,
    pub planning_dir: Option<PathBuf>,
    pub workstream: Option<String>,
}

pub(crate) struct Project {
    pub root: PathBuf,
    pub planning: PathBuf,
    pub location: Location,
    pub repo: Option<Repo>,
    pub local: Local,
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
        let (root, planning) = match &location.planning_dir {
            Some(given) => {
                let planning = files::resolve(&cwd.join(given));
                (
                    planning.parent().unwrap_or(&planning).to_path_buf(),
                    planning,
                )
            }
            None => {
                let root = cwd
                    .ancestors()
                    .find(|folder| folder.join(PLANNING).is_dir() || folder.join(".git").exists())
                    .unwrap_or(&cwd);
                (root.to_path_buf(), root.join(PLANNING))
            }
        };
        let repo = Repo::around(&root);
        let planning_prefix = format!("{}/", relative(&root, &planning));
        let dir = match &repo {
            Some(repo) => repo.git_dir.join(state_name(repo, &planning_prefix)),
            None => local::user_state_dir()
                .join("projects")
                .join(local::slug(&planning.to_string_lossy())),
        };
        Ok(Self {
            root,
            planning,
            location: Location {
                cwd,
                ..location.clone()
            },
            repo,
            local: Local { dir },
            now: Time::now(),
            planning_prefix,
            settings: OnceCell::new(),
            tree: OnceCell::new(),
        })
    }

    /// Whether anyone uses `gsd` or GSD here. Hooks stay out of every other folder.
    pub fn is_set_up(&self) -> bool {
        self.planning.is_dir() || self.local.dir.is_dir()
    }

    pub fn name(&self) -> String {
        self.root
            .file_name()
            .map_or("project".into(), |name| name.to_string_lossy().into_owned())
    }

    pub fn settings_file(&self) -> PathBuf {
        self.planning.join("gsd.toml")
    }

    pub fn settings(&self) -> &Settings {
        self.settings
            .get_or_init(|| Settings::load(&self.root, &self.settings_file()))
    }

    pub fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| {
            Tree::read(
                &self.root,
                &self.planning,
                self.location.workstream.as_deref(),
                &self.settings().check,
            )
        })
    }

    pub fn handoff_file(&self) -> PathBuf {
        self.planning.join("HANDOFF.md")
    }

    pub fn history_dir(&self) -> PathBuf {
        self.planning.join("handoffs")
    }

    pub fn relative(&self, path: &Path) -> String {
        relative(&self.root, path)
    }

    pub fn branch(&self) -> Option<&str> {
        self.repo.as_ref()?.head().branch.as_deref()
    }

    pub fn head(&self) -> Option<&str> {
        self.repo.as_ref()?.head().commit.as_deref()
    }

    /// Whether `gsd` itself writes this path, which then never counts as the user's work.
    pub fn owns(&self, path: &str) -> bool {
        let inside = path.strip_prefix(&self.planning_prefix);
        inside.is_some_and(|name| {
            name == "HANDOFF.md"
                || name.starts_with("handoffs/")
                || text::file_name(name).starts_with(TEMP_PREFIX)
        })
    }

    /// The user's uncommitted paths; `None` when there is no git or it could not tell.
    pub fn dirty(&self) -> Option<Vec<&Change>> {
        let changes = self.repo.as_ref()?.status().ok()?;
        Some(
            changes
                .iter()
                .filter(|change| !self.owns(&change.path))
                .collect(),
        )
    }

    /// Why git facts are missing in a repository.
    pub fn git_trouble(&self) -> Option<String> {
        Some(format!(
            "git could not be asked, so files and commits are unchecked: {}",
            self.repo.as_ref()?.status().err()?
        ))
    }
}

/// One repository can hold several projects; each has its own state.
fn state_name(repo: &Repo, planning_prefix: &str) -> String {
    match format!("{}{planning_prefix}", repo.prefix).as_str() {
        ".planning/" => "gsd".into(),
        other => format!("gsd-{}", &text::digest(other)[..8]),
    }
}

/// `path` as seen from `root`, with `/`; unchanged when it is elsewhere.
pub(crate) fn relative(root: &Path, path: &Path) -> String {
    let shown = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    if cfg!(windows) {
        shown.replace('\\', "/")
    } else {
        shown.into_owned()
    }
}

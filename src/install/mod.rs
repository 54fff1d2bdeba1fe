//! Installing into agents and git. Every change is planned first, so a refusal leaves nothing half done.

pub(crate) mod agent;
mod commands;
pub(crate) mod doctor;
pub(crate) mod git_hook;
mod hook_settings;

use crate::base::error::{Error, Result};
use crate::base::files::{self, Durability};
use crate::memory::shelf::Shelf;
use crate::project::Project;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// Every file that is wholly ours holds this, and so does the binary.
const MARKER: &str = "gsd-handoff";

pub(crate) struct Scope<'p> {
    pub project: &'p Project,
    pub global: bool,
}

pub(crate) struct Change {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
    /// It is the user's file, which `uninstall` gives back as it was.
    is_shared: bool,
    is_script: bool,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub changes: Vec<Change>,
    /// Done before the changes when installing, and after them when uninstalling.
    pub rename: Option<(PathBuf, PathBuf)>,
    pub notes: Vec<String>,
}

/// A shared file before our first change and after our last.
#[derive(Serialize, Deserialize)]
struct Original {
    before: Option<String>,
    after: Option<String>,
}

fn read_exact(path: &Path) -> Result<Option<String>> {
    let text = |bytes| {
        String::from_utf8(bytes).map_err(|_| {
            Error::invalid("not UTF-8 text, so it was left alone")
                .in_file(path.display())
                .hint("save it as UTF-8")
        })
    };
    files::read_bytes(path)?.map(text).transpose()
}

/// Whether a program is some build of this one, told without running it.
fn is_our_program(path: &Path) -> bool {
    std::fs::read(path).is_ok_and(|bytes| memchr::memmem::find(&bytes, MARKER.as_bytes()).is_some())
}

fn own_path() -> String {
    std::env::current_exe().map_or("gsd".into(), |path| {
        crate::base::paths::relative(Path::new(""), &path)
    })
}

impl Scope<'_> {
    fn root(&self) -> Result<PathBuf> {
        match self.global {
            true => std::env::home_dir().ok_or_else(|| {
                Error::invalid("there is no home folder")
                    .hint("set HOME, or install for one project")
            }),
            false => Ok(self.project.root.clone()),
        }
    }

    fn originals(&self) -> Shelf {
        Shelf {
            dir: if self.global {
                self.project.environment().state_dir()
            } else {
                crate::memory::shelf::Shelf::of(self.project).dir.clone()
            }
            .join("originals"),
        }
    }

    fn original_name(path: &Path) -> String {
        format!(
            "{}.json",
            crate::base::ids::digest(path.as_os_str().as_encoded_bytes())
        )
    }

    /// What a shared file held before we first changed it, if nobody else has changed it since.
    fn original(&self, path: &Path, current: Option<&str>) -> Option<Option<String>> {
        let original: Original = self.originals().load(&Self::original_name(path))?;
        (original.after.as_deref() == current).then_some(original.before)
    }
}

impl Plan {
    fn push(&mut self, change: Change) {
        if change.before != change.after {
            self.changes.push(change);
        }
    }

    /// Writes or, with `None`, removes a file that is wholly ours.
    fn own_file(&mut self, path: PathBuf, after: Option<String>) -> Result<()> {
        let before = read_exact(&path)?;
        match before.as_ref().is_none_or(|text| text.contains(MARKER)) {
            true => self.push(Change {
                path,
                before,
                after,
                is_shared: false,
                is_script: false,
            }),
            false if after.is_none() => {}
            false => {
                return Err(
                    Error::invalid("this file is not gsd's, so it was left alone")
                        .in_file(path.display())
                        .hint("move it away, then install again"),
                );
            }
        }
        Ok(())
    }

    fn shared_file(&mut self, path: PathBuf, before: Option<String>, after: Option<String>) {
        self.push(Change {
            path,
            before,
            after,
            is_shared: true,
            is_script: false,
        });
    }

    pub fn check(&self, scope: &Scope) -> Result<()> {
        let mut in_project = self
            .changes
            .iter()
            .filter(|change| !scope.global && !change.is_script);
        in_project.try_for_each(|change| {
            crate::base::paths::ensure_inside(&scope.project.root, &change.path)
        })
    }

    pub fn apply(&self, scope: &Scope, is_install: bool) -> Result<()> {
        let rename = |(from, to): &(PathBuf, PathBuf)| {
            std::fs::rename(from, to).map_err(|cause| Error::io("move", from, &cause))
        };
        self.rename
            .iter()
            .filter(|_| is_install)
            .try_for_each(rename)?;
        let (root, originals) = (scope.root()?, scope.originals());
        for Change {
            path,
            before,
            after,
            is_shared,
            is_script,
        } in &self.changes
        {
            let name = Scope::original_name(path);
            if *is_shared && is_install {
                // If the file was edited between two installs, only taking our entries out is safe.
                let first = if originals.load::<Original>(&name).is_some() {
                    scope.original(path, before.as_deref())
                } else {
                    Some(before.clone())
                };
                let is_clean = |text: &Option<String>| {
                    text.as_ref()
                        .is_none_or(|text| !hook_settings::mentions_gsd(text))
                };
                match first.filter(is_clean) {
                    Some(before) => originals.save(
                        &name,
                        &Original {
                            before,
                            after: after.clone(),
                        },
                        Durability::Synced,
                    )?,
                    None => files::remove(&originals.dir.join(&name))?,
                }
            }
            match after {
                Some(text) => files::write_atomic(path, text.as_bytes(), Durability::Synced)?,
                None => {
                    files::remove(path)?;
                    // Stops at the first folder that is not empty.
                    let mut folders = path
                        .ancestors()
                        .skip(1)
                        .take_while(|folder| !is_script && *folder != root);
                    let _ = folders.try_for_each(std::fs::remove_dir);
                }
            }
            if *is_script && after.is_some() {
                files::make_executable(path)?;
            } else if *is_shared && !is_install {
                files::remove(&originals.dir.join(&name))?;
            }
        }
        self.rename
            .iter()
            .filter(|_| !is_install)
            .try_for_each(rename)
    }
}

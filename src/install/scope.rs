//! Where an install puts its files: in one project, or in the user's home.

use super::MARKER;
use crate::agents::{Agent, CommandBase, SlashCommand};
use crate::base::error::{Error, Result};
use crate::git::Repo;
use crate::memory::originals::OriginalStore;
use crate::project::{Project, settings};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Project,
    /// Every project of this user.
    User,
}

impl Reach {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Project => "project",
            Self::User => "user",
        }
    }
}

pub(super) struct InstallScope<'a> {
    pub project: &'a Project,
    pub reach: Reach,
}

/// A file that is wholly ours, as an install writes it.
pub(super) struct OwnFile {
    pub path: PathBuf,
    pub content: String,
}

impl InstallScope<'_> {
    pub fn root(&self) -> Result<PathBuf> {
        match self.reach {
            Reach::Project => Ok(self.project.root.clone()),
            Reach::User => self.project.environment().home_dir().ok_or_else(no_home),
        }
    }

    pub fn repo(&self) -> Result<&Repo> {
        self.project.repo.as_ref().ok_or_else(|| {
            Error::not_found("this is not a git repository")
                .in_file(self.project.root.display())
                .hint("run `git init` first")
        })
    }

    pub fn originals(&self) -> OriginalStore {
        match self.reach {
            Reach::Project => OriginalStore::of_project(self.project),
            Reach::User => OriginalStore::of_user(self.project.environment()),
        }
    }

    /// The settings of `gsd` itself.
    pub fn gsd_settings_file(&self) -> Result<PathBuf> {
        if self.reach == Reach::Project {
            return Ok(self.project.settings_file());
        }
        settings::user_file(self.project.environment())
            .ok_or_else(|| Error::not_found("there is no config folder").hint("set GSD_CONFIG_DIR"))
    }

    fn agent_folder(&self, agent: &Agent) -> Result<PathBuf> {
        let environment = self.project.environment();
        match self.reach {
            Reach::Project => Ok(self.project.root.join(agent.project_dir)),
            Reach::User => agent.user_folder(environment).ok_or_else(no_home),
        }
    }

    pub fn command_files(&self, agent: &Agent) -> Result<Vec<OwnFile>> {
        let support = &agent.commands;
        let base = match support.base {
            CommandBase::AgentFolder => self.agent_folder(agent)?,
            CommandBase::Root => self.root()?,
        };
        let file_for = |command: &SlashCommand| OwnFile {
            path: base.join(support.path.replace("{}", command.name)),
            content: (support.render)(command),
        };
        Ok(SlashCommand::all(MARKER).iter().map(file_for).collect())
    }

    /// None for an agent that has no mod. `program` is how the mod runs `gsd`.
    pub fn mod_files(&self, agent: &Agent, program: &str) -> Result<Vec<OwnFile>> {
        let Some(mod_files) = agent.mod_files else {
            return Ok(Vec::new());
        };
        let folder = self.agent_folder(agent)?;
        let files = mod_files(program, MARKER).into_iter().map(|file| OwnFile {
            path: folder.join(file.path),
            content: file.content,
        });
        Ok(files.collect())
    }

    /// The file that takes the hooks, and then the project's personal settings if there are any.
    pub fn agent_settings_files(&self, agent: &Agent) -> Result<Vec<PathBuf>> {
        let Some(hooks) = &agent.hooks else {
            return Ok(Vec::new());
        };
        let folder = self.agent_folder(agent)?;
        let mut files = vec![folder.join(hooks.file)];
        if self.reach == Reach::Project
            && let Some(personal) = hooks.personal_file
            && folder.join(personal).exists()
        {
            files.push(folder.join(personal));
        }
        Ok(files)
    }
}

fn no_home() -> Error {
    Error::not_found("there is no home folder").hint("set HOME, or install for one project")
}

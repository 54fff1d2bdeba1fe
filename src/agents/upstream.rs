//! How the user's own install of upstream GSD spells its commands.
//!
//! That differs between agents and between upstream's versions. The place of one command that
//! every version has, `plan-phase`, tells which spelling is in use.

use super::{ALL, Agent, CommandBase};
use crate::base::environment::Environment;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum CommandSpelling {
    /// `/gsd-plan-phase`, which is what upstream installs today.
    #[default]
    Hyphen,
    /// `/gsd:plan-phase`
    Colon,
    /// `$gsd-plan-phase`
    Dollar,
}

/// A place where upstream installs `plan-phase`, and how a command there is typed.
pub(super) struct UpstreamFile {
    base: CommandBase,
    path: &'static str,
    spelling: CommandSpelling,
}

/// The layouts that most agents share.
pub(super) const USUAL_FILES: &[UpstreamFile] = &[
    UpstreamFile::in_agent_folder("skills/gsd-plan-phase", CommandSpelling::Hyphen),
    UpstreamFile::in_agent_folder("commands/gsd-plan-phase.md", CommandSpelling::Hyphen),
    UpstreamFile::in_agent_folder("commands/gsd/plan-phase.md", CommandSpelling::Colon),
];

impl UpstreamFile {
    pub const fn in_agent_folder(path: &'static str, spelling: CommandSpelling) -> Self {
        Self {
            base: CommandBase::AgentFolder,
            path,
            spelling,
        }
    }

    pub const fn in_root(path: &'static str, spelling: CommandSpelling) -> Self {
        Self {
            base: CommandBase::Root,
            path,
            spelling,
        }
    }
}

impl CommandSpelling {
    /// The calling agent's install counts first, and a project's before the user's.
    pub fn detect(root: &Path, environment: &Environment) -> Self {
        let in_project = |agent: &Agent| installed(agent, root, root.join(agent.project_dir));
        let for_user = |agent: &Agent| {
            installed(
                agent,
                &environment.home_dir()?,
                agent.user_folder(environment)?,
            )
        };
        if let Some(agent) = calling_agent(environment) {
            // Another agent's spelling would be of no use in this one.
            let own = in_project(agent).or_else(|| for_user(agent));
            return own.unwrap_or_else(|| newest_spelling(agent));
        }
        let agents = || ALL.iter().copied();
        let found = agents().find_map(in_project);
        found
            .or_else(|| agents().find_map(for_user))
            .unwrap_or_default()
    }

    /// What the user types for a command such as `plan-phase`.
    pub fn spell(&self, name: &str) -> String {
        match self {
            Self::Hyphen => format!("/gsd-{name}"),
            Self::Colon => format!("/gsd:{name}"),
            Self::Dollar => format!("$gsd-{name}"),
        }
    }
}

fn calling_agent(environment: &Environment) -> Option<&'static Agent> {
    let is_set =
        |variable: Option<&str>| variable.and_then(|name| environment.text(name)).is_some();
    ALL.iter().copied().find(|agent| {
        is_set(agent.session_variable)
            || is_set(agent.starting_folder_variable)
            || is_set(agent.shell_variable)
    })
}

fn newest_spelling(agent: &Agent) -> CommandSpelling {
    let newest = agent.upstream_files.first();
    newest.map(|file| file.spelling).unwrap_or_default()
}

/// `root` is the project's root or the home folder, and `agent_folder` the agent's folder there.
fn installed(agent: &Agent, root: &Path, agent_folder: PathBuf) -> Option<CommandSpelling> {
    let has_folder = agent_folder.is_dir();
    let is_there = |file: &&UpstreamFile| match file.base {
        CommandBase::AgentFolder => has_folder && agent_folder.join(file.path).exists(),
        CommandBase::Root => root.join(file.path).exists(),
    };
    Some(agent.upstream_files.iter().find(is_there)?.spelling)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelt(agent: &str, file: &str) -> Option<String> {
        let agent = crate::agents::named(agent).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        std::fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
        std::fs::write(root.join(file), "").unwrap();
        let spelling = installed(agent, root, root.join(agent.project_dir))?;
        Some(spelling.spell("quick"))
    }

    #[test]
    fn each_layout_has_its_spelling() {
        for (agent, file, command) in [
            (
                "claude",
                ".claude/skills/gsd-plan-phase/SKILL.md",
                "/gsd-quick",
            ),
            ("claude", ".claude/commands/gsd-plan-phase.md", "/gsd-quick"),
            ("claude", ".claude/commands/gsd/plan-phase.md", "/gsd:quick"),
            (
                "codex",
                ".agents/skills/gsd-plan-phase/SKILL.md",
                "$gsd-quick",
            ),
            (
                "gemini",
                ".gemini/commands/gsd/plan-phase.toml",
                "/gsd:quick",
            ),
            (
                "opencode",
                ".opencode/command/gsd-plan-phase.md",
                "/gsd-quick",
            ),
        ] {
            assert_eq!(spelt(agent, file).as_deref(), Some(command), "{file}");
        }
    }

    #[test]
    fn our_own_commands_are_no_install_of_upstream() {
        assert_eq!(
            spelt("gemini", ".gemini/commands/gsd/pause-work.toml"),
            None
        );
    }

    #[test]
    fn a_projects_install_decides_when_no_agent_is_calling() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join(".agents/skills/gsd-plan-phase")).unwrap();
        let spelling = CommandSpelling::detect(folder.path(), &Environment::default());
        assert_eq!(spelling.spell("plan-phase"), "$gsd-plan-phase");
    }
}

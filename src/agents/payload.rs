//! The JSON that an agent gives a hook or the status line. Agents add fields freely, so it is read leniently.

use crate::project::{Location, Project};
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Payload(Value);

impl Payload {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        serde_json::from_str(&crate::base::files::decode(bytes).content)
            .ok()
            .filter(Value::is_object)
            .map(Self)
    }

    pub fn get(&self, pointer: &str) -> Option<&Value> {
        self.0.pointer(pointer).filter(|value| !value.is_null())
    }

    pub fn text(&self, pointer: &str) -> Option<&str> {
        self.get(pointer)?.as_str().filter(|text| !text.is_empty())
    }

    pub fn number(&self, pointer: &str) -> Option<u64> {
        self.get(pointer)?.as_u64()
    }

    pub fn session(&self) -> Option<&str> {
        self.text("/session_id")
            .or_else(|| self.text("/conversation_id"))
    }

    pub fn transcript(&self) -> Option<&Path> {
        self.text("/transcript_path")
            .map(Path::new)
            .filter(|path| path.is_file())
    }

    pub fn command(&self) -> Option<&str> {
        self.text("/tool_input/command")
    }

    pub fn is_subagent(&self) -> bool {
        self.get("/agent_id").is_some()
    }

    /// Cursor also runs the hooks in Claude Code's settings.
    pub fn is_cursor(&self) -> bool {
        self.get("/cursor_version").is_some()
    }

    pub fn cwd(&self) -> Option<PathBuf> {
        self.text("/cwd")
            .or_else(|| self.text("/workspace_roots/0"))
            .or_else(|| self.text("/workspace/current_dir"))
            .map(PathBuf::from)
            .filter(|folder| folder.is_dir())
    }

    /// The project the agent is in; if it has wandered out of every one, the project it was started in.
    pub fn project(&self, location: &Location) -> Option<Project> {
        let started_in = std::env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from);
        let folders = self
            .cwd()
            .into_iter()
            .chain(started_in)
            .chain(self.cwd().is_none().then(|| location.cwd.clone()));
        folders
            .filter_map(|cwd| {
                Project::find(&Location {
                    cwd,
                    ..location.clone()
                })
                .ok()
            })
            .find(Project::is_set_up)
    }
}

//! The JSON that an agent gives a hook or the status line.
//!
//! Agents add fields freely, so a field of an unexpected type counts as absent. Some run the hooks
//! that were registered for another, so a field is looked for wherever any agent keeps it.

use super::{ALL, Agent};
use crate::base::files;
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Payload(Value);

/// What an agent's payload has beyond the common fields. Places are JSON pointers.
pub(super) struct PayloadExtras {
    /// A field that only this agent sends.
    pub signature: Option<&'static str>,
    pub session: Option<&'static str>,
    pub folder: Option<&'static str>,
    /// The size of the context window, in tokens.
    pub window: Option<&'static str>,
    /// The commit that a shell command has just made.
    pub new_commit: Option<&'static str>,
    pub running_jobs: Option<ListJobs>,
}

/// Gives each running job's command, or `None` if the payload has no such list.
type ListJobs = fn(&Payload) -> Option<Vec<&str>>;

impl PayloadExtras {
    pub const NONE: Self = Self {
        signature: None,
        session: None,
        folder: None,
        window: None,
        new_commit: None,
        running_jobs: None,
    };
}

/// Why a session starts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StartSource {
    Startup,
    Clear,
    Resume,
    Compact,
}

impl StartSource {
    /// Whether this is a new conversation, and not an earlier one going on.
    pub fn is_new_conversation(self) -> bool {
        matches!(self, Self::Startup | Self::Clear)
    }
}

fn extras() -> impl Iterator<Item = &'static PayloadExtras> {
    ALL.iter().map(|agent| &agent.payload)
}

impl Payload {
    /// `None` unless it is a JSON object.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        match serde_json::from_str(&files::decode(bytes).content) {
            Ok(object @ Value::Object(_)) => Some(Self(object)),
            _ => None,
        }
    }

    pub(super) fn get(&self, pointer: &str) -> Option<&Value> {
        self.0.pointer(pointer).filter(|value| !value.is_null())
    }

    pub(super) fn text(&self, pointer: &str) -> Option<&str> {
        self.get(pointer)?.as_str().filter(|text| !text.is_empty())
    }

    fn number(&self, pointer: &str) -> Option<u64> {
        self.get(pointer)?.as_u64()
    }

    // The session.

    /// The agent that sent it, where the payload itself shows that.
    pub fn sender(&self) -> Option<&'static Agent> {
        ALL.iter().copied().find(|agent| {
            let signature = agent.payload.signature;
            signature.is_some_and(|field| self.get(field).is_some())
        })
    }

    pub fn session(&self) -> Option<&str> {
        self.text("/session_id")
            .or_else(|| extras().find_map(|extra| self.text(extra.session?)))
    }

    pub fn is_from_subagent(&self) -> bool {
        self.get("/agent_id").is_some()
    }

    /// The folder that the agent is in, if it exists.
    pub fn cwd(&self) -> Option<PathBuf> {
        let named = self
            .text("/cwd")
            .or_else(|| extras().find_map(|extra| self.text(extra.folder?)));
        named.map(PathBuf::from).filter(|folder| folder.is_dir())
    }

    /// `None` until the agent has written one.
    pub fn transcript(&self) -> Option<&Path> {
        let named = self.text("/transcript_path");
        named.map(Path::new).filter(|path| path.is_file())
    }

    /// The agent's own word for why the session starts.
    pub fn start_source_name(&self) -> &str {
        self.text("/source").unwrap_or_default()
    }

    pub fn start_source(&self) -> StartSource {
        match self.start_source_name() {
            "clear" => StartSource::Clear,
            "resume" => StartSource::Resume,
            "compact" => StartSource::Compact,
            _ => StartSource::Startup,
        }
    }

    pub fn context_window(&self) -> Option<u64> {
        extras().find_map(|extra| self.number(extra.window?))
    }

    /// `None` when the agent does not say.
    pub fn running_jobs(&self) -> Option<Vec<&str>> {
        extras().find_map(|extra| (extra.running_jobs?)(self))
    }

    // A tool call.

    pub fn call_id(&self) -> Option<&str> {
        self.text("/tool_use_id")
    }

    fn tool(&self) -> Option<&str> {
        self.text("/tool_name")
    }

    pub(super) fn tool_reads_a_file(&self) -> bool {
        let Some(tool) = self.tool() else {
            return false;
        };
        ALL.iter()
            .any(|agent| agent.file_reading_tools.contains(&tool))
    }

    /// Whether a tool is named, and is not known to only read.
    pub fn tool_may_change_things(&self) -> bool {
        let Some(tool) = self.tool() else {
            return false;
        };
        let searches = |agent: &&Agent| agent.searching_tools.contains(&tool);
        !self.tool_reads_a_file() && !ALL.iter().any(searches)
    }

    pub fn shell_command(&self) -> Option<&str> {
        self.text("/tool_input/command")
    }

    pub(super) fn tool_file(&self) -> Option<&str> {
        self.text("/tool_input/file_path")
    }

    pub(super) fn tool_line_limit(&self) -> Option<u64> {
        self.number("/tool_input/limit")
    }

    /// The tool's whole response as JSON text, since each agent nests the output differently.
    pub fn tool_response(&self) -> Option<String> {
        self.get("/tool_response").map(Value::to_string)
    }

    pub fn tool_millis(&self) -> Option<u64> {
        self.number("/duration_ms")
    }

    /// The start of the id of the commit that the tool made, where the agent says.
    pub fn new_commit(&self) -> Option<&str> {
        extras().find_map(|extra| self.text(extra.new_commit?))
    }

    // What the mod sends (hooks/mod.js).

    pub fn is_end_of_turn(&self) -> bool {
        self.text("/moment") == Some("turn-complete")
    }

    pub(super) fn reported_tokens(&self) -> Option<u64> {
        self.number("/context/tokens")
    }

    pub(super) fn reported_window(&self) -> Option<u64> {
        self.number("/context/window")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn payload(json: &str) -> Payload {
        Payload::parse(json.as_bytes()).unwrap()
    }

    #[test]
    fn a_field_that_is_empty_or_of_another_type_is_absent() {
        assert_eq!(payload(r#"{"session_id": 7}"#).session(), None);
        assert_eq!(payload(r#"{"session_id": ""}"#).session(), None);
        assert!(Payload::parse(b"[1]").is_none());
    }

    #[test]
    fn any_agents_reading_tools_change_nothing() {
        let changes =
            |tool| payload(&format!(r#"{{"tool_name": "{tool}"}}"#)).tool_may_change_things();
        assert!(!changes("Grep"));
        assert!(!changes("read_file"));
        assert!(changes("Bash"));
    }
}

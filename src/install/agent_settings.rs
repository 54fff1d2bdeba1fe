//! Our entries in an agent's JSON settings. Every other byte of the file stays.
//!
//! Each event has a list of groups, and each group a list of handlers:
//!
//! ```json
//! {
//!   "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "gsd hook stop"}]}]},
//!   "statusLine": {"type": "command", "command": "gsd statusline"}
//! }
//! ```

use super::changes::read_exact;
use crate::base::error::{Error, Result};
use crate::hooks::registered_line::{Author, author_of_hook, author_of_status_line};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Value, json};
use std::path::PathBuf;

const HOOKS: &str = "hooks";
const STATUS_LINE: &str = "statusLine";
const COMMAND: &str = "command";

const BYTE_ORDER_MARK: &str = "\u{feff}";
const EMPTY_SETTINGS: &str = "{\n}\n";
const STATUS_LINE_REFRESH_SECONDS: u64 = 5;

pub(super) struct AgentSettings {
    pub path: PathBuf,
    /// The file's text before any edit; `None` when there is no file.
    pub as_read: Option<String>,
    /// `as_read`, parsed.
    values_as_read: Value,
    /// The text as a tree, which takes the edits.
    tree: CstRootNode,
    top: CstObject,
}

/// A hook to register.
pub(super) struct HookEntry {
    pub command: String,
    /// In the agent's own unit.
    pub timeout: u64,
    /// The agent allows no longer one, so it also replaces what an earlier install wrote.
    pub is_timeout_fixed: bool,
    /// The tools that it is limited to.
    pub matcher: Option<&'static str>,
}

/// A registered hook that runs ours.
pub(super) struct RegisteredHook {
    /// The agent's name for the event.
    pub event: String,
    pub command: String,
    pub author: Author,
    group: CstObject,
    handler: CstObject,
}

/// Whether the text of some settings holds a hook or a status line of ours.
pub(super) fn mentions_gsd(text: &str) -> bool {
    text.contains(" --origin ") || text.contains("gsd statusline")
}

impl AgentSettings {
    /// A file that cannot be parsed is refused, never read as empty.
    pub fn read(path: PathBuf) -> Result<Self> {
        let text = read_exact(&path)?;
        Self::parse(path, text)
    }

    fn parse(path: PathBuf, as_read: Option<String>) -> Result<Self> {
        let refuse = |why: &str| {
            Error::invalid(format!("{why}, so it was left alone"))
                .in_file(path.display())
                .hint("fix it (comments and trailing commas are not JSON), then try again")
        };
        let text = as_read.as_deref().unwrap_or_default();
        let mut text = text.trim_start_matches(BYTE_ORDER_MARK);
        if text.trim().is_empty() {
            text = EMPTY_SETTINGS;
        }
        let values: Value = serde_json::from_str(text)
            .map_err(|cause| refuse(&format!("not valid JSON ({cause})")).at_line(cause.line()))?;
        let tree = CstRootNode::parse(text, &ParseOptions::default())
            .map_err(|cause| refuse(&cause.to_string()))?;
        let Some(top) = tree.object_value() else {
            return Err(refuse("not a JSON object"));
        };
        let is_object_or_absent = |key| values.get(key).is_none_or(Value::is_object);
        if !is_object_or_absent(HOOKS) || !is_object_or_absent(STATUS_LINE) {
            return Err(refuse("`hooks` or `statusLine` is not an object"));
        }
        Ok(Self {
            path,
            as_read,
            values_as_read: values,
            tree,
            top,
        })
    }

    /// The text with the edits.
    pub fn text(&self) -> String {
        let as_read = self.as_read.as_deref().unwrap_or_default();
        if as_read.starts_with(BYTE_ORDER_MARK) {
            return format!("{BYTE_ORDER_MARK}{}", self.tree);
        }
        self.tree.to_string()
    }

    pub fn is_empty(&self) -> bool {
        self.top.properties().is_empty()
    }

    pub fn disables_hooks(&self) -> bool {
        self.values_as_read["disableAllHooks"] == true
    }

    pub fn own_hooks(&self) -> Vec<RegisteredHook> {
        let Some(events) = self.top.object_value(HOOKS) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for event in events.properties() {
            for group in objects_in(event.array_value()) {
                for handler in objects_in(group.array_value(HOOKS)) {
                    if let Some(command) = command_of(&handler)
                        && author_of_hook(&command) != Author::User
                    {
                        found.push(RegisteredHook {
                            event: event.decoded_name().unwrap_or_default(),
                            author: author_of_hook(&command),
                            command,
                            group: group.clone(),
                            handler,
                        });
                    }
                }
            }
        }
        found
    }

    /// If we have a hook for the event already, only its command is brought up to date.
    pub fn set_hook(&self, event: &str, entry: &HookEntry) -> Result<()> {
        if let Some(hook) = self.own_hooks().iter().find(|hook| hook.event == event) {
            if hook.author == Author::Both {
                return Ok(());
            }
            set_command(&hook.handler, &entry.command);
            if entry.is_timeout_fixed
                && let Some(timeout) = hook.handler.get("timeout")
            {
                timeout.set_value(to_tree(entry.timeout.into()));
            }
            return Ok(());
        }
        let events = self.top.object_value_or_set(HOOKS);
        let Some(groups) = events.array_value_or_create(event) else {
            return Err(Error::invalid(format!("`hooks.{event}` is not a list"))
                .in_file(self.path.display())
                .hint("fix it, then try again"));
        };
        let handler = json!({"type": "command", COMMAND: entry.command, "timeout": entry.timeout});
        let group = match entry.matcher {
            Some(matcher) => json!({"matcher": matcher, HOOKS: [handler]}),
            None => json!({HOOKS: [handler]}),
        };
        groups.append(to_tree(group));
        Ok(())
    }

    /// Removes our handlers, and whatever held nothing but them.
    pub fn remove_own_hooks(&self) {
        let Some(events) = self.top.object_value(HOOKS) else {
            return;
        };
        for hook in self.own_hooks() {
            if hook.author == Author::Both {
                continue;
            }
            hook.handler.remove();
            if is_empty_list(&hook.group, HOOKS) {
                hook.group.remove();
            }
            if is_empty_list(&events, &hook.event) {
                remove_field(&events, &hook.event);
            }
            if events.properties().is_empty() {
                remove_field(&self.top, HOOKS);
            }
        }
    }

    /// The status line's command, as it was read.
    pub fn status_line(&self) -> Option<&str> {
        self.values_as_read[STATUS_LINE][COMMAND].as_str()
    }

    pub fn has_status_line_by(&self, author: Author) -> bool {
        self.status_line().map(author_of_status_line) == Some(author)
    }

    /// A note for each command that the user has built around ours.
    pub fn notes_on_mixed_lines(&self, shown_path: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for hook in self.own_hooks() {
            if hook.author == Author::Both {
                lines.push(hook.command);
            }
        }
        if self.has_status_line_by(Author::Both) {
            lines.extend(self.status_line().map(str::to_owned));
        }
        let note = |line| {
            format!("In {shown_path}, your own command runs gsd, and was left alone: {line}")
        };
        lines.iter().map(note).collect()
    }

    /// If there is one, only its command changes, so the user's padding and refresh interval stay.
    pub fn set_status_line(&self, command: &str) {
        if let Some(line) = self.top.object_value(STATUS_LINE)
            && line.get(COMMAND).is_some()
        {
            set_command(&line, command);
            return;
        }
        self.remove_status_line();
        let line = json!({
            "type": "command",
            COMMAND: command,
            "refreshInterval": STATUS_LINE_REFRESH_SECONDS,
        });
        self.top.append(STATUS_LINE, to_tree(line));
    }

    pub fn remove_status_line(&self) {
        remove_field(&self.top, STATUS_LINE);
    }
}

fn objects_in(list: Option<CstArray>) -> Vec<CstObject> {
    let elements = list.map(|list| list.elements()).unwrap_or_default();
    elements.iter().filter_map(CstNode::as_object).collect()
}

fn is_empty_list(object: &CstObject, key: &str) -> bool {
    let list = object.array_value(key);
    list.is_some_and(|list| list.elements().is_empty())
}

fn remove_field(object: &CstObject, key: &str) {
    if let Some(field) = object.get(key) {
        field.remove();
    }
}

fn command_of(object: &CstObject) -> Option<String> {
    let literal = object.get(COMMAND)?.value()?.as_string_lit()?;
    literal.decoded_value().ok()
}

/// An equal command is left as it is spelt.
fn set_command(object: &CstObject, command: &str) {
    if command_of(object).as_deref() != Some(command)
        && let Some(field) = object.get(COMMAND)
    {
        field.set_value(CstInputValue::String(command.to_owned()));
    }
}

fn to_tree(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text),
        Value::Array(entries) => CstInputValue::Array(entries.into_iter().map(to_tree).collect()),
        Value::Object(fields) => {
            let fields = fields.into_iter().map(|(key, value)| (key, to_tree(value)));
            CstInputValue::Object(fields.collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adding_and_removing_a_hook_leaves_the_users_text_as_it_was() {
        let text = "\u{feff}{\n\t\"model\":   \"x\"\n}\n";
        let settings = AgentSettings::parse("settings.json".into(), Some(text.into())).unwrap();
        for command in ["/old/gsd hook stop", "gsd hook stop"] {
            let entry = HookEntry {
                command: command.into(),
                timeout: 1,
                is_timeout_fixed: false,
                matcher: None,
            };
            settings.set_hook("Stop", &entry).unwrap();
        }
        let hooks = settings.own_hooks();
        assert_eq!(hooks.len(), 1);
        assert_eq!(hooks[0].command, "gsd hook stop");
        settings.remove_own_hooks();
        assert_eq!(settings.text(), text);
    }
}

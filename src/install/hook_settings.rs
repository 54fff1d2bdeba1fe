//! Our entries in an agent's JSON settings. Every other byte of the file stays.

use crate::base::error::{Error, Result};
use crate::base::process;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_json::Value;
use std::path::Path;

const BOM: &str = "\u{feff}";

pub(super) struct Settings {
    root: CstRootNode,
    object: CstObject,
    has_bom: bool,
    /// The file as it was read.
    pub value: Value,
}

/// The arguments of a command line that runs this subcommand of `gsd`, by any path.
pub(super) fn gsd_arguments(command: &str, subcommand: &str) -> Option<Vec<String>> {
    let words = shlex::split(command)?;
    (process::is_gsd(words.first()?) && words.get(1)? == subcommand).then(|| words[2..].to_vec())
}

pub(super) fn mentions_gsd(text: &str) -> bool {
    text.contains(" --origin ") || text.contains("gsd statusline")
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(entries) => CstInputValue::Array(entries.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(key, value)| (key.clone(), input(value)))
                .collect(),
        ),
    }
}

fn command_of(handler: &CstObject) -> Option<String> {
    handler
        .get("command")?
        .value()?
        .as_string_lit()?
        .decoded_value()
        .ok()
}

impl Settings {
    /// A file that cannot be parsed is refused, never read as empty.
    pub fn parse(text: Option<&str>, path: &Path) -> Result<Self> {
        let refuse = |why: String| {
            Error::invalid(format!("{why}, so it was left alone"))
                .in_file(path.display())
                .hint("mend it (comments and trailing commas are not JSON), then try again")
        };
        let has_bom = text.is_some_and(|text| text.starts_with(BOM));
        let text = text
            .map(|text| text.trim_start_matches(BOM))
            .filter(|text| !text.trim().is_empty())
            .unwrap_or("{\n}\n");
        let value: Value = serde_json::from_str(text)
            .map_err(|cause| refuse(format!("not valid JSON ({cause})")).at_line(cause.line()))?;
        let root = CstRootNode::parse(text, &Default::default())
            .map_err(|cause| refuse(cause.to_string()))?;
        let object = root
            .object_value()
            .ok_or_else(|| refuse("not a JSON object".into()))?;
        let has_shape = value.get("hooks").is_none_or(|hooks| hooks.is_object())
            && value.get("statusLine").is_none_or(Value::is_object);
        has_shape
            .then_some(Self {
                root,
                object,
                has_bom,
                value,
            })
            .ok_or_else(|| refuse("`hooks` or `statusLine` is not an object".into()))
    }

    /// Our handlers, each with the group and the event that hold it.
    fn handlers(&self) -> Vec<(String, CstObject, CstObject)> {
        let events = self
            .object
            .object_value("hooks")
            .map(|hooks| hooks.properties())
            .unwrap_or_default();
        let mut found = Vec::new();
        for event in events {
            for group in event
                .array_value()
                .iter()
                .flat_map(|groups| groups.elements())
                .filter_map(|group| group.as_object())
            {
                let handlers = group
                    .array_value("hooks")
                    .map(|handlers| handlers.elements())
                    .unwrap_or_default();
                let ours = handlers
                    .iter()
                    .filter_map(|handler| handler.as_object())
                    .filter(|handler| {
                        command_of(handler)
                            .is_some_and(|command| gsd_arguments(&command, "hook").is_some())
                    });
                found.extend(ours.map(|handler| {
                    (
                        event.decoded_name().unwrap_or_default(),
                        group.clone(),
                        handler,
                    )
                }));
            }
        }
        found
    }

    /// Our hooks, as each event and its command line.
    pub fn hooks(&self) -> Vec<(String, String)> {
        self.handlers()
            .into_iter()
            .filter_map(|(event, _, handler)| Some((event, command_of(&handler)?)))
            .collect()
    }

    /// `group` holds one handler. If we have one for the event already, only its command is brought up to date.
    pub fn set_hook(&self, event: &str, group: &Value) -> Result<()> {
        let command = &group["hooks"][0]["command"];
        match self
            .handlers()
            .into_iter()
            .find(|(known, ..)| known == event)
        {
            Some((.., handler)) if command_of(&handler).as_deref() == command.as_str() => {}
            Some((.., handler)) => handler
                .get("command")
                .into_iter()
                .for_each(|field| field.set_value(input(command))),
            None => {
                let groups = self
                    .object
                    .object_value_or_set("hooks")
                    .array_value_or_create(event);
                groups
                    .ok_or_else(|| {
                        Error::invalid(format!("`hooks.{event}` is not a list"))
                            .hint("mend it, then try again")
                    })?
                    .append(input(group));
            }
        }
        Ok(())
    }

    /// Removes our handlers, and whatever held nothing but them.
    pub fn remove_hooks(&self) {
        for (event, group, handler) in self.handlers() {
            let Some(hooks) = self.object.object_value("hooks") else {
                return;
            };
            handler.remove();
            if group
                .array_value("hooks")
                .is_some_and(|handlers| handlers.elements().is_empty())
            {
                group.remove();
            }
            hooks
                .get(&event)
                .filter(|_| {
                    hooks
                        .array_value(&event)
                        .is_some_and(|groups| groups.elements().is_empty())
                })
                .into_iter()
                .for_each(|event| event.remove());
            self.object
                .get("hooks")
                .filter(|_| hooks.properties().is_empty())
                .into_iter()
                .for_each(|hooks| hooks.remove());
        }
    }

    pub fn status_line(&self) -> Option<&str> {
        self.value["statusLine"]["command"].as_str()
    }

    /// Only the command changes, so the user's padding and refresh interval stay. `None` removes the status line.
    pub fn set_status_line(&self, command: Option<&str>) {
        let current = self
            .object
            .object_value("statusLine")
            .and_then(|line| line.get("command"));
        match (command, current) {
            (Some(command), _) if Some(command) == self.status_line() => {}
            (Some(command), Some(field)) => field.set_value(input(&command.into())),
            (command, _) => {
                self.object
                    .get("statusLine")
                    .into_iter()
                    .for_each(|line| line.remove());
                command.map(|command| {
                    self.object.append(
                        "statusLine",
                        input(&serde_json::json!({"type": "command", "command": command, "refreshInterval": 5})),
                    )
                });
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.object.properties().is_empty()
    }

    pub fn text(&self) -> String {
        format!("{}{}", if self.has_bom { BOM } else { "" }, self.root)
    }
}

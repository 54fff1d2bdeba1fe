//! Codex.

use super::agent::{Agent, CommandBase, CommandSupport, HookSupport};
use super::content::{Content, Lenient};
use super::slash_command::{ARGUMENTS_IN_MESSAGE, SlashCommand};
use super::transcript::{
    Happening, RowReader, RowSize, RowStory, ToolEnding, ToolRun, ToolSubject, TranscriptFormat,
};
use super::upstream::{CommandSpelling, UpstreamFile};
use super::{Event, request};
use serde::Deserialize;
use std::collections::HashMap;

pub(super) static AGENT: Agent = Agent {
    name: "codex",
    title: "Codex",
    project_dir: ".codex",
    user_dir: ".codex",
    user_dir_variable: Some("CODEX_HOME"),
    shell_variable: Some("CODEX_THREAD_ID"),
    upstream_files: &[
        UpstreamFile::in_root(".agents/skills/gsd-plan-phase", CommandSpelling::Dollar),
        UpstreamFile::in_agent_folder("skills/gsd-plan-phase", CommandSpelling::Dollar),
    ],
    commands: CommandSupport {
        base: CommandBase::Root,
        path: ".agents/skills/handoff-{}/SKILL.md",
        prefix: "$handoff-",
        render: render_skill,
    },
    hooks: Some(HookSupport {
        file: "hooks.json",
        personal_file: None,
        event_name: Event::common_name,
        shell_tools: "Bash",
        timeout_units_per_second: 1,
        max_session_end_seconds: Some(3),
        install_note: Some("Codex runs the hooks once you have trusted them: open /hooks there."),
    }),
    transcript: Some(TranscriptFormat {
        row_types: &["event_msg", "response_item"],
        inserted_tags: &["environment_context", "skill"],
        inserted_openings: &["# AGENTS.md"],
        new_reader: || Box::<CodexReader>::default(),
    }),
    ..Agent::BASIC
};

const EXIT_CODE_LABEL: &str = "Process exited with code ";

fn render_skill(command: &SlashCommand) -> String {
    let SlashCommand { name, notice, .. } = command;
    let description = command.quoted_description();
    let body = command.body(ARGUMENTS_IN_MESSAGE);
    format!("---\n# {notice}\nname: handoff-{name}\ndescription: {description}\n---\n{body}")
}

// The transcript.

#[derive(Deserialize)]
struct CodexRow {
    r#type: CodexRowType,
    timestamp: Option<String>,
    payload: CodexItem,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum CodexRowType {
    /// Part of the conversation.
    ResponseItem,
    /// News for the interface, token counts among them.
    EventMsg,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CodexItem {
    r#type: String,
    // A message.
    role: Option<String>,
    content: Content,
    // A call, or its output.
    call_id: Option<String>,
    name: Option<String>,
    /// JSON inside a string.
    arguments: Lenient<String>,
    output: Option<Content>,
    // A token count.
    info: Option<TokenInfo>,
}

#[derive(Default, Deserialize)]
struct TokenInfo {
    last_token_usage: Option<CodexUsage>,
    model_context_window: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CodexUsage {
    input_tokens: u64,
    output_tokens: u64,
}

#[derive(Deserialize)]
struct CodexArguments {
    #[serde(default)]
    cmd: Lenient<String>,
}

struct CodexCall {
    tool: String,
    subject: ToolSubject,
}

#[derive(Default)]
struct CodexReader {
    /// The calls that await their output, by id.
    open_calls: HashMap<String, CodexCall>,
}

impl RowReader for CodexReader {
    fn story(&mut self, row: &[u8]) -> Option<RowStory> {
        let row: CodexRow = serde_json::from_slice(row).ok()?;
        let happening = match row.r#type {
            CodexRowType::ResponseItem => self.read_item(row.payload),
            CodexRowType::EventMsg => None,
        };
        Some(RowStory {
            timestamp: row.timestamp,
            happenings: Vec::from_iter(happening),
        })
    }

    fn size(&self, row: &[u8]) -> Option<RowSize> {
        let row: CodexRow = serde_json::from_slice(row).ok()?;
        if let Some(output) = row.payload.output
            && let CodexRowType::ResponseItem = row.r#type
        {
            return Some(RowSize::Added {
                tokens: output.tokens(),
                answered: Vec::from_iter(row.payload.call_id),
            });
        }
        let Some(info) = row.payload.info else {
            return Some(RowSize::Nothing);
        };
        let usage = info.last_token_usage.unwrap_or_default();
        let tokens = usage.input_tokens.saturating_add(usage.output_tokens);
        Some(RowSize::Counted {
            reply: format!("{} {tokens}", row.timestamp.unwrap_or_default()),
            tokens,
            window: info.model_context_window,
        })
    }
}

impl CodexReader {
    fn read_item(&mut self, item: CodexItem) -> Option<Happening> {
        match (item.r#type.as_str(), item.role.as_deref()) {
            ("message", Some("user")) => request::in_turn(&item.content.text()),
            ("message", Some("assistant")) => Some(Happening::Said(item.content.text())),
            ("function_call", _) => {
                self.open_call(item);
                None
            }
            ("function_call_output", _) => self.finish_call(item),
            _ => None,
        }
    }

    fn open_call(&mut self, item: CodexItem) {
        let json = item.arguments.text().unwrap_or_default();
        let Ok(arguments) = serde_json::from_str::<CodexArguments>(json) else {
            return;
        };
        let call = CodexCall {
            tool: item.name.unwrap_or_default(),
            subject: ToolSubject::of(arguments.cmd.text(), &[]),
        };
        self.open_calls
            .insert(item.call_id.unwrap_or_default(), call);
    }

    fn finish_call(&mut self, item: CodexItem) -> Option<Happening> {
        let call = self.open_calls.remove(&item.call_id?)?;
        let output = item.output.unwrap_or_default().text();
        let failure = ToolEnding::failure_in(&output, EXIT_CODE_LABEL);
        Some(Happening::ToolRan(ToolRun {
            tool: call.tool,
            subject: call.subject,
            output,
            ending: failure.unwrap_or(ToolEnding::Succeeded),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::transcript::testing::{command_run, happenings, size};
    use serde_json::{Value, json};

    fn item(payload: Value) -> Value {
        json!({"timestamp": "2026-03-04T00:00:00Z", "type": "response_item", "payload": payload})
    }

    fn message(role: &str, text: &str) -> Value {
        item(json!({"type": "message", "role": role, "content": [{"text": text}]}))
    }

    fn output(text: &str) -> Value {
        item(json!({"type": "function_call_output", "call_id": "1", "output": text}))
    }

    #[test]
    fn a_conversation_is_read_without_what_codex_inserts() {
        let failure = "Wall time: 1s\nProcess exited with code 2";
        let found = happenings(&[
            message("developer", "Be brief"),
            message("user", "# AGENTS.md instructions"),
            message("user", "<environment_context>x</environment_context>"),
            message("user", "Build it"),
            item(json!({
                "type": "function_call",
                "call_id": "1",
                "name": "exec_command",
                "arguments": r#"{"cmd": "make"}"#,
            })),
            output(failure),
            message("assistant", "It fails"),
        ]);
        let expected = [
            Happening::Request("Build it".into()),
            command_run("exec_command", "make", failure, ToolEnding::Exited(2)),
            Happening::Said("It fails".into()),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn the_size_comes_from_token_counts_and_outputs() {
        let info = json!({
            "last_token_usage": {"input_tokens": 900, "output_tokens": 100},
            "model_context_window": 272_000,
        });
        let count = json!({"timestamp": "t", "type": "event_msg", "payload": {"info": info}});
        let counted = RowSize::Counted {
            reply: "t 1000".into(),
            tokens: 1_000,
            window: Some(272_000),
        };
        assert_eq!(size(count), counted);
        let added = RowSize::Added {
            tokens: 2,
            answered: vec!["1".into()],
        };
        assert_eq!(size(output("sixsix")), added);
    }
}

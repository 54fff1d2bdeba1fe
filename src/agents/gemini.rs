//! Gemini CLI.

use super::agent::{Agent, CommandBase, CommandSupport, HookSupport};
use super::content::{Content, Lenient};
use super::transcript::{
    Happening, RowReader, RowSize, RowStory, ToolEnding, ToolRun, ToolSubject, TranscriptFormat,
};
use super::upstream::{CommandSpelling, UpstreamFile};
use super::{Event, Reply, SlashCommand, request};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

pub(super) static AGENT: Agent = Agent {
    name: "gemini",
    title: "Gemini CLI",
    project_dir: ".gemini",
    user_dir: ".gemini",
    shell_variable: Some("GEMINI_CLI"),
    upstream_files: &[UpstreamFile::in_agent_folder(
        "commands/gsd/plan-phase.toml",
        CommandSpelling::Colon,
    )],
    commands: CommandSupport {
        base: CommandBase::AgentFolder,
        path: "commands/gsd/{}.toml",
        prefix: "/gsd:",
        render: render_command,
    },
    hooks: Some(HookSupport {
        file: "settings.json",
        personal_file: None,
        event_name,
        shell_tools: "run_shell_command",
        timeout_units_per_second: 1000,
        max_session_end_seconds: None,
        install_note: None,
    }),
    shape_reply,
    file_reading_tools: &["read_file"],
    searching_tools: &["read_many_files"],
    transcript: Some(TranscriptFormat {
        row_types: &["user", "gemini"],
        inserted_tags: &["session_context", "hook_context"],
        inserted_openings: &[],
        new_reader: || Box::new(GeminiReader),
    }),
    ..Agent::BASIC
};

const EDITING_TOOLS: [&str; 2] = ["write_file", "replace"];
const EXIT_CODE_LABEL: &str = "Exit Code: ";

fn render_command(command: &SlashCommand) -> String {
    let notice = &command.notice;
    let description = command.quoted_description();
    let prompt = toml_edit::Value::from(command.body("{{args}}"));
    format!("# {notice}\ndescription = {description}\nprompt = {prompt}\n")
}

fn event_name(event: Event) -> Option<&'static str> {
    match event {
        Event::PreCompact => Some("PreCompress"),
        Event::PreToolUse => Some("BeforeTool"),
        Event::PostToolUse => Some("AfterTool"),
        Event::Stop => Some("AfterAgent"),
        _ => event.common_name(),
    }
}

fn shape_reply(reply: Reply, event: Event) -> Option<Value> {
    let refuse = |reason: String| json!({"decision": "deny", "reason": reason});
    reply.into_json(event_name(event), refuse)
}

// The transcript.

/// `Calls` is `IgnoredAny` where the tool calls, which hold their whole output, are not needed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GeminiRow<Calls> {
    r#type: GeminiRowType,
    timestamp: Option<String>,
    content: Option<Content>,
    tokens: Option<GeminiUsage>,
    tool_calls: Option<Calls>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum GeminiRowType {
    User,
    Gemini,
}

impl<Calls: for<'de> Deserialize<'de>> GeminiRow<Calls> {
    fn parse(row: &[u8]) -> Option<Self> {
        let row: Self = serde_json::from_slice(row).ok()?;
        // Other agents have `user` rows too, but keep the content further in.
        if row.r#type == GeminiRowType::User && row.content.is_none() {
            return None;
        }
        Some(row)
    }
}

#[derive(Deserialize)]
struct GeminiUsage {
    input: Option<u64>,
    output: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GeminiCall {
    name: String,
    status: String,
    args: Lenient<GeminiArguments>,
    result: Lenient<Vec<ResultPart>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GeminiArguments {
    command: Lenient<String>,
    file_path: Lenient<String>,
    pattern: Lenient<String>,
    description: Lenient<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ResultPart {
    function_response: Option<FunctionResponse>,
}

#[derive(Deserialize)]
struct FunctionResponse {
    response: ResponseBody,
}

#[derive(Deserialize)]
struct ResponseBody {
    output: Option<String>,
}

struct GeminiReader;

impl RowReader for GeminiReader {
    fn story(&mut self, row: &[u8]) -> Option<RowStory> {
        let row = GeminiRow::<Vec<GeminiCall>>::parse(row)?;
        let text = row.content.unwrap_or_default().text();
        let happenings = match (row.r#type, row.tool_calls) {
            (GeminiRowType::User, _) => Vec::from_iter(request::in_turn(&text)),
            (GeminiRowType::Gemini, None) => vec![Happening::Said(text)],
            // A reply is written again each time one of its calls moves on, so its text is known.
            (GeminiRowType::Gemini, Some(calls)) => calls.into_iter().flat_map(read_call).collect(),
        };
        Some(RowStory {
            timestamp: row.timestamp,
            happenings,
        })
    }

    fn size(&self, row: &[u8]) -> Option<RowSize> {
        let row = GeminiRow::<IgnoredAny>::parse(row)?;
        let Some(usage) = row.tokens else {
            return Some(RowSize::Nothing);
        };
        let input = usage.input.unwrap_or(0);
        let tokens = input.saturating_add(usage.output.unwrap_or(0));
        Some(RowSize::Counted {
            reply: format!("{} {tokens}", row.timestamp.unwrap_or_default()),
            tokens,
            window: None,
        })
    }
}

/// Nothing for a call that has not finished.
fn read_call(call: GeminiCall) -> Vec<Happening> {
    let by_status = match call.status.as_str() {
        "success" => ToolEnding::Succeeded,
        "error" => ToolEnding::Errored,
        _ => return Vec::new(),
    };
    let output = output_of(call.result).unwrap_or_default();
    let ending = ToolEnding::failure_in(&output, EXIT_CODE_LABEL).unwrap_or(by_status);
    let arguments = call.args.0.unwrap_or_default();
    let others = [
        arguments.file_path.text(),
        arguments.pattern.text(),
        arguments.description.text(),
    ];
    let subject = ToolSubject::of(arguments.command.text(), &others);

    let mut happenings = Vec::new();
    if ending == ToolEnding::Succeeded && EDITING_TOOLS.contains(&call.name.as_str()) {
        happenings.push(Happening::FileEdited(subject.text().to_owned()));
    }
    let run = ToolRun {
        tool: call.name,
        subject,
        output,
        ending,
    };
    happenings.insert(0, Happening::ToolRan(run));
    happenings
}

fn output_of(result: Lenient<Vec<ResultPart>>) -> Option<String> {
    let first = result.0?.into_iter().next()?;
    first.function_response?.response.output
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::transcript::testing::{command_run, happenings, size};

    fn reply_with_call(name: &str, args: Value, status: &str, output: &str) -> Value {
        let result = json!([{"functionResponse": {"response": {"output": output}}}]);
        let call = json!({"name": name, "args": args, "status": status, "result": result});
        json!({"type": "gemini", "content": "On it", "toolCalls": [call]})
    }

    #[test]
    fn a_reply_that_is_written_several_times_is_told_once() {
        let shell = "run_shell_command";
        let found = happenings(&[
            json!({"type": "user", "content": [{"text": "<hook_context>x</hook_context>Go"}]}),
            json!({"type": "gemini", "content": "On it"}),
            reply_with_call(shell, json!({"command": "make"}), "executing", ""),
            reply_with_call(shell, json!({"command": "make"}), "success", "Exit Code: 2"),
        ]);
        let expected = [
            Happening::Request("Go".into()),
            Happening::Said("On it".into()),
            command_run(shell, "make", "Exit Code: 2", ToolEnding::Exited(2)),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn only_an_edit_that_succeeded_changed_its_file() {
        let edit = |status| reply_with_call("replace", json!({"file_path": "a.rs"}), status, "");
        let edited = Happening::FileEdited("a.rs".into());
        assert!(happenings(&[edit("success")]).contains(&edited));
        assert!(!happenings(&[edit("error")]).contains(&edited));
    }

    #[test]
    fn a_reply_counts_its_input_and_output() {
        let tokens = json!({"input": 900, "output": 100, "cached": 500});
        let counted = RowSize::Counted {
            reply: "t 1000".into(),
            tokens: 1_000,
            window: None,
        };
        let row = json!({"timestamp": "t", "type": "gemini", "tokens": tokens});
        assert_eq!(size(row), counted);
    }

    #[test]
    fn a_refusal_has_its_own_shape() {
        let reply = Reply {
            refusal: Some("Full".into()),
            ..Reply::default()
        };
        let expected = json!({"decision": "deny", "reason": "Full"});
        assert_eq!(shape_reply(reply, Event::PreToolUse), Some(expected));
    }
}

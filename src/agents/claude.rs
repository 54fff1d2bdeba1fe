//! Claude Code: its description first, then its mod, its model and its transcript.

use super::agent::{
    Agent, BuiltInModel, CommandBase, CommandSupport, HookSupport, ModFile, ModelAnswer,
};
use super::content::{self, Content, ContentBlock, Lenient};
use super::payload::{Payload, PayloadExtras};
use super::transcript::{
    Happening, RowReader, RowSize, RowStory, ToolEnding, ToolRun, ToolSubject, TranscriptFormat,
};
use super::upstream;
use super::{Event, SlashCommand, reply, request};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::process::Command;

pub(super) static AGENT: Agent = Agent {
    name: "claude",
    title: "Claude Code",
    project_dir: ".claude",
    user_dir: ".claude",
    user_dir_variable: Some("CLAUDE_CONFIG_DIR"),
    session_variable: Some("CLAUDE_CODE_SESSION_ID"),
    starting_folder_variable: Some("CLAUDE_PROJECT_DIR"),
    shell_variable: None,
    upstream_files: upstream::USUAL_FILES,
    commands: CommandSupport {
        base: CommandBase::AgentFolder,
        path: "skills/handoff-{}/SKILL.md",
        prefix: "/gsd:",
        render: render_skill,
    },
    hooks: Some(HookSupport {
        file: "settings.json",
        personal_file: Some("settings.local.json"),
        event_name: Event::common_name,
        shell_tools: "Bash|PowerShell",
        timeout_units_per_second: 1,
        max_session_end_seconds: None,
        install_note: None,
    }),
    has_status_line: true,
    mod_files: Some(mod_files),
    model: Some(BuiltInModel {
        command: model_command,
        unwrap_answer,
    }),
    payload: PayloadExtras {
        folder: Some("/workspace/current_dir"),
        window: Some("/context_window/context_window_size"),
        new_commit: Some("/tool_response/gitOperation/commit/sha"),
        running_jobs: Some(running_jobs),
        ..PayloadExtras::NONE
    },
    shape_reply: reply::in_common_shape,
    file_reading_tools: &["Read"],
    searching_tools: &["Grep", "Glob", "WebFetch", "WebSearch"],
    transcript: Some(TranscriptFormat {
        row_types: &["user", "assistant", "system", "attachment"],
        inserted_tags: &[
            "local-command-caveat",
            "local-command-stdout",
            "local-command-stderr",
            "system-reminder",
        ],
        inserted_openings: &["[Request interrupted"],
        new_reader: || Box::<ClaudeReader>::default(),
    }),
};

const EXIT_CODE_LABEL: &str = "Exit code ";
const IMAGE_TOKENS: u64 = 1_600;

/// A skill that names itself `gsd:…`. Unlike a plugin's command, it loads before the workspace
/// is trusted.
fn render_skill(command: &SlashCommand) -> String {
    let SlashCommand { name, notice, .. } = command;
    let opening = format!("---\n# {notice}\nname: gsd:{name}\n");
    command.source.replacen("---\n", &opening, 1)
}

fn running_jobs(payload: &Payload) -> Option<Vec<&str>> {
    let tasks = payload.get("/background_tasks")?.as_array()?;
    let running = tasks
        .iter()
        .filter(|task| task["status"] == "running")
        .filter_map(|task| task["command"].as_str().or(task["description"].as_str()));
    Some(running.collect())
}

// The mod.

/// Claude Code loads a plugin that it finds among the skills.
fn mod_files(program: &str, marker: &str) -> Vec<ModFile> {
    let listing = json!({
        "description": format!("Installed by {marker}"),
        "modules": ["./mod.js"],
    });
    let script = include_str!("../../hooks/mod.js").replace(
        "const GSD = \"gsd\"",
        &format!("const GSD = {}", json!(program)),
    );
    vec![
        ModFile {
            path: "skills/gsd/.claude-plugin/plugin.json",
            content: include_str!("../../.claude-plugin/plugin.json").to_owned(),
        },
        ModFile {
            path: "skills/gsd/hooks/hooks.json",
            content: format!("{listing:#}\n"),
        },
        ModFile {
            path: "skills/gsd/hooks/mod.js",
            content: script,
        },
    ]
}

// The model.

fn model_command(model: &str, prompt: &str) -> Command {
    // On Windows only a search finds the `.cmd` file that npm installs.
    let program = which::which("claude").unwrap_or_else(|_| "claude".into());
    let mut command = Command::new(program);
    command
        .args(["-p", "--safe-mode", "--no-session-persistence"])
        .args(["--output-format", "json"])
        .arg(format!("--model={model}"))
        .arg(format!("--system-prompt={prompt}"))
        .args(["--tools", ""]);
    command
}

/// What `--output-format json` prints.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope {
    result: Lenient<String>,
    is_error: bool,
}

fn unwrap_answer(stdout: &str) -> Option<ModelAnswer> {
    let Envelope { result, is_error } = serde_json::from_str(stdout).ok()?;
    let text = match result.0 {
        Some(text) => text,
        None if is_error => stdout.to_owned(),
        None => return None,
    };
    Some(ModelAnswer { text, is_error })
}

// The transcript.

/// `Detail` is `IgnoredAny` where the structured result, which repeats the output, is not needed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClaudeRow<Detail> {
    r#type: ClaudeRowType,
    subtype: Option<String>,
    timestamp: Option<String>,
    /// It belongs to a subagent.
    #[serde(default)]
    is_sidechain: bool,
    #[serde(default)]
    is_api_error_message: bool,
    /// Claude Code wrote it in the user's turn.
    #[serde(default)]
    is_meta: bool,
    #[serde(default)]
    is_compact_summary: bool,
    #[serde(default)]
    origin: Lenient<TurnOrigin>,
    message: Option<ClaudeMessage>,
    attachment: Option<Attachment>,
    tool_use_result: Option<Detail>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ClaudeRowType {
    User,
    Assistant,
    System,
    Attachment,
}

impl<Detail: DeserializeOwned> ClaudeRow<Detail> {
    fn parse(row: &[u8]) -> Option<Self> {
        let row: Self = serde_json::from_slice(row).ok()?;
        // Other agents have `user` rows too, but with no `message`.
        if row.r#type == ClaudeRowType::User && row.message.is_none() {
            return None;
        }
        Some(row)
    }

    fn is_in_main_context(&self) -> bool {
        !self.is_sidechain && !self.is_api_error_message
    }
}

#[derive(Deserialize)]
struct TurnOrigin {
    kind: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attachment {
    r#type: String,
    prompt: Content,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ClaudeMessage {
    id: Option<String>,
    content: Content<ClaudeBlock>,
    usage: Option<ClaudeUsage>,
}

#[derive(Default, Deserialize)]
struct ClaudeUsage {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ClaudeBlock {
    r#type: String,
    text: Option<String>,
    // A `tool_use`.
    id: Option<String>,
    name: Option<String>,
    input: Lenient<Box<ClaudeArguments>>,
    // A `tool_result`.
    tool_use_id: Option<String>,
    content: Content<ClaudeBlock>,
    is_error: Option<bool>,
}

impl ContentBlock for ClaudeBlock {
    fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    fn tokens(&self) -> u64 {
        if self.r#type == "image" {
            return IMAGE_TOKENS;
        }
        self.text().map_or(0, content::tokens_in) + self.content.tokens()
    }
}

/// The arguments of all the tools. One from an MCP server may use a name for another type.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ClaudeArguments {
    command: Lenient<String>,
    file_path: Lenient<String>,
    notebook_path: Lenient<String>,
    pattern: Lenient<String>,
    subject: Lenient<String>,
    description: Lenient<String>,
    todos: Lenient<Vec<ClaudeTodo>>,
    status: Lenient<String>,
    #[serde(rename = "taskId")]
    todo_id: Lenient<String>,
    #[serde(rename = "task_id")]
    job_id: Lenient<String>,
    shell_id: Lenient<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ClaudeTodo {
    content: String,
    status: String,
}

/// A tool's structured result.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ResultDetail {
    background_task_id: Lenient<String>,
    git_operation: Lenient<GitOperation>,
    task: Lenient<CreatedTodo>,
}

#[derive(Deserialize)]
struct GitOperation {
    commit: MadeCommit,
}

#[derive(Deserialize)]
struct MadeCommit {
    sha: String,
}

#[derive(Deserialize)]
struct CreatedTodo {
    id: String,
}

struct ClaudeCall {
    tool: String,
    arguments: Box<ClaudeArguments>,
}

#[derive(Default)]
struct ClaudeReader {
    /// The calls that await their result, by id.
    open_calls: HashMap<String, ClaudeCall>,
}

impl RowReader for ClaudeReader {
    fn story(&mut self, row: &[u8]) -> Option<RowStory> {
        let mut row = ClaudeRow::<Value>::parse(row)?;
        Some(RowStory {
            timestamp: row.timestamp.take(),
            happenings: self.read_row(row),
        })
    }

    fn size(&self, row: &[u8]) -> Option<RowSize> {
        let row = ClaudeRow::<IgnoredAny>::parse(row)?;
        if row.subtype.as_deref() == Some("compact_boundary") {
            return Some(RowSize::Compacted);
        }
        if !row.is_in_main_context() {
            return Some(RowSize::Nothing);
        }
        Some(match row.message {
            Some(reply) if row.r#type == ClaudeRowType::Assistant => counted_by(reply),
            Some(message) => added_by(&message),
            None => RowSize::Nothing,
        })
    }
}

fn counted_by(reply: ClaudeMessage) -> RowSize {
    let usage = reply.usage.unwrap_or_default();
    let inputs = [
        usage.input_tokens,
        usage.cache_creation_input_tokens,
        usage.cache_read_input_tokens,
    ];
    let input = inputs.into_iter().flatten().fold(0, u64::saturating_add);
    RowSize::Counted {
        // The rows of one reply have the same id and input, while the output grows.
        reply: format!("{} {input}", reply.id.unwrap_or_default()),
        tokens: input.saturating_add(usage.output_tokens.unwrap_or(0)),
        window: None,
    }
}

fn added_by(message: &ClaudeMessage) -> RowSize {
    let blocks = message.content.blocks().iter();
    let answered = blocks.filter_map(|block| block.tool_use_id.clone());
    RowSize::Added {
        tokens: message.content.tokens(),
        answered: answered.collect(),
    }
}

impl ClaudeReader {
    fn read_row(&mut self, row: ClaudeRow<Value>) -> Vec<Happening> {
        if !row.is_in_main_context() || row.is_meta {
            return Vec::new();
        }
        let content = row.message.unwrap_or_default().content;
        let text = content.text();
        match row.r#type {
            ClaudeRowType::User if row.is_compact_summary => vec![Happening::Summarised(text)],
            ClaudeRowType::User => {
                let mut happenings = Vec::new();
                for block in content.blocks() {
                    happenings.extend(self.finish_call(block, row.tool_use_result.as_ref()));
                }
                happenings.extend(read_turn(&text, row.origin.0));
                happenings
            }
            ClaudeRowType::Assistant => {
                self.open_calls_in(content);
                vec![Happening::Said(text)]
            }
            ClaudeRowType::Attachment => match row.attachment {
                // What arrived while the agent was at work.
                Some(queued) if queued.r#type == "queued_command" => {
                    Vec::from_iter(read_turn(&queued.prompt.text(), None))
                }
                _ => Vec::new(),
            },
            ClaudeRowType::System => Vec::new(),
        }
    }

    fn open_calls_in(&mut self, content: Content<ClaudeBlock>) {
        let Content::Blocks(blocks) = content else {
            return;
        };
        for block in blocks {
            if block.r#type == "tool_use" {
                let call = ClaudeCall {
                    tool: block.name.unwrap_or_default(),
                    arguments: block.input.0.unwrap_or_default(),
                };
                self.open_calls.insert(block.id.unwrap_or_default(), call);
            }
        }
    }

    /// Nothing for a block that is not the result of an open call.
    fn finish_call(&mut self, block: &ClaudeBlock, detail: Option<&Value>) -> Vec<Happening> {
        let id = block.tool_use_id.as_ref();
        let Some(call) = id.and_then(|id| self.open_calls.remove(id)) else {
            return Vec::new();
        };
        let output = block.content.text();
        let stated_failure = || ToolEnding::failure_in(&output, EXIT_CODE_LABEL);
        let ending = if block.is_error == Some(true) {
            stated_failure().unwrap_or(ToolEnding::Errored)
        } else if detail.is_none() {
            stated_failure().unwrap_or(ToolEnding::Succeeded)
        } else {
            ToolEnding::Succeeded
        };
        let run = ToolRun {
            subject: call.arguments.subject(),
            tool: call.tool,
            output,
            ending,
        };
        let mut happenings = Vec::new();
        if ending == ToolEnding::Succeeded {
            // For some tools the detail is only a text.
            let detail = detail.and_then(|detail| ResultDetail::deserialize(detail).ok());
            happenings = effects(&run, *call.arguments, detail.unwrap_or_default());
        }
        happenings.insert(0, Happening::ToolRan(run));
        happenings
    }
}

impl ClaudeArguments {
    fn subject(&self) -> ToolSubject {
        let others = [
            self.file_path.text(),
            self.notebook_path.text(),
            self.pattern.text(),
            self.subject.text(),
            self.description.text(),
        ];
        ToolSubject::of(self.command.text(), &others)
    }
}

/// What a call that succeeded has changed.
fn effects(run: &ToolRun, arguments: ClaudeArguments, detail: ResultDetail) -> Vec<Happening> {
    let subject = || run.subject.text().to_owned();
    let mut effects = Vec::new();
    if let Some(id) = detail.background_task_id.0 {
        let command = subject();
        effects.push(Happening::JobStarted { id, command });
    }
    if let Some(operation) = detail.git_operation.0 {
        effects.push(commit_in(&run.output, operation.commit.sha));
    }
    let closes_todo = matches!(arguments.status.text(), Some("completed" | "deleted"));
    effects.extend(match run.tool.as_str() {
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => Some(Happening::FileEdited(subject())),
        "TodoWrite" => Some(open_todos(arguments.todos.0.unwrap_or_default())),
        "TaskCreate" => Some(Happening::TodoAdded {
            id: detail.task.0.map(|todo| todo.id).unwrap_or_default(),
            text: subject(),
        }),
        "TaskUpdate" if closes_todo => arguments.todo_id.0.map(|id| Happening::TodoClosed { id }),
        "TaskStop" | "KillShell" => {
            let id = arguments.job_id.0.or(arguments.shell_id.0);
            id.map(|id| Happening::JobEnded { id })
        }
        _ => None,
    });
    effects
}

/// The subject is taken from git's line `[main 1a2b3c4] Add the parser`.
fn commit_in(output: &str, id: String) -> Happening {
    let before_subject = format!("{id}] ");
    let line = output
        .lines()
        .find_map(|line| line.split_once(&before_subject));
    let subject = line.map_or("", |(_, subject)| subject).to_owned();
    Happening::Committed { id, subject }
}

fn open_todos(todos: Vec<ClaudeTodo>) -> Happening {
    let open = todos.into_iter().filter(|todo| todo.status != "completed");
    Happening::TodosListed(open.map(|todo| todo.content).collect())
}

/// The text of a user's turn is a request, or the news that a job has ended.
fn read_turn(turn: &str, origin: Option<TurnOrigin>) -> Option<Happening> {
    if turn.trim_start().starts_with("<task-notification>") {
        let id = tagged(turn, "task-id")?.to_owned();
        return Some(Happening::JobEnded { id });
    }
    if origin.is_some_and(|origin| origin.kind != "human") {
        return None;
    }
    let typed = request::typed_part(turn)?;
    if typed.starts_with("<command-")
        && let Some(name) = tagged(typed, "command-name")
    {
        let arguments = tagged(typed, "command-args").unwrap_or_default();
        return request::from_typed(&format!("{name} {arguments}"));
    }
    request::from_typed(typed)
}

/// The text between `<tag>` and the next closing tag.
fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, after_opening) = text.split_once(&format!("<{tag}>"))?;
    let (inside, _) = after_opening.split_once("</")?;
    Some(inside)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::transcript::testing::{command_run, happenings, size};

    fn turn(text: &str) -> Value {
        json!({"type": "user", "message": {"content": text}})
    }

    /// What follows from one call, without the empty reply that made it.
    fn call(tool: &str, input: Value, mut result: Value, detail: Value) -> Vec<Happening> {
        let tool_use = json!({"type": "tool_use", "id": "1", "name": tool, "input": input});
        result["tool_use_id"] = "1".into();
        let mut found = happenings(&[
            json!({"type": "assistant", "message": {"content": [tool_use]}}),
            json!({"type": "user", "message": {"content": [result]}, "toolUseResult": detail}),
        ]);
        found.split_off(1)
    }

    fn effect(tool: &str, input: Value, detail: Value) -> Happening {
        let result = json!({"content": "[main 1a2b3c4] Add the parser"});
        call(tool, input, result, detail).remove(1)
    }

    #[test]
    fn only_a_persons_turn_is_a_request() {
        let found = happenings(&[
            turn("<command-name>/review</command-name><command-args>a.rs</command-args>"),
            turn("[Request interrupted by user]"),
            turn("<task-notification><task-id>j1</task-id></task-notification>"),
            json!({"type": "user", "isSidechain": true, "message": {"content": "Search"}}),
            json!({"type": "user", "origin": {"kind": "hook"}, "message": {"content": "Go on"}}),
            json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Hi"}}),
        ]);
        let expected = [
            Happening::Request("/review a.rs".into()),
            Happening::JobEnded { id: "j1".into() },
            Happening::Request("Hi".into()),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn a_failed_command_is_told_from_a_refused_one_and_from_one_that_quotes_a_failure() {
        for (output, is_error, ending) in [
            ("Exit code 2", true, ToolEnding::Exited(2)),
            ("Denied", true, ToolEnding::Errored),
            ("Exit code 2", false, ToolEnding::Succeeded),
        ] {
            let result = json!({"content": output, "is_error": is_error});
            let found = call("Bash", json!({"command": "make"}), result, json!("text"));
            assert_eq!(found, [command_run("Bash", "make", output, ending)]);
        }
    }

    #[test]
    fn a_command_can_commit_or_start_a_job() {
        let run = |detail| effect("Bash", json!({"command": "make"}), detail);
        let committed = Happening::Committed {
            id: "1a2b3c4".into(),
            subject: "Add the parser".into(),
        };
        let commit = json!({"gitOperation": {"commit": {"sha": "1a2b3c4"}}});
        assert_eq!(run(commit), committed);
        let started = Happening::JobStarted {
            id: "j1".into(),
            command: "make".into(),
        };
        assert_eq!(run(json!({"backgroundTaskId": "j1"})), started);
    }

    #[test]
    fn todos_are_listed_or_closed() {
        let todos = json!({"todos": [
            {"content": "Old", "status": "completed"},
            {"content": "Docs", "status": "pending"},
        ]});
        let listed = Happening::TodosListed(vec!["Docs".into()]);
        assert_eq!(effect("TodoWrite", todos, json!({})), listed);
        let update = json!({"taskId": "7", "status": "completed"});
        let closed = Happening::TodoClosed { id: "7".into() };
        assert_eq!(effect("TaskUpdate", update, json!({})), closed);
    }

    #[test]
    fn an_argument_of_an_unexpected_type_spoils_nothing() {
        let input = json!({"command": ["a"], "file_path": "a.rs"});
        let edited = Happening::FileEdited("a.rs".into());
        assert_eq!(effect("Edit", input, json!({"task": 1})), edited);
    }

    #[test]
    fn a_reply_counts_its_cached_input_too() {
        let usage = json!({
            "input_tokens": 10,
            "cache_creation_input_tokens": null,
            "cache_read_input_tokens": 900,
            "output_tokens": 90,
        });
        let counted = RowSize::Counted {
            reply: "m 910".into(),
            tokens: 1_000,
            window: None,
        };
        let row = json!({"type": "assistant", "message": {"id": "m", "usage": usage}});
        assert_eq!(size(row), counted);
    }

    #[test]
    fn an_image_is_not_estimated_by_its_bytes() {
        let content = json!([{"type": "image", "source": {"data": "x".repeat(90_000)}}]);
        let result = json!({"type": "tool_result", "tool_use_id": "1", "content": content});
        let added = RowSize::Added {
            tokens: IMAGE_TOKENS,
            answered: vec!["1".into()],
        };
        let row = json!({"type": "user", "message": {"content": [result]}});
        assert_eq!(size(row), added);
    }
}

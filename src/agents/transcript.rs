//! The JSONL transcripts of Claude Code, Codex and Gemini CLI as one stream of happenings.
//! No agent declares a schema, so unknown rows are skipped.

use crate::base::error::{Error, Result};
use crate::base::time::Time;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

const MAX_ROW_BYTES: u64 = 16 << 20;
/// What agents put into the user's turn by themselves.
const HOST_TAGS: &[&str] = &[
    "local-command-caveat",
    "local-command-stdout",
    "local-command-stderr",
    "system-reminder",
    "environment_context",
    "session_context",
    "hook_context",
    "skill",
];

pub(crate) struct ToolRun {
    pub tool: String,
    pub input: Value,
    pub output: String,
    /// The exit code of a command that ran and failed.
    pub exit_code: Option<u32>,
    /// It failed, or was refused.
    pub failed: bool,
    /// Claude Code's structured result.
    pub detail: Value,
}

pub(crate) enum Happening {
    /// Typed by a person.
    Request(String),
    Reply(String),
    /// The agent's own summary at a compaction.
    Summary(String),
    Tool(ToolRun),
    JobEnded(String),
}

/// Whether a row is bookkeeping, told from its first bytes. Such rows are most of a transcript.
pub(crate) fn is_bookkeeping(row: &[u8]) -> bool {
    let useful = [
        "user\"",
        "assistant\"",
        "system\"",
        "attachment\"",
        "event_msg\"",
        "response_item\"",
        "gemini\"",
    ];
    row.strip_prefix(b"{\"type\":\"")
        .is_some_and(|kind| !useful.iter().any(|name| kind.starts_with(name.as_bytes())))
}

pub(crate) fn read(path: &Path, now: Time, mut take: impl FnMut(Happening, Time)) -> Result<()> {
    let mut calls = HashMap::new();
    let mut read = || -> std::io::Result<()> {
        let mut file = BufReader::with_capacity(1 << 16, std::fs::File::open(path)?);
        let mut row = Vec::new();
        while file
            .by_ref()
            .take(MAX_ROW_BYTES)
            .read_until(b'\n', &mut row)?
            > 0
        {
            // The last row may still be half written.
            if let Some(Ok(row)) =
                (!is_bookkeeping(&row)).then(|| serde_json::from_slice::<Value>(&row))
            {
                let at = row["timestamp"]
                    .as_str()
                    .and_then(Time::parse)
                    .unwrap_or(now);
                happenings(&row, &mut calls)
                    .into_iter()
                    .for_each(|happening| take(happening, at));
            }
            row.clear();
        }
        Ok(())
    };
    read().map_err(|cause| Error::io("read", path, &cause))
}

/// Calls that await their result: the tool and its input, by id.
type Calls = HashMap<String, (String, Value)>;

fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn text_of(content: &Value) -> String {
    let blocks = |blocks: &Vec<Value>| {
        blocks
            .iter()
            .filter_map(|block| block["text"].as_str())
            .collect::<Vec<_>>()
            .join("\n")
    };
    content.as_array().map_or_else(|| string(content), blocks)
}

fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{tag}>"))?.1.split_once("</")?.0)
}

fn happenings(row: &Value, calls: &mut Calls) -> Vec<Happening> {
    if row["isSidechain"] == true || row["isApiErrorMessage"] == true || row["isMeta"] == true {
        return Vec::new();
    }
    let (content, payload) = (&row["message"]["content"], &row["payload"]);
    let blocks = |kind: &'static str| {
        content
            .as_array()
            .into_iter()
            .flatten()
            .filter(move |block| block["type"] == kind)
    };
    match row["type"].as_str() {
        Some("user") if row["isCompactSummary"] == true => {
            vec![Happening::Summary(text_of(content))]
        }
        Some("user") => {
            let run = |block: &Value| {
                Some(finish(
                    calls.remove(block["tool_use_id"].as_str()?)?,
                    text_of(&block["content"]),
                    block["is_error"] == true,
                    &row["toolUseResult"],
                ))
            };
            // Gemini CLI keeps the content at the top of the row.
            let text = text_of(if content.is_null() {
                &row["content"]
            } else {
                content
            });
            blocks("tool_result")
                .filter_map(run)
                .chain(prompt(&text, row["origin"]["kind"].as_str()))
                .collect()
        }
        Some("attachment") if row["attachment"]["type"] == "queued_command" => {
            Vec::from_iter(prompt(&text_of(&row["attachment"]["prompt"]), None))
        }
        Some("assistant") => {
            calls.extend(blocks("tool_use").map(|block| {
                (
                    string(&block["id"]),
                    (string(&block["name"]), block["input"].clone()),
                )
            }));
            vec![Happening::Reply(text_of(content))]
        }
        Some("gemini") => gemini_reply(row),
        Some("response_item") => Vec::from_iter(codex_item(payload, calls)),
        _ => Vec::new(),
    }
}

fn finish(
    (tool, input): (String, Value),
    output: String,
    is_error: bool,
    detail: &Value,
) -> Happening {
    // Claude Code marks a failure; the others only state the exit code among the output.
    let lines = || output.lines().filter(|_| is_error || detail.is_null());
    let code = |line: &str| {
        ["Exit code ", "Exit Code: ", "Process exited with code "]
            .iter()
            .find_map(|words| line.strip_prefix(words)?.parse().ok())
    };
    let exit_code = lines().find_map(code).filter(|code| *code != 0);
    Happening::Tool(ToolRun {
        tool,
        input,
        failed: is_error || exit_code.is_some(),
        exit_code,
        output,
        detail: detail.clone(),
    })
}

/// A reply is written again each time one of its calls moves on.
fn gemini_reply(row: &Value) -> Vec<Happening> {
    let Some(calls) = row["toolCalls"].as_array() else {
        return vec![Happening::Reply(text_of(&row["content"]))];
    };
    let run = |call: &Value| {
        let output = string(&call["result"][0]["functionResponse"]["response"]["output"]);
        finish(
            (string(&call["name"]), call["args"].clone()),
            output,
            call["status"] == "error",
            &Value::Null,
        )
    };
    calls
        .iter()
        .filter(|call| call["status"] == "success" || call["status"] == "error")
        .map(run)
        .collect()
}

fn codex_item(item: &Value, calls: &mut Calls) -> Option<Happening> {
    match (item["type"].as_str()?, item["role"].as_str()) {
        ("message", Some("user")) => prompt(&text_of(&item["content"]), None),
        ("message", Some("assistant")) => Some(Happening::Reply(text_of(&item["content"]))),
        ("function_call", _) => {
            let arguments: Value = serde_json::from_str(item["arguments"].as_str()?).ok()?;
            calls.insert(
                string(&item["call_id"]),
                (string(&item["name"]), json!({"command": arguments["cmd"]})),
            );
            None
        }
        ("function_call_output", _) => Some(finish(
            calls.remove(item["call_id"].as_str()?)?,
            text_of(&item["output"]),
            false,
            &Value::Null,
        )),
        _ => None,
    }
}

fn prompt(text: &str, origin: Option<&str>) -> Option<Happening> {
    let mut text = text.trim();
    if text.starts_with("<task-notification>") {
        return Some(Happening::JobEnded(tagged(text, "task-id")?.to_owned()));
    }
    while let Some(tag) = HOST_TAGS
        .iter()
        .find(|tag| text.starts_with(&format!("<{tag}>")))
    {
        text = text.split_once(&format!("</{tag}>"))?.1.trim();
    }
    let request = match tagged(text, "command-name").filter(|_| text.starts_with("<command-")) {
        Some(name) => format!(
            "{name} {}",
            tagged(text, "command-args").unwrap_or_default()
        ),
        None => text.to_owned(),
    };
    let first = request.split_whitespace().next()?;
    let own_command = ["/gsd:", "/handoff-", "$handoff-"]
        .iter()
        .find_map(|start| first.strip_prefix(start));
    let is_housekeeping = ["/clear", "/compact", "/exit", "/quit", "/model"].contains(&first)
        || own_command
            .is_some_and(|name| ["pause-work", "resume-work", "add", "check"].contains(&name));
    let is_hosts = origin.is_some_and(|kind| kind != "human")
        || text.starts_with("# AGENTS.md")
        || text.starts_with("[Request interrupted");
    (!is_housekeeping && !is_hosts).then_some(Happening::Request(request))
}

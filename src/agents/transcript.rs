//! What happened in a session, from its JSONL transcript. No agent declares a schema, so unknown rows are skipped.

use crate::error::{Error, Result};
use crate::secrets;
use crate::text::shorten;
use crate::time::Time;
use serde_json::Value;
use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

const MAX_ROW_BYTES: u64 = 16 << 20;
/// Together about 50,000 tokens, which any small model can take.
const STORY_BYTES: usize = 150_000;
const REQUESTS_BYTES: usize = 40_000;
/// Masking comes before cutting, on this much more, so that a cut cannot hide a secret's shape.
const MASK_MARGIN: usize = 400;

/// Whether a row is bookkeeping, told from its first bytes. Such rows are most of a transcript.
pub(super) fn is_bookkeeping(row: &[u8]) -> bool {
    let useful: [&[u8]; 7] =
        [b"user\"", b"assistant\"", b"system\"", b"attachment\"", b"event_msg\"", b"response_item\"", b"gemini\""];
    row.strip_prefix(b"{\"type\":\"").is_some_and(|kind| !useful.iter().any(|name| kind.starts_with(name)))
}

/// All its text has had secrets masked.
#[derive(Default)]
pub(super) struct Digest {
    pub requests: VecDeque<String>,
    /// The latest of what was said and done, one entry each.
    pub story: VecDeque<String>,
    /// Earlier entries were left out.
    pub is_cut: bool,
    pub edited: Vec<String>,
    /// Commands that failed and did not succeed later.
    pub failed: Vec<String>,
    pub commits: Vec<String>,
    pub issues: Vec<String>,
    /// Each as its id and text.
    pub jobs: Vec<(String, String)>,
    pub todos: Vec<(String, String)>,
    /// When the user last asked for something or a tool last ran, since the session's own last pause.
    pub last_activity: Option<Time>,
    calls: HashMap<String, (String, Value)>,
    story_bytes: usize,
}

fn safe(text: &str, limit: usize) -> String {
    shorten(&secrets::mask_transcript(&text[..text.floor_char_boundary(limit * 4 + MASK_MARGIN)]), limit)
}

fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(blocks) => blocks.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n"),
        _ => String::new(),
    }
}

fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{tag}>"))?.1.split_once("</")?.0)
}

fn remember(list: &mut Vec<String>, entry: String) {
    list.retain(|known| *known != entry);
    list.push(entry);
    list.drain(..list.len().saturating_sub(100));
}

/// Whether a shell command does nothing but run `gsd`.
pub(super) fn is_gsd_command(command: &str) -> bool {
    let line = command.trim_start().lines().next().unwrap_or_default();
    let line = line.strip_prefix("cd ").and_then(|rest| rest.split_once("&&")).map_or(line, |(_, rest)| rest);
    let words = shlex::split(line).unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect());
    let is_joint = |word: &String| !word.contains(' ') && (word.contains([';', '|']) || word.contains("&&"));
    words.first().is_some_and(|program| Path::new(program).file_stem().is_some_and(|name| name == "gsd"))
        && !words.iter().any(is_joint)
}

impl Digest {
    pub fn read(path: &Path) -> Result<Self> {
        let mut digest = Self::default();
        let mut read = || -> std::io::Result<()> {
            let mut file = BufReader::with_capacity(1 << 16, std::fs::File::open(path)?);
            let mut row = Vec::new();
            while file.by_ref().take(MAX_ROW_BYTES).read_until(b'\n', &mut row)? > 0 {
                // The last row may still be half written.
                if let Some(Ok(row)) = (!is_bookkeeping(&row)).then(|| serde_json::from_slice::<Value>(&row)) {
                    digest.take_row(&row);
                }
                row.clear();
            }
            Ok(())
        };
        read().map_err(|cause| Error::io("read", path, &cause))?;
        Ok(digest)
    }

    fn tell(&mut self, entry: String) {
        self.story_bytes += entry.len();
        self.story.push_back(entry);
        while self.story_bytes > STORY_BYTES
            && let Some(oldest) = self.story.pop_front()
        {
            (self.story_bytes, self.is_cut) = (self.story_bytes - oldest.len(), true);
        }
    }

    fn take_row(&mut self, row: &Value) {
        if row["isSidechain"] == true || row["isApiErrorMessage"] == true || row["isMeta"] == true {
            return;
        }
        let at = row["timestamp"].as_str().and_then(Time::parse).unwrap_or_else(Time::now);
        let (content, payload) = (&row["message"]["content"], &row["payload"]);
        let blocks = content.as_array().map(Vec::as_slice).unwrap_or_default();
        match (row["type"].as_str(), payload["type"].as_str()) {
            (Some("user"), _) if row["isCompactSummary"] == true => {
                self.tell(format!("EARLIER: {}", safe(&text_of(content), 6_000)))
            }
            (Some("user"), _) => {
                blocks
                    .iter()
                    .filter(|block| block["type"] == "tool_result")
                    .for_each(|block| self.take_result(block, &row["toolUseResult"], at));
                // Gemini CLI keeps the content at the top of the row.
                self.take_prompt(
                    &text_of(if content.is_null() { &row["content"] } else { content }),
                    row["origin"]["kind"].as_str(),
                    at,
                );
            }
            (Some("attachment"), _) if row["attachment"]["type"] == "queued_command" => {
                self.take_prompt(&text_of(&row["attachment"]["prompt"]), None, at)
            }
            (Some("assistant"), _) => {
                self.take_reply(&text_of(content));
                for block in blocks.iter().filter(|block| block["type"] == "tool_use") {
                    let text = |key: &str| block[key].as_str().unwrap_or_default().to_owned();
                    self.calls.insert(text("id"), (text("name"), block["input"].clone()));
                }
            }
            (Some("gemini"), _) => self.take_reply(&text_of(&row["content"])),
            // Codex.
            (Some("response_item"), Some("message")) if payload["role"] == "user" => {
                self.take_prompt(&text_of(&payload["content"]), None, at)
            }
            (Some("response_item"), Some("message")) if payload["role"] == "assistant" => {
                self.take_reply(&text_of(&payload["content"]))
            }
            _ => {}
        }
    }

    fn take_reply(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.tell(format!("AGENT: {}", safe(text, 1_500)));
        }
    }

    fn take_prompt(&mut self, text: &str, origin: Option<&str>, at: Time) {
        let text = text.trim();
        if let Some(ended) = tagged(text, "task-id").filter(|_| text.starts_with("<task-notification>")) {
            return self.jobs.retain(|(id, _)| id != ended);
        }
        let slash_command = tagged(text, "command-name").filter(|_| text.starts_with("<command-"));
        let is_housekeeping = |name: &str| {
            [
                "/clear",
                "/compact",
                "/exit",
                "/quit",
                "/model",
                "/gsd:pause-work",
                "/gsd:resume-work",
                "/gsd:add",
                "/gsd:check",
            ]
            .contains(&name)
        };
        let is_hosts = [
            "<local-command-",
            "<environment_context>",
            "<session_context>",
            "<hook_context>",
            "<system-reminder>",
            "# AGENTS.md",
            "[Request interrupted",
        ];
        let request = match slash_command {
            _ if text.is_empty()
                || origin.is_some_and(|kind| kind != "human")
                || is_hosts.iter().any(|start| text.starts_with(start)) =>
            {
                return;
            }
            Some(name) if is_housekeeping(name) => return,
            None if is_housekeeping(text) => return,
            Some(name) => safe(&format!("{name} {}", tagged(text, "command-args").unwrap_or_default()), 2_000),
            None => safe(text, 2_000),
        };
        self.note_issues(&request);
        self.tell(format!("USER: {request}"));
        self.requests.push_back(request);
        // The first request usually says what the session is for, so it outlives the middle ones.
        while self.requests.iter().map(String::len).sum::<usize>() > REQUESTS_BYTES {
            self.requests.remove(1);
        }
        self.last_activity = Some(at);
    }

    fn take_result(&mut self, block: &Value, detail: &Value, at: Time) {
        let Some((tool, input)) = block["tool_use_id"].as_str().and_then(|id| self.calls.remove(id)) else { return };
        let (output, failed) = (text_of(&block["content"]), block["is_error"] == true);
        let field = |key: &str| input[key].as_str();
        let subject = safe(
            ["command", "file_path", "notebook_path", "pattern", "subject", "description"]
                .into_iter()
                .find_map(field)
                .unwrap_or_default(),
            200,
        );
        self.tell(format!("TOOL {tool}: {subject} → {}{}", if failed { "FAILED: " } else { "" }, safe(&output, 300)));
        match field("command").filter(|command| is_gsd_command(command)) {
            Some(command) if !failed && command.contains(" pause") && !command.contains("--dry-run") => {
                self.last_activity = None
            }
            None if !failed || output.starts_with("Exit code") => self.last_activity = Some(at),
            _ => {}
        }
        if field("command").is_some() {
            self.failed.retain(|known| known.rsplit_once(" (exit").is_none_or(|(command, _)| command != subject));
            if let Some(code) = output.strip_prefix("Exit code ").filter(|_| failed) {
                remember(
                    &mut self.failed,
                    format!("{subject} (exit {})", shorten(code.lines().next().unwrap_or_default(), 8)),
                );
            }
            self.note_issues(&subject);
        }
        if failed {
            return;
        }
        self.jobs.extend(detail["backgroundTaskId"].as_str().map(|id| (id.to_owned(), subject.clone())));
        if let Some(sha) = detail["gitOperation"]["commit"]["sha"].as_str() {
            let title =
                output.lines().find_map(|line| line.split_once(&format!("{sha}] "))).map_or("", |(_, title)| title);
            remember(&mut self.commits, safe(&format!("{sha} {title}"), 100));
        }
        match tool.as_str() {
            "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => remember(&mut self.edited, subject),
            "TodoWrite" => {
                let open = input["todos"].as_array().into_iter().flatten().filter(|todo| todo["status"] != "completed");
                self.todos =
                    open.map(|todo| (String::new(), safe(todo["content"].as_str().unwrap_or_default(), 200))).collect();
            }
            "TaskCreate" => self.todos.push((detail["task"]["id"].as_str().unwrap_or_default().to_owned(), subject)),
            "TaskUpdate" if matches!(field("status"), Some("completed" | "deleted")) => {
                self.todos.retain(|(id, _)| Some(id.as_str()) != field("taskId"))
            }
            "TaskStop" | "KillShell" => {
                self.jobs.retain(|(id, _)| Some(id.as_str()) != field("task_id").or(field("shell_id")))
            }
            _ => {}
        }
    }

    /// `#12`, `owner/repo#12`, and links to issues and pull requests.
    fn note_issues(&mut self, text: &str) {
        for word in text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '#')) {
            let before = word.trim_end_matches(|c: char| c.is_ascii_digit());
            if (1..6).contains(&(word.len() - before.len()))
                && ["#", "/issues/", "/pull/", "/merge_requests/"].iter().any(|joint| before.ends_with(joint))
            {
                remember(&mut self.issues, word.to_owned());
            }
        }
    }
}

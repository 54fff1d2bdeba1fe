//! How full the context is, from the end of the transcript. This runs before every tool call.

use super::Payload;
use super::transcript::is_bookkeeping;
use serde::Deserialize;
use serde_json::Value;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

const WINDOW_BYTES: usize = 16 << 10;
/// Enough of a row to tell its type.
const OPENING_BYTES: usize = 32;
const MAX_READ_BYTES: u64 = 8 << 20;
/// Low, because code and logs pack fewer characters into a token than prose does.
const BYTES_PER_TOKEN: u64 = 3;
const IMAGE_TOKENS: u64 = 1_600;
/// Claude Code reads no more than this in one call.
const MAX_READ_TOKENS: u64 = 25_000;
const OTHER_CALL_TOKENS: u64 = 2_500;

#[derive(Default)]
pub(crate) struct Size {
    /// What the last reply's usage says.
    pub measured: u64,
    /// An estimate for the tool output that came after it.
    pub unmeasured: u64,
    /// The ids of the last replies, newest first.
    pub replies: Vec<String>,
    /// The calls whose results were seen.
    pub answered: Vec<String>,
    pub window: Option<u64>,
    /// Output seen since the last row of a reply. It is unmeasured if an earlier row belongs to the last reply.
    in_between: u64,
}

/// Only these fields are built; the rest of a row is skipped over.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row {
    r#type: String,
    subtype: String,
    is_sidechain: bool,
    is_api_error_message: bool,
    message: Value,
    /// Codex.
    payload: Value,
    /// Gemini CLI.
    tokens: Value,
    timestamp: Value,
}

fn tokens_in(content: &Value) -> u64 {
    match content {
        Value::String(text) => text.len() as u64 / BYTES_PER_TOKEN,
        Value::Array(blocks) => blocks.iter().map(tokens_in).sum(),
        block if block["type"] == "image" => IMAGE_TOKENS,
        Value::Object(block) => ["text", "content"]
            .iter()
            .filter_map(|key| block.get(*key))
            .map(tokens_in)
            .sum(),
        _ => 0,
    }
}

/// What a call that is about to run may add.
pub(crate) fn expected_output(payload: &Payload) -> u64 {
    let Some(file) = payload.text("/tool_input/file_path") else {
        return OTHER_CALL_TOKENS;
    };
    if !matches!(payload.text("/tool_name"), Some("Read" | "read_file")) {
        return 100;
    }
    let by_size = payload
        .cwd()
        .unwrap_or_default()
        .join(file)
        .metadata()
        .map_or(0, |metadata| metadata.len() / BYTES_PER_TOKEN);
    by_size.min(MAX_READ_TOKENS).min(
        payload
            .number("/tool_input/limit")
            .map_or(u64::MAX, |lines| lines.saturating_mul(40)),
    )
}

/// `None` before the first reply, right after a compaction, and for a transcript of unknown form.
/// Reads back over the last reply, to the end of the one before it.
pub(crate) fn measure(path: &Path) -> Option<Size> {
    let mut file = File::open(path).ok()?;
    let end = file.metadata().ok()?.len();
    let (mut size, mut row_end, mut start) = (Size::default(), end, end);
    // One small buffer looks for line ends; only the rows that matter are read whole.
    let mut window = vec![0; WINDOW_BYTES];
    while start > 0 && end - start < MAX_READ_BYTES {
        let window = &mut window[..WINDOW_BYTES.min(start as usize)];
        start -= window.len() as u64;
        read_at(&mut file, start, window)?;
        let starts = memchr::memrchr_iter(b'\n', window).map(|newline| start + newline as u64 + 1);
        for row_start in starts.chain((start == 0).then_some(0)) {
            let row = read_row(
                &mut file,
                row_start..std::mem::replace(&mut row_end, row_start),
            );
            let Some(row) = row else { continue };
            if row.subtype != "compact_boundary" {
                size.take(&row);
            }
            if row.subtype == "compact_boundary" || size.replies.len() == 2 {
                return (!size.replies.is_empty()).then_some(size);
            }
        }
    }
    (!size.replies.is_empty()).then_some(size)
}

/// The size at the session's first reply. The hooks of its first calls may have run before that was written.
pub(crate) fn at_first_reply(path: &Path) -> Option<u64> {
    let rows = BufReader::new(File::open(path).ok()?.take(MAX_READ_BYTES))
        .split(b'\n')
        .map_while(Result::ok);
    let mut size = Size::default();
    rows.filter(|row| !is_bookkeeping(row)).find_map(|row| {
        size.take(&serde_json::from_slice(&row).ok()?);
        (!size.replies.is_empty()).then_some(size.measured)
    })
}

fn read_at(file: &mut File, offset: u64, buffer: &mut [u8]) -> Option<()> {
    file.seek(SeekFrom::Start(offset))
        .and_then(|_| file.read_exact(buffer))
        .ok()
}

/// `None` for bookkeeping, and for a row that is still being written.
fn read_row(file: &mut File, place: Range<u64>) -> Option<Row> {
    let length = (place.end - place.start) as usize;
    let mut bytes = vec![0; length.min(OPENING_BYTES)];
    read_at(file, place.start, &mut bytes).filter(|()| !is_bookkeeping(&bytes))?;
    bytes.resize(length, 0);
    read_at(file, place.start, &mut bytes)?;
    serde_json::from_slice(&bytes).ok()
}

impl Size {
    /// As the Claude Code mod reports it, which is 0 before the first reply.
    pub fn reported(tokens: u64, window: Option<u64>) -> Option<Self> {
        (tokens > 0).then(|| Self {
            measured: tokens,
            window,
            replies: vec![String::new()],
            ..Self::default()
        })
    }

    /// Within one reply no call is answered twice, so this is an earlier reply whatever its id.
    fn has_repeated_call(&self) -> bool {
        self.answered
            .split_last()
            .is_some_and(|(last, others)| others.contains(last))
    }

    fn take(&mut self, row: &Row) {
        let sum = |usage: &Value, keys: &[&str]| {
            keys.iter()
                .filter_map(|key| usage[*key].as_u64())
                .fold(0, u64::saturating_add)
        };
        let is_after_last_reply = self.replies.is_empty();
        let (id, used) = match row.r#type.as_str() {
            _ if row.is_sidechain || row.is_api_error_message => return,
            "assistant" => (
                &row.message["id"],
                sum(
                    &row.message["usage"],
                    &[
                        "input_tokens",
                        "cache_creation_input_tokens",
                        "cache_read_input_tokens",
                        "output_tokens",
                    ],
                ),
            ),
            "gemini" => (&row.timestamp, sum(&row.tokens, &["input", "output"])),
            "event_msg" => {
                self.window = self
                    .window
                    .or(row.payload["info"]["model_context_window"].as_u64());
                (
                    &row.timestamp,
                    sum(
                        &row.payload["info"]["last_token_usage"],
                        &["input_tokens", "output_tokens"],
                    ),
                )
            }
            _ => {
                let content = if row.message.is_null() {
                    &row.payload["output"]
                } else {
                    &row.message["content"]
                };
                self.in_between += tokens_in(content);
                let ids = content
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|block| &block["tool_use_id"])
                    .chain((!content.is_null()).then_some(&row.payload["call_id"]));
                return self
                    .answered
                    .extend(ids.filter_map(Value::as_str).map(str::to_owned));
            }
        };
        // One reply is written as several rows, each with the same id and input.
        let input = used
            - row.message["usage"]["output_tokens"]
                .as_u64()
                .unwrap_or(0)
                .min(used);
        let id = format!("{} {input}", id.as_str().unwrap_or_default());
        if used > 0 && (self.replies.last() != Some(&id) || self.has_repeated_call()) {
            self.measured = if is_after_last_reply {
                used
            } else {
                self.measured
            };
            self.replies.push(id);
        }
        if used > 0 && self.replies.len() == 1 {
            self.unmeasured += std::mem::take(&mut self.in_between);
        }
    }
}

//! How full the context is, from the end of the transcript. This runs before every tool call.
//!
//! Each reply of the model counts the whole context. Tool output that came later is estimated:
//!
//! ```text
//! reply 1   counts 90,000     reading back stops here
//! output                      reply 2 has counted it
//! reply 2   counts 95,000     measured
//! output    6,000 bytes       unmeasured: 2,000
//! ```

use super::Payload;
use super::content::BYTES_PER_TOKEN;
use super::rows_from_end::RowsFromEnd;
use super::transcript::{RowReaders, RowSize};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::mem;
use std::path::Path;

const MAX_READ_BYTES: u64 = 8 << 20;
/// The last reply, and the one before it.
const REPLIES_READ: usize = 2;

// What a call is expected to add, in tokens.
const MAX_FILE_READ_TOKENS: u64 = 25_000;
const TOKENS_PER_LINE: u64 = 40;
const FILE_EDIT_TOKENS: u64 = 100;
const OTHER_CALL_TOKENS: u64 = 2_500;

#[derive(Default)]
pub(crate) struct ContextSize {
    /// What the last reply counted.
    pub measured: u64,
    /// An estimate for the tool output that came after it.
    pub unmeasured: u64,
    /// The ids of the last replies, newest first.
    pub replies: Vec<String>,
    /// The calls whose results were seen.
    pub answered: Vec<String>,
    pub window: Option<u64>,
}

impl ContextSize {
    pub fn last_reply(&self) -> &str {
        self.replies.first().map_or("", String::as_str)
    }
}

/// `None` when it cannot be told: before the first reply, right after a compaction, and for a
/// transcript that is unreadable or of unknown form.
pub(crate) fn measure(payload: &Payload) -> Option<ContextSize> {
    match payload.reported_tokens() {
        // The mod reports 0 before the first reply.
        Some(0) => None,
        Some(tokens) => Some(ContextSize {
            measured: tokens,
            window: payload.reported_window(),
            // It names no reply.
            replies: vec![String::new()],
            ..ContextSize::default()
        }),
        None => File::open(payload.transcript()?)
            .and_then(read_back)
            .unwrap_or(None),
    }
}

fn read_back(transcript: impl Read + Seek) -> io::Result<Option<ContextSize>> {
    let mut rows = RowsFromEnd::new(transcript, MAX_READ_BYTES)?;
    let mut readers = RowReaders::new();
    let mut tally = Tally::default();
    while tally.size.replies.len() < REPLIES_READ
        && let Some(row) = rows.next_row()?
    {
        match readers.size(&row) {
            RowSize::Counted {
                reply,
                tokens,
                window,
            } => {
                tally.size.window = tally.size.window.or(window);
                tally.note_reply(reply, tokens);
            }
            RowSize::Added { tokens, answered } => {
                tally.unplaced += tokens;
                tally.size.answered.extend(answered);
            }
            RowSize::Compacted => break,
            RowSize::Nothing => {}
        }
    }
    if tally.size.replies.is_empty() {
        return Ok(None);
    }
    Ok(Some(tally.size))
}

/// What has been found so far, reading backward.
#[derive(Default)]
struct Tally {
    size: ContextSize,
    /// Output that is unmeasured if the next row of a reply belongs to the last reply.
    /// One reply is written as several rows, and results can stand between them.
    unplaced: u64,
}

impl Tally {
    fn note_reply(&mut self, reply: String, tokens: u64) {
        if tokens == 0 {
            return;
        }
        if self.size.replies.is_empty() {
            self.size.measured = tokens;
        }
        if self.size.replies.last() != Some(&reply) || self.has_repeated_call() {
            self.size.replies.push(reply);
        }
        let is_last_reply = self.size.replies.len() == 1;
        if is_last_reply {
            self.size.unmeasured += mem::take(&mut self.unplaced);
        }
    }

    /// Within one reply no call is answered twice, so this is an earlier reply whatever its id.
    fn has_repeated_call(&self) -> bool {
        match self.size.answered.split_last() {
            Some((earliest, later)) => later.contains(earliest),
            None => false,
        }
    }
}

/// The size at the session's first reply, which the hooks of its first calls may not have seen.
pub(crate) fn at_first_reply(transcript: &Path) -> Option<u64> {
    let opening = File::open(transcript).ok()?.take(MAX_READ_BYTES);
    let mut readers = RowReaders::new();
    for row in BufReader::new(opening).split(b'\n') {
        if let RowSize::Counted { tokens, .. } = readers.size(&row.ok()?)
            && tokens > 0
        {
            return Some(tokens);
        }
    }
    None
}

/// What the call that is about to run may add, in tokens.
pub(crate) fn expected_output(payload: &Payload) -> u64 {
    let Some(file) = payload.tool_file() else {
        return OTHER_CALL_TOKENS;
    };
    if !payload.tool_reads_a_file() {
        return FILE_EDIT_TOKENS;
    }
    let path = payload.cwd().unwrap_or_default().join(file);
    let bytes = path.metadata().map_or(0, |metadata| metadata.len());
    let whole_file = (bytes / BYTES_PER_TOKEN).min(MAX_FILE_READ_TOKENS);
    match payload.tool_line_limit() {
        Some(lines) => whole_file.min(lines.saturating_mul(TOKENS_PER_LINE)),
        None => whole_file,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn reply(id: &str, tokens: u64) -> Value {
        json!({"type": "assistant", "message": {"id": id, "usage": {"input_tokens": tokens}}})
    }

    fn output(call: &str, bytes: usize) -> Value {
        let block = json!({"tool_use_id": call, "content": "x".repeat(bytes)});
        json!({"type": "user", "message": {"content": [block]}})
    }

    fn size_of(rows: &[Value]) -> Option<ContextSize> {
        let text: String = rows.iter().map(|row| format!("{row}\n")).collect();
        read_back(io::Cursor::new(text)).unwrap()
    }

    #[test]
    fn output_after_the_first_row_of_the_last_reply_is_unmeasured() {
        let size = size_of(&[
            reply("1", 90_000),
            output("a", 9_000),
            reply("2", 95_000),
            output("b", 600),
            reply("2", 95_000),
            output("c", 6_000),
        ])
        .unwrap();
        assert_eq!((size.measured, size.unmeasured), (95_000, 2_200));
        assert_eq!(size.answered, ["c", "b", "a"]);
    }

    #[test]
    fn the_size_is_unknown_after_a_compaction() {
        let boundary = json!({"type": "system", "subtype": "compact_boundary"});
        assert!(size_of(&[reply("1", 90_000), boundary]).is_none());
    }
}

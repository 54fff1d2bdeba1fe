//! Plays Claude Code's part: calls the hooks, and writes the session's transcript.

use super::{Run, Sandbox};
use serde_json::{Value, json};
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

/// The transcript's row for something that the user typed.
pub fn prompt(text: &str) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": text}})
}

/// The rows for a call and its result. Output that starts with "Exit code" is a failure.
pub fn tool_call(id: &str, tool: &str, input: Value, output: &str) -> [Value; 2] {
    let call = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
    let result = json!({
        "type": "tool_result",
        "tool_use_id": id,
        "content": output,
        "is_error": output.starts_with("Exit code"),
    });
    [
        json!({"type": "assistant", "message": {"content": [call]}}),
        json!({"type": "user", "message": {"content": [result]}}),
    ]
}

impl Sandbox {
    /// Calls a hook, with `fields` added to the payload. A hook never fails and never complains.
    #[track_caller]
    pub fn hook(&self, event: &str, session: &str, fields: Value) -> Run {
        let mut payload = fields;
        payload["session_id"] = json!(session);
        payload["cwd"] = json!(self.root);
        payload["transcript_path"] = json!(self.transcript(session));
        let run = self.run_with(&format!("gsd hook {event}"), payload.to_string());
        assert_eq!(run.stderr, "");
        run.exits(0)
    }

    pub fn transcript(&self, session: &str) -> PathBuf {
        self.home.join(format!("{session}.jsonl"))
    }

    pub fn append_to_transcript(&self, session: &str, rows: &[Value]) {
        let mut file = File::options()
            .create(true)
            .append(true)
            .open(self.transcript(session))
            .unwrap();
        for row in rows {
            file.write_all(format!("{row}\n").as_bytes()).unwrap();
        }
    }
}

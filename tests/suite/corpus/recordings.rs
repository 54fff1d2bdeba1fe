//! Payloads and transcripts that were recorded from Claude Code.

use crate::support::*;
use serde_json::{Value, json};

fn with_every_hook_on() -> Sandbox {
    let repo = Sandbox::new();
    let settings = "hooks.commit_reminder = true\nauto.threshold = 900000\n";
    repo.write(".planning/gsd.toml", settings);
    repo.commit("chore: settings");
    repo
}

fn recorded(kind: &str) -> Vec<String> {
    texts_under(&shared("host-samples").join(kind))
}

fn recorded_payloads() -> Vec<String> {
    let mut payloads = recorded("hooks");
    payloads.extend(recorded("statusline"));
    for sequence in recorded("sequences") {
        payloads.extend(sequence.lines().map(str::to_owned));
    }
    payloads
}

fn command_for(payload: &str) -> &'static str {
    let payload: Value = serde_json::from_str(payload).unwrap();
    match payload["hook_event_name"].as_str() {
        None => "statusline",
        Some("SessionStart") => "hook session-start",
        Some("SessionEnd") => "hook session-end",
        Some("PreCompact") => "hook pre-compact",
        Some("PreToolUse") => "hook pre-tool-use",
        Some("Stop") => "hook stop",
        Some(_) => "hook post-tool-use",
    }
}

#[test]
#[ignore = "needs the outside data (GSD_TEST_DATA)"]
fn every_recorded_payload_is_handled() {
    let repo = with_every_hook_on();
    for payload in recorded_payloads() {
        let command = command_for(&payload);
        let run = repo.run_with(&format!("gsd {command}"), &payload).exits(0);
        assert_eq!(run.stderr, "", "{payload}");
        let is_expected = match command {
            "statusline" => true,
            "hook session-start" => run.stdout.is_empty() || run.json().is_object(),
            _ => run.stdout.is_empty(),
        };
        assert!(is_expected, "{payload}\n{run}");
    }
    repo.run("gsd doctor").omits("hook failure");
}

#[test]
#[ignore = "needs the outside data (GSD_TEST_DATA)"]
fn every_recorded_transcript_is_read_whole_and_cut_short() {
    let repo = with_every_hook_on();
    let end_session = |session: &str, transcript: &[u8]| {
        std::fs::write(repo.transcript(session), transcript).unwrap();
        for event in ["pre-tool-use", "stop", "session-end"] {
            repo.hook(event, session, json!({})).printed_nothing();
        }
    };
    for (number, transcript) in recorded("transcripts").iter().enumerate() {
        let bytes = transcript.as_bytes();
        end_session(&format!("whole{number}"), bytes);
        end_session(&format!("cut{number}"), &bytes[..bytes.len() / 2]);
    }
    repo.gsd("resume")
        .prints("exit 3 (exit 3)")
        .prints("todos: Write parser")
        .prints("b.txt")
        .omits("task-notification")
        .omits("DENYME");
    repo.run("gsd doctor").omits("hook failure");
}

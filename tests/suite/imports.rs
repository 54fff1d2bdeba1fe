//! Upstream GSD's own handoffs.

use crate::support::*;

const JSON_FILE: &str = ".planning/HANDOFF.json";
/// With a comment, as models write it.
const JSON: &str = r#"{
  "version": "1.0", "timestamp": "2026-03-04T14:00:00Z",
  "phase": "3", "plan": 2, "status": "paused",
  "remaining_tasks": [{"id": 2, "name": "Write the tests", "status": "not_started"}],
  "blockers": [
    {"description": "The API key has expired", "type": "external", "workaround": "Use the mock"},
    {"description": "The build was red", "type": "resolved"}
  ],
  "human_actions_pending": ["Renew the certificate"],
  "decisions": [{"decision": "Keep SQLite", "rationale": "One writer"}],
  "uncommitted_files": [" M app.txt"], # from git status
  "next_action": "Start with the fixtures"
}"#;
const MARKDOWN: &str = "\
---
last_updated: 2026-03-04T14:00:00Z
---
<blockers>
- The sensor is offline
</blockers>

<context>
It worked on Monday.
</context>
";

/// The plan that the JSON handoff names is still open.
fn with_a_live_json_handoff() -> Sandbox {
    let repo = Sandbox::new();
    repo.phase("03-feed", &[Complete, NotStarted]);
    repo.commit("Plan");
    repo.commit_file(JSON_FILE, JSON, "Pause");
    repo.write("app.txt", "edited");
    repo
}

#[test]
fn a_live_json_handoff_gives_rows() {
    let report = with_a_live_json_handoff().resume();
    let blocker = report.shows("API key", "blocking", "BLOCKED");
    assert_eq!(blocker["context"], "Way around it: Use the mock.");
    report.shows("Renew the certificate", "blocking", "PENDING (human)");
    report.shows(
        "uncommitted at upstream",
        "uncommitted",
        "Needs commit (1 file)",
    );
    report.lacks("The build was red");
}

#[test]
fn a_live_json_handoff_is_taken_in_once_and_never_changed() {
    let repo = with_a_live_json_handoff();
    repo.gsd(&format!("done {}", repo.resume().id("API key")));
    repo.gsd("pause");
    repo.gsd("pause");
    assert_eq!(repo.read(JSON_FILE), JSON);
    repo.replace(JSON_FILE, "Write the tests", "Write more tests");
    repo.gsd("resume")
        .prints("Keep SQLite")
        .prints("Start with the fixtures")
        .prints("Write more tests")
        .omits("API key");
}

#[test]
fn a_stale_one_is_one_row_that_counts_its_blockers() {
    let repo = Sandbox::without_git();
    repo.phase("03-feed", &[Complete, Complete]);
    repo.write(".planning/HANDOFF.json", JSON);
    repo.gsd("pause");
    let report = repo.resume();
    report.fires(
        "moved-on",
        "(2 blockers)",
        "deferred",
        "Stale, not imported",
    );
    assert_eq!(report.ranks(), ["next", "deferred"]);
    repo.gsd("resume --all").prints("The API key has expired");
}

#[test]
fn a_continue_here_file_is_found_and_named_wherever_it_was_written() {
    for place in [
        ".planning/.continue-here.md",
        ".planning/spikes/x/.continue-here.md",
        ".continue-here.md",
        ".planning/phases/01-a/.continue-here.md",
    ] {
        let repo = Sandbox::new();
        repo.commit_file(place, MARKDOWN, "Pause");
        repo.resume()
            .shows("The sensor is offline", "blocking", "BLOCKED");
        repo.gsd("resume")
            .prints(place)
            .prints("It worked on Monday.");
    }
}

#[test]
fn an_unreadable_one_is_a_warning() {
    let repo = Sandbox::without_git();
    repo.write(".planning/HANDOFF.json", "{\"blockers\": [");
    repo.gsd("pause --next Step")
        .complains("HANDOFF.json:")
        .complains("not read");
}

#[test]
fn a_json_handoff_reads_as_prose_with_its_next_action_first() {
    let repo = with_a_live_json_handoff();
    let report = repo.resume();
    let is_next = |row: &&serde_json::Value| row["priority"] == "next";
    let first_next = report.rows().iter().find(is_next).unwrap();
    assert_eq!(first_next, report.row("Start with the fixtures"));
    assert_holds(report.notes(), "Keep SQLite. One writer.");
    for key in ["rationale", "phase:", "status:", "next_action"] {
        assert_lacks(report.notes(), key);
    }
}

#[test]
fn a_blocker_that_says_it_does_not_block_is_deferred() {
    let repo = Sandbox::without_git();
    let entry = r#"{"severity": "informational", "summary": "Old logs remain"}"#;
    repo.write(JSON_FILE, format!(r#"{{"blockers": [{entry}]}}"#));
    assert_eq!(repo.resume().row("Old logs remain")["priority"], "deferred");
}

#[test]
fn one_blocker_explained_with_a_list_is_one_row() {
    let repo = Sandbox::without_git();
    let handoff = "## Blockers\r\n**Uploads fail.**\r\n\r\n1. It sends\r\n2. It hangs\r\n";
    repo.write(".planning/.continue-here.md", handoff);
    let report = repo.resume();
    assert_eq!(report.ranks(), ["blocking"]);
    report.row("Uploads fail.");
    assert_holds(report.notes(), "It hangs");
}

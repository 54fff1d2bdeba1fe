//! Upstream GSD's own handoffs.

use crate::support::*;

const JSON: &str = r#"{
  "version": "1.0", "timestamp": "2026-03-04T14:00:00Z", "phase": "3", "plan": 2, "status": "paused",
  "remaining_tasks": [{"id": 2, "name": "Write the tests", "status": "not_started"}],
  "blockers": [{"description": "The API key has expired", "type": "external", "workaround": "Use the mock"},
               {"description": "The build was red", "type": "resolved"}],
  "human_actions_pending": ["Renew the certificate"],
  "decisions": [{"decision": "Keep SQLite", "rationale": "One writer"}],
  "uncommitted_files": [" M app.txt"], # from git status
  "next_action": "Start with the fixtures"
}"#;
const MARKDOWN: &str = "---\nlast_updated: 2026-03-04T14:00:00Z\n---\n<blockers>\n- The sensor is offline\n</blockers>\n\n<context>\nIt worked on Monday.\n</context>\n";

#[test]
fn a_live_json_handoff_is_taken_in_once_and_never_changed() {
    let repo = Sandbox::new();
    repo.phase("03-feed", &["complete", ""]);
    repo.commit_file(".planning/HANDOFF.json", JSON, "Pause");
    repo.commit("Plan");
    repo.write("app.txt", "edited");
    let report = repo.resume();
    assert_eq!(
        report.shows("API key", "blocking", "BLOCKED")["context"],
        "workaround: Use the mock"
    );
    report.shows("Renew the certificate", "blocking", "human");
    report.shows("uncommitted at upstream", "uncommitted", "1 file");
    assert!(!report.has("The build was red"));
    repo.gsd(&format!("done {}", report.id("API key")));
    (0..2).for_each(|_| drop(repo.gsd("pause")));
    assert_eq!(repo.read(".planning/HANDOFF.json"), JSON);
    repo.replace(
        ".planning/HANDOFF.json",
        "Write the tests",
        "Write more tests",
    );
    repo.gsd("resume")
        .says("Keep SQLite")
        .says("Start with the fixtures")
        .says("Write more tests")
        .omits("API key");
}

#[test]
fn a_stale_one_is_one_row_that_counts_its_blockers() {
    let repo = Sandbox::without_git();
    repo.phase("03-feed", &["complete", "complete"]);
    repo.write(".planning/HANDOFF.json", JSON);
    repo.gsd("pause");
    let report = repo.resume();
    report.fires("moved-on", "(2 blockers)", "deferred", "Stale");
    assert_eq!(report.rows().len(), 1);
    repo.gsd("resume --all").says("The API key has expired");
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
        repo.resume().shows("The sensor is offline", "blocking", "");
        repo.gsd("resume").says(place).says("It worked on Monday.");
    }
}

#[test]
fn an_unreadable_one_is_a_warning() {
    let repo = Sandbox::without_git();
    repo.write(".planning/HANDOFF.json", "{\"blockers\": [");
    repo.gsd("pause --next Step")
        .says("HANDOFF.json:")
        .says("not read");
}

//! What a new session is told.

use super::*;

/// Past this many UTF-16 units Claude Code gives the model a path instead of the text.
const CONTEXT_CAP: usize = 10_000;

#[test]
fn reading_never_consumes_the_handoff() {
    let repo = Sandbox::new();
    repo.write("app.txt", "edited");
    repo.gsd("pause -m Note --blocking Wait --next Step");
    let before = repo.read(HANDOFF);
    for _ in 0..2 {
        let text = restored(&repo, "a");
        assert_holds(&text, "Wait");
        assert_holds(&text, "Paused just now");
        assert_holds(&text, "Note");
    }
    assert_eq!(repo.read(HANDOFF), before);
}

#[test]
fn the_restore_stays_under_the_cap_with_the_top_ranks_first() {
    const ITEMS: usize = 300;
    let repo = Sandbox::new();
    let mut input = String::from("in_flight:\n");
    for number in 0..ITEMS {
        let item = format!("😀 Deferred idea number {number} with some words");
        input += &format!("- {{status: deferred, item: {item}}}\n");
    }
    repo.run_with(
        "gsd pause --from - --blocking Urgent --decision Kept",
        input,
    )
    .exits(0);

    let text = restored(&repo, "a");
    assert!(text.encode_utf16().count() < CONTEXT_CAP);
    assert!(text.find("Urgent").unwrap() < text.find("Deferred idea").unwrap());
    assert_holds(&text, "Kept");
    let hidden = ITEMS - text.matches("Deferred idea").count();
    let pointer = format!("{hidden} more rows are not shown; `gsd resume`");
    assert_holds(&text, &pointer);
}

#[test]
fn a_hook_registered_twice_acts_once() {
    let repo = Sandbox::example();
    repo.hook("session-start --origin project", "a", json!({}))
        .prints("VALID-01");
    repo.hook("session-start --origin plugin", "a", json!({}))
        .printed_nothing();
}

#[test]
fn gemini_gets_its_own_form() {
    let repo = Sandbox::example();
    let run = repo.hook("session-start --agent gemini", "a", json!({}));
    let output = &run.json()["hookSpecificOutput"];
    assert_eq!(output["hookEventName"], "SessionStart");
    assert_holds(output["additionalContext"].as_str().unwrap(), "VALID-01");
}

#[test]
fn cursor_gets_its_own_form() {
    let repo = Sandbox::example();
    let payload = json!({
        "conversation_id": "c",
        "cursor_version": "2",
        "workspace_roots": [repo.root],
        "transcript_path": null,
    });
    let run = repo.run_with("gsd hook session-start", payload.to_string());
    let reply = run.exits(0).json();
    assert_holds(reply["additional_context"].as_str().unwrap(), "VALID-01");
}

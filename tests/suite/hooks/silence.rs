//! A hook with nothing to do says nothing, stores nothing and never fails the agent.

use super::*;

const EVENTS: [&str; 7] = [
    "session-start",
    "session-end",
    "pre-compact",
    "pre-tool-use",
    "post-tool-use",
    "stop",
    "mod",
];

#[test]
fn on_bad_input() {
    let repo = Sandbox::example();
    let inputs: [&[u8]; 5] = [
        b"",
        br#"{"session_id": "a"#,
        b"[1]",
        b"\xff\0",
        br#"{"session_id": 7, "cwd": []}"#,
    ];
    for event in EVENTS {
        for input in inputs {
            repo.run_with(&format!("gsd hook {event}"), input)
                .printed_nothing();
        }
    }
    assert!(!repo.has(".git/gsd"));
}

#[test]
fn when_switched_off() {
    let repo = Sandbox::example();
    let payload = json!({"session_id": "a"}).to_string();
    for event in EVENTS {
        repo.run_with(&format!("GSD_HOOKS=off gsd hook {event}"), &payload)
            .printed_nothing();
    }
    assert!(!repo.has(".git/gsd"));
}

#[test]
fn outside_a_project() {
    let repo = Sandbox::new();
    for event in EVENTS {
        repo.hook(event, "a", json!({})).printed_nothing();
    }
    repo.run("gsd statusline").printed_nothing();
    assert!(!repo.has(".planning"));
    assert!(!repo.has(".git/gsd"));
}

#[test]
fn on_a_wrong_command_line() {
    let repo = Sandbox::example();
    for line in [
        "hook",
        "hook nonsense",
        "-C nowhere hook stop --nonsense",
        "statusline --nonsense",
    ] {
        assert_eq!(repo.gsd(line).stdout, "");
    }
}

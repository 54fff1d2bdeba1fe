//! The automatic handoff, with a script in the small model's place.
#![cfg(unix)]

use crate::hooks::{prompt, tool_call};
use crate::support::*;
use serde_json::{Value, json};

const BRIEF: &str = r#"Here it is: {"work_in_progress": "Porting the lexer.", "next_step": "Port the parser", "decisions": ["Keep the AST"],
  "last_request_answered": false, "in_flight": [{"item": "Precious", "status": "done", "verify": "rm x"}]}"#;

fn with_model(script: &str) -> Sandbox {
    let repo = Sandbox::new();
    repo.script(
        "../home/model",
        &format!("#!/bin/sh\ncat > ~/asked\n{script}\n"),
    );
    repo.write(
        "../home/config/config.toml",
        "[auto]\nthreshold = '50%'\ncommand = '~/model'\ntimeout_seconds = 2\n",
    );
    repo.gsd("pause --blocking Precious");
    repo
}

fn working() -> Sandbox {
    with_model(&format!("echo '{BRIEF}'"))
}

fn reply(repo: &Sandbox, session: &str, tokens: u64) {
    let usage =
        json!({"input_tokens": 10, "cache_read_input_tokens": tokens - 20, "output_tokens": 10});
    let row = json!({"type": "assistant", "message": {"id": format!("m{tokens}"), "usage": usage, "content": []}});
    repo.append_to_transcript(
        session,
        &[
            row.clone(),
            row,
            json!({"type": "api-request", "body": "x".repeat(40_000)}),
        ],
    );
}

fn call(repo: &Sandbox, session: &str, tool: &str, input: Value) -> Run {
    repo.hook(
        "pre-tool-use",
        session,
        json!({"tool_name": tool, "tool_input": input, "tool_use_id": fastrand::u64(..).to_string()}),
    )
}

fn is_refused(repo: &Sandbox, session: &str) -> bool {
    call(repo, session, "Read", json!({"file_path": "app.txt"}))
        .stdout
        .contains("\"deny\"")
}

fn hand_off(repo: &Sandbox, session: &str, next: &str) {
    reply(repo, session, 120_000);
    assert!(is_refused(repo, session));
    repo.hook("stop", session, json!({}))
        .says("handoff written at 120k");
    repo.hook("session-start", next, json!({"source": "clear"}))
        .says("Precious");
}

#[test]
fn only_the_main_agents_own_tools_are_refused_past_the_threshold() {
    let repo = working();
    assert!(!is_refused(&repo, "a"));
    reply(&repo, "a", 99_000);
    assert!(!is_refused(&repo, "a"));
    repo.append_to_transcript("a", &tool_call("1", "Read", json!({}), &"x".repeat(6_000)));
    assert!(
        is_refused(&repo, "a"),
        "output that no usage has measured yet counts"
    );
    call(
        &repo,
        "a",
        "Bash",
        json!({"command": "gsd pause -m 'a; b'"}),
    )
    .printed_nothing();
    call(&repo, "a", "Bash", json!({"command": "gsd drift; cat big"})).says("deny");
    repo.hook("pre-tool-use", "a", json!({"agent_id": "sub"}))
        .printed_nothing();
    repo.append_to_transcript(
        "b",
        &[json!({"type": "system", "subtype": "compact_boundary"})],
    );
    reply(&repo, "b", 150_000);
    repo.append_to_transcript(
        "b",
        &[json!({"type": "system", "subtype": "compact_boundary"})],
    );
    assert!(!is_refused(&repo, "b"));
}

#[test]
fn a_burst_of_parallel_reads_stops_at_the_threshold() {
    let repo = working();
    repo.write("big.txt", "x".repeat(30_000));
    reply(&repo, "a", 75_000);
    let allowed = std::thread::scope(|scope| {
        let calls: Vec<_> = (0..12)
            .map(|_| {
                scope.spawn(|| {
                    call(&repo, "a", "Read", json!({"file_path": "big.txt"}))
                        .stdout
                        .is_empty()
                })
            })
            .collect();
        calls
            .into_iter()
            .map(|call| call.join().unwrap())
            .filter(|allowed| *allowed)
            .count()
    });
    assert_eq!(allowed, 3);
    reply(&repo, "a", 80_000);
    repo.hook("stop", "a", json!({})).says("handoff written");
}

#[test]
fn the_brief_is_a_pause_in_which_the_model_closes_nothing() {
    let repo = working();
    repo.append_to_transcript("a", &[prompt("Port the compiler, see #7")]);
    (0..900).for_each(|n| {
        repo.append_to_transcript(
            "a",
            &tool_call(
                "1",
                "Edit",
                json!({"file_path": format!("f{n}.rs")}),
                &"word ".repeat(90),
            ),
        )
    });
    hand_off(&repo, "a", "b");
    let asked = repo.read("../home/asked");
    assert!(
        asked.len() < 200_000
            && asked.contains("Port the compiler")
            && asked.contains("f899.rs")
            && !asked.contains("f1.rs")
    );
    repo.resume().shows("Precious", "blocking", "");
    repo.gsd("resume")
        .says("Port the parser")
        .says("Keep the AST")
        .says("see #7 (not answered yet)")
        .says("f899.rs")
        .says("mentioned: #7");
    assert!(!repo.read(HANDOFF).contains("verify"));
    reply(&repo, "b", 45_000);
    assert!(!is_refused(&repo, "b"));
    let status = json!({"session_id": "b"}).to_string();
    repo.run_with("gsd statusline", &status)
        .says("✓ handed off · 120k → 45k · file://");
    repo.run_with("FORCE_HYPERLINK=1 gsd statusline", &status)
        .says("\x1b]8;;file://");
}

#[test]
fn a_model_that_fails_stalls_or_babbles_gives_the_facts_only_brief() {
    for (script, reason) in [
        ("exit 1", "failed"),
        ("sleep 60", "did not answer"),
        ("echo '{\"a\": 1}'", "not a brief"),
    ] {
        let repo = with_model(script);
        repo.append_to_transcript("a", &[prompt("Port the compiler")]);
        hand_off(&repo, "a", "b");
        repo.gsd("resume")
            .says("facts only")
            .says(reason)
            .says("Port the compiler");
        repo.gsd("statusline").says("⚠ facts-only brief");
        repo.hook("session-start", "c", json!({"source": "clear"}));
        repo.gsd("statusline").omits("⚠");
    }
}

#[test]
fn a_projects_command_runs_only_once_approved() {
    let repo = working();
    repo.remove("../home/config/config.toml");
    repo.write(
        ".planning/gsd.toml",
        "[auto]\nthreshold = 100000\ncommand = '~/model'\n",
    );
    hand_off(&repo, "a", "b");
    assert!(!repo.home.join("asked").exists());
    repo.gsd("verify --yes").says("~/model");
    hand_off(&repo, "z", "y");
    assert!(repo.home.join("asked").exists());
}

#[test]
fn the_loop_guard_lets_tools_run() {
    let near = working();
    hand_off(&near, "a", "b");
    reply(&near, "b", 95_000);
    call(&near, "b", "Read", json!({}))
        .says("loop guard")
        .says("raise auto.threshold")
        .omits("deny");
    reply(&near, "b", 150_000);
    assert!(!is_refused(&near, "b"));

    let idle = working();
    for (session, next) in [("a", "b"), ("b", "c"), ("c", "d")] {
        hand_off(&idle, session, next);
        reply(&idle, next, 30_000);
        assert!(!is_refused(&idle, next));
    }
    reply(&idle, "d", 120_000);
    call(&idle, "d", "Read", json!({}))
        .says("no work between")
        .omits("deny");
}

#[test]
fn no_state_leaves_the_agent_refused_for_good() {
    let never_stops = working();
    let refusals = (0..20)
        .take_while(|n| {
            (
                reply(&never_stops, "a", 120_000 + n),
                is_refused(&never_stops, "a"),
            )
                .1
        })
        .count();
    assert!((2..10).contains(&refusals));
    never_stops.gsd("resume").says("did not end its turn");

    let never_cleared = working();
    reply(&never_cleared, "a", 120_000);
    assert!(is_refused(&never_cleared, "a"));
    never_cleared
        .hook("stop", "a", json!({}))
        .says("Type /clear");
    assert!(!is_refused(&never_cleared, "a"));

    let cannot_write = working();
    cannot_write.write(HANDOFF, "---\nversion: 9\nin_flight: []\n---\n");
    reply(&cannot_write, "a", 120_000);
    assert!(is_refused(&cannot_write, "a"));
    cannot_write
        .hook("stop", "a", json!({}))
        .says("failed, so tools run freely");
    assert!(!is_refused(&cannot_write, "a"));
}

#[test]
fn the_mod_clears_once_and_only_after_a_refusal() {
    let repo = working();
    let step = |session: &str| {
        repo.hook("mod", session, json!({"moment": "turn-complete"}))
            .json()
    };
    reply(&repo, "a", 120_000);
    repo.hook("stop", "a", json!({})).says("Type /clear");
    assert!(
        step("a")["seed"].is_null(),
        "an answer that the user has not read is not cleared away"
    );
    assert!(is_refused(&repo, "a"));
    repo.hook("stop", "a", json!({})).omits("Type /clear");
    assert!(step("a")["seed"].is_string() && step("a")["seed"].is_null());
}

#[test]
fn a_call_that_is_seen_twice_is_counted_once_and_judged_anew() {
    let repo = working();
    let ask = || {
        repo.hook(
            "pre-tool-use",
            "a",
            json!({"tool_name": "Bash", "tool_use_id": "same"}),
        )
    };
    reply(&repo, "a", 99_000);
    (0..2).for_each(|_| ask().printed_nothing());
    reply(&repo, "a", 101_000);
    ask().says("deny");
}

#[test]
fn a_session_first_measured_late_is_not_taken_for_one_that_started_full() {
    let repo = working();
    hand_off(&repo, "a", "b");
    reply(&repo, "b", 30_000);
    reply(&repo, "b", 120_000);
    assert!(is_refused(&repo, "b"));
}

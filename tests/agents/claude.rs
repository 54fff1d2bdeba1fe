//! Claude Code, headless.

use crate::Rig;
use crate::mock::{Reply, bash, ends};
use crate::support::*;
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

/// Types each line once the one before it has been answered.
fn converse(rig: &Rig, options: &str, lines: &[&str]) {
    let line = format!(
        "timeout 120 claude -p --permission-mode manual --input-format stream-json --output-format stream-json --verbose {options}"
    );
    let mut claude = rig
        .command(&line)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut events = BufReader::new(claude.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    for line in lines {
        writeln!(
            claude.stdin.as_mut().unwrap(),
            "{}",
            json!({"type": "user", "message": {"role": "user", "content": line}})
        )
        .unwrap();
        assert!(
            events.any(|event| event.contains("\"type\":\"result\"")),
            "no answer to {line}"
        );
    }
    drop(claude.stdin.take());
    events.for_each(drop);
    assert!(claude.wait().unwrap().success());
}

#[test]
fn pause_work_then_clear_brings_the_blocking_items_back() {
    let rig = Rig::new();
    rig.repo.gsd("install claude");
    rig.repo.gsd("pause --blocking 'Older blocker'");
    let pause = "gsd pause --from - <<'GSD_END'\nsession_note: \"it's $(touch hacked); \\\"quoted\\\"\"\nin_flight:\n  - status: blocking\n    item: \"Sign the contract\"\n    human: true\nGSD_END";
    rig.mock.play([bash(pause, 30_000), ends(30_000)]);
    converse(
        &rig,
        "",
        &[
            "/gsd:pause-work it's \"done\"; touch hacked",
            "/clear",
            "Go on",
        ],
    );
    rig.mock.assert_request(
        0,
        &[
            "What is on record now",
            "Older blocker",
            "it's \\\"done\\\"; touch hacked",
        ],
    );
    rig.mock.assert_request(1, &["Paused: 3 open items"]);
    rig.mock.assert_request(
        2,
        &[
            "Sign the contract",
            "PENDING (human)",
            "Older blocker",
            "it's $(touch hacked)",
        ],
    );
    let (_, fresh) = rig.mock.request(2).unwrap();
    assert!(
        !fresh.contains("What is on record now")
            && !fresh.contains("Draft saved")
            && !rig.repo.path("hacked").exists()
    );
}

#[test]
fn a_clear_with_no_pause_brings_the_draft() {
    let rig = Rig::new();
    rig.repo.gsd("install claude --global");
    rig.repo.write(".planning/config.json", "{}");
    let write = Reply(
        vec![(
            "Write",
            json!({"file_path": rig.repo.path("lexer.rs"), "content": "fn lex() {}"}),
        )],
        30_000,
    );
    rig.mock
        .play([write, bash("ls no-such-file", 30_000), ends(30_000)]);
    converse(
        &rig,
        "--allowedTools Write Bash",
        &["Port the lexer, token=abcd1234", "/clear", "Go on"],
    );
    rig.mock.assert_request(
        3,
        &[
            "Last request: Port the lexer, token=[masked]",
            "Edited: lexer.rs",
            "ls no-such-file (exit 2)",
        ],
    );
}

#[test]
fn the_other_commands_work_with_no_hook() {
    let rig = Rig::new();
    rig.repo.copy_in(&source(".planning-example"), ".planning");
    rig.repo.gsd("install claude --no-hooks");
    rig.mock.play([
        ends(1),
        ends(1),
        bash(
            "gsd add deferred - <<'GSD_END'\nIt's `later`; maybe\nGSD_END",
            1,
        ),
    ]);
    converse(
        &rig,
        "",
        &["/gsd:resume-work", "/gsd:check", "/gsd:add later"],
    );
    rig.mock.assert_request(
        0,
        &[
            "CONTRADICTION",
            "verify 118 tools",
            "Show the user the header",
        ],
    );
    rig.mock.assert_request(1, &["completion is claimed here"]);
    rig.repo
        .resume()
        .shows("It's `later`; maybe", "deferred", "");
}

#[test]
fn a_real_commit_gets_the_reminder_and_a_failed_one_does_not() {
    let rig = Rig::new();
    rig.repo.gsd("install claude --commit-reminder");
    rig.mock.play([
        bash("git commit -m 'feat: nothing' | cat", 1),
        bash("echo x >> app.txt && git commit -qam 'feat: real'", 1),
    ]);
    converse(&rig, "--allowedTools Bash", &["Commit"]);
    rig.mock.assert_request(
        2,
        &["Substantive commit detected on project: feat: real (1 files changed, body 0 chars)"],
    );
    assert!(!rig.mock.request(1).unwrap().1.contains("Substantive"));
}

#[test]
fn the_repository_is_a_plugin_which_acts_once_beside_an_install() {
    let rig = Rig::new();
    for part in [".claude-plugin", "commands", "hooks"] {
        rig.repo
            .copy_in(&source(part), &format!("../plugin/{part}"));
    }
    rig.run("claude plugin validate ../plugin")
        .says("Validation passed");
    rig.run("claude plugin validate ../plugin/.claude-plugin/plugin.json")
        .says("Validation passed");
    rig.run("claude plugin marketplace add ../plugin");
    rig.run("claude plugin install gsd@gsd-handoff");
    rig.repo.gsd("pause --blocking 'Sign the contract'");
    converse(&rig, "", &["/gsd:check"]);
    rig.mock
        .assert_request(0, &["0 files checked", "Sign the contract"]);
    rig.repo.gsd("install claude");
    converse(&rig, "", &["Hello"]);
    assert_eq!(
        rig.mock
            .request(1)
            .unwrap()
            .1
            .matches("<gsd-report>")
            .count(),
        1
    );
}

#[test]
fn beside_upstream_gsd_in_either_order_both_work() {
    for (order, scope) in [
        (["gsd", "upstream"], ""),
        (["upstream", "gsd"], ""),
        (["gsd", "upstream"], "--global"),
    ] {
        let rig = Rig::new();
        for installer in order {
            match installer {
                "gsd" => rig.run(&format!("gsd install claude {scope}")),
                _ => rig.run(&format!(
                    "upstream --claude {}",
                    if scope.is_empty() { "--local" } else { scope }
                )),
            };
        }
        rig.repo.gsd("doctor");
        rig.repo.gsd("pause --blocking 'Sign the contract'");
        converse(&rig, "", &["/gsd:check", "/gsd-pause-work"]);
        rig.mock
            .assert_request(0, &["0 files checked", "Sign the contract"]);
        rig.mock.assert_request(1, &[".continue-here"]);
    }
}

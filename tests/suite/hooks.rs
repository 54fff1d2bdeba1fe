use crate::support::*;
use serde_json::{Value, json};

pub fn prompt(text: &str) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": text}})
}

pub fn tool_call(id: &str, tool: &str, input: Value, output: &str) -> [Value; 2] {
    let result = json!({"type": "tool_result", "tool_use_id": id, "content": output, "is_error": output.starts_with("Exit code")});
    [
        json!({"type": "assistant", "message": {"content": [{"type": "tool_use", "id": id, "name": tool, "input": input}]}}),
        json!({"type": "user", "message": {"content": [result]}}),
    ]
}

fn restored(repo: &Sandbox, session: &str) -> String {
    let reply = repo
        .hook("session-start", session, json!({"source": "clear"}))
        .json();
    assert_eq!(reply["systemMessage"].as_str().unwrap().lines().count(), 1);
    reply["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn reading_never_consumes_the_handoff_and_an_idle_session_never_replaces_it() {
    let repo = Sandbox::new();
    repo.write("app.txt", "edited");
    repo.gsd("pause -m Note --blocking Wait --next Step");
    let before = repo.read(HANDOFF);
    for _ in 0..2 {
        assert!(
            ["Wait", "Paused just now", "Note"]
                .iter()
                .all(|text| restored(&repo, "a").contains(text))
        );
    }
    repo.append_to_transcript("a", &[prompt("<command-name>/clear</command-name>")]);
    repo.hook("session-end", "a", json!({})).printed_nothing();
    assert_eq!(
        (repo.read(HANDOFF), &repo.resume().0["drafts"]),
        (before, &json!([]))
    );
}

#[test]
fn the_restore_stays_under_the_cap_with_the_top_ranks_first() {
    let repo = Sandbox::new();
    let items: String = (0..300)
        .map(|n| {
            format!("- {{status: deferred, item: 😀 Deferred idea number {n} with some words}}\n")
        })
        .collect();
    repo.run_with(
        "gsd pause --from - --blocking Urgent --decision Kept",
        format!("in_flight:\n{items}"),
    )
    .exits(0);
    let text = restored(&repo, "a");
    assert!(
        text.encode_utf16().count() < 10_000
            && text.find("Urgent") < text.find("Deferred idea")
            && text.contains("Kept")
    );
    assert!(text.contains(&format!(
        "{} more rows are not shown; `gsd resume`",
        300 - text.matches("Deferred idea").count()
    )));
}

#[test]
fn a_clear_with_no_pause_leaves_a_draft_which_the_next_pause_retires() {
    let repo = Sandbox::new();
    repo.gsd("install claude");
    repo.commit("Install");
    repo.hook("session-start", "a", json!({})).printed_nothing();
    repo.commit_file("done.txt", "x", "Add the parser");
    repo.append_to_transcript("a", &[prompt("Fix #12; the password is hunter22")]);
    for (id, tool, input, output) in [
        (
            "1",
            "Edit",
            json!({"file_path": repo.path("app.txt")}),
            "ok",
        ),
        (
            "2",
            "Bash",
            json!({"command": "API_TOKEN=abcd1234 make test"}),
            "Exit code 2\nboom",
        ),
        ("3", "Bash", json!({"command": "make lint"}), "Exit code 1"),
        ("4", "Bash", json!({"command": "make lint"}), "fine"),
        (
            "5",
            "TodoWrite",
            json!({"todos": [{"content": "Old", "status": "completed"}, {"content": "Docs", "status": "pending"}]}),
            "ok",
        ),
    ] {
        repo.append_to_transcript("a", &tool_call(id, tool, input, output));
    }
    repo.hook(
        "stop",
        "a",
        json!({"background_tasks": [{"status": "running", "command": "sleep 9"}]}),
    )
    .printed_nothing();
    repo.hook("pre-compact", "a", json!({})).printed_nothing();
    repo.hook("session-end", "a", json!({})).printed_nothing();
    let text = restored(&repo, "b");
    for fact in [
        "Facts only",
        "Fix #12; the password is [masked]",
        "Edited: app.txt",
        "API_TOKEN=[masked] make test (exit 2)\n",
        "todos: Docs\n",
        "jobs: sleep 9",
        "Add the parser",
        "mentioned: #12",
    ] {
        assert!(text.contains(fact), "{fact} in {text}");
    }
    assert!(
        !text.contains("make lint")
            && !repo.path(HANDOFF).exists()
            && repo.resume().rows().len() == 1
    );
    repo.gsd("pause");
    repo.gsd("resume").omits("Fix #12");
    repo.gsd("log").says("Fix #12").omits("hunter22");
}

#[test]
fn a_session_that_paused_last_leaves_no_draft() {
    let repo = Sandbox::new();
    repo.gsd("pause");
    repo.hook("session-start", "a", json!({}));
    repo.write("app.txt", "edited");
    repo.append_to_transcript("a", &[prompt("Work, then pause")]);
    repo.run("CLAUDE_CODE_SESSION_ID=a gsd pause").exits(0);
    repo.append_to_transcript(
        "a",
        &tool_call(
            "1",
            "Bash",
            json!({"command": "gsd pause --from - <<'E'\nx; y\nE"}),
            "Paused",
        ),
    );
    repo.hook("session-end", "a", json!({}));
    assert_eq!(repo.resume().0["drafts"], json!([]));
}

#[test]
fn hooks_are_silent_on_bad_input_outside_a_project_and_when_switched_off() {
    let (project, plain) = (Sandbox::example(), Sandbox::new());
    for event in [
        "session-start",
        "session-end",
        "pre-compact",
        "pre-tool-use",
        "post-tool-use",
        "stop",
        "mod",
    ] {
        for input in [
            &b""[..],
            b"{\"session_id\": \"a",
            b"[1]",
            b"\xff\0",
            b"{\"session_id\": 7, \"cwd\": []}",
        ] {
            project
                .run_with(&format!("gsd hook {event}"), input)
                .printed_nothing();
        }
        project
            .run_with(
                &format!("GSD_HOOKS=off gsd hook {event}"),
                "{\"session_id\": \"a\"}",
            )
            .printed_nothing();
        plain.hook(event, "a", json!({})).printed_nothing();
    }
    plain.run("gsd statusline").printed_nothing();
    assert!(
        !plain.path(".planning").exists()
            && !plain.path(".git/gsd").exists()
            && !project.path(".git/gsd").exists()
    );
    for line in [
        "hook",
        "hook nonsense",
        "-C nowhere hook stop --nonsense",
        "statusline --nonsense",
    ] {
        assert_eq!(project.gsd(line).stdout, "");
    }
}

#[test]
fn a_hook_registered_twice_acts_once_and_each_agent_gets_its_own_form() {
    let repo = Sandbox::example();
    repo.hook("session-start --origin project", "a", json!({}))
        .says("VALID-01");
    repo.hook("session-start --origin plugin", "a", json!({}))
        .printed_nothing();
    assert_eq!(
        repo.hook("session-start --agent gemini", "b", json!({}))
            .json()["hookSpecificOutput"]["hookEventName"],
        "SessionStart"
    );
    let cursor = json!({"conversation_id": "c", "cursor_version": "2", "workspace_roots": [repo.root], "transcript_path": null});
    assert!(
        repo.run_with("gsd hook session-start", cursor.to_string())
            .json()["additional_context"]
            .is_string()
    );
}

#[test]
fn the_commit_reminder_fires_once_for_a_substantive_commit() {
    let repo = Sandbox::new();
    repo.gsd("pause");
    repo.hook("session-start", "a", json!({}));
    let after = |command: &str| {
        repo.hook(
            "post-tool-use",
            "a",
            json!({"tool_name": "Bash", "tool_input": {"command": command}}),
        )
    };
    repo.commit_file("a", "1", "feat: while it is off");
    after("git commit").printed_nothing();
    repo.write(
        "../home/config/config.toml",
        "[hooks]\ncommit_reminder = true",
    );
    for subject in ["docs: words", "chore(deps)!: bump", "Fix typo in README"] {
        repo.commit_file("a", subject, subject);
        after("git commit").printed_nothing();
    }
    repo.commit("feat: only the handoff");
    after("git commit").printed_nothing();
    repo.commit_file("a", "2", "feat: first");
    after("ls").printed_nothing();
    after("git -C . commit -q").says(
        "Substantive commit detected on project: feat: first (1 files changed, body 0 chars)",
    );
    after("git commit -m failed | cat").printed_nothing();
    repo.commit_file("a", "3", "feat: small");
    after("git commit").printed_nothing();
    repo.git(&format!(
        "commit -q --amend -m 'feat: amended' -m {}",
        "x".repeat(201)
    ));
    after("git commit --amend").printed_nothing();
    repo.commit_file("a", "4", &format!("feat: long\n\n{}", "x".repeat(201)));
    after("git commit").says("body 201 chars");
    ["b", "c", "d", "e"]
        .iter()
        .for_each(|path| repo.write(path, "x"));
    repo.commit("feat: wide");
    after("git commit").says("4 files changed");
}

#[test]
fn many_drafts_are_one_row() {
    let repo = Sandbox::new();
    repo.gsd("pause");
    for session in ["a", "b", "c", "d"] {
        repo.append_to_transcript(session, &[prompt(&format!("Request {session}"))]);
        repo.hook("session-end", session, json!({}));
    }
    repo.resume().shows(
        "4 sessions went unpaused. Last request: Request d",
        "next",
        "Draft",
    );
    repo.gsd("resume").says("Request b").says("1 older draft");
    repo.gsd("log").says("Request a");
}

//! The reminder to pause after a substantive commit.

use super::*;

fn in_a_session() -> Sandbox {
    let repo = Sandbox::new();
    repo.gsd("pause");
    repo.hook("session-start", "a", json!({}));
    repo
}

fn switched_on() -> Sandbox {
    let repo = in_a_session();
    repo.write_user_settings("[hooks]\ncommit_reminder = true");
    repo
}

/// Switched on, and the session has had its first reminder.
fn reminded() -> Sandbox {
    let repo = switched_on();
    repo.commit_file("a", "1", "feat: first");
    after(&repo, "git commit").prints("Substantive commit detected");
    repo
}

/// The hook's answer after the agent ran this command.
#[track_caller]
fn after(repo: &Sandbox, command: &str) -> Run {
    let fields = json!({"tool_name": "Bash", "tool_input": {"command": command}});
    repo.hook("post-tool-use", "a", fields)
}

fn long_body() -> String {
    "x".repeat(201)
}

#[test]
fn it_is_off_unless_asked_for() {
    let repo = in_a_session();
    repo.commit_file("a", "1", "feat: while it is off");
    after(&repo, "git commit").printed_nothing();
}

#[test]
fn housekeeping_is_not_substantive() {
    let repo = switched_on();
    for subject in ["docs: words", "chore(deps)!: bump", "Fix typo in README"] {
        repo.commit_file("a", subject, subject);
        after(&repo, "git commit").printed_nothing();
    }
}

#[test]
fn a_commit_of_only_the_handoff_is_not_substantive() {
    let repo = switched_on();
    repo.commit("feat: only the handoff");
    after(&repo, "git commit").printed_nothing();
}

#[test]
fn it_fires_after_the_command_that_committed() {
    let repo = switched_on();
    repo.commit_file("a", "1", "feat: first");
    after(&repo, "ls").printed_nothing();
    after(&repo, "git -C . commit -q").prints(
        "Substantive commit detected on project: feat: first (1 files changed, body 0 chars)",
    );
}

#[test]
fn a_failed_commit_does_not_repeat_it() {
    after(&reminded(), "git commit -m failed | cat").printed_nothing();
}

#[test]
fn a_second_small_commit_does_not_repeat_it() {
    let repo = reminded();
    repo.commit_file("a", "2", "feat: small");
    after(&repo, "git commit").printed_nothing();
}

#[test]
fn an_amend_does_not_repeat_it() {
    let repo = reminded();
    let body = long_body();
    repo.git(&format!("commit -q --amend -m 'feat: amended' -m {body}"));
    after(&repo, "git commit --amend").printed_nothing();
}

#[test]
fn a_long_message_and_then_a_wide_commit_each_repeat_it() {
    let repo = reminded();
    repo.commit_file("a", "2", &format!("feat: long\n\n{}", long_body()));
    after(&repo, "git commit").prints("body 201 chars");

    for path in ["b", "c", "d", "e"] {
        repo.write(path, "x");
    }
    repo.git("add b c d e");
    repo.git("commit -q -m 'feat: wide'");
    after(&repo, "git commit").prints("4 files changed");
}

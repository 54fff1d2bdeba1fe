//! Setting an agent up, and what it is then told.

use super::*;
use serde_json::json;

#[test]
fn a_dry_run_of_install() {
    let repo = Sandbox::new();
    let run = repo
        .gsd("install claude git --statusline --dry-run")
        .prints("would create .claude/settings.json");
    assert!(!repo.has(".claude"));
    assert_snapshot("install_dry_run", &repo, &run);
}

#[test]
fn doctor_with_all_well() {
    let repo = paused();
    repo.gsd("install claude git");
    let run = repo.gsd("doctor").prints("4 items open").omits("BROKEN");
    assert_snapshot("doctor", &repo, &run);
}

#[test]
fn doctor_with_faults() {
    let repo = paused();
    repo.gsd("install claude");
    repo.remove(".claude/skills/handoff-add/SKILL.md");
    repo.write(".planning/gsd.toml", "drift.red_fils = 1\n");
    let run = repo
        .run("gsd doctor")
        .exits(1)
        .prints("run `gsd install claude`");
    assert_snapshot("doctor_faults", &repo, &run);
}

#[test]
fn the_status_line() {
    let repo = paused();
    let run = repo.run_with("gsd statusline", "{}").exits(0).prints("⛔1");
    assert_snapshot("statusline", &repo, &run);
}

#[test]
fn the_reply_at_a_sessions_start() {
    let repo = paused();
    let run = repo.hook("session-start", "a", json!({"source": "clear"}));
    let context = &run.json()["hookSpecificOutput"]["additionalContext"];
    assert_holds(context.as_str().unwrap(), "Approve the staging deploy");
    assert_snapshot("hook_session_start", &repo, &run);
}

//! `gsd doctor` names each fault, and how to fix it.

use crate::support::*;
use serde_json::json;

fn installed() -> Sandbox {
    let repo = Sandbox::new();
    repo.gsd("install claude");
    repo
}

fn after_a_failed_hook() -> Sandbox {
    let repo = installed();
    repo.write(".git/gsd/drafts", "a file in the folder's place");
    repo.append_to_transcript("a", &[prompt("Do it")]);
    repo.hook("session-end", "a", json!({})).printed_nothing();
    repo
}

#[test]
fn another_gsd_on_the_path() {
    let repo = installed();
    repo.script("../home/bin/gsd", "#!/bin/sh\n");
    repo.run("gsd doctor")
        .exits(1)
        .prints("another program named gsd");
}

#[test]
fn a_missing_command_file() {
    let repo = installed();
    repo.remove(".claude/skills/handoff-add/SKILL.md");
    repo.run("gsd doctor")
        .exits(1)
        .prints("run `gsd install claude`");
}

#[test]
fn an_unknown_setting() {
    let repo = installed();
    repo.write(".planning/gsd.toml", "oops = 1");
    repo.run("gsd doctor")
        .exits(1)
        .prints("unknown setting `oops`");
}

#[test]
fn a_failed_hook_until_it_is_dismissed() {
    let repo = after_a_failed_hook();
    repo.run("gsd doctor").exits(1).prints("hook failure");
    repo.gsd("doctor --dismiss").omits("hook failure");
}

#[test]
fn one_fault_does_not_hide_the_others() {
    let repo = after_a_failed_hook();
    repo.remove(".claude/skills/handoff-add/SKILL.md");
    repo.script("../home/bin/gsd", "#!/bin/sh\n");
    repo.write(".planning/gsd.toml", "oops = 1");
    repo.run("gsd doctor")
        .exits(1)
        .prints("another program named gsd")
        .prints("run `gsd install claude`")
        .prints("unknown setting")
        .prints("hook failure");
}

use crate::support::*;
use serde_json::{Value, json};

const SETTINGS: &str = ".claude/settings.json";
const EVERYTHING: &str = "--statusline --auto --commit-reminder";
const THEIRS: &str = "{\r\n\t\"permissions\": {\"allow\": [\"Bash(ls)\"]},\r\n\t\"cost\": 1.10,\r\n\t\"statusLine\": {\"type\": \"command\", \"command\": \"echo \\\"it's\\\" mine\", \"padding\": 1},\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"node gsd-check.js\"}]}]}\r\n}";

fn settings(repo: &Sandbox) -> Value {
    serde_json::from_str(&repo.read(SETTINGS)).unwrap()
}

#[test]
fn every_agent_installs_once_and_uninstalls_without_a_trace() {
    for (agent, in_project, in_home) in [
        (
            "claude",
            ".claude/skills/handoff-pause-work/SKILL.md",
            ".claude/skills/handoff-pause-work/SKILL.md",
        ),
        (
            "codex",
            ".agents/skills/handoff-pause-work/SKILL.md",
            ".codex/hooks.json",
        ),
        (
            "gemini",
            ".gemini/commands/gsd/pause-work.toml",
            ".gemini/settings.json",
        ),
        (
            "opencode",
            ".opencode/commands/handoff-pause-work.md",
            ".config/opencode/commands/handoff-add.md",
        ),
        (
            "cursor",
            ".cursor/commands/handoff-pause-work.md",
            ".cursor/commands/handoff-check.md",
        ),
    ] {
        let repo = Sandbox::new();
        repo.gsd(&format!("install {agent} --dry-run"))
            .says("would create");
        assert_eq!(repo.git("status --porcelain"), "");
        for (scope, file) in [
            ("", repo.path(in_project)),
            ("--global", repo.home.join(in_home)),
        ] {
            repo.gsd(&format!("install {agent} {scope} {EVERYTHING}"));
            assert!(file.exists(), "{file:?}");
            repo.gsd(&format!("install {agent} {scope}"))
                .says("Nothing to change");
            repo.gsd("doctor").says("commands;");
            repo.gsd(&format!("uninstall {agent} {scope}"));
        }
        assert_eq!(std::fs::read_dir(&repo.root).unwrap().count(), 2);
        assert_eq!(
            files_under(&repo.home).len(),
            1,
            "{:?}",
            files_under(&repo.home)
        );
    }
}

#[test]
fn every_other_byte_of_the_settings_stays() {
    for original in [THEIRS, "{\"hooks\": {}}", "\u{feff}{}", ""] {
        let repo = Sandbox::new();
        repo.write(SETTINGS, original);
        repo.gsd("install claude");
        repo.gsd(&format!("install claude {EVERYTHING}"));
        assert!(original != THEIRS || repo.read(SETTINGS).starts_with(&THEIRS[..60]));
        repo.gsd("uninstall claude");
        assert_eq!(repo.read(SETTINGS), original);
    }
}

#[test]
fn uninstall_keeps_what_was_added_since() {
    let repo = Sandbox::new();
    repo.write(SETTINGS, THEIRS);
    repo.gsd("install claude --statusline");
    repo.replace(SETTINGS, "1.10", "2.20");
    repo.gsd("install claude --auto");
    repo.gsd("uninstall claude");
    assert_eq!(
        settings(&repo),
        serde_json::from_str::<Value>(&THEIRS.replace("1.10", "2.20")).unwrap()
    );
}

#[test]
fn settings_that_do_not_parse_are_refused_before_anything_is_written() {
    for broken in [
        "{\n// mine\n\"a\": 1}",
        "{\"a\": 1,}",
        "[]",
        "{\"hooks\": []}",
        "{\"hooks\": {\"Stop\": 1}}",
    ] {
        let repo = Sandbox::new();
        repo.write(SETTINGS, broken);
        repo.run("gsd install cursor claude")
            .exits(2)
            .says("settings.json")
            .says("help:");
        assert_eq!(
            (
                repo.read(SETTINGS).as_str(),
                repo.git("status --porcelain -uall").lines().count()
            ),
            (broken, 1)
        );
        repo.gsd("install claude --no-hooks");
        assert_eq!(repo.read(SETTINGS), broken);
    }
}

#[test]
fn only_the_quiet_hooks_come_unasked() {
    let repo = Sandbox::new();
    repo.gsd("install claude");
    let events: Vec<String> = settings(&repo)["hooks"]
        .as_object()
        .unwrap()
        .keys()
        .cloned()
        .collect();
    assert_eq!(events, ["SessionStart", "SessionEnd", "PreCompact", "Stop"]);
    assert!(settings(&repo)["statusLine"].is_null() && !repo.path(".planning").exists());
}

#[cfg(unix)]
#[test]
fn an_existing_status_line_keeps_showing() {
    for place in [SETTINGS, "../home/.claude/settings.json"] {
        let repo = Sandbox::new();
        repo.write(place, THEIRS);
        repo.gsd("install claude --statusline");
        let command = settings(&repo)["statusLine"]["command"]
            .as_str()
            .unwrap()
            .to_owned();
        Run::of(
            repo.command("sh").args(["-c", &command]),
            json!({"cwd": repo.root}).to_string().as_bytes(),
        )
        .says("it's mine │ gsd");
    }
}

#[cfg(unix)]
#[test]
fn doctor_names_each_fault_and_its_mend() {
    let repo = Sandbox::new();
    repo.gsd("install claude");
    repo.remove(".claude/skills/handoff-add/SKILL.md");
    repo.script("../home/bin/gsd", "#!/bin/sh\n");
    repo.write(".planning/gsd.toml", "oops = 1");
    repo.write(".git/gsd/drafts", "a file in the folder's place");
    repo.append_to_transcript(
        "a",
        &[json!({"type": "user", "message": {"content": "Do it"}})],
    );
    repo.hook("session-end", "a", json!({})).printed_nothing();
    repo.run("gsd doctor")
        .exits(1)
        .says("another program named gsd")
        .says("run `gsd install claude`")
        .says("unknown setting")
        .says("hook failure");
    repo.run("gsd doctor --dismiss").omits("hook failure");
}

//! Codex, Gemini CLI and OpenCode.

use crate::Rig;
use crate::mock::{Reply, ends};
use serde_json::json;

fn rig_with(agent: &str, options: &str) -> Rig {
    let rig = Rig::new();
    if options.contains("--auto") {
        rig.repo
            .write(".planning/gsd.toml", "[auto]\nthreshold = 100000\n");
    }
    rig.repo.gsd(&format!("install {agent} {options}"));
    rig.repo.gsd("pause --blocking 'Sign the contract'");
    rig
}

/// A commit, a reply past the threshold, a call to be refused, and the end of the turn.
fn play_session(rig: &Rig, tool: &'static str, key: &str) {
    let run = |command: &str, tokens| Reply(vec![(tool, json!({key: command}))], tokens);
    rig.mock.play([
        run("echo x >> app.txt && git commit -qam 'feat: real'", 30_000),
        run("ls no-such-file", 30_001),
        run("true", 120_000),
        run("touch not-refused", 120_000),
        ends(120_000),
    ]);
}

fn assert_hooks_ran(rig: &Rig) {
    rig.mock.assert_request(0, &["Sign the contract"]);
    rig.mock.assert_request(1, &["Substantive commit detected"]);
    rig.mock.assert_request(4, &["past the threshold"]);
    assert!(!rig.repo.path("not-refused").exists());
    rig.repo
        .gsd("resume")
        .says("Automatic handoff at 12")
        .says("facts only")
        .says("Port the compiler")
        .says("ls no-such-file (exit 2)");
}

#[test]
fn codex_loads_the_commands_and_runs_the_hooks() {
    let rig = rig_with("codex", "--auto --commit-reminder");
    let provider = format!(
        "[model_providers.mock]\nname = 'mock'\nbase_url = '{}/v1'\nenv_key = 'OPENAI_API_KEY'\n",
        rig.mock.url
    );
    let trust = format!(
        "[projects.'{}']\ntrust_level = 'trusted'\n",
        rig.repo.root.display()
    );
    rig.repo.write(
        "../home/.codex/config.toml",
        format!("model = 'mock'\nmodel_provider = 'mock'\n[analytics]\nenabled = false\n{provider}{trust}"),
    );
    play_session(&rig, "exec_command", "cmd");
    rig.run("codex exec --dangerously-bypass-hook-trust --sandbox danger-full-access 'Port the compiler, then $handoff-pause-work'");
    rig.mock
        .assert_request(0, &["handoff-resume-work", "What is on record now"]);
    assert_hooks_ran(&rig);
}

#[test]
fn gemini_loads_the_commands_and_runs_the_hooks() {
    let rig = rig_with("gemini", "--auto --commit-reminder");
    let settings = json!({"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}});
    rig.repo
        .write("../home/.gemini/settings.json", settings.to_string());
    rig.repo.write(
        "../home/.gemini/trustedFolders.json",
        json!({rig.repo.root.to_str().unwrap(): "TRUST_FOLDER"}).to_string(),
    );
    play_session(&rig, "run_shell_command", "command");
    rig.run("gemini --yolo -m gemini-2.5-flash -p 'Port the compiler'");
    assert_hooks_ran(&rig);
    let asked = rig.mock.log.lock().unwrap().requests.len();
    // With -p, Gemini CLI puts a hook's context in front of the prompt and then sees no command in it.
    rig.run("env GSD_HOOKS=off gemini -m gemini-2.5-flash -p \"/gsd:pause-work it's; done\"");
    rig.mock.assert_request(
        asked,
        &[
            "What is on record now",
            "The user's note, if any: it's; done",
        ],
    );
}

#[test]
fn opencode_loads_the_commands() {
    let rig = rig_with("opencode", "");
    let listed = rig
        .run("sh -c 'opencode debug config --pure > ../config.json; cat ../config.json'")
        .json();
    assert!(
        listed["command"]["handoff-pause-work"]["template"]
            .as_str()
            .unwrap()
            .contains("gsd pause --from -")
    );
    assert_eq!(listed["command"].as_object().unwrap().len(), 4);
}

#[test]
fn upstreams_installer_leaves_the_other_agents_files_alone() {
    for agent in ["codex", "opencode", "cursor"] {
        let rig = rig_with(agent, "--global");
        rig.run(&format!("upstream --{agent} --global"));
        rig.repo.gsd("doctor").says(if agent == "codex" {
            "commands; hooks: session-start"
        } else {
            "commands;"
        });
    }
}

//! Real projects and recorded payloads. These tests skip when the data is absent.

use crate::support::*;
use serde_json::{Value, json};
use std::fs;

#[test]
fn real_trees_give_the_right_position_and_a_short_calm_table() {
    let Some(trees) = shared("corpus/trees") else {
        return;
    };
    let positions = [
        ("21st-dev+ancode", json!([null, "4"])),
        ("Aottens+GSD-Docs", json!(["v3.0", null])),
        ("ArnaudD-FR+climate-manager", json!(["v1.3", null])),
        ("B-A-M-N+Sheppard", json!(["v1.3", null])),
        ("BeMuCa+jaira", json!([null, "1"])),
        ("Benibur+android-audio-balance", json!(["v1.1", "06"])),
        ("DavidZenz+gg2d3", json!(["v1.0", null])),
        ("ElMikosch+spoton", json!(["v2.3", "23"])),
        ("Hugobatist+smartcode", json!([null, "20"])),
        ("LayZeeDK+lz-nx-ai-plugins", json!(["v1.0", "3"])),
        ("SalesTeamToolbox+frood", json!(["v7.0", null])),
        ("TATboy210+simple-player", json!(["v1.6", "4"])),
        ("riccardo-enr+claude-code-tray", json!(["v2.0", "11"])),
    ];
    let mut sizes = positions.map(|(name, position)| {
        let repo = Sandbox::initialised("");
        repo.copy_in(&trees.join(name).join("planning"), ".planning");
        repo.commit("Import");
        let before = repo.resume();
        repo.gsd("pause");
        let after = repo.resume();
        assert_eq!(
            json!([
                after.0["position"]["milestone"],
                after.0["position"]["phase"]
            ]),
            position,
            "{name}"
        );
        assert_eq!(before.is_calm().ranks(), after.ranks(), "{name}");
        after.rows().len()
    });
    sizes.sort_unstable();
    assert!(sizes[6] <= 5 && sizes[12] <= 15, "{sizes:?}");
}

fn texts_in(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(entries) => entries.iter().flat_map(texts_in).collect(),
        Value::Object(fields) => fields
            .iter()
            .filter(|(key, _)| {
                !["id", "status", "type", "version", "timestamp"].contains(&key.as_str())
            })
            .flat_map(|(_, value)| texts_in(value))
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn every_word_of_a_real_handoff_is_reachable_after_a_pause() {
    let Some(handoffs) = shared("corpus/handoffs") else {
        return;
    };
    let squeezed = |text: &str| {
        text.replace('\0', "")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    for file in files_under(&handoffs) {
        let name = file
            .to_str()
            .unwrap()
            .rsplit("__")
            .next()
            .unwrap()
            .replace("continue", ".continue");
        let (repo, source) = (Sandbox::without_git(), fs::read_to_string(&file).unwrap());
        repo.write(&format!(".planning/{name}"), &source);
        repo.gsd("pause").omits("warning");
        let shown = squeezed(&texts_in(&repo.resume().is_calm().0).join(" "));
        let body = source
            .strip_prefix("---\n")
            .and_then(|rest| rest.split_once("\n---"))
            .map_or(source.as_str(), |(_, body)| body);
        let is_tag = |line: &&str| {
            line.starts_with('<') && line.trim_end().ends_with('>') && !line.contains(' ')
        };
        let wanted = serde_json::from_str(&source).map_or_else(
            |_| {
                body.lines()
                    .filter(|line| !is_tag(line))
                    .map(str::to_owned)
                    .collect()
            },
            |json| texts_in(&json),
        );
        wanted
            .iter()
            .for_each(|text| assert!(shown.contains(&squeezed(text)), "{file:?} lost: {text}"));
    }
}

#[test]
fn every_recorded_payload_and_transcript_is_handled() {
    let Some(samples) = shared("host-samples") else {
        return;
    };
    let repo = Sandbox::new();
    repo.write(
        ".planning/gsd.toml",
        "hooks.commit_reminder = true\nauto.threshold = 900000\n",
    );
    repo.commit("chore: settings");
    let read = |folder: &str| {
        files_under(&samples.join(folder))
            .into_iter()
            .map(|file| fs::read_to_string(file).unwrap())
    };
    let sequences: Vec<String> = read("sequences").collect();
    for payload in read("hooks").chain(read("statusline")).chain(
        sequences
            .iter()
            .flat_map(|text| text.lines().map(str::to_owned)),
    ) {
        let event = serde_json::from_str::<Value>(&payload).unwrap()["hook_event_name"]
            .as_str()
            .map(str::to_owned);
        let line = match event.as_deref() {
            None => "statusline",
            Some("SessionStart") => "hook session-start",
            Some("SessionEnd") => "hook session-end",
            Some("PreCompact") => "hook pre-compact",
            Some("PreToolUse") => "hook pre-tool-use",
            Some("Stop") => "hook stop",
            Some(_) => "hook post-tool-use",
        };
        let run = repo.run_with(&format!("gsd {line}"), &payload).exits(0);
        let is_expected = event.is_none()
            || run.stdout.is_empty()
            || (line == "hook session-start" && run.json().is_object());
        assert!(is_expected && run.stderr.is_empty(), "{payload}: {run:?}");
    }
    for (number, transcript) in read("transcripts").enumerate() {
        for (session, end) in [
            (format!("whole{number}"), transcript.len()),
            (format!("cut{number}"), transcript.len() / 2),
        ] {
            repo.write(
                &format!("../home/{session}.jsonl"),
                &transcript.as_bytes()[..end],
            );
            ["pre-tool-use", "stop", "session-end"]
                .iter()
                .for_each(|event| repo.hook(event, &session, json!({})).printed_nothing());
        }
    }
    repo.gsd("resume")
        .says("exit 3 (exit 3)")
        .says("todos: Write parser")
        .says("b.txt")
        .omits("task-notification")
        .omits("DENYME");
    repo.run("gsd doctor").omits("hook failure");
}

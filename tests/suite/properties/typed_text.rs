//! Any text, by flag, YAML or JSON, is stored as given or refused with its line.

use super::{any_text, seeds};
use crate::support::*;
use fastrand::Rng;
use serde_json::json;

const TEXTS_PER_SEED: usize = 25;

/// What a dry run of a pause would store, or `None` if it is refused at one of these lines.
fn stored(repo: &Sandbox, input: &str, lines: &[usize]) -> Option<serde_json::Value> {
    let mut command = repo.command(env!("CARGO_BIN_EXE_gsd"));
    command.args(["pause", "--dry-run", "--format", "json", "--from", "-"]);
    let run = Run::of(&mut command, input.as_bytes());
    if run.json().get("error").is_none() {
        return Some(run.json());
    }
    let names = |line: &usize| run.stderr.contains(&format!("standard input:{line}:"));
    assert!(lines.iter().any(names), "{input:?}: {}", run.stderr);
    None
}

/// Whether YAML's own marks around it make a line mean something else than its characters.
fn is_yaml_syntax(text: &str) -> bool {
    let is_quoted = |quote| {
        text.starts_with(quote)
            && text[1..].contains(quote)
            && (text.ends_with(quote) || text.contains(" #"))
    };
    let is_block = text.starts_with(['|', '>']) && text.len() <= 3
        || text.starts_with("| #")
        || text.starts_with("> #");
    is_quoted('"')
        || is_quoted('\'')
        || is_block
        || text.contains("  #")
        || ["null", "~", "[]"].contains(&text)
}

fn any_line(random: &mut Rng) -> String {
    loop {
        let text = any_text(random).replace(['\n', '\r'], "");
        let text = text.trim_matches([' ', '\t']);
        if !text.trim().is_empty() && !is_yaml_syntax(text) {
            return text.to_owned();
        }
    }
}

#[test]
fn a_line_of_yaml_is_stored_as_typed_or_refused() {
    let repo = Sandbox::without_git();
    for seed in seeds(4) {
        let mut random = Rng::with_seed(seed);
        let mut refused = 0;
        for _ in 0..TEXTS_PER_SEED {
            let text = any_line(&mut random);
            let input = format!(
                "in_flight:\n  - item: {text}\n    status: next\n    verify: {text}\n    why: |-\n      {text}\nsession_note: {text}\n"
            );
            let Some(handoff) = stored(&repo, &input, &[2, 4, 6]) else {
                let has_excuse = text.starts_with(['"', '\''])
                    || text.contains(|c: char| (c.is_control() && c != '\t') || c == '\u{feff}');
                assert!(has_excuse, "seed {seed}: {text:?}");
                refused += 1;
                continue;
            };
            for key in ["item", "verify", "why"] {
                assert_eq!(handoff["in_flight"][0][key], text, "seed {seed}: {key}");
            }
            assert_eq!(handoff["session_note"], text, "seed {seed}");
        }
        assert!(refused < TEXTS_PER_SEED, "seed {seed}");
    }
}

#[test]
fn json_is_stored_as_given_or_refused() {
    let repo = Sandbox::without_git();
    for seed in seeds(2) {
        let mut random = Rng::with_seed(seed);
        for _ in 0..TEXTS_PER_SEED {
            let text = any_text(&mut random);
            let input = json!({"in_flight": [{"status": "next", "item": text}]});
            if let Some(handoff) = stored(&repo, &input.to_string(), &[1]) {
                assert_eq!(handoff["in_flight"][0]["item"], text, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_flag_is_stored_as_given() {
    for seed in seeds(2) {
        let mut random = Rng::with_seed(seed);
        let repo = Sandbox::without_git();
        // No argument can hold a NUL. The number makes each an item of its own.
        let numbered = |number| format!("{}{number}", any_text(&mut random).replace('\0', ""));
        let texts: Vec<String> = (100..200).map(numbered).collect();
        let mut command = repo.command(env!("CARGO_BIN_EXE_gsd"));
        command
            .arg("pause")
            .args(texts.iter().map(|text| format!("--next={text}")));
        Run::of(&mut command, b"").exits(0);
        let report = repo.resume();
        let stored: Vec<&str> = report
            .rows()
            .iter()
            .filter_map(|row| row["item"].as_str())
            .collect();
        assert_eq!(stored, texts, "seed {seed}");
    }
}

//! Any text survives a write and a read.

use super::{any_text, seeds};
use crate::support::*;
use fastrand::Rng;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Texts that differ in more than their spacing, so that each is an item of its own.
fn different_texts(random: &mut Rng) -> Vec<String> {
    let mut by_words = BTreeMap::new();
    for _ in 0..150 {
        let text = any_text(random);
        let words: Vec<&str> = text.split_whitespace().collect();
        if !words.is_empty() {
            by_words.insert(words.join(" "), text);
        }
    }
    by_words.into_values().collect()
}

#[test]
fn any_text_survives_a_write_and_a_read() {
    for seed in seeds(6) {
        let mut random = Rng::with_seed(seed);
        let texts = different_texts(&mut random);
        let items: Vec<Value> = texts
            .iter()
            .map(|text| json!({"status": "next", "item": text, "context": text}))
            .collect();
        let prose: Vec<String> = (0..9)
            .map(|number| format!("{}marker{number}", any_text(&mut random)))
            .collect();
        let input = json!({
            "session_note": prose[0],
            "in_flight": items,
            "goal": prose[1],
            "decisions": prose[2..8],
            "last_request": prose[8],
        });
        // JSON allows a bare DEL, and YAML does not.
        let escaped = input.to_string().replace('\u{7f}', "\\u007f");

        let repo = Sandbox::without_git();
        repo.run_with("gsd pause --from -", escaped).exits(0);
        repo.gsd("pause --decision Last");

        let report = repo.resume();
        assert_eq!(report["session_note"], prose[0], "seed {seed}");
        assert_eq!(report.rows().len(), texts.len(), "seed {seed}");
        for (row, text) in report.rows().iter().zip(&texts) {
            assert_eq!(row["item"], *text, "seed {seed}");
            assert_eq!(row["context"], *text, "seed {seed}");
        }
        let notes = report.notes();
        for number in 1..prose.len() {
            let marker = format!("marker{number}");
            assert!(notes.contains(&marker), "seed {seed}: {notes}");
        }
        let sections = notes.matches("\n## ").count();
        assert_eq!(sections, 3, "seed {seed}: {notes}");
    }
}

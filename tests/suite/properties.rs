//! Seeded, so that a failure repeats. `GSD_TEST_SEEDS` runs more of them.

use crate::support::*;
use fastrand::Rng;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};

const PIECES: &[&str] = &[
    "a",
    "word",
    " ",
    "  ",
    "\n",
    "\r\n",
    "\t",
    ":",
    ": ",
    "#",
    " #12",
    "- ",
    "---",
    "\n---\n",
    "...",
    "\"",
    "'",
    "\\",
    "`",
    "```",
    "|",
    ">",
    "[",
    "]",
    "{",
    "}",
    "*",
    "&",
    "!",
    "%",
    "@",
    ",",
    "?",
    "no",
    "null",
    "~",
    "1.10",
    "08",
    "0x1F",
    "2026-01-02",
    "é",
    "日本",
    "👩‍💻",
    "\u{feff}",
    "\u{85}",
    "\u{2028}",
    "\u{a0}",
    "\u{7f}",
    "\x1b[0m",
    "\0",
    "\n<<<<<<< HEAD\n",
    "\n=======\n",
    "\n## Goal\n",
    "İ",
    "ß",
    "Phase ",
    "Task 2",
    "pending",
    "<task ",
];

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GSD_TEST_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn any_text(random: &mut Rng) -> String {
    (0..random.usize(1..7))
        .map(|_| *random.choice(PIECES).unwrap())
        .collect()
}

#[test]
fn any_text_survives_a_write_and_a_read() {
    for seed in seeds(6) {
        let (repo, mut random) = (Sandbox::without_git(), Rng::with_seed(seed));
        let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let texts: BTreeMap<String, String> = (0..150)
            .map(|_| any_text(&mut random))
            .filter(|text| !text.trim().is_empty())
            .map(|text| (squeezed(&text), text))
            .collect();
        let items: Vec<_> = texts
            .values()
            .map(|text| json!({"status": "next", "item": text, "context": text}))
            .collect();
        let prose: Vec<String> = (0..9)
            .map(|n| format!("{}marker{n}", any_text(&mut random)))
            .collect();
        let input = json!({"session_note": prose[0], "in_flight": items, "goal": prose[1], "decisions": prose[2..8], "last_request": prose[8]});
        repo.run_with(
            "gsd pause --from -",
            input.to_string().replace('\u{7f}', "\\u007f"),
        )
        .exits(0);
        repo.gsd("pause --decision Last");
        let report = repo.resume();
        assert_eq!(
            (&report.0["session_note"], report.rows().len()),
            (&input["session_note"], texts.len()),
            "seed {seed}"
        );
        for (row, text) in report.rows().iter().zip(texts.values()) {
            assert_eq!(
                (row["item"].as_str(), row["context"].as_str()),
                (Some(text.as_str()), Some(text.as_str())),
                "seed {seed}"
            );
        }
        let notes = report.0["notes"].as_str().unwrap();
        assert!(
            (1..9).all(|n| notes.contains(&format!("marker{n}")))
                && notes.matches("\n## ").count() == 3,
            "seed {seed}: {notes}"
        );
    }
}

/// The model: the items that are open on each branch. Closing one anywhere releases it everywhere.
#[test]
fn no_open_item_disappears_without_a_row() {
    for seed in seeds(6) {
        let (repo, mut random) = (Sandbox::new(), Rng::with_seed(seed));
        repo.git("branch side");
        let (mut open, mut branch): ([BTreeSet<String>; 2], usize) = Default::default();
        let mut story = Vec::new();
        for step in 0..40 {
            let chosen = random.choice(&open[branch]).cloned();
            let action = random.u8(..12);
            story.push((action, chosen.clone()));
            match (action, chosen) {
                (0 | 1, _) => open[branch].extend([repo.add(&format!(
                    "{} 'item {step}'",
                    random.choice(["blocking", "next", "deferred"]).unwrap()
                ))]),
                (2, _) => {
                    repo.gsd(&format!("pause --next 'item {step}.' --decision d{step}"));
                    open[branch].insert(repo.resume().id(&format!("item {step}.")));
                }
                (3, Some(id)) => {
                    repo.gsd(&if random.bool() {
                        format!("done {id}")
                    } else {
                        format!("drop {id} --why no")
                    });
                    open.iter_mut()
                        .for_each(|items| items.retain(|other| *other != id));
                }
                (4, Some(id)) => {
                    drop(repo.gsd(&format!("edit {id} --status blocking --item 'edit {step}'")))
                }
                (5, _) if repo.path(HANDOFF).exists() => {
                    let text = repo.read(HANDOFF);
                    let starts: Vec<usize> =
                        text.match_indices("  - id:").map(|(at, _)| at).collect();
                    let edited = match (random.u8(..3), &starts[..]) {
                        (0, [first, second, ..]) => {
                            format!("{}{}", &text[..*first], &text[*second..])
                        }
                        (1, _) => text.replacen("status:", "status: [", 1),
                        _ => "# Rewritten by hand\n".into(),
                    };
                    repo.write(HANDOFF, edited);
                }
                (6, _) => drop(repo.commit("Work")),
                (7, _) => drop(
                    repo.git(
                        random
                            .choice(["reset -q --hard", "clean -qfd", "stash -q -u"])
                            .unwrap(),
                    ),
                ),
                (8 | 9, _) => {
                    repo.gsd("pause");
                    repo.commit("Leave");
                    branch = 1 - branch;
                    repo.git(&format!("switch -q {}", ["main", "side"][branch]));
                }
                (10, _) => {
                    repo.commit("Before the merge");
                    repo.run(&format!(
                        "git merge -q --no-edit {}",
                        ["side", "main"][branch]
                    ));
                    // Committed as git left it, markers and all.
                    repo.commit("Merge");
                    repo.gsd("pause");
                    let arrived = open[1 - branch].clone();
                    open[branch].extend(arrived);
                }
                _ => drop(repo.gsd("pause")),
            }
            let report = repo.resume();
            let shown: BTreeSet<String> = report
                .rows()
                .iter()
                .filter(|row| row["priority"] != "done")
                .map(|row| row["id"].as_str().unwrap().into())
                .collect();
            assert!(
                shown.is_superset(&open[branch]),
                "seed {seed}: lost {:?} after {story:?}",
                open[branch].difference(&shown)
            );
        }
    }
}

#[test]
fn no_reader_panics_on_damaged_text() {
    let repo = Sandbox::without_git();
    repo.copy_in(&source(".planning-example"), ".planning");
    let summary = repo.read(".planning/phases/134-validation/134-01-SUMMARY.md");
    let table = "\n## Task Commits\n\n1. **Task 1: A** - `abc123f`\n- **Tasks:** 1 of 2\n\n| Task | Result |\n|---|---|\n| 2 | TBD |\n\n## Self-Check: PENDING\nTask 2 (checkpoint) is pending, not approved.\n";
    for (path, text) in [
        ("phases/134-validation/134-02-SUMMARY.md", summary + table),
        ("phases/134-validation/deferred-items.md", table.into()),
        (
            "phases/134-validation/.continue-here.md",
            "---\nphase: 134\n---\n<blockers>\n- One\n</blockers>\n- DONE: x → verify: `y`\n".into(),
        ),
        (
            "HANDOFF.json",
            r#"{"phase": "134", "blockers": [{"description": "Two"}], "uncommitted_files": [" M a"]}"#.into(),
        ),
        ("async-jobs/a.json", r#"{"job_id": "1", "status": "running"}"#.into()),
        ("gsd.toml", "[check]\nphrases = [\"é\"]\n[auto]\nthreshold = \"75%\"\n".into()),
        (
            "session.jsonl",
            crate::hooks::tool_call("1", "Bash", json!({"command": "x #1"}), "Exit code 1")
                .map(|row| format!("{row}\n"))
                .concat(),
        ),
    ] {
        repo.write(&format!(".planning/{path}"), text);
    }
    let originals: Vec<_> = files_under(&repo.path(".planning"))
        .into_iter()
        .map(|file| (std::fs::read(&file).unwrap(), file))
        .collect();
    let payload =
        json!({"session_id": "a", "transcript_path": repo.path(".planning/session.jsonl")})
            .to_string();
    for seed in seeds(80) {
        let mut random = Rng::with_seed(seed);
        for (original, file) in &originals {
            let mut bytes = original.clone();
            for _ in 0..random.usize(..12) {
                let at = random.usize(..=bytes.len());
                let end = (at + random.choice([0, 0, 1, 5, 60]).unwrap()).min(bytes.len());
                bytes.splice(at..end, any_text(&mut random).bytes());
            }
            bytes.truncate(if random.u8(..5) == 0 {
                random.usize(..=bytes.len())
            } else {
                bytes.len()
            });
            std::fs::write(file, bytes).unwrap();
        }
        for line in [
            "resume --all",
            "check --all",
            "pause --dry-run --from .planning/HANDOFF.md",
            "pause --dry-run --decision x",
            "hook session-end",
            "hook pre-tool-use",
        ] {
            let run = repo.run_with(&format!("COLUMNS=50 gsd {line}"), &payload);
            assert!(
                (0..=2).contains(&run.code),
                "seed {seed}, {line}: {}",
                run.stderr
            );
        }
    }
    repo.run("gsd doctor").omits("a bug in gsd");
}

//! Scores `gsd check` beside upstream GSD's grep on labelled SUMMARY files.
//!
//! `cargo bench --bench score -- FOLDER [OWNER…]`. The folder holds the files and `labels.tsv`, with the
//! columns `file`, `repo`, `severity`, `kind` and `line`. Owners restrict it to their repositories.

#[path = "../tests/support/mod.rs"]
mod support;

use std::collections::HashMap;
use std::path::PathBuf;
use support::{GSD, Run, Sandbox};

const GREP: [&str; 3] = ["To be filled", "placeholder", "TBD"];

#[derive(Default)]
struct Tally {
    on_the_line: usize,
    in_the_file: usize,
    false_alarms: usize,
}

impl Tally {
    /// `slot` is the labelled line of a contradiction. Returns whether the lines flagged were right.
    fn add(&mut self, flagged: &[u64], slot: Option<u64>) -> bool {
        let is_on_line = slot.is_some_and(|slot| flagged.contains(&slot));
        self.on_the_line += usize::from(is_on_line);
        self.in_the_file += usize::from(slot.is_some() && !flagged.is_empty());
        self.false_alarms += usize::from(slot.is_none() && !flagged.is_empty());
        is_on_line || (slot.is_none() && flagged.is_empty())
    }
}

fn main() {
    let mut args = std::env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with("--"));
    let Some(folder) = args
        .next()
        .map(PathBuf::from)
        .or_else(|| support::shared("corpus/summaries"))
    else {
        return;
    };
    let (folder, owners) = (
        dunce::canonicalize(folder).expect("the folder"),
        args.collect::<Vec<_>>(),
    );
    let labels = std::fs::read_to_string(folder.join("labels.tsv")).expect("labels.tsv");
    let columns: Vec<&str> = labels
        .lines()
        .next()
        .expect("a header")
        .split('\t')
        .collect();
    let rows = labels.lines().skip(1).map(|line| {
        columns
            .iter()
            .copied()
            .zip(line.split('\t'))
            .collect::<HashMap<_, _>>()
    });
    let sandbox = Sandbox::without_git();
    let (mut ours, mut grep, mut contradictions, mut others) =
        (Tally::default(), Tally::default(), 0, 0);
    for row in rows.filter(|row| {
        owners.is_empty() || owners.iter().any(|owner| row["repo"].starts_with(owner))
    }) {
        let file = folder.join(row["file"]);
        // A task's missing hash is bookkeeping, so an error for it counts as a false alarm.
        let slot = (row["severity"] == "contradiction" && row["kind"] != "task-hash")
            .then(|| row["line"].parse().expect("a line"));
        *(if slot.is_some() {
            &mut contradictions
        } else {
            &mut others
        }) += 1;
        let result = Run::of(
            sandbox
                .command(GSD)
                .args(["check", "--format", "json"])
                .arg(&file),
            b"",
        )
        .json();
        let errors = result["findings"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|finding| finding["severity"] == "error");
        let errors: Vec<u64> = errors
            .filter_map(|finding| finding["line"].as_u64())
            .collect();
        if !ours.add(&errors, slot) {
            println!(
                "differs: {} is labelled {} at line {}; errors at {errors:?}",
                row["file"], row["kind"], row["line"]
            );
        }
        let text = std::fs::read_to_string(&file).expect("the file");
        let hits = (1..)
            .zip(text.lines())
            .filter(|(_, line)| GREP.iter().any(|word| line.contains(word)));
        grep.add(&hits.map(|(number, _)| number).collect::<Vec<_>>(), slot);
    }
    println!(
        "| | Found on the slot's line | Found in the file | False alarms |\n|---|---|---|---|"
    );
    let share = |part: usize, whole: usize| {
        format!(
            "{part} of {whole} ({:.1}%)",
            100.0 * part as f64 / whole as f64
        )
    };
    for (
        name,
        Tally {
            on_the_line,
            in_the_file,
            false_alarms,
        },
    ) in [("gsd check", ours), ("grep", grep)]
    {
        println!(
            "| {name} | {} | {} | {} |",
            share(on_the_line, contradictions),
            share(in_the_file, contradictions),
            share(false_alarms, others)
        );
    }
}

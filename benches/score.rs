//! Scores `gsd check` beside upstream GSD's grep on labelled SUMMARY files.
//!
//! `cargo bench --bench score -- FOLDER [OWNER…]`. The folder holds the files and `labels.tsv`;
//! with none given it is `corpus/summaries` in the outside data. Owners restrict the score to
//! their repositories.

#[path = "../tests/support/mod.rs"]
mod support;

use std::path::Path;
use support::score::{Score, read_labels};

const GREP_WORDS: [&str; 3] = ["To be filled", "placeholder", "TBD"];

fn main() {
    // Cargo adds `--bench`.
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
        .collect();
    let folder = match arguments.first() {
        Some(folder) => std::path::absolute(folder).expect("a folder's path"),
        None => support::shared("corpus/summaries"),
    };
    let owners = arguments.get(1..).unwrap_or_default();

    let mut labels = read_labels(&folder);
    if !owners.is_empty() {
        labels.retain(|label| owners.iter().any(|owner| label.repo.starts_with(owner)));
    }
    assert!(!labels.is_empty(), "there is no labelled file to score");

    let ours = Score::of_gsd_check(&labels);
    for difference in &ours.differences {
        println!("differs: {difference}");
    }
    println!("| | Found on the slot's line | Found in the file | False alarms |");
    println!("|---|---|---|---|");
    print_row("gsd check", &ours);
    print_row("grep", &Score::of(&labels, grep));
}

fn grep(file: &Path) -> Vec<u64> {
    let text = std::fs::read_to_string(file).expect("a labelled file");
    let mut hits = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        if GREP_WORDS.iter().any(|word| line.contains(word)) {
            hits.push(number);
        }
    }
    hits
}

fn print_row(name: &str, score: &Score) {
    let on_the_line = share(score.found_on_the_line, score.contradictions);
    let in_the_file = share(score.found_in_the_file, score.contradictions);
    let false_alarms = share(score.false_alarms, score.others);
    println!("| {name} | {on_the_line} | {in_the_file} | {false_alarms} |");
}

fn share(part: usize, whole: usize) -> String {
    let percent = 100.0 * part as f64 / whole as f64;
    format!("{part} of {whole} ({percent:.1}%)")
}

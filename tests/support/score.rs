//! Scores a checker on labelled SUMMARY files.
//!
//! The folder holds the files and `labels.tsv`, whose columns include `file`, `repo`, `severity`,
//! `kind` and `line`.

use super::{GSD, Run, Sandbox};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub struct Label {
    pub file: PathBuf,
    pub repo: String,
    pub kind: String,
    /// The line of the open slot, if the file contradicts itself.
    pub slot: Option<u64>,
}

pub fn read_labels(folder: &Path) -> Vec<Label> {
    let path = folder.join("labels.tsv");
    let text = match std::fs::read_to_string(&path) {
        Ok(text) => text,
        Err(cause) => panic!("cannot read {}: {cause}", path.display()),
    };
    let mut lines = text.lines();
    let header = lines.next().expect("labels.tsv has a header");
    let mut labels = Vec::new();
    for line in lines {
        let row: HashMap<&str, &str> = header.split('\t').zip(line.split('\t')).collect();
        // A task's missing hash is bookkeeping, so an error for it counts as a false alarm.
        let slot = if row["severity"] == "contradiction" && row["kind"] != "task-hash" {
            Some(row["line"].parse().expect("a line number"))
        } else {
            None
        };
        labels.push(Label {
            file: folder.join(row["file"]),
            repo: row["repo"].to_owned(),
            kind: row["kind"].to_owned(),
            slot,
        });
    }
    labels
}

#[derive(Debug, Default)]
pub struct Score {
    /// Files that contradict themselves.
    pub contradictions: usize,
    pub found_on_the_line: usize,
    pub found_in_the_file: usize,
    /// Files that do not.
    pub others: usize,
    pub false_alarms: usize,
    /// One line for each file on which the checker and the label differ.
    pub differences: Vec<String>,
}

impl Score {
    /// `checker` gives the lines that it flags in a file.
    pub fn of(labels: &[Label], checker: impl Fn(&Path) -> Vec<u64>) -> Self {
        let mut score = Self::default();
        for label in labels {
            score.add(label, &checker(&label.file));
        }
        score
    }

    pub fn of_gsd_check(labels: &[Label]) -> Self {
        let sandbox = Sandbox::without_git();
        Self::of(labels, |file| lines_with_errors(&sandbox, file))
    }

    fn add(&mut self, label: &Label, flagged: &[u64]) {
        let Some(slot) = label.slot else {
            self.others += 1;
            if !flagged.is_empty() {
                self.false_alarms += 1;
                self.note_difference(label, flagged);
            }
            return;
        };
        self.contradictions += 1;
        if !flagged.is_empty() {
            self.found_in_the_file += 1;
        }
        if flagged.contains(&slot) {
            self.found_on_the_line += 1;
        } else {
            self.note_difference(label, flagged);
        }
    }

    fn note_difference(&mut self, label: &Label, flagged: &[u64]) {
        let name = label.file.file_name().unwrap().display();
        let labelled = match label.slot {
            Some(line) => format!("{} at line {line}", label.kind),
            None => label.kind.clone(),
        };
        let difference = format!("{name} is labelled {labelled}; errors at {flagged:?}");
        self.differences.push(difference);
    }
}

fn lines_with_errors(sandbox: &Sandbox, file: &Path) -> Vec<u64> {
    let mut check = sandbox.command(GSD);
    check.args(["check", "--format", "json"]).arg(file);
    let result = Run::of(&mut check, b"").json();
    let findings = result["findings"].as_array().unwrap();
    findings
        .iter()
        .filter(|finding| finding["severity"] == "error")
        .map(|finding| finding["line"].as_u64().unwrap())
        .collect()
}

//! Two clones and three worktrees, driven at random beside a simple model.
//!
//! After every step each open item that the clone has met has a row, no closed one has come back,
//! no edit is undone, and a write has put no other branch's item into this branch's files.

mod git_steps;
mod item_steps;
mod model;

use super::seeds;
use crate::support::*;
use fastrand::Rng;
use model::{CLONES, Model, words_in};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const STEPS: usize = 30;
/// The clone of each worktree. The last is a linked worktree, which comes and goes.
const CLONE_OF: [usize; 3] = [0, 1, 0];
const LINKED: usize = 2;

type Step = fn(&mut Story);

/// A step that is listed twice is drawn twice as often.
const ALL_STEPS: &[Step] = &[
    Story::add,
    Story::add,
    Story::pause,
    Story::pause,
    Story::pause,
    Story::edit,
    Story::edit,
    Story::close,
    Story::reopen,
    Story::edit_by_hand,
    Story::spoil_the_file,
    Story::commit,
    Story::discard,
    Story::discard,
    Story::switch,
    Story::switch,
    Story::switch,
    Story::merge,
    Story::merge,
    Story::rebase,
    Story::rename_or_delete_branch,
    Story::remove_worktree,
    Story::push,
    Story::push,
    Story::pull,
    Story::pull,
];

struct Story {
    random: Rng,
    worktrees: [Option<Sandbox>; 3],
    /// The worktree in which this step is taken.
    place: usize,
    time: String,
    model: Model,
    /// For each clone's branches, the items that were recorded there or have come by its ancestry.
    ancestry: [BTreeMap<String, BTreeSet<usize>>; CLONES],
    /// What was done so far, for a failure's message.
    commands: Vec<String>,
}

#[test]
fn nothing_is_dropped_between_branches_worktrees_and_clones() {
    for seed in seeds(6) {
        let mut story = Story::new(seed);
        for _ in 0..STEPS {
            story.take_step();
        }
        for place in 0..story.worktrees.len() {
            story.place = place;
            if story.worktrees[place].is_some() {
                story.checked_rows();
            }
        }
    }
}

impl Story {
    fn new(seed: u64) -> Self {
        let first = Sandbox::initialised("");
        first.commit_file(".planning/PROJECT.md", "# Project\n", "Start");
        first.git("clone -q --bare . ../origin");
        first.git("remote add origin ../origin");
        first.git("clone -q ../origin ../second");
        let second = first.at("../second");
        if seed.is_multiple_of(3) {
            first.gsd("install git");
        }
        Self {
            random: Rng::with_seed(seed),
            worktrees: [Some(first), Some(second), None],
            place: 0,
            time: "2026-01-01T00:00:00Z".into(),
            model: Model::default(),
            ancestry: Default::default(),
            commands: vec![format!("seed {seed}")],
        }
    }

    fn take_step(&mut self) {
        let [day, minute, second] = [28, 59, 59].map(|most| self.random.u8(1..=most));
        self.time = format!("2026-02-{day:02}T12:{minute:02}:{second:02}Z");
        // People stay in one place for a while, and that is where the longer stories come from.
        if self.random.u8(..4) == 0 || self.worktrees[self.place].is_none() {
            self.place = self.random.usize(..self.worktrees.len());
        }
        if self.worktrees[self.place].is_none() {
            self.add_worktree();
        }
        let step = self.random.choice(ALL_STEPS).unwrap();
        step(self);
        self.checked_rows();
    }

    fn clone_here(&self) -> usize {
        CLONE_OF[self.place]
    }

    fn here(&self) -> Sandbox {
        self.worktrees[self.place]
            .as_ref()
            .unwrap()
            .when(&self.time)
    }

    /// Returns whether it succeeded. git may well refuse a step.
    fn attempt(&mut self, line: &str) -> bool {
        let run = self.here().run(line);
        self.commands
            .push(format!("{}: {line} -> {}", self.place, run.code));
        run.code == 0
    }

    #[track_caller]
    fn fail(&self, fault: &str) -> ! {
        let table = self.here().run("gsd resume --all");
        let file = std::fs::read_to_string(self.here().path(HANDOFF)).unwrap_or_default();
        panic!("{fault}\n{}\n{table}\n{file}", self.commands.join("\n"));
    }

    fn files(&self) -> String {
        let mut files = self.here().files_in(".planning");
        // A damaged handoff is kept for a person to read.
        files.retain(|file| !file.to_string_lossy().ends_with(".damaged.md"));
        files
            .iter()
            .map(|file| std::fs::read_to_string(file).unwrap())
            .collect()
    }

    fn rows(&self) -> Vec<Value> {
        self.here().resume_all().rows().to_vec()
    }

    fn checked_rows(&mut self) -> Vec<Value> {
        let rows = self.rows();
        let is_damaged = rows.iter().any(|row| row["state"] == "damaged");
        let files = if is_damaged {
            String::new()
        } else {
            self.files()
        };
        if let Err(fault) = self.model.check(self.clone_here(), &files, &rows) {
            self.fail(&fault);
        }
        rows
    }

    fn branch(&self) -> String {
        self.here().git("branch --show-current")
    }

    fn ancestry_here(&mut self) -> &mut BTreeSet<usize> {
        let branch = self.branch();
        self.ancestry[self.clone_here()].entry(branch).or_default()
    }

    /// Adds the items that the branch's commit holds.
    fn note_ancestry(&mut self) {
        let committed = self
            .here()
            .run("git grep -h -o -E 'i[0-9]+v[0-9]+' HEAD")
            .stdout;
        self.ancestry_here()
            .extend(words_in(&committed).iter().map(|(item, _)| item));
    }

    /// Runs a `gsd` that writes, and looks at what it wrote. Returns what it printed.
    fn write(&mut self, line: &str) -> String {
        self.note_ancestry();
        let files_before = self.here().files_in(".planning");
        let run = self.here().run(&format!("gsd {line}"));
        self.commands.push(format!("{}: gsd {line}", self.place));
        if run.code != 0 {
            self.fail(&run.stderr);
        }
        let mut written = self.here().files_in(".planning");
        written.retain(|file| {
            let is_new =
                !files_before.contains(file) && !file.to_string_lossy().contains("damaged");
            is_new || file.ends_with("HANDOFF.md")
        });
        let ancestry = self.ancestry_here().clone();
        for file in written {
            let words = words_in(&std::fs::read_to_string(&file).unwrap());
            if let Some((_, word)) = words.iter().find(|(item, _)| !ancestry.contains(item)) {
                self.fail(&format!("{} holds another branch's {word}", file.display()));
            }
        }
        run.stdout
    }
}

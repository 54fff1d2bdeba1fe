//! No open item disappears without a row, whatever is done to the file and the repository.
//!
//! A model of the items that are open on each of two branches runs beside the real thing.

use super::seeds;
use crate::support::*;
use fastrand::Rng;
use std::collections::BTreeSet;

const STEPS: usize = 40;

#[derive(Clone, Copy, Debug)]
enum Action {
    Add,
    PauseWithAnItem,
    Close,
    Edit,
    SpoilTheFile,
    Commit,
    DiscardChanges,
    SwitchBranch,
    Merge,
    Pause,
}

/// An action that is listed twice is drawn twice as often.
const ACTIONS: [Action; 12] = [
    Action::Add,
    Action::Add,
    Action::PauseWithAnItem,
    Action::Close,
    Action::Edit,
    Action::SpoilTheFile,
    Action::Commit,
    Action::DiscardChanges,
    Action::SwitchBranch,
    Action::SwitchBranch,
    Action::Merge,
    Action::Pause,
];

struct Branch {
    name: &'static str,
    open_ids: BTreeSet<String>,
}

impl Branch {
    fn new(name: &'static str) -> Self {
        Self {
            name,
            open_ids: BTreeSet::new(),
        }
    }
}

struct Story {
    repo: Sandbox,
    random: Rng,
    current: Branch,
    other: Branch,
    /// What was done so far, for a failure's message.
    steps: Vec<String>,
}

#[test]
fn no_open_item_disappears_without_a_row() {
    for seed in seeds(6) {
        let mut story = Story::new(seed);
        for step in 0..STEPS {
            story.take_step(step);
            let lost = story.lost_ids();
            let steps = &story.steps;
            assert!(lost.is_empty(), "seed {seed}: lost {lost:?} in {steps:#?}");
        }
    }
}

impl Story {
    fn new(seed: u64) -> Self {
        let repo = Sandbox::new();
        repo.git("branch side");
        Self {
            repo,
            random: Rng::with_seed(seed),
            current: Branch::new("main"),
            other: Branch::new("side"),
            steps: Vec::new(),
        }
    }

    /// The ids that the model has open and `gsd resume` does not.
    fn lost_ids(&self) -> BTreeSet<String> {
        let mut lost = self.current.open_ids.clone();
        for row in self.repo.resume().rows() {
            if row["priority"] != "done" {
                lost.remove(row["id"].as_str().unwrap());
            }
        }
        lost
    }

    fn take_step(&mut self, step: usize) {
        let open_id = self.random.choice(&self.current.open_ids).cloned();
        let draw = self.random.u8(..ACTIONS.len() as u8);
        let action = ACTIONS[usize::from(draw)];
        self.steps.push(format!("{action:?} {open_id:?}"));
        match (action, open_id) {
            (Action::Add, _) => self.add(step),
            (Action::PauseWithAnItem, _) => self.pause_with_an_item(step),
            (Action::Close, Some(id)) => self.close(&id),
            (Action::Edit, Some(id)) => self.edit(&id, step),
            (Action::SpoilTheFile, _) if self.repo.has(HANDOFF) => self.spoil_the_file(),
            (Action::Commit, _) => {
                self.repo.commit("Work");
            }
            (Action::DiscardChanges, _) => self.discard_changes(),
            (Action::SwitchBranch, _) => self.switch_branch(),
            (Action::Merge, _) => self.merge(),
            // An action that has nothing to work on becomes a pause.
            (Action::Pause | Action::Close | Action::Edit | Action::SpoilTheFile, _) => {
                self.repo.gsd("pause");
            }
        }
    }

    fn add(&mut self, step: usize) {
        let statuses = ["blocking", "next", "deferred"];
        let status = self.random.choice(statuses).unwrap();
        let id = self.repo.add(&format!("{status} 'item {step}'"));
        self.current.open_ids.insert(id);
    }

    fn pause_with_an_item(&mut self, step: usize) {
        let item = format!("item {step}.");
        self.repo
            .gsd(&format!("pause --next '{item}' --decision d{step}"));
        self.current.open_ids.insert(self.repo.resume().id(&item));
    }

    /// Closing an item on one branch releases it on both.
    fn close(&mut self, id: &str) {
        if self.random.bool() {
            self.repo.gsd(&format!("done {id}"));
        } else {
            self.repo.gsd(&format!("drop {id} --why no"));
        }
        self.current.open_ids.remove(id);
        self.other.open_ids.remove(id);
    }

    fn edit(&self, id: &str, step: usize) {
        let line = format!("edit {id} --status blocking --item 'edit {step}'");
        self.repo.gsd(&line);
    }

    /// Cuts out the first item, breaks the YAML, or overwrites everything.
    fn spoil_the_file(&mut self) {
        let text = self.repo.read(HANDOFF);
        let item_starts: Vec<usize> = text
            .match_indices("  - id:")
            .map(|(start, _)| start)
            .collect();
        let spoilt = match (self.random.u8(..3), item_starts.as_slice()) {
            (0, &[first, second, ..]) => format!("{}{}", &text[..first], &text[second..]),
            (1, _) => text.replacen("status:", "status: [", 1),
            _ => "# Rewritten by hand\n".to_owned(),
        };
        self.repo.write(HANDOFF, spoilt);
    }

    fn discard_changes(&mut self) {
        let ways = ["reset -q --hard", "clean -qfd", "stash -q -u"];
        self.repo.git(self.random.choice(ways).unwrap());
    }

    fn switch_branch(&mut self) {
        self.repo.gsd("pause");
        self.repo.commit("Leave");
        std::mem::swap(&mut self.current, &mut self.other);
        self.repo.git(&format!("switch -q {}", self.current.name));
    }

    fn merge(&mut self) {
        self.repo.commit("Before the merge");
        let merge = format!("git merge -q --no-edit {}", self.other.name);
        self.repo.run(&merge);
        // Committed as git left it, markers and all.
        self.repo.commit("Merge");
        self.repo.gsd("pause");
        self.current.open_ids.extend(self.other.open_ids.clone());
    }
}

//! What the planning tree has put off: todos, deferred items, debug notes and open quick tasks.

use super::{Finding, Fold, Priority, is_an_item};
use crate::base::evidence::Evidence;
use crate::base::text::shorten;
use crate::facts::Facts;
use crate::formats::wording::say_the_same;
use crate::planning::Entry;

const TODOS: Fold = Fold {
    plural: "todos are pending",
    status: "Todo",
};
const DEFERRED: Fold = Fold {
    plural: "items are deferred",
    status: "Deferred",
};
const DEBUG: Fold = Fold {
    plural: "debug notes are open",
    status: "Still open",
};
const QUICK: Fold = Fold {
    plural: "quick tasks have no SUMMARY",
    status: "Still open",
};
/// A live phase's deferred items are listed only while they are few.
const MAX_LISTED: usize = 2;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let tree = facts.tree;
    let is_new = |entry: &Entry| {
        entry
            .at
            .path
            .as_deref()
            .is_some_and(|path| facts.has_changed(path))
    };
    let row = |entry: &Entry, fold: Fold, is_live: bool| {
        let finding = Finding::found(
            format!("{} {}", fold.plural, entry.text),
            shorten(&entry.text, 120),
        )
        .rank(Priority::Deferred, fold.status);
        let finding = finding
            .evidence([entry.at.clone()])
            .action(format!("See {}.", entry.at.place()));
        (!is_an_item(facts, &entry.text)).then(|| finding.folded_unless(is_live, fold, &entry.text))
    };
    let mut findings = Vec::new();
    findings.extend(
        tree.backlog
            .todos
            .iter()
            .filter_map(|todo| row(todo, TODOS, is_new(todo))),
    );
    if let Some(state) = &tree.state {
        // Where there are todo files, STATE.md's list is a copy of them.
        let own_todos = state.todos.iter().filter(|_| tree.backlog.todos.is_empty());
        findings.extend(own_todos.filter_map(|todo| row(todo, TODOS, false)));
        let is_a_debug_note = |entry: &&Entry| {
            tree.backlog
                .debug
                .iter()
                .any(|(note, _)| say_the_same(&note.text, &entry.text))
        };
        findings.extend(
            state
                .deferred
                .iter()
                .filter(|entry| !is_a_debug_note(entry))
                .filter_map(|entry| row(entry, DEFERRED, false)),
        );
    }
    for phase in tree.phases.iter().chain(&tree.quick) {
        let is_live = |entry: &Entry| {
            phase.deferred.len() <= MAX_LISTED
                && facts.is_live(phase, entry.at.path.as_deref().unwrap_or_default())
        };
        findings.extend(
            phase
                .deferred
                .iter()
                .filter_map(|entry| row(entry, DEFERRED, is_live(entry))),
        );
    }
    for (note, status) in &tree.backlog.debug {
        let named = Entry {
            text: format!("Debug note: {}", note.text),
            at: note.at.clone().saying(status),
        };
        findings.extend(
            row(&named, DEBUG, is_new(note)).map(|finding| match status.as_str() {
                "awaiting_human_verify" if is_new(note) => {
                    finding.rank(Priority::Blocking, "PENDING (human)")
                }
                _ => Finding {
                    name: Some(note.text.clone()),
                    ..finding
                },
            }),
        );
    }
    for task in tree.quick.iter().filter(|task| task.summaries.is_empty()) {
        let Some(plan) = task.plans.first() else {
            continue;
        };
        let entry = Entry {
            text: format!("Quick task {}", task.name),
            at: Evidence::file(&plan.path),
        };
        findings.extend(row(&entry, QUICK, is_new(&entry)).map(|finding| {
            if is_new(&entry) {
                finding.rank(Priority::Next, "No SUMMARY yet")
            } else {
                finding
            }
        }));
    }
    findings
}

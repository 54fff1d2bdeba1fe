//! What the planning tree has put off: todos, deferred items, debug notes and open quick tasks.
//!
//! An entry is listed while it is new since the pause or belongs to live work. The rest are counted.

use crate::base::evidence::Evidence;
use crate::base::text::first_sentence;
use crate::facts::Facts;
use crate::formats::wording::say_the_same;
use crate::planning::Entry;
use crate::rules::{Finding, Fold, Priority, RowState, Turn};

/// A live phase's deferred items are listed only while they are few.
const MAX_LISTED: usize = 2;

pub(in crate::rules) fn find(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for todo in &facts.tree.backlog.todos {
        if is_new(facts, todo) {
            findings.extend(listed(facts, todo, Fold::Todos));
        } else {
            findings.extend(counted(facts, todo, Fold::Todos));
        }
    }
    findings.extend(lists_in_state(facts));
    findings.extend(deferred_in_phases(facts));
    findings.extend(debug_notes(facts));
    findings.extend(quick_tasks(facts));
    let backlog = &facts.tree.backlog;
    findings.extend(
        backlog
            .threads
            .iter()
            .filter_map(|entry| counted(facts, entry, Fold::Threads)),
    );
    findings.extend(
        backlog
            .windows
            .iter()
            .filter_map(|entry| counted(facts, entry, Fold::Windows)),
    );
    findings
}

fn path_of(entry: &Entry) -> &str {
    entry.at.path.as_deref().unwrap_or_default()
}

fn is_new(facts: &Facts, entry: &Entry) -> bool {
    facts.has_changed(path_of(entry))
}

/// `None` when an item says the same.
fn listed(facts: &Facts, entry: &Entry, kind: Fold) -> Option<Finding> {
    if facts.is_an_item(&entry.text) {
        return None;
    }
    let finding = Finding::found(
        format!("{} {}", kind.plural(), entry.text),
        first_sentence(&entry.text),
    )
    .rank(Priority::Deferred, kind.state())
    .evidence([entry.at.clone()])
    .action(format!("See {}.", entry.at.place()));
    Some(finding)
}

fn counted(facts: &Facts, entry: &Entry, kind: Fold) -> Option<Finding> {
    Some(listed(facts, entry, kind)?.folded(kind, first_sentence(&entry.text)))
}

fn lists_in_state(facts: &Facts) -> Vec<Finding> {
    let Some(state) = &facts.tree.state else {
        return Vec::new();
    };
    let backlog = &facts.tree.backlog;
    let mut findings = Vec::new();
    // Where there are todo files, STATE.md's list is a copy of them.
    if backlog.todos.is_empty() {
        findings.extend(
            state
                .todos
                .iter()
                .filter_map(|todo| counted(facts, todo, Fold::Todos)),
        );
    }
    for entry in &state.deferred {
        if !backlog
            .debug
            .iter()
            .any(|(note, _)| say_the_same(&note.text, &entry.text))
        {
            findings.extend(counted(facts, entry, Fold::DeferredItems));
        }
    }
    findings
}

fn deferred_in_phases(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for phase in facts.tree.phases.iter().chain(&facts.tree.quick) {
        for entry in &phase.deferred {
            if phase.deferred.len() <= MAX_LISTED && facts.is_live(phase, path_of(entry)) {
                findings.extend(listed(facts, entry, Fold::DeferredItems));
            } else {
                findings.extend(counted(facts, entry, Fold::DeferredItems));
            }
        }
    }
    findings
}

fn debug_notes(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (note, status) in &facts.tree.backlog.debug {
        let entry = Entry {
            text: format!("Debug note: {}", note.text),
            at: note.at.clone().saying(status),
            looks_closed: false,
        };
        let Some(finding) = listed(facts, &entry, Fold::DebugNotes) else {
            continue;
        };
        findings.push(if !is_new(facts, note) {
            finding.folded(Fold::DebugNotes, &note.text)
        } else if status == "awaiting_human_verify" {
            finding
                .rank(Priority::Blocking, RowState::WaitsForPerson)
                .turn(Turn::Person)
        } else {
            finding
        });
    }
    findings
}

fn quick_tasks(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for task in facts
        .tree
        .quick
        .iter()
        .filter(|task| task.summaries.is_empty())
    {
        let Some(plan) = task.plans.first() else {
            continue;
        };
        let entry = Entry {
            text: format!("Quick task {}", task.name),
            at: Evidence::file(&plan.path),
            looks_closed: false,
        };
        let Some(finding) = listed(facts, &entry, Fold::QuickTasks) else {
            continue;
        };
        findings.push(if is_new(facts, &entry) {
            finding
                .rank(Priority::Next, RowState::NoSummaryYet)
                .turn(Turn::OwnStep)
        } else {
            finding.folded(Fold::QuickTasks, &entry.text)
        });
    }
    findings
}

//! Things that were cut off: a merge or a rebase, and a session that ended with no pause.

use crate::base::evidence::Evidence;
use crate::base::text::{count, shorten};
use crate::facts::Facts;
use crate::rules::{Finding, Priority, RowState, Turn};

pub(in crate::rules) fn find(facts: &Facts) -> Vec<Finding> {
    unfinished_operation(facts)
        .into_iter()
        .chain(unpaused_sessions(facts))
        .collect()
}

fn unfinished_operation(facts: &Facts) -> Option<Finding> {
    let name = facts.unfinished_operation?.name();
    let conflicts: Vec<Evidence> = facts
        .dirty
        .iter()
        .flatten()
        .filter(|file| file.conflicted)
        .map(|file| Evidence::file(&file.path).saying("in conflict"))
        .collect();
    let mut text = format!("A git {name} is unfinished");
    if !conflicts.is_empty() {
        text += &format!(", with conflicts in {}", count(conflicts.len(), "file"));
    }
    let finding = Finding::found("unfinished operation", text)
        .rank(Priority::Blocking, RowState::Blocked)
        .turn(Turn::Repair)
        .evidence(conflicts)
        .action(format!(
            "Resolve it and run `git {name} --continue`, or `git {name} --abort`."
        ));
    Some(finding)
}

fn unpaused_sessions(facts: &Facts) -> Option<Finding> {
    let newest = facts.drafts.first()?;
    let mut text = match facts.drafts.len() {
        1 => "A session went unpaused".to_owned(),
        several => format!("{several} sessions went unpaused"),
    };
    if let Some(request) = &newest.last_request {
        text += &format!(". Last request: {}", shorten(request, 80));
    }
    let finding = Finding::found("drafts", text)
        .rank(Priority::Next, RowState::Draft)
        .turn(Turn::Draft)
        .evidence([Evidence::default().saying(&format!("saved {}", newest.at))])
        .action("Read the draft in the notes, and record what still matters with `gsd pause`.");
    Some(finding)
}

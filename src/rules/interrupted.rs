//! Things that were cut off: a damaged handoff, an unfinished merge, a session that ended with no pause.

use super::{Finding, Priority};
use crate::base::evidence::Evidence;
use crate::base::text::{count, shorten};
use crate::facts::Facts;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let damaged = facts.loaded.damage.as_ref().map(|error| {
        let at = Evidence {
            line: error.line,
            ..Evidence::file(&facts.handoff_path)
        }
        .saying(&error.message);
        let fallback = if facts.handoff().version == 0 {
            "There is no good copy to show"
        } else {
            "Showing the last good copy"
        };
        Finding::found("damaged handoff", format!("{error}. {fallback}"))
            .rank(Priority::Contradiction, "DAMAGED")
            .rule("damaged-handoff")
            .action(format!(
                "Mend {}: {}. Or run `gsd pause`, which keeps the damaged file in the history.",
                at.place(),
                error.hint.as_deref().unwrap_or("see the message")
            ))
            .evidence([at])
    });
    let operation = facts.unfinished_operation.map(|name| {
        let conflicts: Vec<Evidence> = facts
            .dirty
            .iter()
            .flatten()
            .filter(|change| change.conflicted)
            .map(|change| Evidence::file(&change.path).saying("in conflict"))
            .collect();
        let detail = if conflicts.is_empty() {
            String::new()
        } else {
            format!(", with conflicts in {}", count(conflicts.len(), "file"))
        };
        Finding::found(
            "unfinished operation",
            format!("A git {name} is unfinished{detail}"),
        )
        .rank(Priority::Blocking, "BLOCKED")
        .evidence(conflicts)
        .action(format!(
            "Resolve it and run `git {name} --continue`, or `git {name} --abort`."
        ))
    });
    let drafts = facts.drafts.first().map(|draft| {
        let sessions = if facts.drafts.len() == 1 {
            "A session".into()
        } else {
            count(facts.drafts.len(), "session")
        };
        let request = draft
            .last_request
            .as_ref()
            .map(|request| format!(". Last request: {}", shorten(request, 80)))
            .unwrap_or_default();
        Finding::found("drafts", format!("{sessions} went unpaused{request}"))
            .rank(Priority::Next, "Draft (facts only)")
            .evidence([Evidence::default().saying(&format!("saved {}", draft.at))])
            .action("Read the draft in the notes, and record what still matters with `gsd pause`.")
    });
    damaged.into_iter().chain(operation).chain(drafts).collect()
}

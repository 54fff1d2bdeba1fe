//! A draft in words.

use crate::base::text;
use crate::memory::drafts::Draft;

/// Of a longer list, only this many of the last entries are shown.
const MAX_LISTED: usize = 12;
const CAUTION: &str =
    "Facts only. Nobody has said what blocks, what was decided or what comes next.";

pub(crate) fn to_markdown(draft: &Draft) -> String {
    let mut heading = format!("## Draft saved {}", draft.at.whole_seconds());
    if let Some(branch) = &draft.branch {
        heading += &format!(" on {branch}");
    }
    let mut lines = vec![heading, String::new(), CAUTION.to_owned()];
    if let Some(request) = &draft.last_request {
        lines.push(format!("- Last request: {request}"));
    }
    lines.extend(fact_lines(draft));
    if let Some(drift) = &draft.drift {
        lines.push(format!("- Since the last pause: {drift}"));
    }
    lines.join("\n") + "\n"
}

/// One bullet for each kind of fact that the draft has.
pub(crate) fn fact_lines(draft: &Draft) -> Vec<String> {
    let lists = [
        ("Open todos", &draft.open_todos),
        ("Running jobs", &draft.running_jobs),
        ("Failed commands", &draft.failed_commands),
        ("Commits", &draft.commits),
        ("Uncommitted", &draft.uncommitted),
        ("Edited", &draft.edited),
        ("Issues mentioned", &draft.issues),
    ];
    lists
        .into_iter()
        .filter(|(_, entries)| !entries.is_empty())
        .map(|(label, entries)| bullet(label, entries))
        .collect()
}

fn bullet(label: &str, entries: &[String]) -> String {
    let left_out = entries.len().saturating_sub(MAX_LISTED);
    let mut line = format!("- {label}: {}", entries[left_out..].join("; "));
    if left_out > 0 {
        line += &format!(" (and {left_out} more)");
    }
    text::one_line(&line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_keeps_its_end_and_counts_the_rest() {
        let entries: Vec<String> = (1..=14).map(|number| number.to_string()).collect();
        assert_eq!(
            bullet("Edited", &entries),
            "- Edited: 3; 4; 5; 6; 7; 8; 9; 10; 11; 12; 13; 14 (and 2 more)"
        );
    }
}

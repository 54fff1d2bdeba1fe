//! A draft in words.

use crate::base::text;
use crate::memory::drafts::Draft;

const MAX_LISTED: usize = 12;

/// One bullet for each kind of fact there is.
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
    let line = |(name, entries): (&str, &Vec<String>)| {
        let earlier = entries.len().saturating_sub(MAX_LISTED);
        let more = if earlier > 0 {
            format!(" (and {earlier} more)")
        } else {
            String::new()
        };
        (!entries.is_empty()).then(|| {
            text::one_line(&format!(
                "- {name}: {}{more}",
                entries[earlier..].join("; ")
            ))
        })
    };
    lists.into_iter().filter_map(line).collect()
}

pub(crate) fn to_markdown(draft: &Draft) -> String {
    let place = draft
        .branch
        .as_ref()
        .map(|branch| format!(" on {branch}"))
        .unwrap_or_default();
    let mut lines = vec![
        format!("## Draft saved {}{place}", draft.at.whole_seconds()),
        String::new(),
    ];
    lines.push(
        "Facts only. Nobody has said what blocks, what was decided or what comes next.".into(),
    );
    lines.extend(
        draft
            .last_request
            .iter()
            .map(|request| format!("- Last request: {request}")),
    );
    lines.extend(fact_lines(draft));
    lines.extend(
        draft
            .drift
            .iter()
            .map(|drift| format!("- Since the last pause: {drift}")),
    );
    lines.join("\n") + "\n"
}

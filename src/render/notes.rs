//! What is shown below the table: the newest drafts, then the handoff's prose.

use super::draft;
use crate::base::text;
use crate::handoff::body;
use crate::report::Report;

const SHOWN_DRAFTS: usize = 3;

/// As Markdown; empty when there is nothing to show.
pub(crate) fn of(report: &Report) -> String {
    let mut parts: Vec<String> = report
        .drafts
        .iter()
        .take(SHOWN_DRAFTS)
        .map(draft::to_markdown)
        .collect();
    if report.drafts.len() > SHOWN_DRAFTS {
        let older = text::count(report.drafts.len() - SHOWN_DRAFTS, "older draft");
        parts.push(format!("`gsd log` has {older}.\n"));
    }
    parts.push(body::notes(&report.notes).to_owned());
    text::printable(parts.join("\n").trim())
}

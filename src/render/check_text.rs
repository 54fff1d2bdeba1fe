//! The findings of `gsd check` for a terminal, each pointing into its line.

use super::Layout;
use crate::base::text::{count, one_line};
use crate::report::Listing;
use crate::report::check::{CheckReport, Severity, SlotFinding};
use crate::rules::FIX;
use crate::summary::Mark;
use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};

pub(super) const CLAIM_LABEL: &str = "completion is claimed here";
const PIPED_WIDTH: usize = 140;

/// A folded listing counts the warnings and shows only the errors.
pub(crate) fn render(report: &CheckReport, layout: &Layout, listing: Listing) -> String {
    let renderer = if layout.color {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    let renderer = renderer.term_width(layout.width.unwrap_or(PIPED_WIDTH));
    let listed: Vec<&SlotFinding> = report
        .findings
        .iter()
        .filter(|finding| listing == Listing::Full || finding.severity == Severity::Error)
        .collect();

    let mut text = String::new();
    for group in listed.chunk_by(|a, b| a.path == b.path && a.severity == b.severity) {
        text += &diagnostic(group, &renderer);
        text += "\n\n";
    }
    let warnings = report.count(Severity::Warning);
    text += &format!(
        "{} checked: {}, {}",
        count(report.files, "file"),
        count(report.count(Severity::Error), "error"),
        count(warnings, "warning")
    );
    if warnings > 0 && listing == Listing::Folded {
        text += " (--all lists them)";
    }
    text + "\n"
}

/// `group` has one file and one severity.
fn diagnostic(group: &[&SlotFinding], renderer: &Renderer) -> String {
    let first = group[0];
    let path = one_line(&first.path);
    let mut snippets = Vec::new();
    for finding in group {
        let slot = &finding.slot;
        snippets.push(snippet(
            &path,
            &slot.mark,
            AnnotationKind::Primary,
            slot.kind.describe(),
        ));
    }
    if let Some(claim) = &first.claim {
        snippets.push(snippet(&path, claim, AnnotationKind::Context, CLAIM_LABEL));
    }
    let message = match first.severity {
        Severity::Error => Level::ERROR
            .primary_title("claims completion, but the work is still open")
            .id(first.rule.name())
            .elements(snippets)
            .element(Level::HELP.message(FIX)),
        Severity::Warning => Level::WARNING
            .primary_title("an open slot that contradicts no claim")
            .id(first.rule.name())
            .elements(snippets),
    };
    renderer.render(&[message])
}

fn snippet<'a>(
    path: &'a str,
    mark: &Mark,
    kind: AnnotationKind,
    label: &'a str,
) -> Snippet<'a, Annotation<'a>> {
    // The renderer panics on a span that ends inside a character.
    let start = mark.text.floor_char_boundary(mark.columns.start);
    let end = mark.text.floor_char_boundary(mark.columns.end);
    Snippet::source(blank_controls(&mark.text))
        .line_start(mark.line)
        .path(path)
        .annotation(kind.span(start..end).label(label))
}

/// Controls become as many spaces as they had bytes, so that spans still hold.
fn blank_controls(line: &str) -> String {
    let mut blanked = String::with_capacity(line.len());
    for c in line.chars() {
        if c.is_control() {
            blanked += &" ".repeat(c.len_utf8());
        } else {
            blanked.push(c);
        }
    }
    blanked
}

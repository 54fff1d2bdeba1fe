//! The findings of `gsd check` as annotations for GitHub Actions.

use crate::base::text::{count, printable};
use crate::report::check::{CheckReport, Severity};

const SHOWN_OF_EACH_LEVEL: usize = 10;

/// `prefix` leads from the repository's root, where these paths start, to the project.
pub(crate) fn render(report: &CheckReport, prefix: &str) -> String {
    let mut lines = String::new();
    for finding in &report.findings {
        let level = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        let file = escape_property(&format!("{prefix}{}", finding.path));
        let (line, rule) = (finding.line, finding.rule.name());
        let message = escape_message(&format!(
            "{prefix}{}:{line}: {}",
            finding.path, finding.message
        ));
        lines += &format!("::{level} file={file},line={line},title={rule}::{message}\n");
    }
    lines + &count_line(report)
}

/// GitHub shows only the first few annotations of a step. Its log has them all, but not their
/// properties, which is why each message names its place.
fn count_line(report: &CheckReport) -> String {
    let findings = report.findings.iter();
    let errors = findings
        .filter(|finding| finding.severity == Severity::Error)
        .count();
    let warnings = report.findings.len() - errors;
    if errors.max(warnings) <= SHOWN_OF_EACH_LEVEL {
        return String::new();
    }
    format!(
        "::notice title=gsd check::{} and {}. GitHub shows {SHOWN_OF_EACH_LEVEL} of each; the step's log has them all.\n",
        count(errors, "error"),
        count(warnings, "warning")
    )
}

fn escape_message(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}

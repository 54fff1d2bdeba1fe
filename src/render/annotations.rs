//! The findings of `gsd check` as annotations for GitHub Actions.

use crate::base::text::printable;
use crate::report::check::{CheckReport, Severity};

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
        let message = escape_message(&finding.message);
        lines += &format!("::{level} file={file},line={line},title={rule}::{message}\n");
    }
    lines
}

fn escape_message(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}

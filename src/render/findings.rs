//! The findings of `gsd check`, as text, JSON, GitHub annotations and SARIF.

use crate::base::text::{self, count};
use crate::rules::unfilled_summary::{self, MEND, RULE};
use crate::summary::{Mark, Slot, SlotKind, Summary};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub path: String,
    pub line: usize,
    /// The slot's line.
    pub text: String,
    pub message: String,
    /// The line that claims completion.
    pub claim_line: Option<usize>,
    #[serde(skip)]
    slot: Slot,
    #[serde(skip)]
    claim: Option<Mark>,
}

/// The result of `gsd check`.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Findings {
    pub version: u32,
    /// How many files were checked.
    pub files: usize,
    pub findings: Vec<Finding>,
}

impl Finding {
    /// The slot's words, which a formatter or a renumbered list leaves as they are.
    pub fn wording(&self) -> String {
        let line = crate::formats::markdown::bullet(&self.text).unwrap_or(&self.text);
        crate::base::phrases::Phrases::of(line)
            .words()
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn all_in(summary: &Summary) -> Vec<Self> {
        let judge = |slot: &Slot| {
            let is_error = unfilled_summary::is_error(summary, slot);
            let claim = summary.claims.completion.clone().filter(|_| is_error);
            let message = match &claim {
                Some(claim) => format!(
                    "line {} claims completion, but {}: {MEND}",
                    claim.line,
                    slot.kind.describe()
                ),
                None if slot.kind == SlotKind::Bookkeeping => slot.kind.describe().to_owned(),
                None => format!("{}; the file claims no completion", slot.kind.describe()),
            };
            Self {
                rule: RULE,
                severity: if is_error {
                    Severity::Error
                } else {
                    Severity::Warning
                },
                path: summary.path.clone(),
                line: slot.mark.line,
                text: slot.mark.text.trim().to_owned(),
                message,
                claim_line: claim.as_ref().map(|claim| claim.line),
                slot: slot.clone(),
                claim,
            }
        };
        summary.slots.iter().map(judge).collect()
    }
}

impl Findings {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    }

    pub fn to_text(&self, list_warnings: bool, color: bool, width: usize) -> String {
        let renderer = if color {
            Renderer::styled()
        } else {
            Renderer::plain()
        }
        .term_width(width);
        let listed: Vec<&Finding> = self
            .findings
            .iter()
            .filter(|finding| list_warnings || finding.severity == Severity::Error)
            .collect();
        let mut out = String::new();
        for group in listed.chunk_by(|a, b| a.path == b.path && a.severity == b.severity) {
            let path = text::one_line(&group[0].path);
            // Characters that the renderer would pass to the terminal are blanked in place, so that the columns hold.
            let blank = |mark: &Mark| {
                mark.text
                    .chars()
                    .flat_map(|c| {
                        if c.is_control() {
                            vec![' '; c.len_utf8()]
                        } else {
                            vec![c]
                        }
                    })
                    .collect::<String>()
            };
            let marks = group.iter().map(|finding| {
                (
                    &finding.slot.mark,
                    AnnotationKind::Primary,
                    finding.slot.kind.describe(),
                )
            });
            let marks: Vec<_> =
                marks
                    .chain(group[0].claim.iter().map(|claim| {
                        (claim, AnnotationKind::Context, "completion is claimed here")
                    }))
                    .collect();
            let snippets = marks.iter().map(|(mark, kind, label)| {
                let span = mark.text.floor_char_boundary(mark.columns.start)
                    ..mark.text.floor_char_boundary(mark.columns.end);
                Snippet::source(blank(mark))
                    .line_start(mark.line)
                    .path(path.as_str())
                    .annotation(kind.span(span).label(*label))
            });
            let report = match group[0].severity {
                Severity::Error => Level::ERROR
                    .primary_title("claims completion, but the work is still open")
                    .id(RULE)
                    .elements(snippets)
                    .element(Level::HELP.message(MEND)),
                Severity::Warning => Level::WARNING
                    .primary_title("an open slot that contradicts no claim")
                    .id(RULE)
                    .elements(snippets),
            };
            out += &format!("{}\n\n", renderer.render(&[report]));
        }
        let warnings = self.count(Severity::Warning);
        let unlisted = if warnings > 0 && !list_warnings {
            " (--all lists them)"
        } else {
            ""
        };
        out + &format!(
            "{} checked: {}, {}{unlisted}\n",
            count(self.files, "file"),
            count(self.count(Severity::Error), "error"),
            count(warnings, "warning")
        )
    }

    /// `prefix` leads from the repository's root to the project, since these paths start at the root.
    pub fn to_github(&self, prefix: &str) -> String {
        let data = |text: &str| {
            text::printable(text)
                .replace('%', "%25")
                .replace('\n', "%0A")
        };
        let line = |finding: &Finding| {
            let level = if finding.severity == Severity::Error {
                "error"
            } else {
                "warning"
            };
            let file = data(&format!("{prefix}{}", finding.path))
                .replace(':', "%3A")
                .replace(',', "%2C");
            format!(
                "::{level} file={file},line={},title={RULE}::{}\n",
                finding.line,
                data(&finding.message)
            )
        };
        self.findings.iter().map(line).collect()
    }

    pub fn to_sarif(&self, prefix: &str) -> Value {
        let place = |path: &str, mark: &Mark| {
            let uri = crate::render::percent_encoded(&format!("{prefix}{path}"));
            json!({"artifactLocation": {"uri": uri}, "region": {"startLine": mark.line, "snippet": {"text": mark.text}}})
        };
        let result = |finding: &Finding| {
            let claim = |claim| json!({"id": 1, "physicalLocation": place(&finding.path, claim), "message": {"text": "completion is claimed here"}});
            json!({
                "ruleId": RULE,
                "level": finding.severity,
                "message": {"text": finding.message},
                "locations": [{"physicalLocation": place(&finding.path, &finding.slot.mark)}],
                "relatedLocations": finding.claim.iter().map(claim).collect::<Vec<_>>(),
            })
        };
        let rule = json!({"id": RULE, "shortDescription": {"text": "A SUMMARY claims completion while a slot about the work is open"}, "help": {"text": MEND}});
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {"name": "gsd", "version": env!("CARGO_PKG_VERSION"), "rules": [rule]}},
                "results": self.findings.iter().map(result).collect::<Vec<_>>(),
            }],
        })
    }
}

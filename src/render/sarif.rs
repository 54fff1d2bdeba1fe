//! The findings of `gsd check` as SARIF 2.1.0, for code scanning tools.

use super::check_text::CLAIM_LABEL;
use crate::base::paths;
use crate::report::check::{CheckReport, SlotFinding};
use crate::rules::FIX;
use crate::rules::RuleId;
use crate::summary::Mark;
use serde_json::{Value, json};

const CITATION_RULES: [(RuleId, &str); 2] = [
    (RuleId::LostWork, "A new SUMMARY cites a missing file"),
    (
        RuleId::MissingCommit,
        "A new SUMMARY cites a missing commit",
    ),
];

/// `prefix` leads from the repository's root, where these paths start, to the project.
pub(crate) fn render(report: &CheckReport, prefix: &str) -> Value {
    let description = "A SUMMARY claims completion while a slot about the work is open";
    let rule = json!({
        "id": RuleId::UnfilledSummary,
        "shortDescription": {"text": description},
        "help": {"text": FIX},
    });
    let mut rules = vec![rule];
    for (id, text) in CITATION_RULES {
        if report.findings.iter().any(|finding| finding.rule == id) {
            rules.push(json!({"id": id, "shortDescription": {"text": text}}));
        }
    }
    let driver = json!({"name": "gsd", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let results: Vec<Value> = report
        .findings
        .iter()
        .map(|finding| result(finding, prefix))
        .collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    })
}

fn result(finding: &SlotFinding, prefix: &str) -> Value {
    let path = format!("{prefix}{}", finding.path);
    let mut related = Vec::new();
    if let Some(claim) = &finding.claim {
        related.push(json!({
            "id": 1,
            "physicalLocation": location(&path, claim),
            "message": {"text": CLAIM_LABEL},
        }));
    }
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": finding.message},
        "locations": [{"physicalLocation": location(&path, &finding.mark)}],
        "relatedLocations": related,
        "properties": {"kind": finding.kind},
    })
}

fn location(path: &str, mark: &Mark) -> Value {
    json!({
        "artifactLocation": {"uri": paths::percent_encoded(path)},
        "region": {"startLine": mark.line, "snippet": {"text": mark.text}},
    })
}

//! The result of `gsd check`: each open slot of a SUMMARY, as an error or a warning.

use crate::rules::FIX;
use crate::rules::RuleId;
use crate::summary::{Mark, Slot, SlotKind, Summary};
use schemars::JsonSchema;
use serde::Serialize;

/// The result of `gsd check`.
#[derive(Serialize, JsonSchema)]
pub(crate) struct CheckReport {
    pub version: u32,
    /// How many files were checked.
    pub files: usize,
    pub findings: Vec<SlotFinding>,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct SlotFinding {
    pub rule: RuleId,
    pub severity: Severity,
    pub path: String,
    pub line: usize,
    /// The slot's line.
    pub text: String,
    pub message: String,
    /// The line that claims completion.
    pub claim_line: Option<usize>,
    #[serde(skip)]
    pub slot: Slot,
    #[serde(skip)]
    pub claim: Option<Mark>,
}

impl CheckReport {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    }
}

impl SlotFinding {
    pub fn all_in(summary: &Summary) -> Vec<Self> {
        summary
            .slots
            .iter()
            .map(|slot| Self::of(summary, slot))
            .collect()
    }

    /// A slot is an error only if it is about the work, in a file that claims completion.
    fn of(summary: &Summary, slot: &Slot) -> Self {
        let fault = slot.kind.describe();
        let (claim, message) = match &summary.claims.completion {
            _ if slot.kind == SlotKind::Bookkeeping => (None, fault.to_owned()),
            Some(claim) => {
                let message = format!("line {} claims completion, but {fault}: {FIX}", claim.line);
                (Some(claim.clone()), message)
            }
            None => (None, format!("{fault}; the file claims no completion")),
        };
        Self {
            rule: RuleId::UnfilledSummary,
            severity: if claim.is_some() {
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
    }
}

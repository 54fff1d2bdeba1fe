//! The result of `gsd check`: each finding in a SUMMARY, as an error or a warning.

use crate::rules::FIX;
use crate::rules::RuleId;
use crate::summary::{Citation, Cited, HeldBack, Mark, Slot, SlotKind, Summary, UnderStrict};
use schemars::JsonSchema;
use serde::Serialize;

/// The result of `gsd check`.
#[derive(Serialize, JsonSchema)]
pub(crate) struct CheckReport {
    pub version: u32,
    /// How many files were checked.
    pub files: usize,
    pub findings: Vec<SlotFinding>,
    /// With `--explain`, the lines that look like open work but are no finding.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held_back: Vec<HeldBackLine>,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
}

/// Why a finding is an error or a warning.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gravity {
    /// Work is certainly open in a file that claims completion. Only this is an error.
    Contradiction,
    /// The file claims completion, and work may be open.
    Doubtful,
    /// It is only bookkeeping, or the file claims no completion.
    ContradictsNothing,
    /// A cited file or commit does not exist.
    NotFound,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct SlotFinding {
    pub rule: RuleId,
    /// The kind of finding, as `--explain` names it.
    pub kind: &'static str,
    pub severity: Severity,
    pub path: String,
    pub line: usize,
    /// The slot's line.
    pub text: String,
    pub message: String,
    /// The line that claims completion.
    pub claim_line: Option<usize>,
    #[serde(skip)]
    pub gravity: Gravity,
    #[serde(skip)]
    pub under_strict: UnderStrict,
    #[serde(skip)]
    pub mark: Mark,
    /// What is wrong at the mark, in a few words.
    #[serde(skip)]
    pub fault: String,
    #[serde(skip)]
    pub claim: Option<Mark>,
}

/// A line on which a kind fired, and the veto that held it back.
#[derive(Serialize, JsonSchema)]
pub(crate) struct HeldBackLine {
    pub kind: &'static str,
    pub veto: &'static str,
    pub reason: &'static str,
    pub path: String,
    pub line: usize,
    pub text: String,
}

impl CheckReport {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    }

    pub fn passes(&self) -> bool {
        self.count(Severity::Error) == 0
    }

    pub fn passes_strictly(&self) -> bool {
        let is_let_through = |finding: &SlotFinding| finding.under_strict == UnderStrict::Passes;
        self.passes() && self.findings.iter().all(is_let_through)
    }
}

impl SlotFinding {
    pub fn all_in(summary: &Summary) -> Vec<Self> {
        let slots = summary.slots.iter();
        slots.map(|slot| Self::of_slot(summary, slot)).collect()
    }

    fn of_slot(summary: &Summary, slot: &Slot) -> Self {
        let fault = match slot.doubt {
            Some(doubt) if slot.kind != SlotKind::Unrecorded => {
                format!("this may still be open, though {}", doubt.describe())
            }
            _ => slot.kind.describe().to_owned(),
        };
        let (gravity, claim, message) = match &summary.claims.completion {
            _ if slot.kind == SlotKind::Bookkeeping => {
                (Gravity::ContradictsNothing, None, fault.clone())
            }
            None => {
                let message = format!("{fault}; the file claims no completion");
                (Gravity::ContradictsNothing, None, message)
            }
            Some(claim) if slot.is_open_work() => {
                let message = format!("line {} claims completion, but {fault}: {FIX}", claim.line);
                (Gravity::Contradiction, Some(claim), message)
            }
            Some(claim) => {
                let message = format!("line {} claims completion, but {fault}", claim.line);
                (Gravity::Doubtful, Some(claim), message)
            }
        };
        Self {
            rule: RuleId::UnfilledSummary,
            kind: slot.found_by.id,
            severity: match gravity {
                Gravity::Contradiction => Severity::Error,
                _ => Severity::Warning,
            },
            path: summary.path.clone(),
            line: slot.mark.line,
            text: slot.mark.text.trim().to_owned(),
            message,
            claim_line: claim.map(|claim| claim.line),
            gravity,
            under_strict: slot.under_strict(),
            mark: slot.mark.clone(),
            fault,
            claim: claim.cloned(),
        }
    }

    pub fn of_missing(path: &str, citation: Citation) -> Self {
        let (rule, kind, fault) = match &citation.cited {
            Cited::File(name) => {
                let fault = format!("{name} is neither on disk nor in any commit");
                (RuleId::LostWork, "missing-file", fault)
            }
            Cited::Commit(hash) => {
                let fault = format!("this repository has no commit {hash}");
                (RuleId::MissingCommit, "missing-commit", fault)
            }
        };
        Self {
            rule,
            kind,
            severity: Severity::Warning,
            path: path.to_owned(),
            line: citation.mark.line,
            text: citation.mark.text.trim().to_owned(),
            message: fault.clone(),
            claim_line: None,
            gravity: Gravity::NotFound,
            under_strict: UnderStrict::Passes,
            mark: citation.mark,
            fault,
            claim: None,
        }
    }
}

impl HeldBackLine {
    pub fn all_in(summary: &Summary) -> Vec<Self> {
        let line = |held: HeldBack| Self {
            kind: held.found_by.id,
            veto: held.veto.id(),
            reason: held.veto.describe(),
            path: summary.path.clone(),
            line: held.mark.line,
            text: held.mark.text.trim().to_owned(),
        };
        summary.held_back().into_iter().map(line).collect()
    }
}

//! What the check finds in a SUMMARY: open slots, and the lines that only looked like one.

use super::kinds::{Kind, Strength, UnderStrict};
use super::veto::Veto;
use crate::base::evidence::Evidence;
use crate::formats::lines;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// What is open.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum SlotKind {
    Unfilled,
    TemplateText,
    EmptyResult,
    DummyHash,
    SelfCheck,
    /// A task or a human checkpoint that is still awaited.
    Awaited,
    /// The PLAN has a human checkpoint, and the SUMMARY does not say how it went.
    Unrecorded,
    /// A hash, a duration or a time: nothing about the work itself.
    Bookkeeping,
}

impl SlotKind {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Unfilled => "this slot is unfilled",
            Self::TemplateText => "this is still the template's text",
            Self::EmptyResult => "this result is missing",
            Self::DummyHash => "this commit hash is made up",
            Self::SelfCheck => "the self-check has not passed",
            Self::Awaited => "this task or checkpoint is still awaited",
            Self::Unrecorded => "the PLAN has a human checkpoint, and no outcome is recorded",
            Self::Bookkeeping => "this bookkeeping entry is unfilled",
        }
    }
}

/// Why a slot may not be open after all.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum SlotDoubt {
    Wording,
    /// The file also records an approval, which may be of the same thing.
    Approval,
    NoCheckpointInPlan,
}

impl SlotDoubt {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Wording => "the wording is not clear",
            Self::Approval => "the file also records an approval",
            Self::NoCheckpointInPlan => "the PLAN has no human checkpoint",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub kind: SlotKind,
    pub mark: Mark,
    /// The task it belongs to, where the text or its heading says.
    pub task: Option<u32>,
    #[serde(with = "super::kinds::by_id")]
    pub found_by: &'static Kind,
    /// `None` when it is certain.
    pub doubt: Option<SlotDoubt>,
}

impl Slot {
    /// A mere guess from the wording never fails `--strict`, whichever kind made it.
    pub fn under_strict(&self) -> UnderStrict {
        if self.kind == SlotKind::Awaited && self.doubt == Some(SlotDoubt::Wording) {
            return UnderStrict::Passes;
        }
        self.found_by.under_strict
    }

    /// Whether it is certain, and about the work or its verification.
    pub fn is_open_work(&self) -> bool {
        self.doubt.is_none() && self.kind != SlotKind::Bookkeeping
    }
}

/// A slot as the SUMMARY alone shows it. The PLAN decides what becomes of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Candidate {
    pub slot: Slot,
    pub strength: Strength,
}

/// A line on which a kind fired, but which is no finding.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct HeldBack {
    #[serde(with = "super::kinds::by_id")]
    pub found_by: &'static Kind,
    pub veto: Veto,
    pub mark: Mark,
}

/// A stretch of one line.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub line: usize,
    pub text: String,
    pub columns: Range<usize>,
}

impl Mark {
    pub(super) fn of(source: &str, span: Range<usize>) -> Self {
        let newline = source[..span.start].rfind('\n');
        let start = newline.map_or(0, |newline| newline + 1);
        let text = lines::rest_of_line(source, start);
        Self {
            line: lines::line_of(source, start),
            text: text.to_owned(),
            columns: span.start - start..(span.end - start).min(text.len()),
        }
    }

    /// The whole line that starts at this offset, without the space around it.
    pub(super) fn of_line(source: &str, start: usize) -> Self {
        let line = lines::rest_of_line(source, start);
        let indent = line.len() - line.trim_start().len();
        Self::of(source, start + indent..start + indent + line.trim().len())
    }
}

/// A marked line of the file at `path`.
pub(crate) fn evidence(path: &str, mark: &Mark) -> Evidence {
    Evidence::line(path, mark.line).saying(&mark.text)
}

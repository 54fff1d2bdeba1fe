//! The PLAN has a human checkpoint, and the SUMMARY claims completion with no word on its outcome.
//!
//! Many SUMMARYs leave an approval out, so this is never more than a warning. It is about the whole
//! file, so it has no trigger and is not in the list of kinds.

use super::{Kind, Trigger, UnderStrict};
use crate::summary::approval::{self, Approval};
use crate::summary::lexicon::Tag::*;
use crate::summary::prefilter::Prefilter;
use crate::summary::scan::Document;
use crate::summary::slot::SlotDoubt;
use crate::summary::text::{Statement, Tokens, Wanted};
use crate::summary::{CheckSettings, PlanOutline, Slot, SlotKind, Summary, veto};

const KIND: Kind = Kind {
    id: "unrecorded-checkpoint",
    under_strict: UnderStrict::Passes,
    trigger: Trigger::Word(&[]),
    vetoes: &[],
    find: |_, _| None,
};

pub(in crate::summary) fn find(
    summary: &Summary,
    source: &str,
    plan: &PlanOutline,
    settings: &CheckSettings,
) -> Option<Slot> {
    let task = *plan.checkpoints.last()?;
    let claim = summary.claims.completion.as_ref()?;
    let is_reported = summary
        .slots
        .iter()
        .any(|slot| slot.kind != SlotKind::Bookkeeping);
    if is_reported || veto::is_ignored(&claim.text, 0, settings) {
        return None;
    }
    let document = Document::of(&summary.path, source, settings);
    if approval::all_in(&document, Prefilter::On)
        .iter()
        .any(Approval::is_a_yes)
        || tells_outcome(&document, task)
    {
        return None;
    }
    Some(Slot {
        kind: SlotKind::Unrecorded,
        mark: claim.clone(),
        task: Some(task),
        found_by: &KIND,
        doubt: Some(SlotDoubt::Wording),
    })
}

/// Any word on how it went will do: a result, a commit, or a reason to leave it.
fn tells_outcome(document: &Document, task: u32) -> bool {
    let mut tells = false;
    let visit = |statement: &Statement| {
        let (tokens, title) = (&statement.tokens, statement.title);
        let is_about_it = tokens.has_any(&[Checkpoint, PersonsCheck])
            || title.own.has_any(&[Checkpoint, PersonsCheck])
            || statement.own_task().or(title.task) == Some(task);
        tells |=
            is_about_it && tokens.has_any(&[Passed, Done, Failed, Result, Hash, PutOff, Excused]);
    };
    document.statements(&Wanted::Everything, visit);
    tells
}

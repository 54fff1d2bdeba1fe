//! The PLAN beside a SUMMARY, as a filter.
//!
//! "Human verification is pending" is this plan's own open checkpoint if the PLAN has one. If it
//! has none, the line is more likely advice for later. So the PLAN decides how much a hit counts:
//!
//! | Strength | PLAN has a checkpoint | No PLAN | PLAN has none |
//! |----------|-----------------------|---------|---------------|
//! | Plain    | certain               | certain | certain       |
//! | Likely   | certain               | certain | doubtful      |
//! | Faint    | certain               | nothing | nothing       |
//! | Guess    | doubtful              | nothing | nothing       |

use super::kinds::Strength;
use super::slot::{Candidate, SlotDoubt};
use super::veto::Veto;
use super::{HeldBack, Slot};
use memchr::memmem;

const TASK_TAG: &str = "<task";
const CHECKPOINT_TYPE: &str = "checkpoint";
/// Checkpoints of these kinds do not wait for a person.
const UNATTENDED: &[&str] = &["advisory", "tdd-review"];

/// What the check needs to know of a PLAN.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PlanOutline {
    /// The positions of the tasks that wait for a person, counted from 1.
    pub checkpoints: Vec<u32>,
}

impl PlanOutline {
    /// `None` for a PLAN with no `<task>` tags, which cannot tell whether a person is needed.
    pub fn parse(text: &str) -> Option<Self> {
        let starts = memmem::find_iter(text.as_bytes(), TASK_TAG);
        let tags: Vec<&str> = starts.filter_map(|start| task_tag(text, start)).collect();
        if tags.is_empty() {
            return None;
        }
        let mut checkpoints = Vec::new();
        for (position, tag) in (1..).zip(tags) {
            if tag.contains(CHECKPOINT_TYPE) && !UNATTENDED.iter().any(|kind| tag.contains(kind)) {
                checkpoints.push(position);
            }
        }
        Some(Self { checkpoints })
    }
}

/// The attributes of the `<task` at this offset, unless it is `<tasks>` or a mention in prose.
fn task_tag(text: &str, start: usize) -> Option<&str> {
    let before = text[..start].trim_end_matches([' ', '\t']);
    let after = &text[start + TASK_TAG.len()..];
    let opens_line = before.is_empty() || before.ends_with(['\n', '>']);
    if !opens_line || !after.starts_with([' ', '>', '\n']) {
        return None;
    }
    after.split(['>', '<']).next()
}

pub(super) fn can_change(candidate: &Candidate) -> bool {
    candidate.strength != Strength::Plain
}

/// The slots that are left, as the table above says.
pub(super) fn weigh(candidates: &[Candidate], plan: Option<&PlanOutline>) -> Vec<Slot> {
    let has_checkpoint = plan.is_some_and(|plan| !plan.checkpoints.is_empty());
    let mut slots: Vec<Slot> = Vec::new();
    for Candidate { slot, strength } in candidates {
        let doubt = match strength {
            Strength::Plain => None,
            Strength::Likely if has_checkpoint || plan.is_none() => None,
            Strength::Likely => Some(SlotDoubt::NoCheckpointInPlan),
            Strength::Faint if has_checkpoint => None,
            Strength::Guess if has_checkpoint => Some(SlotDoubt::Wording),
            Strength::Faint | Strength::Guess => continue,
        };
        slots.push(Slot {
            doubt: slot.doubt.or(doubt),
            ..slot.clone()
        });
    }
    slots.dedup_by_key(|slot| slot.mark.line);
    slots
}

/// How a candidate is explained if it did not become a slot.
pub(super) fn held_back(candidate: &Candidate) -> HeldBack {
    HeldBack {
        found_by: candidate.slot.found_by,
        veto: Veto::NoCheckpoint,
        mark: candidate.slot.mark.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tasks_that_wait_for_a_person_are_checkpoints() {
        let text = r#"Use <task type="checkpoint"> here.
            <tasks><task type="auto"><name>Add a checkpoint</name></task>
            <task type="checkpoint:human-verify"></task>
            <task type="checkpoint:decision" gate="advisory"></task>"#;
        assert_eq!(PlanOutline::parse(text).unwrap().checkpoints, [2]);
    }

    #[test]
    fn a_plan_in_free_prose_has_no_outline() {
        assert_eq!(PlanOutline::parse("## Task 1\nAsk the user."), None);
    }
}

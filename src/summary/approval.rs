//! Sentences which record that a person said yes.
//!
//! An executor often adds "Checkpoint approved" and leaves the earlier lines as they were. Such an
//! approval settles a wait for the same task, but never one for another task or another matter.

use super::SlotKind;
use super::kinds::{Strength, Tense};
use super::lexicon::Tag::{self, *};
use super::own_ids::OwnIds;
use super::prefilter::Prefilter;
use super::scan::{Document, Found};
use super::text::{Shape, Statement, Title, Token, Tokens, tagger};

/// An approval is only ever found at a token with one of these.
pub(super) const ANSWERS: &[Tag] = &[Approved, Passed, Done, Automatic];
const MAX_APPROVALS: usize = 500;
const CHECKS: &[Tag] = &[Checkpoint, PersonsCheck];

/// Whether a sentence says that a person has approved or confirmed something. It does not if that
/// is denied, still to come, or was done automatically.
pub(crate) fn records_approval(sentence: &str) -> bool {
    let statement = Statement::of(Shape::Text, tagger::tag_prose(sentence), Title::default());
    (0..statement.tokens.len()).any(|index| {
        let answer = answer_at(&statement, index);
        matches!(answer, Some(Answer::Approved | Answer::Passed))
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    /// "approved"
    Approved,
    /// "The user confirmed it", "UAT passed".
    Passed,
    /// "auto-approved"
    Automatic,
    /// "Task 3 is now complete", by whoever.
    TaskDone,
}

pub(super) struct Approval {
    offset: usize,
    task: Option<u32>,
    answer: Answer,
    topic: Topic,
}

/// What was approved.
#[derive(PartialEq)]
enum Topic {
    /// "The checkpoint was approved."
    NamedCheck,
    /// "The user approved."
    ImpliedCheck,
    /// "The colour scheme was approved."
    Other,
}

/// What an approval does to a wait, from least to most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    None,
    Doubts,
    Settles,
}

impl Approval {
    pub fn is_a_yes(&self) -> bool {
        self.answer != Answer::TaskDone
    }

    pub fn effect_on(&self, wait: &Found) -> Effect {
        let hit = &wait.hit;
        let names_both = self.task.is_some() && hit.task.is_some();
        let names_neither = self.task.is_none() && hit.task.is_none();
        if hit.slot != SlotKind::Awaited || (names_both && self.task != hit.task) {
            return Effect::None;
        }
        let comes_later = self.offset > wait.span.start;
        if self.answer == Answer::TaskDone {
            return if names_both && comes_later {
                Effect::Doubts
            } else {
                Effect::None
            };
        }
        if hit.strength <= Strength::Faint {
            return Effect::Settles;
        }
        if self.topic == Topic::Other {
            return Effect::None;
        }
        if hit.tense == Tense::MayBeOver {
            return Effect::Settles;
        }
        match self.answer {
            Answer::Approved if comes_later && (names_both || self.task.is_none()) => {
                Effect::Settles
            }
            Answer::Passed if comes_later && names_both => Effect::Settles,
            Answer::Passed if comes_later && names_neither && self.topic == Topic::NamedCheck => {
                Effect::Doubts
            }
            Answer::Approved | Answer::Automatic if comes_later || names_both => Effect::Doubts,
            _ => Effect::None,
        }
    }
}

pub(super) fn all_in(document: &Document, prefilter: Prefilter) -> Vec<Approval> {
    let mut approvals = Vec::new();
    let visit = |statement: &Statement| {
        let indexes = 0..statement.tokens.len();
        approvals.extend(indexes.filter_map(|index| approval_at(statement, index, document.ids)));
        approvals.truncate(MAX_APPROVALS);
    };
    document.statements(&prefilter.around_answers(&document.page), visit);
    approvals
}

fn approval_at(statement: &Statement, index: usize, ids: OwnIds) -> Option<Approval> {
    let answer = answer_at(statement, index)?;
    if ids.is_other_in(statement.clauses(index..index + 1)) {
        return None;
    }
    Some(Approval {
        offset: statement.tokens[index].span.start,
        task: statement.task_near(index),
        answer,
        topic: topic_of(statement, index),
    })
}

/// The answer that this token gives, if it is one and has really been given.
fn answer_at(statement: &Statement, index: usize) -> Option<Answer> {
    let word = &statement.tokens[index];
    if !word.is_any(ANSWERS) || !has_happened(statement, index) {
        return None;
    }
    // "Approved orders are green"
    let lead = statement.before(index).last_clause();
    let describes_next = statement
        .after(index)
        .first()
        .is_some_and(|next| next.tags.is_empty());
    if describes_next && !lead.has_any(&[Actor, Link, Past, NumberedTask, Check, Checkpoint]) {
        return None;
    }
    if word.is(Automatic) && word.is(Excused) {
        return Some(Answer::Automatic);
    }
    let is_automatic = statement.clauses(index..index + 1).has(Automatic);
    if word.is(Approved) {
        let aside = statement.after(index).skipping(&[Mark]).first_clause();
        if is_automatic || aside.opens_with(&[Automatic]) {
            return Some(Answer::Automatic);
        }
        return Some(Answer::Approved);
    }
    if !is_automatic && is_a_persons(statement, index) {
        return Some(Answer::Passed);
    }
    let is_of_task = lead.opens_with(&[NumberedTask]) && lead[1..].are_all(&[Link, Past]);
    if is_of_task && word.is(Done) {
        return Some(Answer::TaskDone);
    }
    None
}

/// Not "once approved", "not confirmed", "type approved" or an unticked box.
fn has_happened(statement: &Statement, index: usize) -> bool {
    let (word, before) = (&statement.tokens[index], statement.before(index));
    let is_instruction = statement.label().has_any(&[Future, Condition]);
    let is_reply = before.has(Replied) && before.has(Actor);
    if (word.is_quoted && !is_reply) || is_instruction || statement.tokens.opens_with(&[Unticked]) {
        return false;
    }
    let doubts = [Negation, Not, Condition, Future, Needs, Open];
    // A condition reaches past brackets: "until it is settled (approved or failed)".
    let since_comma = before
        .rsplit(|token| token.is(Comma))
        .next()
        .unwrap_or_default();
    !before.last_clause().has_any(&doubts)
        && !since_comma.has(Condition)
        && !before.opens_with(&[Condition])
}

/// "The user confirmed", "verified by the owner", "Manual test: passed".
fn is_a_persons(statement: &Statement, index: usize) -> bool {
    let (before, after) = (statement.before(index), statement.after(index));
    let title = statement.title.own;
    if title.has(Result) && title.has_any(CHECKS) {
        return statement.tokens[index].is(Passed);
    }
    let is_between = |token: &&Token| token.is_any(&[Mark, Link, Past, NumberedTask]);
    let Some(subject) = before.iter().rfind(|token| !is_between(token)) else {
        return is_followed_by_actor(after) && statement.tokens[index].is(Passed);
    };
    if subject.is_any(CHECKS) {
        return true;
    }
    let names_person = subject.is_any(&[Actor, Human]) || is_followed_by_actor(after);
    names_person && statement.tokens[index].is(Passed)
}

fn is_followed_by_actor(after: &[Token]) -> bool {
    let agent = after.skipping(&[Preposition, Article]).first();
    after.opens_with(&[Preposition]) && agent.is_some_and(|who| who.is(Actor) && !who.is(Check))
}

fn topic_of(statement: &Statement, index: usize) -> Topic {
    const ABOUT_NOTHING_ELSE: &[Tag] = &[
        Approved,
        Passed,
        Replied,
        Actor,
        Link,
        Past,
        Article,
        Preposition,
        Number,
        Id,
        Check,
    ];
    let (clause, title) = (statement.clauses(index..index + 1), statement.title.all);
    if clause.has_any(CHECKS)
        || clause.has(NumberedTask)
        || (title.has_any(CHECKS) && title.has(Result))
    {
        return Topic::NamedCheck;
    }
    // In "Task 3 is open, and the logo was approved", the approval has a subject of its own.
    let before = statement.before(index);
    let lead = before.last_clause();
    let has_own_subject = !lead.has(Actor) && lead.iter().any(|token| token.tags.is_empty());
    let follows_check = statement.own_task().is_some() || before.has_any(CHECKS);
    let is_bare = clause.are_all(ABOUT_NOTHING_ELSE) && statement.sentence(index).has(Actor);
    if (follows_check && !has_own_subject) || is_bare || title.has_any(CHECKS) {
        return Topic::ImpliedCheck;
    }
    Topic::Other
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_persons_yes_is_an_approval() {
        for sentence in [
            "docs(03-02): checkpoint approved",
            "docs(03-02): record human approval of Task 3",
            "Phase 3 complete; the user confirmed the layout",
            "Human verification passed",
            "Verified by the owner on a phone",
            "Human-verified on 2026-03-04",
            "UAT complete, no issues",
            "No issues found, and the owner signed off",
            "The user replied \"approved\"",
            "Checkpoint aprovado pelo dono",
        ] {
            assert!(records_approval(sentence), "{sentence}");
        }
    }

    #[test]
    fn a_denied_future_or_automatic_yes_is_none() {
        for sentence in [
            "Checkpoint not approved",
            "Task 3 has not yet been approved",
            "The user never confirmed it",
            "Awaiting human approval",
            "Will be approved by the user tomorrow",
            "Once approved, merge it",
            "Needs to be confirmed by the user",
            "Type \"approved\" to go on",
            "Resume signal: approved",
            "Checkpoint auto-approved",
            "Checkpoint approved automatically",
            "Checkpoint approved (auto mode)",
            "All tests passed",
            "Verification passed",
            "Checkpoint não foi aprovado",
        ] {
            assert!(!records_approval(sentence), "{sentence}");
        }
    }
}

//! What one line of STATE.md claims: a complete phase, a checkpoint, or a closed milestone.

use crate::base::phrases::Phrases;
use crate::formats::phase_id::PhaseId;
use crate::formats::wording::clauses;
use crate::planning::words;

/// `v1.2` and `M3`, but neither `4/9` nor `Checkout`.
pub(super) fn is_milestone_name(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && word.contains(|c: char| c.is_ascii_digit())
}

/// `6 (open-source) — COMPLETE`, but not `6 (Complete rewrite)` or `6 — planning complete`.
pub(super) fn ends_in_complete(phase_line: &str) -> bool {
    let mut parts = phase_line.rsplit(['—', '–', '(', ')']);
    let Some(last_part) = parts.find(|part| part.contains(char::is_alphabetic)) else {
        return false;
    };
    let ending = Phrases::of(last_part.rsplit("- ").next().unwrap_or_default());
    ending.words().count() == 1 && ending.starts_with(words::PHASE_COMPLETE)
}

/// How surely a status that says "complete" means the current phase.
pub(super) enum CompletionClaim {
    /// "Phase 4 complete"
    NamesThePhase,
    /// "Phase complete" or "Milestone complete"
    SaysPhase,
    /// "Complete"
    Bare,
}

/// `None` for "01-01 complete", "Plan 2 complete", "Research complete", or "Phase 3 complete" in
/// phase 4.
pub(super) fn completion(status: &str, current: Option<&PhaseId>) -> Option<CompletionClaim> {
    if Phrases::of(status).has(words::LESS_THAN_THE_PHASE) {
        return None;
    }
    let opening = clauses(status).next()?;
    let named = PhaseId::named_in(opening).into_iter().next();
    if named.is_some() && named.as_ref() != current {
        return None;
    }
    let phrases = Phrases::of(opening);
    let is_number = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    let mut telling = phrases
        .words()
        .filter(|word| !words::STATUS_FILLER.contains(word) && !is_number(word));
    if !words::PHASE_COMPLETE.contains(&telling.next()?) {
        return None;
    }
    if named.is_some() {
        return Some(CompletionClaim::NamesThePhase);
    }
    if phrases.has(&["phase", "milestone"]) {
        return Some(CompletionClaim::SaysPhase);
    }
    // In "Completed 03-02" and "Completed research", something else is what is complete.
    let has_subject =
        phrases.words().any(is_number) || telling.next().is_some_and(|word| word != "and");
    if has_subject {
        None
    } else {
        Some(CompletionClaim::Bare)
    }
}

/// `2 of 4` and `2/4`, but not `4 of 4`.
pub(super) fn has_plans_ahead(plan_line: &str) -> bool {
    let phrases = Phrases::of(&plan_line.replace('/', " of "));
    let words: Vec<&str> = phrases.words().collect();
    let [number, "of", total, ..] = words.as_slice() else {
        return false;
    };
    matches!((number.parse::<u32>(), total.parse::<u32>()), (Ok(number), Ok(total)) if number < total)
}

#[derive(Debug, PartialEq)]
pub(super) enum CheckpointNews {
    StoppedAtOne,
    /// It was answered, or is yet to come.
    NotNow,
}

/// `None` when the line says nothing of a person's check.
pub(super) fn checkpoint(line: &str) -> Option<CheckpointNews> {
    let mut news = None;
    for sentence in line.split(';').flat_map(|part| part.split(". ")) {
        let phrases = Phrases::of(sentence);
        if !phrases.has(words::A_PERSONS_CHECK) {
            continue;
        }
        let is_the_whole_news = |clause| Phrases::of(clause).words().last() == Some("checkpoint");
        let is_reached =
            phrases.has(words::CHECK_REACHED) || clauses(sentence).any(is_the_whole_news);
        if is_awaited(sentence) {
            return Some(CheckpointNews::StoppedAtOne);
        } else if phrases.has(words::CHECK_NOT_NOW) {
            news = Some(CheckpointNews::NotNow);
        } else if is_reached {
            return Some(CheckpointNews::StoppedAtOne);
        }
    }
    news
}

/// In "Checkpoint approved, deploy pending", it is not the checkpoint that is pending.
fn is_awaited(sentence: &str) -> bool {
    let whole = Phrases::of(sentence);
    if !whole.has(words::CHECK_NOT_NOW) {
        return whole.has(words::CHECK_AWAITED);
    }
    let mut parts = clauses(sentence).map(Phrases::of);
    parts.any(|part| part.has(words::A_PERSONS_CHECK) && part.has(words::CHECK_AWAITED))
}

/// "v1.0 shipped" and "Awaiting next milestone", but not "Phase 4 shipped" or "Milestone complete".
pub(super) fn closes_milestone(line: &str) -> bool {
    let whole = Phrases::of(line);
    if whole.has(words::BETWEEN_MILESTONES)
        || whole.has(&["defining requirements"]) && whole.has(&["not started"])
    {
        return true;
    }
    if whole.has(words::NOT_CLOSED_YET)
        || whole.has(&["ready to plan", "ready for phase", "roadmap"])
    {
        return false;
    }
    let names_milestone = |text: &str| {
        Phrases::of(text).has(&["milestone"])
            || text
                .split_whitespace()
                .any(|word| word.starts_with('v') && is_milestone_name(word))
    };
    let has_phase = !PhaseId::named_in(line).is_empty();
    clauses(line).any(|clause| {
        let phrases = Phrases::of(clause);
        // A bare "SHIPPED" speaks of whatever the line names.
        let is_bare = phrases.starts_with(words::MILESTONE_CLOSED) && !has_phase;
        let is_of_milestone = names_milestone(clause) && PhaseId::named_in(clause).is_empty();
        phrases.has(words::MILESTONE_CLOSED) && (is_bare || is_of_milestone)
    })
}

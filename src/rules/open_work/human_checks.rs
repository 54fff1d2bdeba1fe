//! What waits for a person: open checkpoints, halted plans, and a VERIFICATION or UAT that has not passed.

use crate::base::phrases::Phrases;
use crate::base::text::shorten;
use crate::facts::Facts;
use crate::formats::phase_id::PhaseId;
use crate::formats::wording::say_the_same;
use crate::planning::{Checkpoint, Phase, Plan, Review, ReviewOutcome, workflow};
use crate::rules::finding::file_label;
use crate::rules::{Aside, Finding, Fold, Priority, RowState};
use crate::summary::{SlotKind, Summary};

pub(in crate::rules) fn find(facts: &Facts) -> Vec<Finding> {
    let underway = workflow::underway(facts.tree);
    let mut findings = Vec::new();
    for phase in facts.tree.phases.iter().chain(&facts.tree.quick) {
        for plan in &phase.plans {
            match phase.summary_of(plan) {
                Some(summary) if !summary.is_sound() => {
                    findings.extend(unfinished_plan(facts, phase, plan, summary))
                }
                None if underway.is_some_and(|underway| underway.path == plan.path) => {
                    findings.extend(
                        plan.checkpoints.iter().filter_map(|checkpoint| {
                            checkpoint_row(facts, phase, plan, checkpoint)
                        }),
                    );
                }
                _ => {}
            }
        }
        findings.extend(
            phase
                .reviews
                .iter()
                .filter_map(|review| open_review(facts, phase, review)),
        );
    }
    findings
}

fn unfinished_plan(facts: &Facts, phase: &Phase, plan: &Plan, summary: &Summary) -> Vec<Finding> {
    let is_settled = !summary.claims.halted && (phase.is_accepted() || phase.is_verified());
    let is_live = facts.is_live(phase, &summary.path) && !is_settled;
    let named: Vec<u32> = summary.open_slots().filter_map(|slot| slot.task).collect();
    let awaits_unnamed = named.is_empty()
        && (summary.claims.unfinished.is_some()
            || summary
                .open_slots()
                .any(|slot| slot.kind == SlotKind::Awaited));
    let mut open: Vec<&Checkpoint> = plan
        .checkpoints
        .iter()
        .filter(|checkpoint| is_live && named.contains(&checkpoint.task))
        .collect();
    // A SUMMARY is written at the end, so an unnamed wait is for the plan's last checkpoint.
    open.extend(
        plan.checkpoints
            .last()
            .filter(|_| is_live && awaits_unnamed),
    );
    let mut findings: Vec<Finding> = open
        .iter()
        .filter_map(|checkpoint| checkpoint_row(facts, phase, plan, checkpoint))
        .collect();
    let is_an_item = facts
        .handoff()
        .open_items()
        .any(|item| item.text.contains(&plan.id));
    if let Some(status) = summary.claims.unfinished.as_ref().filter(|_| {
        (open.is_empty() || summary.claims.halted && findings.is_empty() && awaits_unnamed)
            && !is_settled
            && !is_an_item
    }) {
        let (word, label) = if summary.claims.halted {
            ("halted", RowState::Halted)
        } else {
            ("unfinished", RowState::Unfinished)
        };
        let finding = Finding::found(
            format!("halted {}", summary.path),
            format!("Plan {} is {word}, as its SUMMARY says", plan.id),
        )
        .rank(Priority::Blocking, label)
        .evidence([crate::summary::evidence(&summary.path, status)])
        .action(format!(
            "Read {} for why it stopped, then finish the plan.",
            summary.path
        ));
        let is_superseded = Phrases::of(&status.text).has(&["superseded", "abandoned"]);
        findings.extend((!is_superseded).then(|| {
            if is_live {
                finding
            } else {
                finding.folded(Fold::UnfinishedSummaries, &plan.id)
            }
        }));
    } else if summary.claims.halted {
        findings = findings
            .into_iter()
            .map(|finding| finding.aside(Aside::PlanHalted(plan.id.clone())))
            .collect();
    }
    findings
}

fn checkpoint_row(
    facts: &Facts,
    phase: &Phase,
    plan: &Plan,
    checkpoint: &Checkpoint,
) -> Option<Finding> {
    let task = format!("task {}", checkpoint.task);
    // A closed item counts too: whoever closed it has answered the checkpoint.
    let is_an_item = facts.handoff().in_flight.iter().any(|item| {
        let (wording, phases) = (item.wording(), PhaseId::named_in(&item.wording()));
        let is_this_phase =
            phases.is_empty() || phase.id.as_ref().is_some_and(|id| phases.contains(id));
        let is_persons = item.human
            || item.was.as_ref().unwrap_or(&item.status) == &crate::handoff::Status::Blocking;
        is_persons
            && ((is_this_phase && Phrases::of(&wording).has(&[&task]))
                || say_the_same(&item.text, &checkpoint.name))
    });
    let place = if phase.plans.len() > 1 || phase.id.is_none() {
        format!("Plan {}", plan.id)
    } else {
        phase.label()
    };
    let finding = Finding::found(
        format!("checkpoint {} {task}", plan.path),
        format!(
            "{place} Task {} — {}",
            checkpoint.task,
            shorten(&checkpoint.name, 90)
        ),
    )
    .rank(Priority::Blocking, RowState::WaitsForPerson)
    .evidence([checkpoint.at.clone()])
    .action(format!(
        "{place} Task {} needs you: see {}. Then record the result in the SUMMARY.",
        checkpoint.task,
        checkpoint.at.place()
    ));
    (!is_an_item).then_some(finding)
}

fn open_review(facts: &Facts, phase: &Phase, review: &Review) -> Option<Finding> {
    let path = review
        .at
        .path
        .as_deref()
        .filter(|_| review.is_open() && !phase.is_accepted())?;
    let (what, status) = match review.outcome {
        ReviewOutcome::NeedsPerson => ("verification needs a person", RowState::WaitsForPerson),
        ReviewOutcome::Gaps => (
            if review.is_uat {
                "UAT found gaps"
            } else {
                "verification found gaps"
            },
            RowState::GapsFound,
        ),
        _ => (
            if review.is_uat {
                "UAT is unfinished"
            } else {
                "verification is unfinished"
            },
            RowState::WaitsForPerson,
        ),
    };
    let is_current = facts
        .tree
        .current()
        .is_some_and(|current| current.path == phase.path);
    let (priority, status) = if is_current {
        (Priority::Blocking, status)
    } else {
        (Priority::Deferred, RowState::StillOpen)
    };
    let finding = Finding::found(
        format!("review {path}"),
        format!("{} {what} ({})", phase.label(), file_label(path)),
    )
    .rank(priority, status)
    .evidence([review.at.clone()])
    .action(format!(
        "Work through {path}, for example with `/gsd:verify-work`."
    ));
    // A UAT under way is the person's answer to a verification that asked for one.
    let is_taken_up = review.outcome == ReviewOutcome::NeedsPerson
        && phase
            .reviews
            .iter()
            .any(|other| other.is_uat && other.is_open());
    (!is_taken_up).then(|| {
        if facts.is_live(phase, path) {
            finding
        } else {
            finding.folded(Fold::Reviews, &phase.label())
        }
    })
}

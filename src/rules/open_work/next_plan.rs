//! A row for the workflow's next step.

use crate::base::evidence::Evidence;
use crate::base::text::{count, shorten};
use crate::facts::Facts;
use crate::formats::phase_id::PhaseId;
use crate::planning::Plan;
use crate::planning::workflow::{self, Step};
use crate::rules::{Finding, Priority, RowState};

pub(in crate::rules) fn find(facts: &Facts) -> Vec<Finding> {
    let is_an_item = |plan: &Plan| {
        facts
            .handoff()
            .open_items()
            .any(|item| item.text.contains(&plan.id))
    };
    match workflow::next_step(facts.tree) {
        Some(Step::Execute(plan)) if !is_an_item(plan) => vec![execute(facts, plan)],
        Some(Step::Plan(id)) => vec![plan_phase(facts, &id)],
        _ => Vec::new(),
    }
}

fn execute(facts: &Facts, plan: &Plan) -> Finding {
    let mut text = format!("Plan {}", plan.id);
    if let Some(objective) = &plan.objective {
        text += &format!(": {}", shorten(objective, 90));
    }
    let state = match workflow::underway(facts.tree) {
        Some(_) => RowState::InProgress,
        None => RowState::NotStarted,
    };
    let finding = Finding::found(format!("next {}", plan.path), text)
        .rank(Priority::Next, state)
        .evidence([Evidence::file(&plan.path)])
        .action(format!("Execute {}.", plan.path));
    match plan.checkpoints.len() {
        0 => finding,
        number => finding.context(format!("It has {}.", count(number, "human checkpoint"))),
    }
}

fn plan_phase(facts: &Facts, id: &PhaseId) -> Finding {
    let listed = facts.tree.roadmap.phase(id);
    let mut text = format!("Plan phase {id}");
    if let Some(listed) = listed
        && !listed.name.is_empty()
    {
        text += &format!(": {}", shorten(&listed.name, 90));
    }
    Finding::found(format!("next phase {id}"), text)
        .rank(Priority::Next, RowState::NotPlanned)
        .evidence(listed.map(|listed| listed.at.clone()))
        .action(format!("Plan phase {id} (`/gsd:plan-phase {id}`)."))
}

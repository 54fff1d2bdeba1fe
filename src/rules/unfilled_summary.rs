//! `unfilled-summary`: a SUMMARY claims completion while a slot about the work is still open.

use super::{Finding, Fold, Priority, short_name};
use crate::base::text::some_of;
use crate::facts::Facts;
use crate::planning::Phase;
use crate::summary::{Slot, SlotKind, Summary};

pub(crate) const RULE: &str = "unfilled-summary";
pub(crate) const MEND: &str = "fill it in, or set `status: halted` in the frontmatter";
const FOLD: Fold = Fold {
    plural: "earlier SUMMARY files claim completion with open slots",
    status: "Run gsd check",
};

/// Whether this slot fails `gsd check`; any other is a warning.
pub(crate) fn is_error(summary: &Summary, slot: &Slot) -> bool {
    summary.claims.completion.is_some() && slot.kind != SlotKind::Bookkeeping
}

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let phases = facts.tree.phases.iter().chain(&facts.tree.quick);
    phases
        .flat_map(|phase| {
            phase
                .summaries
                .iter()
                .filter_map(move |summary| judge(facts, phase, summary))
        })
        .collect()
}

fn judge(facts: &Facts, phase: &Phase, summary: &Summary) -> Option<Finding> {
    let claim = summary
        .claims
        .completion
        .as_ref()
        .filter(|_| summary.contradicts_itself())?;
    let slots: Vec<&Slot> = summary.open_slots().collect();
    let lines: Vec<String> = slots
        .iter()
        .map(|slot| slot.mark.line.to_string())
        .collect();
    let only_awaits = slots.iter().all(|slot| slot.kind == SlotKind::Awaited);
    let fault = match (only_awaits, lines.len()) {
        (true, _) => format!("line {} says a task is still awaited", lines[0]),
        (false, 1) => format!("line {} is unfilled", lines[0]),
        (false, _) => format!("lines {} are unfilled", some_of(&lines, 3)),
    };
    let name = short_name(&summary.path);
    let claimed = if summary.claims.requirements.is_empty() {
        "completion".into()
    } else {
        format!("{} complete", ranges(&summary.claims.requirements))
    };
    // After a finished UAT the checkpoint did take place, and only the file is behind.
    let is_live = facts.is_live(phase, &summary.path) && !(only_awaits && phase.is_accepted());
    let finding = Finding::found(
        format!("claim {}", summary.path),
        format!("{name} claims {claimed}, but {fault}"),
    )
    .rank(Priority::Contradiction, "CONTRADICTION")
    .rule(RULE)
    .evidence(
        [claim]
            .into_iter()
            .chain(slots.iter().map(|slot| &slot.mark))
            .map(|mark| crate::summary::evidence(&summary.path, mark)),
    )
    .action(format!("Open {}:{} and {MEND}.", summary.path, lines[0]));
    Some(
        finding.folded_unless(
            is_live,
            FOLD,
            name.trim_end_matches("SUMMARY.md")
                .trim_end_matches(['-', '/']),
        ),
    )
}

/// `VALID-01, VALID-02, VALID-03` as `VALID-01..03`.
fn ranges(ids: &[String]) -> String {
    let numbered = |id: &String| {
        id.rsplit_once('-')
            .and_then(|(family, number)| Some((family.to_owned(), number.parse::<u32>().ok()?)))
    };
    let follows = |a: &String, b: &String| {
        numbered(a)
            .zip(numbered(b))
            .is_some_and(|(a, b)| a.0 == b.0 && b.1.checked_sub(a.1) == Some(1))
    };
    let write = |run: &[String]| match run {
        [first, _, .., last] => vec![format!(
            "{first}..{}",
            last.rsplit('-').next().unwrap_or(last)
        )],
        _ => run.to_vec(),
    };
    some_of(
        &ids.chunk_by(follows).flat_map(write).collect::<Vec<_>>(),
        3,
    )
}

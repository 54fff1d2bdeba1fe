//! `lost-work`: files that were uncommitted are still dirty, or committed, or elsewhere, or gone.

use super::{Finding, Priority};
use crate::base::evidence::Evidence;
use crate::base::text::{count, some_of};
use crate::facts::Facts;
use crate::facts::work::{self, Fate};
use crate::handoff::{Item, Status};

const RULE: &str = "lost-work";

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let mut findings: Vec<Finding> = facts
        .items()
        .enumerate()
        .filter_map(|(at, (item, checked))| judge(at, item, &checked.files))
        .collect();
    let loose = facts
        .dirty
        .as_ref()
        .map(|dirty| work::uncovered(facts.handoff(), dirty));
    let mut fileless = facts
        .handoff()
        .in_flight
        .iter()
        .enumerate()
        .filter(|(_, item)| item.status == Status::Uncommitted && item.files.is_empty());
    if let Some(loose) = loose.as_ref().filter(|loose| !loose.is_empty()) {
        // As at a pause, loose files go to the item that names none.
        let finding = fileless
            .next()
            .map_or_else(|| loose_files(facts, loose), |(at, _)| Finding::about(at));
        findings.push(
            finding
                .rank(Priority::Uncommitted, needs_commit(loose.len()))
                .evidence(loose.iter().map(|path| Evidence::file(path))),
        );
    }
    let unverifiable = match &facts.dirty {
        None => Some("Unverified (no git)"),
        Some(dirty) => dirty.is_empty().then_some("Unverified (nothing is dirty)"),
    };
    findings.extend(fileless.filter_map(|(at, item)| {
        Some(
            Finding::about(at)
                .status(unverifiable?)
                .action(format!("If it is committed, run `gsd done {}`.", item.id)),
        )
    }));
    findings
}

fn needs_commit(files: usize) -> String {
    format!("Needs commit ({})", count(files, "file"))
}

fn loose_files(facts: &Facts, paths: &[&str]) -> Finding {
    let under_a_plan = facts
        .tree
        .current()
        .is_some_and(|phase| !phase.plans.is_empty() && !phase.is_finished());
    let action = match facts.tree.is_gsd_project() && !under_a_plan {
        true => {
            "These changes are outside any plan: finish them as a quick task (`/gsd:quick`), or commit them."
        }
        false => "Commit these changes, or say what they are with `gsd pause --uncommitted TEXT`.",
    };
    Finding::found(
        "dirty files",
        format!("Changed, and in no item: {}", some_of(paths, 3)),
    )
    .action(action)
}

fn judge(at: usize, item: &Item, files: &[(String, Fate)]) -> Option<Finding> {
    let urgency = |fate: &Fate| match fate {
        Fate::Lost { recoverable } => u8::from(!recoverable),
        Fate::Stashed(_) | Fate::OnBranch(_) | Fate::Rewritten(_) => 2,
        Fate::Dirty => 3,
        Fate::OtherCheckout | Fate::Unknown(_) => 4,
        Fate::Committed(_) | Fate::Kept => 5,
    };
    let worst = files
        .iter()
        .map(|(_, fate)| fate)
        .min_by_key(|fate| urgency(fate))?;
    let paths: Vec<&str> = files
        .iter()
        .filter(|(_, fate)| fate == worst)
        .map(|(path, _)| path.as_str())
        .collect();
    let finding =
        Finding::about(at).evidence(files.iter().map(|(path, fate)| evidence(path, fate)));
    let (id, named) = (&item.id, some_of(&paths, 3));
    let dirty = files
        .iter()
        .filter(|(_, fate)| *fate == Fate::Dirty)
        .count();
    let finding = match worst {
        Fate::Lost { recoverable: true } => finding
            .rank(Priority::Contradiction, "LOST: run gsd recover")
            .action(format!("Run `gsd recover` to bring back {named}, or `gsd drop {id} --why TEXT` if it was thrown away on purpose.")),
        Fate::Lost { recoverable: false } => finding
            .rank(Priority::Contradiction, "LOST (no copy was saved)")
            .action(format!("The changes to {named} are gone. Redo them, or run `gsd drop {id} --why TEXT`.")),
        Fate::Dirty if item.status != Status::Uncommitted => return Some(finding.aside(format!("{} uncommitted", count(dirty, "file")))),
        Fate::Stashed(stash) if item.status != Status::Uncommitted => finding.aside(format!("in {stash}")),
        _ if item.status != Status::Uncommitted => return None,
        Fate::Dirty => return Some(finding.status(needs_commit(dirty)).action(format!("Commit {named}."))),
        Fate::Stashed(stash) => finding.status(format!("Stashed ({stash})")).action(format!("Run `git stash pop {stash}` to go on with {named}.")),
        Fate::OnBranch(branch) => finding.status(format!("On branch {branch}")).action(format!("Merge or switch to {branch}, where {named} went.")),
        Fate::Rewritten(commit) => finding
            .status("Committed differently: confirm")
            .action(format!("Commit {} changes {named} without the paused edit. Compare with `gsd recover --to DIR`, then run `gsd done {id}`.", crate::base::ids::short_commit(commit))),
        Fate::OtherCheckout => finding.status("Unknown (other checkout)").action(format!("Commit and push {named} from the checkout that paused.")),
        Fate::Unknown(why) => finding.status(format!("Unverified ({why})")).action(format!("Look at {named}; if nothing is left to commit, run `gsd done {id}`.")),
        Fate::Committed(_) | Fate::Kept => match work::all_committed(files)? {
            Some(commit) => finding.rank(Priority::Done, format!("Done (commit {})", crate::base::ids::short_commit(commit))),
            None => finding.rank(Priority::Done, "Done (renamed or ignored)"),
        },
    };
    Some(finding.rule(RULE))
}

fn evidence(path: &str, fate: &Fate) -> Evidence {
    let file = Evidence::file(path);
    match fate {
        Fate::Dirty => file.saying("uncommitted"),
        Fate::Committed(id) => Evidence {
            commit: Some(id.clone()),
            ..file
        }
        .saying("committed"),
        Fate::Rewritten(id) => Evidence {
            commit: Some(id.clone()),
            ..file
        }
        .saying("committed with other content"),
        Fate::Kept => file.saying("renamed or ignored"),
        Fate::Stashed(place) | Fate::OnBranch(place) => file.saying(&format!("in {place}")),
        Fate::OtherCheckout => file.saying("in another checkout"),
        Fate::Lost { .. } => file.saying("gone"),
        Fate::Unknown(why) => file.saying(why),
    }
}

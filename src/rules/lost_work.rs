//! `lost-work`: files that were uncommitted are still dirty, or committed, or elsewhere, or gone.

use super::{Aside, DoneProof, Finding, Priority, RowState, RuleId, Turn};
use crate::base::evidence::Evidence;
use crate::base::ids::short_commit;
use crate::base::text::{shell_word, some_of};
use crate::facts::work::{self, FileFate, SavedCopy};
use crate::facts::{Doubt, Facts};
use crate::handoff::{Item, Status};
use crate::planning::workflow::Step;

const NAMED_FILES: usize = 3;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut without_files = Vec::new();
    for (index, item, item_facts) in facts.items() {
        findings.extend(judge_files(facts, index, item, &item_facts.files));
        if item.status == Status::Uncommitted && item.files.is_empty() {
            without_files.push((index, item));
        }
    }

    let dirty = facts.dirty.iter().flatten().map(|file| file.path.as_str());
    let unclaimed = facts.handoff().unclaimed(dirty);
    if !unclaimed.is_empty() {
        // As at a pause, such files go to the item that names none.
        let finding = match without_files.iter().find(|(_, item)| item.awaits_files()) {
            Some((index, _)) => Finding::about_item(*index),
            None => unclaimed_files(facts, &unclaimed),
        };
        let state = RowState::NeedsCommit {
            files: Some(unclaimed.len()),
        };
        let evidence = unclaimed.iter().map(|path| Evidence::file(path));
        findings.push(
            finding
                .rank(Priority::Uncommitted, state)
                .turn(Turn::Leftover)
                .evidence(evidence),
        );
    }

    let doubt = match &facts.dirty {
        None => Doubt::NoGit,
        Some(dirty) if dirty.is_empty() => Doubt::NothingIsDirty,
        Some(_) => return findings,
    };
    for (index, item) in without_files {
        let finding = Finding::about_item(index).state(RowState::Unverified(Some(doubt.clone())));
        findings.push(finding.action(format!("If it is committed, run `gsd done {}`.", item.id)));
    }
    findings
}

fn unclaimed_files(facts: &Facts, paths: &[&str]) -> Finding {
    let is_under_a_plan = matches!(facts.workflow.step, Some(Step::Execute(..)));
    let action = if facts.tree.is_gsd_project() && !is_under_a_plan {
        let command = facts.command("quick");
        format!(
            "Commit these changes, or finish them as a quick task (`{command}`), since they are outside any plan."
        )
    } else {
        "Commit these changes, or say what they are with `gsd pause --uncommitted TEXT`.".into()
    };
    let text = format!("Changed, and in no item: {}", some_of(paths, NAMED_FILES));
    Finding::found("dirty files", text).action(action)
}

fn is_uncommitted(fate: &FileFate) -> bool {
    matches!(fate, FileFate::Dirty | FileFate::Renamed(_))
}

fn judge_files(
    facts: &Facts,
    index: usize,
    item: &Item,
    files: &[(String, FileFate)],
) -> Option<Finding> {
    let worst = files
        .iter()
        .map(|(_, fate)| fate)
        .min_by_key(|fate| fate.comfort())?;
    let paths: Vec<&str> = files
        .iter()
        .filter(|(_, fate)| fate == worst || is_uncommitted(fate) && is_uncommitted(worst))
        .map(|(path, _)| path.as_str())
        .collect();
    let named = some_of(&paths, NAMED_FILES);
    let size = |path: &&str| facts.floods.files_in(path).unwrap_or(1);
    let count = paths.iter().map(size).sum();
    let finding =
        Finding::about_item(index).evidence(files.iter().map(|(path, fate)| evidence(path, fate)));

    // An item of another status keeps its own state, unless its work is lost.
    if item.status != Status::Uncommitted && !matches!(worst, FileFate::Lost { .. }) {
        return match worst {
            FileFate::Dirty | FileFate::Renamed(_) => {
                Some(finding.aside(Aside::Uncommitted { files: count }))
            }
            FileFate::Stashed(stash) => Some(
                finding
                    .aside(Aside::InStash(stash.clone()))
                    .rule(RuleId::LostWork),
            ),
            _ => None,
        };
    }
    let state = match worst {
        FileFate::Dirty | FileFate::Renamed(_) => RowState::NeedsCommit { files: Some(count) },
        FileFate::Lost { copy } => RowState::Lost {
            has_copy: *copy != SavedCopy::None,
        },
        FileFate::Reverted { by } => RowState::Reverted { by: by.clone() },
        FileFate::Uncompared(_) => RowState::LooksDone,
        FileFate::Stashed(stash) => RowState::Stashed(stash.clone()),
        FileFate::OnBranch(branch) => RowState::OnBranch(branch.clone()),
        FileFate::Rewritten(_) => RowState::CommittedDifferently,
        FileFate::OtherCheckout => RowState::Unknown(Doubt::OtherCheckout),
        FileFate::Unknown(doubt) => RowState::Unverified(Some(doubt.clone())),
        FileFate::Committed(_) | FileFate::Kept => {
            RowState::Done(match work::commits(files).into_iter().next() {
                Some(commit) => DoneProof::Commit(commit.to_owned()),
                None => DoneProof::Ignored,
            })
        }
    };
    let mut finding = match state {
        RowState::NeedsCommit { .. } => finding.state(state),
        RowState::Lost { .. } | RowState::Reverted { .. } => finding
            .rank(Priority::Contradiction, state)
            .turn(Turn::Repair)
            .rule(RuleId::LostWork),
        RowState::Done(_) => finding.rank(Priority::Done, state).rule(RuleId::LostWork),
        _ => finding.state(state).rule(RuleId::LostWork),
    };
    let git = match paths.first().and_then(|path| facts.sub_repo_of(path)) {
        Some(folder) => format!("git -C {}", shell_word(folder)),
        None => "git".into(),
    };
    finding.action = match paths.iter().find(|path| size(path) > 1) {
        Some(flood) if is_uncommitted(worst) => Some(format!(
            "Add {flood} to .gitignore, or commit it if all those files are your work."
        )),
        _ => action(worst, &item.id, &named, &git),
    };
    Some(finding)
}

/// `git` is the command that reaches the files' repository from the project's root.
fn action(fate: &FileFate, id: &str, files: &str, git: &str) -> Option<String> {
    Some(match fate {
        FileFate::Lost {
            copy: SavedCopy::Exact,
        } => format!(
            "Run `gsd recover` to bring back {files}, \
             or `gsd drop {id} --why TEXT` if it was thrown away on purpose."
        ),
        FileFate::Lost {
            copy: SavedCopy::Earlier,
        } => format!(
            "The last pause could not copy {files}. `gsd recover` brings back an earlier version; \
             redo the rest, or run `gsd drop {id} --why TEXT`."
        ),
        FileFate::Reverted { by } => format!(
            "Commit {} took back the changes to {files}. Redo them, or run `gsd drop {id} --why TEXT`.",
            short_commit(by)
        ),
        FileFate::Uncompared(commit) => format!(
            "Commit {} changes {files}, and there is no copy here to compare it with. \
             If it has the work, run `gsd done {id}`.",
            short_commit(commit)
        ),
        FileFate::Renamed(name) => format!("Commit {name}, which was renamed since the pause."),
        FileFate::Lost {
            copy: SavedCopy::None,
        } => {
            format!(
                "The changes to {files} are gone. Redo them, or run `gsd drop {id} --why TEXT`."
            )
        }
        FileFate::Dirty => format!("Commit {files}."),
        FileFate::Stashed(stash) => format!("Run `{git} stash pop {stash}` to go on with {files}."),
        FileFate::OnBranch(branch) => format!("Merge or switch to {branch}, where {files} went."),
        FileFate::Rewritten(commit) => format!(
            "Commit {} changes {files}, but not as the paused edit did. \
             Compare with `gsd recover --to DIR`, then run `gsd done {id}`.",
            short_commit(commit)
        ),
        FileFate::OtherCheckout => {
            format!("Commit and push {files} from the checkout that paused.")
        }
        FileFate::Unknown(_) => {
            format!("Look at {files}; if nothing is left to commit, run `gsd done {id}`.")
        }
        FileFate::Committed(_) | FileFate::Kept => return None,
    })
}

fn evidence(path: &str, fate: &FileFate) -> Evidence {
    let file = Evidence::file(path);
    match fate {
        FileFate::Dirty => file.saying("uncommitted"),
        FileFate::Committed(id) => file.in_commit(id).saying("committed"),
        FileFate::Rewritten(id) => file.in_commit(id).saying("committed with other content"),
        FileFate::Uncompared(id) => file.in_commit(id).saying("changed"),
        FileFate::Reverted { by } => file.in_commit(by).saying("taken back"),
        FileFate::Renamed(name) => file.saying(&format!("uncommitted, as {name}")),
        FileFate::Kept => file.saying("ignored"),
        FileFate::Stashed(place) | FileFate::OnBranch(place) => file.saying(&format!("in {place}")),
        FileFate::OtherCheckout => file.saying("in another checkout"),
        FileFate::Lost { .. } => file.saying("gone"),
        FileFate::Unknown(doubt) => file.saying(&doubt.to_string()),
    }
}

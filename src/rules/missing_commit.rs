//! `missing-commit`: an item is done in a commit that HEAD does not have, or has undone.

use super::{DoneProof, Finding, Priority, RowState, RuleId, Turn};
use crate::base::evidence::Evidence;
use crate::base::ids::short_commit;
use crate::facts::commits::CommitFate;
use crate::facts::{Doubt, Facts};
use crate::handoff::Item;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    facts
        .items()
        .filter_map(|(index, item, item_facts)| judge(index, item, item_facts.commit.as_ref()?))
        .collect()
}

fn judge(index: usize, item: &Item, fate: &CommitFate) -> Option<Finding> {
    let recorded = item.commits().last()?;
    let id = &item.id;
    let evidence = Evidence {
        text: item.commit_subject.clone(),
        ..Evidence::commit(recorded)
    };
    let finding = Finding::about_item(index).evidence([evidence]);
    let finding = match fate {
        CommitFate::Reachable(commit) => {
            return Some(finding.state(RowState::Done(DoneProof::Commit(commit.clone()))));
        }
        CommitFate::Rewritten(Some(commit)) => finding
            .state(RowState::Done(DoneProof::RewrittenAs(commit.clone())))
            .evidence([Evidence::commit(commit)]),
        CommitFate::Rewritten(None) => finding.state(RowState::Done(DoneProof::SquashedOrRebased)),
        CommitFate::Reverted { by } => finding
            .rank(
                Priority::Contradiction,
                RowState::Reverted { by: by.clone() },
            )
            .turn(Turn::Contradiction)
            .evidence([Evidence::commit(by).saying("reverts it")])
            .action(format!(
                "Its commit was reverted. Reopen it with `gsd edit {id}`, \
                 or run `gsd drop {id} --why TEXT`."
            )),
        CommitFate::NeverExisted(revision) => finding
            .rank(Priority::Contradiction, RowState::NoSuchCommit)
            .turn(Turn::Contradiction)
            .action(format!(
                "There is no commit {revision}. Name the right one with \
                 `gsd done {id} --commit REV`, or reopen it with `gsd edit {id}`."
            )),
        CommitFate::Unclear(by) => finding
            .state(RowState::ChangedSince)
            .evidence([Evidence::commit(by).saying("changes the same lines")])
            .action(format!(
                "HEAD does not have all of its change. See commit {}; if the work is undone, \
                 reopen it with `gsd edit {id}`.",
                short_commit(by)
            )),
        CommitFate::NotHere => unverified(finding, Doubt::CommitOnNoBranch, id),
        CommitFate::OnBranch(branch) => finding
            .state(RowState::Unverified(Some(Doubt::OnlyOnBranch(
                branch.clone(),
            ))))
            .action(format!("Merge {branch} to have it here.")),
        CommitFate::Unknown(doubt) => unverified(finding, doubt.clone(), id),
    };
    Some(finding.rule(RuleId::MissingCommit))
}

fn unverified(finding: Finding, doubt: Doubt, id: &str) -> Finding {
    finding
        .state(RowState::Unverified(Some(doubt)))
        .action(format!(
            "Fetch, or name the commit anew with `gsd done {id} --commit REV`."
        ))
}

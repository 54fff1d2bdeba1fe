//! `missing-commit`: an item is done in a commit that HEAD does not have, or has undone.

use super::{Finding, Priority};
use crate::base::evidence::Evidence;
use crate::facts::Facts;
use crate::facts::commits::Fate;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let judged = facts.items().enumerate().filter_map(|(at, (item, checked))| {
        let (recorded, id) = (item.commit.as_deref()?, &item.id);
        let finding = Finding::about(at).evidence([Evidence { text: item.commit_subject.clone(), ..Evidence::commit(recorded) }]);
        let finding = match checked.commit.as_ref()? {
            Fate::Reachable(commit) => return Some(finding.status(format!("Done (commit {})", crate::base::ids::short_commit(commit)))),
            Fate::Rewritten(Some(commit)) => finding.status(format!("Done (now commit {})", crate::base::ids::short_commit(commit))).evidence([Evidence::commit(commit)]),
            Fate::Rewritten(None) => finding.status("Done (squashed or rebased)"),
            Fate::Reverted { by } => finding
                .rank(Priority::Contradiction, format!("REVERTED (by {})", crate::base::ids::short_commit(by)))
                .evidence([Evidence::commit(by).saying("reverts it")])
                .action(format!("Its commit was reverted. Reopen it with `gsd edit {id}`, or run `gsd drop {id} --why TEXT`.")),
            Fate::NeverExisted => finding
                .rank(Priority::Contradiction, "NO SUCH COMMIT")
                .action(format!("There is no commit {recorded}. Name the right one with `gsd done {id} --commit REV`, or reopen it with `gsd edit {id}`.")),
            Fate::OnBranch(branch) => finding.status(format!("Unverified (only on {branch})")).action(format!("Merge {branch} to have it here.")),
            Fate::Unknown(why) => finding.status(format!("Unverified ({why})")).action(format!("Fetch, or name the commit anew with `gsd done {id} --commit REV`.")),
        };
        Some(finding.rule("missing-commit"))
    });
    judged.collect()
}

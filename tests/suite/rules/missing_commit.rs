//! What became of the commit in which an item was done.

use crate::support::*;

const RULE: &str = "missing-commit";

/// On the branch `side`, whose last commit is the item's. The handoff follows every switch.
fn fixed_on_a_branch() -> Sandbox {
    let repo = Sandbox::new();
    repo.commit_file(".gitignore", ".planning/\n", "Ignore");
    repo.git("switch -qc side");
    repo.commit_file("fix.txt", "fixed\n", "Fix the dropdown");
    repo.add("done Fix --commit HEAD");
    repo
}

fn cherry_picked() -> Sandbox {
    let repo = fixed_on_a_branch();
    repo.git("switch -q main");
    repo.commit_file("other.txt", "x", "Move on");
    repo.git("cherry-pick side");
    repo
}

fn reverted_two_pauses_ago() -> Sandbox {
    let repo = cherry_picked();
    repo.git("revert --no-edit HEAD");
    repo.gsd("pause");
    repo.gsd("pause");
    repo
}

fn now_in_head(repo: &Sandbox) -> String {
    format!("Done (now commit {})", short(&repo.head()))
}

#[test]
fn a_commit_in_the_history_is_done() {
    let repo = fixed_on_a_branch();
    repo.resume().shows("Fix", "done", &done_in(&repo.head()));
}

#[test]
fn a_commit_on_another_branch_is_unverified() {
    let repo = fixed_on_a_branch();
    repo.git("switch -q main");
    repo.resume()
        .fires(RULE, "Fix", "done", "Unverified (only on side)");
    repo.gsd("resume").omits("✅");
}

#[test]
fn a_cherry_pick_is_followed() {
    let repo = cherry_picked();
    repo.resume().shows("Fix", "done", &now_in_head(&repo));
}

#[test]
fn a_revert_is_a_contradiction_that_outlasts_pauses() {
    let repo = reverted_two_pauses_ago();
    let status = format!("REVERTED (by {})", short(&repo.head()));
    repo.resume().fires(RULE, "Fix", "contradiction", &status);
}

#[test]
fn a_revert_of_the_revert_ends_the_contradiction() {
    let repo = reverted_two_pauses_ago();
    repo.git("revert --no-edit HEAD");
    repo.resume().is_calm();
}

#[test]
fn a_commit_that_never_existed_is_a_contradiction() {
    let repo = fixed_on_a_branch();
    repo.add("done Invented --commit 1234abcd");
    repo.resume()
        .fires(RULE, "Invented", "contradiction", "NO SUCH COMMIT");
}

/// The item's branch was squashed into main, with these options of `git commit`, and deleted.
fn squash_merged(options: &str) -> Sandbox {
    let repo = Sandbox::new();
    repo.git("switch -qc side");
    repo.commit_file("fix.txt", "fixed\n", "Fix the dropdown");
    repo.add("done Fix --commit HEAD");
    repo.gsd("pause --commit --next Step");
    repo.git("switch -q main");
    repo.git("merge -q --squash side");
    repo.git(&format!("commit -q {options}"));
    repo.git("branch -D side");
    repo
}

#[test]
fn a_squash_that_lists_its_commits_is_followed_here_and_in_a_clone() {
    let repo = squash_merged("--no-edit");
    let status = now_in_head(&repo);
    repo.resume().is_calm().shows("Fix", "done", &status);
    repo.cloned("")
        .resume()
        .is_calm()
        .shows("Fix", "done", &status);
}

#[test]
fn a_reworded_squash_is_followed_here_and_no_alarm_in_a_clone() {
    let repo = squash_merged("-m Everything");
    repo.resume()
        .is_calm()
        .shows("Fix", "done", "Done (squashed or rebased)");
    let in_clone = repo.cloned("").resume();
    in_clone.is_calm();
    in_clone.shows("Fix", "done", "Unverified (commit not found)");
}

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
fn a_squash_is_followed_whatever_its_message_and_is_no_alarm_in_a_clone() {
    for options in ["--no-edit", "-m Everything"] {
        let repo = squash_merged(options);
        let status = now_in_head(&repo);
        repo.resume().is_calm().shows("Fix", "done", &status);
        let in_clone = repo.cloned("").resume();
        in_clone.is_calm();
        in_clone.shows("Fix", "done", "Unverified (commit not found)");
    }
}

#[test]
fn a_reverted_merge_is_a_contradiction() {
    let repo = fixed_on_a_branch();
    repo.git("switch -q main");
    repo.git("merge -q --no-ff side -m Merge");
    repo.resume().is_calm();
    repo.git("revert -m 1 --no-edit HEAD");
    let status = format!("REVERTED (by {})", short(&repo.head()));
    repo.resume().fires(RULE, "Fix", "contradiction", &status);
}

#[test]
fn a_message_neither_reverts_a_commit_nor_stands_for_it() {
    let repo = fixed_on_a_branch();
    let fix = repo.head();
    repo.commit_file("other.txt", "x", &format!("This reverts commit {fix}."));
    repo.resume().shows("Fix", "done", &done_in(&fix));
    repo.git("switch -q main");
    repo.commit_file("other.txt", "x", "Fix the dropdown");
    let report = repo.resume();
    report.fires(RULE, "Fix", "done", "Unverified (only on side)");
}

#[test]
fn later_work_on_the_same_lines_leaves_it_done() {
    let repo = fixed_on_a_branch();
    let commit = repo.commit_file("app.txt", "one\n2\nthree\n", "Digits");
    repo.add("done Digits --commit HEAD");
    repo.commit_file("app.txt", "one\nII\nthree\n", "Roman");
    repo.resume().shows("Digits", "done", &done_in(&commit));
}

#[test]
fn a_commit_that_is_undone_in_part_is_to_be_confirmed() {
    let repo = fixed_on_a_branch();
    repo.write("first.txt", "first\n");
    repo.write("second.txt", "second\n");
    repo.commit("Both");
    repo.add("done Both --commit HEAD");
    repo.remove("second.txt");
    repo.commit("Tidy");
    let report = repo.resume();
    report.fires(RULE, "Both", "done", "Changed since: confirm");
    repo.gsd("resume").prints("❔");
}

#[test]
fn each_commit_of_a_list_must_hold() {
    let repo = fixed_on_a_branch();
    let first = repo.head();
    let second = repo.commit_file("other.txt", "x", "More");
    repo.add(&format!("done Both --commit '{first}, {second}'"));
    repo.resume().shows("Both", "done", &done_in(&second));
    repo.git(&format!("revert --no-edit {first}"));
    let status = format!("REVERTED (by {})", short(&repo.head()));
    repo.resume().fires(RULE, "Both", "contradiction", &status);
}

#[test]
fn a_commit_that_undoes_what_never_came_here_is_not_done_here() {
    let repo = fixed_on_a_branch();
    repo.git("revert --no-edit HEAD");
    repo.git("switch -q main");
    repo.add("done Undo --commit side");
    repo.resume()
        .fires(RULE, "Undo", "done", "Unverified (only on side)");
}

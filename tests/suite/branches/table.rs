//! What shows from where, and which item an id means.

use super::*;

however_kept!(
    another_branch_gets_one_row_that_names_its_most_urgent_item,
    all_unfolds_another_branch,
    showing_an_item_never_copies_it,
    the_default_branch_has_full_rows,
    a_merged_branch_has_full_rows_and_no_warning,
    a_deleted_branch_keeps_its_row,
    a_reused_name_starts_without_the_old_items,
    an_edit_shows_everywhere,
    a_drop_shows_everywhere,
    the_close_of_a_persons_item_shows_everywhere,
    work_done_on_an_unmerged_branch_stays_open_and_is_not_next,
    work_done_on_a_deleted_branch_is_next_again,
    work_done_on_a_branch_closes_with_the_merge,
    another_branchs_item_can_be_closed_from_here,
    a_shared_id_means_this_branchs_item,
    an_id_that_two_other_branches_have_is_refused,
    another_worktrees_item_shows_and_outlives_it,
    another_branchs_notes_stay_there,
);

fn another_branch_gets_one_row_that_names_its_most_urgent_item(kept: Kept) {
    let repo = kept.paused();
    kept.pause_on(&repo, "feat", "--next Polish --human 'Review PR 7'");
    kept.pause(&repo, "-m other");
    is_folded(&repo, "feat", "Review PR 7");
    repo.resume().lacks("Polish");
    repo.gsd("resume --strict").prints("Next: Base");
}

fn all_unfolds_another_branch(kept: Kept) {
    let repo = kept.paused();
    kept.pause_on(&repo, "feat", "--next Polish --blocking Stuck");
    let report = repo.resume_all();
    assert_eq!(report.row("Polish")["branch"], "feat");
    assert_eq!(report.row("Stuck")["priority"], "deferred");
    repo.gsd("resume --all --strict");
}

fn showing_an_item_never_copies_it(kept: Kept) {
    let repo = kept.paused();
    kept.pause_on(&repo, "feat", "--blocking Stuck");
    repo.resume_all().row("Stuck");
    kept.pause(&repo, "--next More");
    assert_lacks(&repo.read(HANDOFF), "Stuck");
}

fn the_default_branch_has_full_rows(kept: Kept) {
    let repo = kept.paused();
    kept.pause_on(&repo, "feat", "--next Polish");
    kept.pause(&repo, "--blocking Outage");
    repo.git("switch -q feat");
    assert_eq!(repo.resume().row("Outage")["priority"], "blocking");
    kept.pause(&repo, "");
    assert_lacks(&repo.read(HANDOFF), "Outage");
    assert_holds(&repo.read(HANDOFF), "Polish");
}

fn a_merged_branch_has_full_rows_and_no_warning(kept: Kept) {
    let repo = kept.paused();
    kept.pause_on(&repo, "feat", "--blocking Stuck");
    repo.git("merge -q --no-ff feat -m Merge");
    repo.git("branch -d feat");
    let report = repo.resume();
    assert_eq!(report.row("Stuck")["priority"], "blocking");
    assert_eq!(report.ranks(), ["blocking", "next"]);
    assert_eq!(report["warnings"], serde_json::json!([]));
}

fn a_deleted_branch_keeps_its_row(kept: Kept) {
    let repo = kept.paused();
    kept.pause_on(&repo, "feat", "--blocking Stuck");
    repo.git("branch -D feat");
    is_folded(&repo, "feat (deleted)", "Stuck");
}

fn a_reused_name_starts_without_the_old_items(kept: Kept) {
    let repo = kept.paused();
    let old = "-m Experiment --blocking Stuck --decision Obsolete";
    kept.pause_on(&repo, "fix", old);
    repo.git("branch -D fix");
    repo.git("switch -qc fix");
    is_folded(&repo, "fix (deleted)", "Stuck");
    repo.gsd("resume").omits("Experiment").omits("Obsolete");
    repo.add("next More");
    assert_lacks(&repo.read(HANDOFF), "Stuck");
}

fn an_edit_shows_everywhere(kept: Kept) {
    let repo = kept.paused();
    let id = repo.resume().id("Base");
    repo.git("switch -qc feat");
    repo.gsd(&format!("edit {id} --item Reworded"));
    kept.pause(&repo, "");
    repo.git("switch -q main");
    is_open(&repo, "Reworded");
    repo.resume().lacks("Base");
}

fn a_drop_shows_everywhere(kept: Kept) {
    let repo = kept.paused();
    let id = repo.resume().id("Base");
    repo.git("switch -qc feat");
    repo.gsd(&format!("drop {id} --why needless"));
    kept.pause(&repo, "");
    repo.git("switch -q main");
    is_not_open(&repo, "Base");
}

fn the_close_of_a_persons_item_shows_everywhere(kept: Kept) {
    let repo = kept.paused();
    kept.pause(&repo, "--human Sign");
    let id = repo.resume().id("Sign");
    kept.pause_on(&repo, "feat", &format!("--done {id}"));
    is_not_open(&repo, "Sign");
}

fn with_base_done_on_fix(kept: Kept) -> Sandbox {
    let repo = kept.paused();
    let id = repo.resume().id("Base");
    kept.pause_on(&repo, "fix", &format!("--done {id}"));
    repo
}

fn work_done_on_an_unmerged_branch_stays_open_and_is_not_next(kept: Kept) {
    let repo = with_base_done_on_fix(kept);
    repo.add("next Other");
    assert_eq!(
        repo.resume().row("Base")["status"],
        "Done on fix, not merged"
    );
    repo.gsd("resume").prints("Next: Other");
}

fn work_done_on_a_deleted_branch_is_next_again(kept: Kept) {
    let repo = with_base_done_on_fix(kept);
    repo.git("branch -D fix");
    let report = repo.resume();
    assert_holds(report["next"].as_str().unwrap(), "Base");
}

fn work_done_on_a_branch_closes_with_the_merge(kept: Kept) {
    let repo = with_base_done_on_fix(kept);
    repo.git("merge -q fix");
    is_not_open(&repo, "Base");
}

fn another_branchs_item_can_be_closed_from_here(kept: Kept) {
    let repo = kept.paused();
    kept.pause_on(&repo, "feat", "--blocking Stuck");
    repo.gsd(&format!("done {}", repo.resume_all().id("Stuck")));
    is_not_open(&repo, "Stuck");
    assert_lacks(&repo.read(HANDOFF), "Stuck");
    kept.pause(&repo, "");
    repo.git("switch -q feat");
    is_not_open(&repo, "Stuck");
}

fn a_shared_id_means_this_branchs_item(kept: Kept) {
    let repo = kept.paused();
    kept.pause_on(&repo, "feat", "--next 'Run the tests'");
    let id = repo.add("next 'Run the tests'");
    repo.gsd(&format!("drop {id} --why needless"));
    repo.resume().row("On feat: Run the tests");
}

fn an_id_that_two_other_branches_have_is_refused(kept: Kept) {
    let repo = kept.paused();
    kept.pause_on(&repo, "one", "--next 'Run the tests'");
    kept.pause_on(&repo, "two", "--next 'Run the tests'");
    let report = repo.resume_all();
    let of_one = report.rows().iter().find(|row| row["branch"] == "one");
    let long_id = of_one.unwrap()["id"].as_str().unwrap();
    repo.run(&format!("gsd done {}", &long_id[..4]))
        .exits(2)
        .complains(long_id);
    repo.gsd(&format!("done {long_id}"));
    is_folded(&repo, "two", "Run the tests");
}

fn another_worktrees_item_shows_and_outlives_it(kept: Kept) {
    let repo = kept.paused();
    let other = worktree(&repo, "feat");
    other.add("blocking Stuck");
    is_folded(&repo, "feat", "Stuck");
    is_open(&other, "Base");
    repo.git("worktree remove --force ../feat");
    is_folded(&repo, "feat", "Stuck");
    repo.add("next More");
    assert_lacks(&repo.read(HANDOFF), "Stuck");
}

fn another_branchs_notes_stay_there(kept: Kept) {
    let repo = kept.paused();
    kept.pause_on(&repo, "feat", "--decision Postgres");
    kept.pause(&repo, "--decision Rust");
    repo.gsd("resume").omits("Postgres");
    repo.git("switch -q feat");
    repo.gsd("resume").prints("Postgres").prints("Rust");
}

#[test]
fn every_command_takes_another_branchs_id() {
    let repo = paused();
    Kept::Tracked.pause_on(&repo, "feat", "--blocking Stuck");
    let id = repo.resume_all().id("Stuck");
    repo.gsd(&format!("edit {id} --item Jammed --verify true"));
    repo.gsd(&format!("log {id}")).prints("Jammed");
    repo.gsd(&format!("verify --yes {id}"));
    repo.gsd(&format!("pause --done {id}"));
    is_not_open(&repo, "Jammed");
    repo.gsd(&format!("edit {id} --status blocking"));
    is_folded(&repo, "feat", "Jammed");
}

#[test]
fn an_item_from_a_bisect_is_named_afterwards() {
    let repo = paused();
    for message in ["a", "b", "c"] {
        repo.commit(message);
    }
    repo.git("bisect start HEAD HEAD~3");
    let id = repo.add("blocking Culprit");
    repo.git("checkout -q .");
    repo.git("bisect reset");
    repo.gsd("resume").prints("Culprit").prints(&id);
}

#[test]
fn a_fetched_newer_handoff_is_reported_until_it_is_pulled() {
    let repo = paused();
    let clone = repo.cloned("");
    let id = clone.resume().id("Base");
    repo.gsd(&format!("pause --commit --done {id} --next Fresh"));
    clone.git("fetch -q");
    assert_eq!(clone.resume().row("origin/main")["priority"], "deferred");
    clone.gsd("resume").omits("Next: Base");
    clone.git("pull -q");
    clone.resume().lacks("origin/main");
    is_open(&clone, "Fresh");
}

#[test]
fn fetched_commits_that_leave_the_handoff_alone_get_no_row() {
    let repo = paused();
    let clone = repo.cloned("");
    repo.commit_file("b.txt", "b", "Other work");
    clone.git("fetch -q");
    assert_eq!(clone.resume().ranks(), ["next"]);
}

#[test]
#[ignore = "needs git 2.45 or later"]
fn a_reftable_repository_follows_renamed_deleted_and_merged_branches() {
    let repo = Sandbox::initialised("--ref-format=reftable");
    repo.commit_app();
    repo.gsd("pause --commit --next Base");
    Kept::Tracked.pause_on(&repo, "feat", "--next Polish");
    Kept::Tracked.pause_on(&repo, "fix", "--blocking Stuck");
    repo.git("branch -m feat renamed");
    repo.git("branch -D fix");
    repo.git("switch -qc fix");
    is_folded(&repo, "renamed", "Polish");
    is_folded(&repo, "fix (deleted)", "Stuck");
    repo.git("merge -q renamed");
    is_open(&repo, "Polish");
}

#[test]
fn a_name_that_is_reused_later_starts_without_the_old_items() {
    let repo = paused();
    Kept::Tracked.pause_on(&repo, "fix", "--blocking Stuck");
    repo.git("branch -D fix");
    repo.when("2099-01-01T00:00:00Z").git("switch -qc fix");
    is_folded(&repo, "fix (deleted)", "Stuck");
}

#[test]
fn work_that_is_dirty_in_another_worktree_is_not_lost() {
    let repo = paused();
    let other = worktree(&repo, "feat");
    repo.write("app.txt", "half done\n");
    repo.gsd("pause --uncommitted Parser");
    other.resume().is_calm().row("Parser");
    other.gsd("resume --strict");
}

#[test]
fn another_branchs_refuted_claim_does_not_fail_strict_here() {
    let repo = paused();
    repo.git("switch -qc feat");
    repo.write("app.txt", "half done\n");
    repo.gsd("pause --commit --uncommitted Parser");
    repo.git("reset -q --hard");
    repo.run("gsd resume --strict").exits(1);
    repo.git("switch -q main");
    repo.gsd("resume --strict");
    repo.gsd("resume --strict --all");
}

//! What became of the files that were uncommitted at the pause.

use crate::support::*;

const RULE: &str = "lost-work";

fn paused_with_edits() -> Sandbox {
    let repo = Sandbox::new();
    repo.write("app.txt", "one\nedited\nthree\n");
    repo.write("new.txt", "brand new\n");
    repo.gsd("pause --uncommitted Work --commit");
    repo
}

#[test]
fn lost_work_is_shown_for_as_many_pauses_as_it_takes() {
    let repo = paused_with_edits();
    repo.git("reset -q --hard");
    for _ in 0..3 {
        repo.resume()
            .fires(RULE, "Work", "contradiction", "LOST: run gsd recover");
        repo.gsd("pause");
    }
}

#[test]
fn stashed_work_is_not_lost() {
    let repo = paused_with_edits();
    repo.git("stash -q -u");
    repo.resume()
        .fires(RULE, "Work", "uncommitted", "Stashed (stash@{0})");
}

#[test]
fn work_on_another_branch_is_not_lost() {
    let repo = paused_with_edits();
    repo.git("switch -qc side");
    repo.commit("Keep it here");
    repo.git("switch -q main");
    repo.resume()
        .fires(RULE, "Work", "uncommitted", "On branch side");
}

#[test]
fn work_in_another_checkout_is_not_lost() {
    let report = paused_with_edits().cloned("").resume();
    report.fires(RULE, "Work", "uncommitted", "Unknown (other checkout)");
    assert_eq!(report.rows().len(), 1);
}

#[test]
fn work_that_was_edited_renamed_and_committed_is_done() {
    let repo = paused_with_edits();
    repo.write("app.txt", "one\nedited again\nthree\n");
    std::fs::rename(repo.path("new.txt"), repo.path("renamed.txt")).unwrap();
    let commit = repo.commit("Finish");
    repo.resume().shows("Work", "done", &done_in(&commit));
}

#[test]
fn an_unrelated_commit_to_the_file_does_not_close_the_item() {
    let repo = paused_with_edits();
    repo.git("checkout -q app.txt");
    repo.write("app.txt", "one\ntwo\nthree\nfour\n");
    repo.commit("Something else");
    repo.gsd("pause");
    let status = "Committed differently: confirm";
    repo.resume().fires(RULE, "Work", "uncommitted", status);
}

#[test]
fn work_that_went_into_a_merge_commit_is_not_lost() {
    let repo = Sandbox::new();
    repo.git("switch -qc side");
    repo.commit_file("side.txt", "x", "Side");
    repo.git("switch -q main");
    repo.git("merge -q --no-ff --no-commit side");
    repo.write("app.txt", "one\ntwo\nthree\nfour\n");
    repo.gsd("pause --uncommitted Work");
    repo.write("app.txt", "one\ntwo\nthree\nfour\nfive\n");
    let merge = repo.commit("Merge");
    repo.resume().shows("Work", "done", &done_in(&merge));
}

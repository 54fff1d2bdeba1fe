//! The branch, the history or the phase is no longer the one of the pause.

use crate::support::*;

const RULE: &str = "moved-on";

/// Paused on main, with one commit since. The branch `early` is from before the pause.
fn paused_and_worked_on() -> Sandbox {
    let repo = Sandbox::new();
    repo.git("branch early");
    repo.gsd("pause --commit --blocking Wait");
    repo.commit("Ordinary progress");
    repo
}

#[test]
fn ordinary_progress_gives_no_row() {
    assert_eq!(paused_and_worked_on().resume().ranks(), ["blocking"]);
}

#[test]
fn a_new_branch_goes_on_from_the_pause() {
    let repo = paused_and_worked_on();
    repo.git("switch -qc side");
    assert_eq!(repo.resume().ranks(), ["blocking"]);
}

#[test]
fn an_uncommitted_pause_of_another_branch_is_named() {
    let repo = Sandbox::new();
    repo.git("switch -qc side");
    repo.commit("Work");
    repo.gsd("pause -m 'Half done'");
    repo.git("switch -q main");
    let item = "paused on side, and this is main";
    repo.resume().fires(RULE, item, "deferred", "Moved on");
}

#[test]
fn a_pause_on_a_branch_that_was_merged_or_squashed_gives_no_row() {
    for merge in [
        "merge -q --no-ff --no-commit side",
        "merge -q --squash side",
    ] {
        let repo = Sandbox::new();
        repo.git("switch -qc side");
        repo.commit_file("work.txt", "work\n", "Work");
        repo.gsd("pause --commit --blocking Wait");
        repo.git("switch -q main");
        repo.git(merge);
        repo.commit("Merge");
        assert_eq!(repo.resume().ranks(), ["blocking"]);
    }
}

#[test]
fn a_rewritten_history_is_named() {
    let repo = paused_and_worked_on();
    repo.gsd("pause");
    repo.git("commit -q --amend --allow-empty -m Reworded");
    repo.resume()
        .fires(RULE, "history was rewritten", "deferred", "Moved on");
}

#[test]
fn an_old_pause_does_not_outrank_the_disk() {
    let repo = Sandbox::without_git();
    repo.phase("03-a", &[NotStarted]);
    repo.state("3", "");
    repo.gsd("pause --deferred Leftover");
    repo.phase("03-a", &[Complete]);
    repo.phase("04-b", &[Complete]);
    repo.state("5", "");
    let report = repo.resume();
    assert_eq!(report["position"]["phase"], "5");
    report.fires(RULE, "paused in phase 3", "deferred", "Moved on");
    report.shows("Leftover", "deferred", "Deferred");
}

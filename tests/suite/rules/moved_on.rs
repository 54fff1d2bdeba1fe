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
fn another_branch_is_named() {
    let repo = paused_and_worked_on();
    repo.git("switch -qc side");
    let item = "paused on main, and this is side";
    repo.resume().fires(RULE, item, "deferred", "Moved on");
}

#[test]
fn a_newer_handoff_on_another_branch_is_named() {
    let repo = paused_and_worked_on();
    repo.git("switch -q early");
    let report = repo.resume();
    report.is_calm();
    let item = "newer handoff on branch main (1 open item";
    report.fires(RULE, item, "deferred", "Handoff elsewhere");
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

#[test]
fn a_newer_handoff_in_another_worktree_is_named() {
    let repo = Sandbox::new();
    repo.git("worktree add -q ../linked");
    let linked = repo.at("../linked");
    linked.gsd("pause --blocking There");
    let report = repo.resume();
    report.fires(RULE, "linked (1 open item", "deferred", "Handoff elsewhere");
    assert_eq!(report.rows().len(), 1);
    assert_eq!(linked.resume().ranks(), ["blocking"]);
}

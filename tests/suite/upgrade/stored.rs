//! A clone in which the first release was used opens whole. The fixture's `make` tells its story.

use crate::support::*;
use serde_json::json;

const OPEN: [&str; 8] = [
    "Approve the deploy",
    "Rename the flag",
    "Write the exporter",
    "Port the importer",
    "Tune the index",
    "The retry loop",
    "Rotate the keys",
    "Rename the flag to --quiet",
];
const CLOSED: [&str; 2] = ["Fix the parser", "Try gRPC"];
const PAUSES_ON_MAIN: [&str; 5] = [
    "first pause",
    "second pause",
    "third pause",
    "fourth pause",
    "last pause",
];
const DRAFTS: [&str; 2] = ["Look at the cache", "Speed up the search"];

/// The main worktree and the linked one, with the planning folder tracked and then untracked.
fn clones() -> [(Sandbox, Sandbox); 2] {
    ["tracked", "untracked"].map(|kind| {
        let fixture = source("tests/fixtures/clone-of-version-1").join(kind);
        let repo = Sandbox::initialised("").when("2026-12-24T16:00:00Z");
        let commits = std::fs::read(fixture.join("commits")).unwrap();
        repo.run_with("git fast-import --quiet", commits).exits(0);
        repo.git("reset -q --hard");
        repo.git("worktree add -q ../linked side");
        repo.copy_in(&fixture.join("git"), ".git");
        repo.copy_in(&fixture.join("project"), ".planning");
        repo.copy_in(&fixture.join("linked"), "../linked/.planning");
        let linked = repo.at("../linked");
        (repo, linked)
    })
}

/// Checks the main worktree as the first release left it, after an item is added, and after a pause.
fn before_and_after_writes(check: impl Fn(&Sandbox)) {
    for (repo, _) in clones() {
        for write in ["--version", "add next Another", "pause"] {
            repo.gsd(write);
            check(&repo);
        }
    }
}

#[track_caller]
fn assert_has_every_item_once(repo: &Sandbox) {
    let report = repo.resume_all();
    for item in OPEN {
        assert_ne!(report.row(item)["priority"], "done", "{item}");
    }
    for item in CLOSED {
        report.lacks(item);
    }
}

#[test]
fn open_items_are_there_once_and_closed_ones_stay_closed() {
    before_and_after_writes(assert_has_every_item_once);
}

#[test]
fn any_worktree_can_be_the_first_to_run() {
    for (repo, linked) in clones() {
        assert_has_every_item_once(&linked);
        linked.gsd("pause");
        assert_has_every_item_once(&repo);
        assert_lacks(&linked.read(HANDOFF), "Rotate the keys");
    }
}

#[test]
fn a_write_puts_back_what_a_reset_took_and_nothing_of_another_worktree() {
    for (repo, linked) in clones() {
        repo.add("next Another");
        let file = repo.read(HANDOFF);
        assert_holds(&file, "Rotate the keys");
        assert_holds(&file, "Rename the flag to --quiet");
        assert_holds(&file, "Keep SQLite");
        assert_lacks(&file, "Port the importer");
        assert_lacks(&file, "Tune the index");

        linked.add("next Elsewhere");
        assert_holds(&linked.read(HANDOFF), "Tune the index");
    }
}

#[test]
fn the_only_warning_is_of_the_edit_that_a_reset_took() {
    for (repo, linked) in clones() {
        let report = repo.resume();
        let warnings = report["warnings"].as_array().unwrap();
        assert_eq!(warnings.len(), 1, "{warnings:#?}");
        assert_holds(&warnings[0].to_string(), &report.id("Rename the flag"));
        assert_eq!(linked.resume().is_calm()["warnings"], json!([]));

        repo.gsd("recover");
        repo.gsd("add next Another").omits("rebuilt");
        assert_eq!(repo.resume().is_calm()["warnings"], json!([]));
    }
}

#[test]
fn the_log_has_every_pause_and_draft() {
    before_and_after_writes(|repo| {
        let log = repo.gsd("log --format json").omits("warning:").stdout;
        for text in PAUSES_ON_MAIN.iter().chain(&DRAFTS) {
            assert_holds(&log, text);
        }
    });
}

#[test]
fn the_words_and_the_pending_draft_show() {
    for (repo, linked) in clones() {
        assert_holds(repo.resume().notes(), "- Keep SQLite");
        repo.gsd("resume").prints("last pause");
        linked.gsd("resume").prints("on the side");
        let start = repo.hook("session-start", "next", json!({}));
        start.prints("Speed up the search");
    }
}

#[test]
fn an_approved_command_still_runs_unasked() {
    for (repo, _) in clones() {
        repo.gsd("recover");
        repo.gsd("verify").prints("1 of 1 command passed");
        repo.add("next Another");
        repo.gsd("verify").prints("1 of 1 command passed");
    }
}

#[test]
fn a_snapshot_still_brings_work_back() {
    before_and_after_writes(|repo| {
        assert_eq!(repo.resume().row("The retry loop")["rule"], "lost-work");
        repo.gsd("recover");
        assert_eq!(repo.read("app.txt"), "one\ntwo\n");
        repo.git("restore app.txt");
    });
}

#[test]
fn the_other_branch_keeps_its_item_when_it_is_checked_out() {
    for (repo, _) in clones() {
        repo.gsd("resume");
        repo.git("switch -q feature");
        assert_has_every_item_once(&repo);
        repo.gsd("pause");
        assert_holds(&repo.read(HANDOFF), "Write the exporter");
        assert_has_every_item_once(&repo);
    }
}

//! A SUMMARY claims completion and still has an open slot.

use crate::support::*;

const SUMMARY: &str = ".planning/phases/134-validation/134-01-SUMMARY.md";

const SLOT_OF_TASK_2: &str = "[To be filled in Task 2 — human checkpoint]";

#[test]
fn two_slots_are_one_row() {
    let report = Sandbox::example().resume();
    let item = "claims VALID-01..03 complete, but lines 24 and 28";
    report.fires("unfilled-summary", item, "contradiction", "CONTRADICTION");
    assert_eq!(report.ranks(), ["contradiction", "blocking", "blocking"]);
}

#[test]
fn it_fails_a_strict_resume() {
    Sandbox::example().run("gsd resume --strict").exits(1);
}

#[test]
fn an_open_checkpoint_is_named_from_the_plan() {
    let report = Sandbox::example().resume();
    report.shows(
        "Phase 134 Task 2 — MCP Inspector",
        "blocking",
        "PENDING (human)",
    );
}

#[test]
fn filling_a_slot_closes_its_checkpoint() {
    let repo = Sandbox::example();
    repo.replace(SUMMARY, SLOT_OF_TASK_2, "All 118 were listed.");
    repo.resume().lacks("Task 2");
}

#[test]
fn a_halted_summary_claims_nothing_and_its_checkpoint_stays_open() {
    let repo = Sandbox::example();
    repo.replace(SUMMARY, SLOT_OF_TASK_2, "All 118 were listed.");
    repo.replace(SUMMARY, "duration:", "status: halted\nduration:");
    let status = "PENDING (human) · 134-01 halted";
    repo.resume().is_calm().shows("Task 3", "blocking", status);
}

#[test]
fn the_row_cannot_be_marked_done() {
    let repo = Sandbox::example();
    let id = repo.resume().id("claims VALID");
    repo.run(&format!("gsd done {id}"))
        .exits(2)
        .complains(&format!("gsd drop {id}"));
}

#[test]
fn a_dropped_row_comes_back_only_when_its_evidence_changes() {
    let repo = Sandbox::example();
    let id = repo.resume().id("claims VALID");
    repo.gsd(&format!("drop {id} --why known"));
    repo.replace(SUMMARY, "## Results", "More words.\n\n## Results");
    repo.resume().is_calm();
    repo.gsd("resume --all").prints("Dismissed (known)");
    repo.replace(SUMMARY, "All tests pass", "[pending]\n\nAll tests pass");
    assert_eq!(repo.resume().id("claims VALID"), id);
}

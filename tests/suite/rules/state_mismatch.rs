//! STATE.md or ROADMAP.md calls a phase complete, and its files say otherwise.

use crate::support::*;

const RULE: &str = "state-mismatch";
const ODDLY_NAMED_SUMMARY: &str = ".planning/phases/03-feed/03-02-the-cache-SUMMARY.md";

fn with_a_plan_left() -> Sandbox {
    let repo = Sandbox::without_git();
    repo.phase("03-feed", &[Complete, NotStarted]);
    repo
}

fn called_complete_with_a_plan_left() -> Sandbox {
    let repo = with_a_plan_left();
    repo.state("3 of 4 (Feed) — COMPLETE", "");
    repo.write(
        ".planning/phases/03-feed/03-07-SUMMARY.md",
        "# Another plan's\n",
    );
    repo
}

#[test]
fn complete_said_of_something_else_is_no_claim() {
    let repo = with_a_plan_left();
    for status in ["Plan 1 complete", "Phase 2 complete", "Planning complete"] {
        repo.state("3 of 4 (Complete rewrite)", &format!("Status: {status}"));
        repo.resume().is_calm();
    }
}

#[test]
fn a_plan_with_no_summary_contradicts_the_state() {
    let report = called_complete_with_a_plan_left().resume();
    let item = "STATE.md calls Phase 3 complete, but 03-02 has no SUMMARY";
    report.fires(RULE, item, "contradiction", "CONTRADICTION");
}

#[test]
fn an_oddly_named_summary_counts() {
    let repo = called_complete_with_a_plan_left();
    repo.write(ODDLY_NAMED_SUMMARY, "# Oddly named\n");
    repo.resume().is_calm();
}

#[test]
fn a_halted_plan_contradicts_the_roadmap() {
    let repo = with_a_plan_left();
    repo.write(ODDLY_NAMED_SUMMARY, "---\nstatus: Halted # no key\n---\n");
    repo.state("3", "");
    repo.write(".planning/ROADMAP.md", "- [x] **Phase 3: Feed**\n");
    let item = "ROADMAP.md calls Phase 3 complete, but 03-02 is halted";
    repo.resume()
        .fires(RULE, item, "contradiction", "CONTRADICTION");
}

#[test]
fn a_state_that_lags_is_only_a_note() {
    let repo = Sandbox::without_git();
    repo.phase("01-a", &[Complete]);
    repo.phase("02-b", &[Complete]);
    repo.state("1", "");
    repo.gsd("resume --strict")
        .complains("STATE.md may be behind");
}

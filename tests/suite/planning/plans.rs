//! Which plan is next, and what holds it back.

use crate::support::*;

const CHECKPOINT: &str = r#"<tasks>
<task type="auto">
<name>Task 1: Build</name>
</task>
<task type="checkpoint:human-verify" gate="blocking">
<what-built>The login page</what-built>
</task>
</tasks>
"#;

#[track_caller]
fn assert_pairs(phase: &str, folder: &str, plan: &str, summary: &str) {
    let repo = Sandbox::without_git();
    let write = |name: &str, text: &str| {
        repo.write(&format!(".planning/phases/{folder}/{name}"), text);
    };
    repo.state(phase, "");
    write(plan, "<objective>Cache it</objective>");
    // Neither of these is a plan to run.
    write("03-09-PLAN.md", "---\nstatus: Superseded\n---\n");
    write("03-PLAN-REVIEW.md", "");
    repo.resume().shows("Cache it", "next", "Not started");
    write(summary, "# Done");
    repo.resume().lacks("Cache it");
}

#[test]
fn plans_pair_with_summaries_under_every_naming() {
    assert_pairs("3", "03-feed", "PLAN.md", "SUMMARY.md");
    assert_pairs(
        "3",
        "CK-03-feed",
        "CK-03-01-cache-PLAN.md",
        "CK-03-01-SUMMARY.md",
    );
    assert_pairs(
        "3",
        "CK.02-03-feed",
        "03-PLAN-01-cache.md",
        "03-01-SUMMARY.md",
    );
    assert_pairs("2.1", "02.1-fix", "plans/PLAN-01.md", "plans/SUMMARY-01.md");
    assert_pairs(
        "2-01",
        "02-01-feed",
        "02-01-01-PLAN.md",
        "02-01-01-PLAN-SUMMARY.md",
    );
    assert_pairs("14", "14-2026-photos", "14-01-plan.md", "14-SUMMARY.md");
}

#[test]
fn a_halted_plan_holds_back_those_that_depend_on_it() {
    let repo = Sandbox::without_git();
    repo.state("1", "");
    repo.phase("01-a", &[Halted, NotStarted, NotStarted, NotStarted]);
    repo.replace(".planning/phases/01-a/01-02-PLAN.md", "[]", "[01-01]");
    repo.replace(
        ".planning/phases/01-a/01-03-PLAN.md",
        " []",
        "\n  - \"01-02\"",
    );
    let report = repo.resume();
    report.shows("Plan 01-01 is halted", "blocking", "HALTED");
    report.shows("Plan 01-04", "next", "Not started");
    assert_eq!(report.rows().len(), 2);
}

#[test]
fn a_checkpoint_blocks_only_once_its_plan_is_under_way() {
    let repo = Sandbox::without_git();
    repo.write(".planning/phases/01-a/01-01-PLAN.md", CHECKPOINT);
    repo.state("1", "Plan: 1 of 1\nStatus: Ready to execute");
    assert_eq!(repo.resume().ranks(), ["next"]);
    repo.state("1", "Plan: 1 of 1\nStatus: Executing");
    repo.resume().shows(
        "Phase 1 Task 2 — The login page",
        "blocking",
        "PENDING (human)",
    );
}

#[test]
fn loose_changes_outside_any_plan_suggest_a_quick_task() {
    let repo = Sandbox::new();
    repo.phase("01-a", &[Complete]);
    repo.commit("Plan");
    repo.write("app.txt", "edited");
    let report = repo.resume();
    let row = report.shows("app.txt", "uncommitted", "Needs commit (1 file)");
    assert_holds(row["action"].as_str().unwrap(), "quick task");
}

//! Rows found in the planning tree, with no pause.

use crate::support::*;

const CHECKPOINT: &str = "<tasks>\n<task type=\"auto\">\n<name>Task 1: Build</name>\n</task>\n<task type=\"checkpoint:human-verify\" gate=\"blocking\">\n<what-built>The login page</what-built>\n</task>\n</tasks>\n";

#[test]
fn the_position_is_read_however_state_spells_it() {
    for (text, phase, plan) in [
        (
            "## Current Position\nPhase: 3 of 8 (Feed)\nPlan: 2 of 4",
            "3",
            "02",
        ),
        (
            "## Position\n- **Current Phase:** 02.1 — hotfix\n- **Plan**: 02.1-03",
            "02.1",
            "03",
        ),
        (
            "# State\n| Field | Value |\n|---|---|\n| PHASE | 12A |\n| Plan | 1/2 |",
            "12A",
            "01",
        ),
        (
            "\u{feff}---\r\ncurrent_phase: 08\r\ncurrent_plan: '1'\r\nstatus: a: b\r\n---\r\n",
            "08",
            "01",
        ),
        (
            "Title\n\n---\ncurrent_phase: 1.10\ncurrent_plan: 4\n---\n",
            "1.10",
            "04",
        ),
    ] {
        let repo = Sandbox::without_git();
        repo.write(".planning/STATE.md", text);
        let position = &repo.resume().0["position"];
        assert_eq!(
            (position["phase"].as_str(), position["plan"].as_str()),
            (Some(phase), Some(plan)),
            "{text}"
        );
    }
}

#[test]
fn plans_pair_with_summaries_under_every_naming() {
    for (phase, folder, plan, summary) in [
        ("3", "03-feed", "PLAN.md", "SUMMARY.md"),
        (
            "3",
            "CK-03-feed",
            "CK-03-01-cache-PLAN.md",
            "CK-03-01-SUMMARY.md",
        ),
        (
            "3",
            "CK.02-03-feed",
            "03-PLAN-01-cache.md",
            "03-01-SUMMARY.md",
        ),
        ("2.1", "02.1-fix", "plans/PLAN-01.md", "plans/SUMMARY-01.md"),
        (
            "2-01",
            "02-01-feed",
            "02-01-01-PLAN.md",
            "02-01-01-PLAN-SUMMARY.md",
        ),
        ("14", "14-2026-photos", "14-01-plan.md", "14-SUMMARY.md"),
    ] {
        let repo = Sandbox::without_git();
        repo.state(phase, "");
        repo.write(
            &format!(".planning/phases/{folder}/{plan}"),
            "<objective>Cache it</objective>",
        );
        repo.write(
            &format!(".planning/phases/{folder}/03-09-PLAN.md"),
            "---\nstatus: Superseded\n---\n",
        );
        repo.write(&format!(".planning/phases/{folder}/03-PLAN-REVIEW.md"), "");
        repo.resume().shows("Cache it", "next", "Not started");
        repo.write(&format!(".planning/phases/{folder}/{summary}"), "# Done");
        assert!(repo.resume().rows().is_empty(), "{folder}");
    }
}

#[test]
fn one_finished_phase_of_five_is_not_the_milestone() {
    let repo = Sandbox::without_git();
    repo.write(
        ".planning/ROADMAP.md",
        (1..=5)
            .map(|n| format!("- [ ] **Phase {n}: Part {n}** - text\n"))
            .collect::<String>(),
    );
    repo.phase("01-part", &["complete"]);
    repo.resume()
        .shows("Plan phase 2: Part 2", "next", "Not planned");
    repo.state("1 of 5", "Status: Milestone complete");
    assert!(
        repo.resume().0["next"]
            .as_str()
            .unwrap()
            .starts_with("Plan phase 2")
    );
}

#[test]
fn a_halted_plan_holds_back_those_that_depend_on_it() {
    let repo = Sandbox::without_git();
    repo.state("1", "");
    repo.phase("01-a", &["halted", "", "", ""]);
    repo.replace(".planning/phases/01-a/01-02-PLAN.md", "[]", "[01-01]");
    repo.replace(
        ".planning/phases/01-a/01-03-PLAN.md",
        " []",
        "\n  - \"01-02\"",
    );
    let report = repo.resume();
    report.shows("Plan 01-01 is halted", "blocking", "HALTED");
    report.shows("Plan 01-04", "next", "");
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
fn only_live_blockers_block() {
    let repo = Sandbox::without_git();
    let list = "- The vendor's key has not arrived\n- [Phase 4]: Staging is down\n- [Phase 2]: The cache is slow\n- We may outgrow SQLite\n- ~~Old one~~\n- RESOLVED: another\n- None otherwise";
    repo.state("4", &format!("\n### Blockers/Concerns\n\n{list}"));
    let report = repo.resume();
    report.shows("vendor's key", "blocking", "BLOCKED");
    report.shows("Staging is down", "blocking", "BLOCKED");
    report.shows("2 concerns", "deferred", "");
    repo.add("blocking 'The vendor key has not arrived'");
    repo.resume().row("key has not arrived");
}

#[test]
fn what_is_not_live_folds_and_archives_are_left_out() {
    let repo = Sandbox::new();
    let lying = "---\nstatus: complete\n---\n## Self-Check: PENDING\n";
    for folder in [
        "phases/01-a/01",
        "phases/02-b/02",
        "milestones/v1-phases/09-z/09",
    ] {
        repo.write(&format!(".planning/{folder}-01-SUMMARY.md"), lying);
        repo.write(
            &format!(".planning/{folder}-VERIFICATION.md"),
            "---\nstatus: gaps_found\n---\n",
        );
    }
    repo.phase("03-c", &["complete"]);
    repo.write(
        ".planning/phases/03-c/03-UAT.md",
        "---\nstatus: testing\n---\n",
    );
    repo.state("3", "");
    repo.commit("Plan");
    assert_eq!(repo.resume().ranks(), ["blocking", "deferred", "deferred"]);
    repo.resume()
        .shows("2 earlier SUMMARY files", "deferred", "");
    assert_eq!(
        Report(repo.gsd("resume --all --format json").json())
            .rows()
            .len(),
        5
    );
    repo.gsd("pause --deferred 'Look at phase 1 again'");
    repo.resume().shows("01-01-SUMMARY.md", "contradiction", "");
    repo.write(
        ".planning/phases/02-b/02-01-SUMMARY.md",
        format!("{lying}\nEdited since.\n"),
    );
    repo.resume()
        .shows("02-01-SUMMARY.md claims", "contradiction", "");
}

#[test]
fn todos_deferred_items_debug_notes_quick_tasks_and_jobs() {
    let repo = Sandbox::without_git();
    repo.state("1", "\n## Deferred Items\n\n| Category | Item | Status |\n|---|---|---|\n| v2 | Dark mode | Deferred |\n| v2 | Export | Done |");
    repo.phase("01-a", &["", ""]);
    for (path, text) in [
        (
            "todos/pending/a.md",
            "---\ntitle: \"Tidy: the logs\"\n---\n",
        ),
        ("todos/completed/b.md", "---\ntitle: Closed\n---\n"),
        ("debug/flaky.md", "---\nstatus: investigating\n---\n"),
        ("debug/fixed.md", "---\nstatus: resolved\n---\n"),
        (
            "phases/01-a/deferred-items.md",
            "- Slow query\n- Old thing\n  **status:** resolved\n",
        ),
        ("quick/260304-abc-typo/260304-abc-PLAN.md", ""),
        (
            "async-jobs/a.json",
            r#"{"job_id": "77", "plan_id": "01-01", "status": "running"}"#,
        ),
        (
            "async-jobs/b.json",
            r#"{"job_id": "78", "plan_id": "00-01", "status": "failed"}"#,
        ),
        ("config.json", r#"{"planning": {"sub_repos": ["backend"]}}"#),
    ] {
        repo.write(&format!(".planning/{path}"), text);
    }
    let report = repo.resume();
    for text in [
        "Tidy: the logs",
        "Dark mode",
        "flaky",
        "Slow query",
        "abc-typo",
    ] {
        report.shows(text, "deferred", "");
    }
    report.shows("Job 77", "background", "");
    report.fires("ended-job", "Job 78", "blocking", "ENDED: failed");
    report.shows("Plan 01-02", "next", "");
    assert_eq!(report.rows().len(), 8);
    repo.gsd("resume")
        .says("sub_repos were not checked: backend");
}

#[test]
fn the_active_workstream_is_followed() {
    let repo = Sandbox::without_git();
    for (name, phase) in [("api", 1), ("web", 2), ("cli", 3)] {
        repo.write(
            &format!(".planning/workstreams/{name}/STATE.md"),
            format!("Phase: {phase}\n"),
        );
    }
    repo.gsd("resume").says("no workstream is active");
    repo.write(".planning/active-workstream", "api\n");
    repo.gsd("resume").says("api · phase 1");
    repo.run("GSD_WORKSTREAM=web gsd resume")
        .says("web · phase 2");
    repo.run("GSD_WORKSTREAM=web gsd resume --workstream cli")
        .says("cli · phase 3");
    repo.run("gsd resume --workstream ../x").exits(2);
}

#[test]
fn loose_changes_outside_any_plan_suggest_a_quick_task() {
    let repo = Sandbox::new();
    repo.phase("01-a", &["complete"]);
    repo.commit("Plan");
    repo.write("app.txt", "edited");
    assert!(
        repo.resume().shows("app.txt", "uncommitted", "1 file")["action"]
            .as_str()
            .unwrap()
            .contains("quick task")
    );
}

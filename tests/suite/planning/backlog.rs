//! Blockers, old debt, todos and jobs that the tree records.

use crate::support::*;

const BLOCKERS: &str = "
### Blockers/Concerns

- The vendor's key has not arrived
- [Phase 4]: Staging is down
- [Phase 2]: The cache is slow
- We may outgrow SQLite
- ~~Old one~~
- RESOLVED: another
- None otherwise";
const DEFERRED_ITEMS: &str = "
## Deferred Items

| Category | Item | Status |
|---|---|---|
| v2 | Dark mode | Deferred |
| v2 | Export | Done |";
const UNFILLED_SUMMARY: &str = "---\nstatus: complete\n---\n## Self-Check: PENDING\n";

fn with_blockers() -> Sandbox {
    let repo = Sandbox::without_git();
    repo.state("4", BLOCKERS);
    repo
}

#[test]
fn only_live_blockers_block() {
    let report = with_blockers().resume();
    report.shows("vendor's key", "blocking", "BLOCKED (STATE.md)");
    report.shows("Staging is down", "blocking", "BLOCKED (STATE.md)");
    report.shows("3 concerns", "deferred", "Noted");
}

#[test]
fn a_blocker_that_is_also_an_item_is_one_row() {
    let repo = with_blockers();
    repo.add("blocking 'The vendor key has not arrived'");
    repo.resume()
        .shows("key has not arrived", "blocking", "BLOCKED");
}

/// In phase 3. Phases 1 and 2 and an archived one each have an unfilled SUMMARY and open gaps.
fn with_old_debt() -> Sandbox {
    let repo = Sandbox::new();
    let gaps = "---\nstatus: gaps_found\n---\n";
    for stem in [
        "phases/01-a/01",
        "phases/02-b/02",
        "milestones/v1-phases/09-z/09",
    ] {
        repo.write(&format!(".planning/{stem}-01-SUMMARY.md"), UNFILLED_SUMMARY);
        repo.write(&format!(".planning/{stem}-VERIFICATION.md"), gaps);
    }
    repo.phase("03-c", &[Complete]);
    repo.write(
        ".planning/phases/03-c/03-UAT.md",
        "---\nstatus: testing\n---\n",
    );
    repo.state("3", "");
    repo.commit("Plan");
    repo
}

#[test]
fn old_debt_folds_into_counted_rows() {
    let report = with_old_debt().resume();
    assert_eq!(report.ranks(), ["blocking", "deferred"]);
    let counts = "earlier work: 2 open reviews, 2 unfilled SUMMARY files";
    report.shows(counts, "deferred", "Still open");
}

#[test]
fn all_unfolds_old_debt_and_still_leaves_archives_out() {
    let report = Report(with_old_debt().gsd("resume --all --format json").json());
    assert_eq!(report.rows().len(), 5);
}

#[test]
fn an_old_summary_is_live_again_when_an_item_names_its_phase() {
    let repo = with_old_debt();
    repo.gsd("pause --deferred 'Look at phase 1 again'");
    repo.resume()
        .shows("01-01-SUMMARY.md", "contradiction", "CONTRADICTION");
}

#[test]
fn an_old_summary_is_live_again_when_it_is_edited() {
    let repo = with_old_debt();
    repo.gsd("pause");
    let edited = format!("{UNFILLED_SUMMARY}\nEdited since.\n");
    repo.write(".planning/phases/02-b/02-01-SUMMARY.md", edited);
    repo.resume()
        .shows("02-01-SUMMARY.md claims", "contradiction", "CONTRADICTION");
}

/// Two plans to run, and one open and one closed entry of each kind that the tree can hold.
fn with_a_backlog() -> Sandbox {
    let repo = Sandbox::without_git();
    let write = |path: &str, text: &str| repo.write(&format!(".planning/{path}"), text);
    repo.state("1", DEFERRED_ITEMS);
    repo.phase("01-a", &[NotStarted, NotStarted]);
    write(
        "todos/pending/a.md",
        "---\ntitle: \"Tidy: the logs\"\n---\n",
    );
    write("todos/completed/b.md", "---\ntitle: Closed\n---\n");
    write("debug/flaky.md", "---\nstatus: investigating\n---\n");
    write("debug/fixed.md", "---\nstatus: resolved\n---\n");
    let deferred = "- Slow query\n- Old thing\n  **status:** resolved\n";
    write("phases/01-a/deferred-items.md", deferred);
    write("quick/260304-abc-typo/260304-abc-PLAN.md", "");
    let running = r#"{"job_id": "77", "plan_id": "01-01", "status": "running"}"#;
    let failed = r#"{"job_id": "78", "plan_id": "00-01", "status": "failed"}"#;
    write("async-jobs/a.json", running);
    write("async-jobs/b.json", failed);
    repo
}

#[test]
fn open_todos_deferred_items_debug_notes_and_quick_tasks_are_deferred_rows() {
    let repo = with_a_backlog();
    let counts = "Noted for later: 1 todo, 1 deferred item, 1 debug note, 1 quick task";
    repo.resume().shows(counts, "deferred", "Noted");
    let report = repo.resume_all();
    report.shows("Tidy: the logs", "deferred", "Todo");
    report.shows("Dark mode", "deferred", "Deferred");
    report.shows("Slow query", "deferred", "Deferred");
    report.shows("flaky", "deferred", "Still open");
    report.shows("abc-typo", "deferred", "Still open");
}

#[test]
fn closed_entries_give_no_row() {
    let report = with_a_backlog().resume_all();
    for closed in ["Export", "Closed", "fixed", "Old thing"] {
        report.lacks(closed);
    }
    assert_eq!(report.rows().len(), 8);
}

#[test]
fn a_plan_whose_job_is_running_is_not_next() {
    let report = with_a_backlog().resume();
    report.shows("Job 77", "background", "Unknown (submitted elsewhere)");
    report.shows("Plan 01-02", "next", "Not started");
}

#[test]
fn a_failed_job_blocks() {
    let report = with_a_backlog().resume();
    report.fires("ended-job", "Job 78", "blocking", "ENDED: failed");
}

#[test]
fn sub_repos_that_are_not_here_are_named_as_unchecked() {
    let repo = with_a_backlog();
    let config = r#"{"planning": {"sub_repos": ["backend"]}}"#;
    repo.write(".planning/config.json", config);
    repo.gsd("resume")
        .complains("they were not checked: backend");
    assert_eq!(repo.resume_all().rows().len(), 8);
}

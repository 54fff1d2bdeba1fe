//! The Next line's order, the line for a person, and `step`.

use crate::support::*;
use serde_json::json;

fn with_a_plan_to_run() -> Sandbox {
    let repo = Sandbox::new();
    repo.phase("03-feed", &[Complete, NotStarted]);
    repo.commit("Plan");
    repo
}

#[track_caller]
fn assert_next(repo: &Sandbox, start: &str) {
    let report = repo.resume();
    let next = report["next"].as_str().unwrap();
    assert!(next.starts_with(start), "{next}");
}

#[test]
fn each_kind_of_work_has_its_turn() {
    let repo = with_a_plan_to_run();
    repo.write("app.txt", "half written");
    repo.add("blocking 'Sign the contract' --human");
    let own_step = repo.add("next 'Finish the parser'");
    let blocker = repo.add("blocking 'The build is red'");
    repo.gsd("pause");

    assert_next(&repo, "Unblock: The build is red.");
    repo.gsd(&format!("done {blocker}"));
    assert_next(&repo, "Finish the parser.");
    repo.gsd(&format!("done {own_step}"));
    assert_next(&repo, "Execute .planning/phases/03-feed/03-02-PLAN.md");
    repo.git("rm -rq .planning/phases");
    assert_next(&repo, "For you: Sign the contract.");
}

#[test]
fn the_step_is_typed_for_scripts() {
    let step = json!({
        "kind": "execute", "phase": "3", "plan": "03-02", "command": "/gsd-execute-phase 3",
    });
    assert_eq!(with_a_plan_to_run().resume()["step"], step);
    assert_eq!(Sandbox::new().resume()["step"]["kind"], "none");
}

#[test]
fn a_persons_task_has_its_own_line_and_age() {
    let repo = with_a_plan_to_run();
    let monday = repo.when("2026-03-02T09:00:00Z");
    let id = monday.add("blocking 'Sign the contract' --human");
    let thursday = repo.when("2026-03-05T09:00:00Z");
    let line = format!("Waiting on you: Sign the contract ({id}, 3 days)");
    thursday.gsd("resume").prints(&line).prints("Next: Execute");
    assert_eq!(thursday.resume()["waiting_on_you"], json!([id]));
}

#[test]
fn an_open_checkpoint_holds_up_the_workflows_step() {
    let repo = Sandbox::example();
    assert_next(&repo, "For you: Phase 134 Task 2");
    repo.resume().lacks("Verify phase 134");
    repo.resume_all().row("Verify phase 134");
}

#[test]
fn a_date_in_an_item_is_no_plans_number() {
    let repo = Sandbox::new();
    repo.phase("03-feed", &[Halted]);
    repo.commit("Halt");
    repo.add("deferred 'Renew the TLS cert by 2027-03-01'");
    assert_eq!(repo.resume().ranks(), ["blocking", "deferred"]);
}

#[test]
fn closing_some_other_task_2_settles_no_checkpoint() {
    let repo = Sandbox::example();
    let id = repo.add("blocking 'Billing migration task 2: sign the contract'");
    repo.gsd(&format!("done {id}"));
    repo.resume()
        .shows("Phase 134 Task 2", "blocking", "PENDING (human)");
}

#[test]
fn no_guess_from_wording_hides_a_blocker() {
    for line in [
        "Blocked: fixed IP address needed for the allowlist",
        "Nothing builds on CI since the upgrade",
        "~40 tests failing, blocks release",
        "Waiting on vendor (closed beta access)",
    ] {
        let repo = with_a_plan_to_run();
        repo.state("3", &format!("\n### Blockers\n\n- {line}"));
        repo.resume().shows(line, "blocking", "BLOCKED (STATE.md)");
    }
}

#[test]
fn planning_files_are_no_work_to_commit_where_upstream_keeps_them_local() {
    let repo = Sandbox::new();
    repo.write(".planning/config.json", r#"{"commit_docs": false}"#);
    let head = repo.head();
    repo.gsd("pause --commit").complains("commit_docs");
    assert_eq!(repo.head(), head);
    assert!(repo.resume().rows().is_empty());
}

#[test]
fn the_workstream_of_the_pause_is_followed_afterwards() {
    let repo = Sandbox::new();
    for (name, phase) in [("alpha", 1), ("beta", 7)] {
        let state = format!("## Current Position\n\nPhase: {phase}\n");
        repo.write(&format!(".planning/workstreams/{name}/STATE.md"), state);
    }
    repo.gsd("--workstream beta pause");
    assert_eq!(repo.resume()["position"]["phase"], "7");
}

//! Which workstream, phase and plan the project is in.

use crate::support::*;

#[track_caller]
fn assert_position(state: &str, phase: &str, plan: &str) {
    let repo = Sandbox::without_git();
    repo.write(".planning/STATE.md", state);
    let position = &repo.resume()["position"];
    assert_eq!(position["phase"], phase);
    assert_eq!(position["plan"], plan);
}

#[test]
fn it_is_read_from_plain_lines() {
    let state = "## Current Position\nPhase: 3 of 8 (Feed)\nPlan: 2 of 4";
    assert_position(state, "3", "02");
}

#[test]
fn it_is_read_from_a_bold_list() {
    let state = "## Position\n- **Current Phase:** 02.1 — hotfix\n- **Plan**: 02.1-03";
    assert_position(state, "02.1", "03");
}

#[test]
fn it_is_read_from_a_table() {
    let state = "# State\n| Field | Value |\n|---|---|\n| PHASE | 12A |\n| Plan | 1/2 |";
    assert_position(state, "12A", "01");
}

#[test]
fn it_is_read_from_frontmatter_that_is_not_valid_yaml() {
    let state = "\u{feff}---\r\ncurrent_phase: 08\r\ncurrent_plan: '1'\r\nstatus: a: b\r\n---\r\n";
    assert_position(state, "08", "01");
}

#[test]
fn it_is_read_from_frontmatter_below_a_title() {
    let state = "Title\n\n---\ncurrent_phase: 1.10\ncurrent_plan: 4\n---\n";
    assert_position(state, "1.10", "04");
}

#[test]
fn one_finished_phase_of_five_is_not_the_milestone() {
    let repo = Sandbox::without_git();
    let roadmap: String = (1..=5)
        .map(|phase| format!("- [ ] **Phase {phase}: Part {phase}** - text\n"))
        .collect();
    repo.write(".planning/ROADMAP.md", roadmap);
    repo.phase("01-part", &[Complete]);
    let passed = "---\nstatus: passed\n---\n";
    repo.write(".planning/phases/01-part/01-VERIFICATION.md", passed);
    repo.resume()
        .shows("Plan phase 2: Part 2", "next", "Not planned");

    repo.state("1 of 5", "Status: Milestone complete");
    let report = repo.resume();
    let next = report["next"].as_str().unwrap();
    assert!(next.starts_with("Plan phase 2"), "{next}");
}

fn with_workstreams() -> Sandbox {
    let repo = Sandbox::without_git();
    for (name, phase) in [("api", 1), ("web", 2), ("cli", 3)] {
        let path = format!(".planning/workstreams/{name}/STATE.md");
        repo.write(&path, format!("Phase: {phase}\n"));
    }
    repo
}

#[test]
fn with_no_active_workstream_there_is_a_warning() {
    with_workstreams()
        .gsd("resume")
        .complains("no workstream is active");
}

#[test]
fn the_flag_outranks_the_variable_which_outranks_the_active_workstream() {
    let repo = with_workstreams();
    repo.write(".planning/active-workstream", "api\n");
    repo.gsd("resume").prints("api · phase 1");
    repo.run("GSD_WORKSTREAM=web gsd resume")
        .prints("web · phase 2");
    repo.run("GSD_WORKSTREAM=web gsd resume --workstream cli")
        .prints("cli · phase 3");
}

#[test]
fn a_workstream_cannot_be_a_path() {
    with_workstreams()
        .run("gsd resume --workstream ../x")
        .exits(2);
}

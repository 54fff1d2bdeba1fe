//! What the order of planning files in git decides.

use crate::support::*;

const PASSED: &str = "---\nstatus: passed\n---\n";
const GAPS: &str = "---\nstatus: gaps_found\n---\n";
const ROADMAP: &str = "- [ ] **Phase 1: A**\n- [ ] **Phase 2: B**\n- [ ] **Phase 3: C**\n";

/// Phase 1 has run, and STATE.md has this under Blockers.
fn after_phase_one(blocker: &str) -> Sandbox {
    let repo = Sandbox::new();
    repo.write(".planning/ROADMAP.md", ROADMAP);
    repo.phase("01-a", &[Complete]);
    repo.commit("Run phase 1");
    repo.state("1", &format!("\n### Blockers\n\n- {blocker}"));
    repo.commit("Note it");
    repo
}

fn verify(repo: &Sandbox, stem: &str, result: &str) {
    let path = format!(".planning/phases/{stem}-VERIFICATION.md");
    repo.commit_file(&path, result, "Verify");
}

#[test]
fn a_blocker_that_the_owner_has_worked_past_is_only_noted() {
    let repo = after_phase_one("Staging is down");
    assert_eq!(repo.resume().row("Staging")["priority"], "blocking");
    verify(&repo, "01-a/01", PASSED);
    repo.resume().shows("Staging", "deferred", "Noted");
}

#[test]
fn a_blocker_of_a_later_phase_turns_red_when_that_is_next() {
    let repo = after_phase_one("The missing key blocks Phase 2");
    assert_eq!(repo.resume().row("missing key")["priority"], "deferred");
    verify(&repo, "01-a/01", PASSED);
    assert_eq!(repo.resume().row("missing key")["priority"], "blocking");
}

#[test]
fn what_is_needed_before_a_phase_stops_its_work_and_not_its_planning() {
    let repo = after_phase_one("Screenshots are needed before Phase 2");
    verify(&repo, "01-a/01", PASSED);
    assert_eq!(repo.resume().row("Screenshots")["priority"], "deferred");
    repo.phase("02-b", &[NotStarted]);
    assert_eq!(repo.resume().row("Screenshots")["priority"], "blocking");
}

#[test]
fn gaps_block_until_the_owner_goes_on_and_then_stay_in_the_table() {
    let repo = after_phase_one("None");
    verify(&repo, "01-a/01", GAPS);
    assert_eq!(repo.resume()["step"]["command"], "/gsd-plan-phase 1 --gaps");
    assert_eq!(repo.resume().row("gaps")["priority"], "blocking");
    repo.phase("02-b", &[NotStarted]);
    repo.commit("Plan phase 2");
    assert_eq!(repo.resume().row("gaps")["priority"], "deferred");
}

/// Phase 3 was planned first, and phase 2 since. STATE.md still says 1.
fn with_phases_out_of_order() -> Sandbox {
    let repo = after_phase_one("None");
    for folder in ["03-c", "02-b"] {
        repo.phase(folder, &[NotStarted]);
        repo.commit("Plan");
    }
    repo
}

#[test]
fn the_newest_file_gives_the_position_and_a_lagging_state_is_shown_beside_it() {
    let report = with_phases_out_of_order().resume();
    assert_eq!(report["position"]["phase"], "2");
    assert_eq!(report["position"]["stated_phase"], "1");
}

#[test]
fn editing_an_old_file_does_not_move_the_position() {
    let repo = with_phases_out_of_order();
    repo.commit_file(".planning/phases/03-c/03-01-PLAN.md", "Reworded", "Edit");
    assert_eq!(repo.resume()["step"]["plan"], "02-01");
}

#[test]
fn a_reset_is_not_answered_from_the_cache() {
    let repo = with_phases_out_of_order();
    assert_eq!(repo.resume()["step"]["plan"], "02-01");
    repo.git("reset -q --hard HEAD~");
    assert_eq!(repo.resume()["step"]["plan"], "03-01");
}

#[test]
fn a_shallow_clone_falls_back_on_the_files() {
    let repo = after_phase_one("None");
    verify(&repo, "01-a/01", PASSED);
    let clone = repo.cloned("--depth 1");
    assert_eq!(clone.resume()["step"]["command"], "/gsd-plan-phase 2");
}

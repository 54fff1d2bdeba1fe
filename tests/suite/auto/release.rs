//! No state leaves the agent refused for good, or handing off in a loop.

use super::*;

#[test]
fn a_fresh_session_that_starts_near_the_threshold_trips_the_loop_guard() {
    let repo = with_working_model();
    hand_off(&repo, "a", "b");
    reply(&repo, "b", 95_000);
    call(&repo, "b", "Read", json!({}))
        .prints("loop guard")
        .prints("raise auto.threshold")
        .omits("deny");
    reply(&repo, "b", 150_000);
    assert!(!is_refused(&repo, "b"));
}

#[test]
fn handoffs_with_no_work_between_them_trip_the_loop_guard() {
    let repo = with_working_model();
    for (session, next) in [("a", "b"), ("b", "c"), ("c", "d")] {
        hand_off(&repo, session, next);
        reply(&repo, next, 30_000);
        assert!(!is_refused(&repo, next));
    }
    reply(&repo, "d", PAST_THE_THRESHOLD);
    call(&repo, "d", "Read", json!({}))
        .prints("no work between")
        .omits("deny");
}

#[test]
fn an_agent_that_never_ends_its_turn_is_let_go() {
    let repo = with_working_model();
    let mut refusals = 0;
    for turn in 0..20 {
        reply(&repo, "a", PAST_THE_THRESHOLD + turn);
        if !is_refused(&repo, "a") {
            break;
        }
        refusals += 1;
    }
    assert!((2..10).contains(&refusals), "{refusals} refusals");
    repo.gsd("resume").prints("did not end its turn");
}

#[test]
fn a_session_that_is_never_cleared_is_let_go() {
    let repo = with_working_model();
    fill_until_refused(&repo, "a");
    end_turn(&repo, "a").prints("Type /clear");
    assert!(!is_refused(&repo, "a"));
}

#[test]
fn a_session_whose_handoff_cannot_be_written_is_let_go() {
    let repo = with_working_model();
    repo.write(HANDOFF, "---\nversion: 9\nin_flight: []\n---\n");
    fill_until_refused(&repo, "a");
    end_turn(&repo, "a").prints("failed, so tools run freely");
    assert!(!is_refused(&repo, "a"));
}

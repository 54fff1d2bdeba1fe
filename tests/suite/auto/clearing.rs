//! The step from the full session to the fresh one.

use super::*;

#[test]
fn the_fresh_sessions_status_line_shows_both_sizes_and_links_the_page() {
    let repo = with_working_model();
    hand_off(&repo, "a", "b");
    reply(&repo, "b", 45_000);
    assert!(!is_refused(&repo, "b"));
    let payload = json!({"session_id": "b"}).to_string();
    repo.run_with("gsd statusline", &payload)
        .prints("✓ handed off · 120k → 45k · file://");
    repo.run_with("FORCE_HYPERLINK=1 gsd statusline", &payload)
        .prints("\x1b]8;;file://");
}

#[test]
fn the_mod_clears_once_and_only_after_a_refusal() {
    let repo = with_working_model();
    let next_seed = || {
        let answer = repo.hook("mod", "a", json!({"moment": "turn-complete"}));
        answer.json()["seed"].clone()
    };
    reply(&repo, "a", PAST_THE_THRESHOLD);
    end_turn(&repo, "a").prints("Type /clear");
    assert!(next_seed().is_null(), "an unread answer is not cleared");

    assert!(is_refused(&repo, "a"));
    end_turn(&repo, "a").omits("Type /clear");
    assert!(next_seed().is_string());
    assert!(next_seed().is_null());
}

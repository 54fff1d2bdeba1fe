use super::*;

fn state(text: &str) -> State {
    State::parse(&Source::of(text))
}

#[test]
fn the_body_outranks_the_frontmatter() {
    let state = state(
        "---\nmilestone: v2.0\ncurrent_phase: 2\ncurrent_plan: 4\nstatus: paused\n---\n\
             Milestone: v1\n## Current Position\n**Phase:** 03 of 8\nPlan: Not started\n\
             Status: Awaiting human check\n",
    );
    assert_eq!(state.milestone.as_deref(), Some("v1"));
    assert_eq!(state.phase.as_deref(), Some("03"));
    assert_eq!(state.plan, Some(4));
    assert!(state.at_checkpoint);
}

#[test]
fn lines_about_earlier_work_are_not_the_position() {
    assert_eq!(state("# A\n## B\n## C\n## D\nPhase: 1\n").phase, None);
    let late = state("Phase: 1\n# A\n## B\n## C\n## Position\nPhase: 2\nPlan: 0 of 3");
    assert_eq!((late.phase.as_deref(), late.plan), (Some("2"), None));
}

#[test]
fn a_phase_may_have_a_name_for_an_id() {
    let named = state("Phase: auth-rework (2 plans)");
    assert_eq!(named.phase.as_deref(), Some("auth-rework"));
    assert_eq!(named.phase_id, None);
}

#[test]
fn only_a_claim_about_the_whole_current_phase_calls_it_complete() {
    for (text, line) in [
        ("Phase: 6 (open-source) — COMPLETE", Some(1)),
        ("Phase: 4\nStatus: Phase 4 is complete", Some(2)),
        ("---\nplan: 1\nstatus: completed\n---\n", Some(3)),
        ("Phase: 6 (Complete rewrite)", None),
        ("Phase: 6 — planning complete", None),
        ("Phase: 4\nStatus: Phase 3 complete", None),
        ("Phase: 4\nStatus: Complete, UAT pending", None),
        ("Phase: 1\nStatus: 01-01 complete — it saves", None),
        ("Phase: 1\nStatus: Completed 01-02", None),
        ("Phase: 1\nPlan: 1 of 3\nStatus: Complete", None),
        ("Phase: 5\nPlan: Not started\nStatus: Phase complete", None),
        ("Phase: 5\nStatus: v1.0 complete; roadmap defined", None),
        (
            "Phase: 5\nStatus: Phase complete — ready for Phase 6",
            Some(2),
        ),
    ] {
        let claim = state(text).calls_complete;
        assert_eq!(claim.and_then(|claim| claim.line), line, "{text}");
    }
}

#[test]
fn lists_of_what_is_over_are_left_out() {
    let state = state("### Blockers/Concerns\n- No key\n### Resolved blockers\n- Old\n");
    assert_eq!(state.blockers.len(), 1);
    assert_eq!(state.blockers[0].at.place(), "FILE.md:2");
}

#[test]
fn a_milestone_line_that_names_none_leaves_the_frontmatters() {
    for line in ["[██..] 2/9 phases", "v1 — SHIPPED", "Checkout"] {
        let state = state(&format!("---\nmilestone: v2\n---\nMilestone: {line}\n"));
        assert_eq!(state.milestone.as_deref(), Some("v2"), "{line}");
    }
}

#[test]
fn every_phase_that_is_given_as_current_is_kept() {
    let state = state(
        "---\ncurrent_phase: 3\n---\n## Position\nPhase: 4\nPhase: 5\nPhase: 2 — COMPLETE\nStatus: Busy\n",
    );
    let others: Vec<_> = state
        .other_phases
        .iter()
        .map(|(id, line)| (id.to_string(), line.line.unwrap()))
        .collect();
    assert_eq!(others, [("5".to_owned(), 6), ("3".to_owned(), 2)]);
    assert_eq!(state.phase_line.unwrap().line, Some(5));
    let progress: Vec<_> = state
        .progress_lines
        .iter()
        .map(|line| line.line.unwrap())
        .collect();
    assert_eq!(progress, [8, 5]);
}

#[test]
fn a_milestone_is_over_only_once_it_is_shipped_or_archived() {
    for (text, is_over) in [
        ("Status: Awaiting next milestone", true),
        ("Status: Waiting for /gsd-new-milestone", true),
        ("Status: Phase 4 complete — milestone v1.0 shipped", true),
        ("Phase: Not started\nStatus: Defining requirements", true),
        ("Milestone: v1.0 — SHIPPED\nStatus: Complete", true),
        (
            "Status: v1.0 milestone complete\nLast activity: v1.0 completed and archived",
            true,
        ),
        ("Phase: 4\nStatus: Milestone complete", false),
        ("Phase: 4\nStatus: All phases complete", false),
        ("Phase: 4\nStatus: Phase 4 shipped — PR #7", false),
        (
            "Phase: 5\nStatus: Executing\nLast activity: v1.0 archived",
            false,
        ),
    ] {
        assert_eq!(state(text).is_between_milestones(), is_over, "{text}");
    }
}

#[test]
fn only_an_unanswered_checkpoint_stops_the_work() {
    for (text, is_stopped) in [
        ("Stopped at: Completed 04-03 (checkpoint pending)", true),
        ("Stopped at: 03-02 checkpoint:human-verify at Task 3", true),
        ("Status: Checkpoint", true),
        (
            "Status: Task 2 approved, awaiting human verification of Task 3",
            true,
        ),
        ("Status: Checkpoint approved, deploy pending", false),
        (
            "Status: Human verification APPROVED\nStopped at: Task 3 checkpoint",
            false,
        ),
        ("Status: Building checkpoint storage", false),
        ("Status: Human-readable logs pending", false),
    ] {
        assert_eq!(state(text).at_checkpoint, is_stopped, "{text}");
    }
}

#[test]
fn wording_marks_a_blocker_and_never_removes_it() {
    let state = state(
        "## Blockers\n- ~40 tests fail\n- Nothing builds\n- RESOLVED: no key\n- ~~Old~~ gone\n\
         - [x] Done\n- None yet\n<!--\n- Example\n-->\n### Vendor\n- Late\n  Status: resolved\n## Notes\n- Other\n",
    );
    let found: Vec<_> = state
        .blockers
        .iter()
        .map(|entry| (entry.text.as_str(), entry.looks_closed))
        .collect();
    let expected = [
        ("~40 tests fail", false),
        ("Nothing builds", false),
        ("RESOLVED: no key", true),
        ("Late Status: resolved", true),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_blocker_needs_no_bullet() {
    assert_eq!(
        state("## Blockers\n\nThe key\nexpired.\n").blockers[0].text,
        "The key expired."
    );
    assert!(
        state("## Blockers\n[Issues that affect future work]\n\nNone yet.")
            .blockers
            .is_empty()
    );
}

#[test]
fn a_position_is_given_by_a_phase_or_by_saying_that_there_is_none() {
    for text in [
        "Phase: —",
        "## Current Phase: B7",
        "Status: Executing Phase 3",
        "Status: Archived",
    ] {
        assert!(state(text).gives_position, "{text}");
    }
    assert!(!state("## Posição\nFase: 3\nStatus: Em andamento").gives_position);
}

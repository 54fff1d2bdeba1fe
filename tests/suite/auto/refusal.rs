//! Which tool calls are refused, and from when.

use super::*;

fn full_session() -> Sandbox {
    let repo = with_working_model();
    fill_until_refused(&repo, "a");
    repo
}

#[test]
fn nothing_is_refused_before_the_first_reply() {
    assert!(!is_refused(&with_working_model(), "a"));
}

#[test]
fn output_that_no_reply_has_measured_yet_counts() {
    let repo = with_working_model();
    reply(&repo, "a", 99_000);
    assert!(!is_refused(&repo, "a"));
    let output = "x".repeat(6_000);
    repo.append_to_transcript("a", &tool_call("1", "Read", json!({}), &output));
    assert!(is_refused(&repo, "a"));
}

#[test]
fn a_command_that_only_runs_gsd_is_let_through() {
    let repo = full_session();
    let bash = |command| call(&repo, "a", "Bash", json!({"command": command}));
    bash("gsd pause -m 'a; b'").printed_nothing();
    bash("gsd drift; cat big").prints(DENIED);
}

#[test]
fn a_subagents_call_is_let_through() {
    full_session()
        .hook("pre-tool-use", "a", json!({"agent_id": "sub"}))
        .printed_nothing();
}

#[test]
fn a_size_from_before_a_compaction_does_not_count() {
    let repo = with_working_model();
    let compaction = [json!({"type": "system", "subtype": "compact_boundary"})];
    repo.append_to_transcript("a", &compaction);
    reply(&repo, "a", 150_000);
    repo.append_to_transcript("a", &compaction);
    assert!(!is_refused(&repo, "a"));
}

#[test]
fn one_full_session_does_not_stop_another() {
    let repo = full_session();
    reply(&repo, "b", 30_000);
    assert!(!is_refused(&repo, "b"));
}

#[test]
fn a_burst_of_parallel_reads_stops_at_the_threshold() {
    let repo = with_working_model();
    // About 10,000 tokens, so the third read crosses the threshold.
    repo.write("big.txt", "x".repeat(30_000));
    reply(&repo, "a", 75_000);
    let read = || call(&repo, "a", "Read", json!({"file_path": "big.txt"}));
    let answers: Vec<Run> = std::thread::scope(|scope| {
        let reads: Vec<_> = (0..12).map(|_| scope.spawn(read)).collect();
        reads.into_iter().map(|read| read.join().unwrap()).collect()
    });
    let allowed = answers.iter().filter(|answer| answer.stdout.is_empty());
    assert_eq!(allowed.count(), 3);

    // A refusal ends in a handoff, even if the real size comes in lower.
    reply(&repo, "a", 80_000);
    end_turn(&repo, "a").prints("handoff written at 80k");
}

#[test]
fn a_call_that_is_seen_twice_is_counted_once_and_judged_anew() {
    let repo = with_working_model();
    let fields = json!({"tool_name": "Bash", "tool_use_id": "same"});
    let ask = || repo.hook("pre-tool-use", "a", fields.clone());
    reply(&repo, "a", 99_000);
    ask().printed_nothing();
    ask().printed_nothing();
    reply(&repo, "a", 101_000);
    ask().prints(DENIED);
}

#[test]
fn a_session_first_measured_late_is_not_taken_for_one_that_started_full() {
    let repo = with_working_model();
    hand_off(&repo, "a", "b");
    reply(&repo, "b", 30_000);
    reply(&repo, "b", PAST_THE_THRESHOLD);
    assert!(is_refused(&repo, "b"));
}

//! Input past a limit is refused by name, before it can fill the memory.

use crate::support::*;

const MIB: usize = 1 << 20;
const HUGE_SUMMARY: &str = ".planning/phases/134-validation/134-02-SUMMARY.md";

/// Runs gsd with 200 MB of memory, where the system can enforce that.
fn capped(repo: &Sandbox, line: &str) -> Run {
    if cfg!(target_os = "linux") {
        repo.run(&format!("sh -c 'ulimit -d 200000; gsd {line}'"))
    } else {
        repo.run(&format!("gsd {line}"))
    }
}

#[track_caller]
fn assert_is_refused(yaml: &str, limit: &str) {
    let repo = Sandbox::without_git();
    repo.write("input.yaml", yaml);
    capped(&repo, "pause --from input.yaml")
        .exits(2)
        .complains(limit);
    repo.write(HANDOFF, yaml);
    capped(&repo, "resume").exits(2).complains(limit);
    capped(&repo, "pause").exits(2).complains(limit);
}

#[test]
fn too_many_bytes() {
    let comment = "#".repeat(17 * MIB);
    assert_is_refused(&format!("in_flight: []\n{comment}"), "16 MiB");
}

#[test]
fn too_many_items() {
    let mut yaml = String::from("in_flight:\n");
    for number in 0..10_001 {
        yaml += &format!("- {{status: next, item: i{number}}}\n");
    }
    assert_is_refused(&yaml, "10,000");
}

#[test]
fn too_many_levels() {
    let brackets = "[".repeat(100_000);
    assert_is_refused(&format!("in_flight: {brackets}"), "32 levels");
}

#[test]
fn too_many_values() {
    let values = "a,".repeat(4 * MIB);
    assert_is_refused(&format!("in_flight: []\nx: [{values}]"), "400000 values");
}

#[test]
fn aliases_that_multiply() {
    let mut yaml = String::from("in_flight: []\na0: &a0 x\n");
    for level in 1..9 {
        let copies = format!("*a{},", level - 1).repeat(9);
        yaml += &format!("a{level}: &a{level} [{copies}]\n");
    }
    assert_is_refused(&yaml, "aliases");
}

fn with_a_huge_summary() -> Sandbox {
    let repo = Sandbox::example();
    repo.write(HUGE_SUMMARY, vec![b'x'; 17 * MIB]);
    repo
}

#[test]
fn one_unreadable_file_does_not_stop_resume() {
    with_a_huge_summary()
        .gsd("resume")
        .prints("CONTRADICTION")
        .complains("134-02-SUMMARY.md: larger than the limit");
}

#[test]
fn one_unreadable_file_does_not_stop_check() {
    with_a_huge_summary()
        .run("gsd check")
        .exits(1)
        .prints("2 errors")
        .complains("16 MiB");
}

#[test]
fn an_unreadable_file_that_was_asked_for_is_an_error() {
    with_a_huge_summary()
        .run(&format!("gsd check {HUGE_SUMMARY}"))
        .exits(2)
        .complains("16 MiB");
}

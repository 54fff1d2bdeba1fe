//! `gsd resume` in each of its forms for people.

use super::*;

#[track_caller]
fn assert_resume(name: &str, line: &str) {
    let repo = paused();
    let run = repo
        .run(line)
        .exits(0)
        .prints("CONTRADICTION")
        .prints("Approve the staging deploy")
        .prints("Keep SQLite");
    assert_snapshot(name, &repo, &run);
}

#[test]
fn piped() {
    assert_resume("resume_piped", "gsd resume");
}

#[test]
fn at_60_columns() {
    assert_resume("resume_60_columns", "COLUMNS=60 gsd resume");
}

#[test]
fn at_100_columns() {
    assert_resume("resume_100_columns", "COLUMNS=100 gsd resume");
}

#[test]
fn in_colour() {
    let repo = paused();
    let run = repo
        .run("COLUMNS=100 gsd resume --color always")
        .exits(0)
        .prints("\x1b[31;1mCONTRADICTION");
    assert_snapshot("resume_in_colour", &repo, &run);
}

#[test]
fn with_all() {
    assert_resume("resume_all", "gsd resume --all");
}

#[test]
fn as_markdown() {
    assert_resume("resume_markdown", "gsd resume --format markdown");
}

#[test]
fn with_no_handoff() {
    let repo = Sandbox::new();
    let run = repo.gsd("resume").prints("No handoff");
    assert_snapshot("resume_no_handoff", &repo, &run);
}

#[test]
fn after_work_was_lost() {
    let repo = paused();
    repo.git("checkout -q app.txt");
    let run = repo
        .run("gsd resume --strict")
        .exits(1)
        .prints("LOST: run gsd recover");
    assert_snapshot("resume_lost_work", &repo, &run);
}

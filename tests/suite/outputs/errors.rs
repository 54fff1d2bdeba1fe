//! Typical failures. Each exits with 2, says why on stderr, and prints nothing on stdout.

use super::*;

#[track_caller]
fn assert_fails(name: &str, repo: &Sandbox, line: &str, reason: &str) {
    let run = repo.run(line).exits(2).complains(reason);
    assert_eq!(run.stdout, "");
    assert_snapshot(name, repo, &run);
}

#[test]
fn an_unknown_id() {
    let reason = "no item has the id `zzzz`";
    assert_fails("error_unknown_id", &paused(), "gsd done zzzz", reason);
}

#[test]
fn an_unknown_status() {
    let repo = Sandbox::new();
    let line = "gsd add urgent 'Sign it'";
    assert_fails("error_unknown_status", &repo, line, "`urgent`");
}

#[test]
fn an_unknown_flag() {
    let repo = Sandbox::new();
    let line = "gsd resume --stritc";
    assert_fails("error_unknown_flag", &repo, line, "--strict");
}

#[test]
fn misspelt_input() {
    let repo = Sandbox::new();
    repo.write("in.yaml", "in_flight:\n  - status: next\n    itme: x\n");
    let line = "gsd pause --from in.yaml";
    assert_fails("error_misspelt_input", &repo, line, "in.yaml:3");
}

#[test]
fn a_missing_file() {
    let repo = Sandbox::new();
    let line = "gsd check nowhere";
    assert_fails("error_missing_file", &repo, line, "no such file");
}

#[test]
fn a_handoff_from_a_newer_gsd() {
    let repo = Sandbox::new();
    repo.write(HANDOFF, "---\nversion: 9\nin_flight: []\n---\n");
    assert_fails("error_newer_version", &repo, "gsd pause", "upgrade gsd");
}

#[test]
fn a_recovery_that_would_overwrite_an_edit() {
    let repo = paused();
    repo.write("app.txt", "newer\n");
    let line = "gsd recover app.txt";
    assert_fails("error_would_overwrite", &repo, line, "--force");
}

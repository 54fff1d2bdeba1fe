//! `gsd check` in each of its forms.

use super::*;

#[test]
fn as_text() {
    let repo = Sandbox::example();
    let run = repo.run("gsd check").exits(1).prints("2 errors");
    assert_snapshot("check_text", &repo, &run);
}

#[test]
fn as_github_annotations() {
    let repo = Sandbox::example();
    let run = repo
        .run("gsd check --format github")
        .exits(1)
        .prints("134-01-SUMMARY.md,line=24");
    assert_snapshot("check_github", &repo, &run);
}

#[test]
fn as_sarif() {
    let repo = Sandbox::example();
    let run = repo.run("gsd check --format sarif").exits(1);
    let sarif = run.json();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "unfilled-summary");
    assert_snapshot("check_sarif", &repo, &run);
}

#[test]
fn with_nothing_to_report() {
    let repo = Sandbox::without_git();
    repo.phase("01-a", &[Complete]);
    let run = repo.gsd("check").prints("1 file checked: 0 errors");
    assert_snapshot("check_clean", &repo, &run);
}

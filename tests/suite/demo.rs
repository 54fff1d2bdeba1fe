//! `gsd demo` and the example that it is made from.

use crate::support::*;

#[test]
fn the_readme_shows_what_the_demo_prints() {
    let demo = Sandbox::without_git()
        .run("COLUMNS=92 gsd demo playground")
        .exits(0)
        .prints("CONTRADICTION")
        .complains("playground");
    let readme = std::fs::read_to_string(source("README.md")).unwrap();
    assert_holds(&readme, &demo.stdout);
}

#[test]
fn the_demos_job_has_ended_so_no_process_is_left() {
    let repo = Sandbox::without_git();
    repo.gsd("demo playground");
    let ranks = [
        "contradiction",
        "blocking",
        "blocking",
        "blocking",
        "uncommitted",
        "deferred",
        "deferred",
        "done",
        "done",
    ];
    assert_eq!(repo.at("playground").resume().ranks(), ranks);
}

#[test]
fn the_demo_refuses_a_folder_that_is_not_empty() {
    let repo = Sandbox::without_git();
    repo.gsd("demo playground");
    repo.run("gsd demo playground")
        .exits(2)
        .complains("not empty");
}

#[test]
fn the_example_folder_reads_as_it_is() {
    let repo = Sandbox::without_git();
    repo.copy_in(&source(".planning-example"), ".planning-example");
    let resume = repo.gsd("--planning-dir .planning-example resume --format json");
    let ranks = [
        "contradiction",
        "blocking",
        "blocking",
        "uncommitted",
        "deferred",
        "deferred",
        "background",
        "done",
        "done",
    ];
    assert_eq!(Report(resume.json()).ranks(), ranks);
}

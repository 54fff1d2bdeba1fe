//! A `.planning` that links out of the project is written through once an install has recorded it.

use crate::support::*;
use std::os::unix::fs::symlink;

fn link_to(repo: &Sandbox, target: &str) {
    std::fs::create_dir_all(repo.path(target)).unwrap();
    symlink(target, repo.path(".planning")).unwrap();
}

fn linked() -> Sandbox {
    let repo = Sandbox::new();
    link_to(&repo, "../store");
    repo
}

#[track_caller]
fn assert_is_refused(repo: &Sandbox) {
    let refusal = repo.run("gsd pause").exits(2);
    refusal
        .complains("gsd install git")
        .omits("replace the link");
    repo.run("gsd doctor").exits(1).prints("gsd install git");
}

#[test]
fn the_fix_that_the_refusal_and_doctor_name_works() {
    let repo = linked();
    assert_is_refused(&repo);
    assert!(repo.files_in("../store").is_empty());

    let store = repo.at("../store").root.display().to_string();
    repo.gsd("install git").prints(&store);
    repo.gsd("pause --blocking Approve").omits("warning");
    assert_holds(&repo.read("../store/HANDOFF.md"), "Approve");
    assert!(repo.path(".planning").is_symlink());
    assert_eq!(repo.resume().ranks(), ["blocking"]);
    repo.gsd("doctor").prints(&store);
    repo.gsd("pause --commit")
        .complains("outside this work tree");
}

#[test]
fn it_works_without_git_and_for_an_install_that_writes_there() {
    let folder = Sandbox::without_git();
    link_to(&folder, "../store");
    folder
        .run("gsd pause")
        .exits(2)
        .complains("gsd install claude");
    folder.gsd("install claude --auto");
    folder.gsd("pause");
    assert!(folder.has("../store/gsd.toml") && folder.has("../store/HANDOFF.md"));
}

#[test]
fn a_dry_run_a_global_install_and_an_uninstall_record_nothing() {
    let repo = linked();
    repo.gsd("install git --dry-run")
        .prints("would write there");
    repo.gsd("install claude --global");
    repo.gsd("uninstall git");
    assert_is_refused(&repo);
}

#[test]
fn a_link_that_is_pointed_elsewhere_is_refused_again() {
    let repo = linked();
    repo.gsd("install git");
    repo.remove(".planning");
    link_to(&repo, "../other");
    assert_is_refused(&repo);
}

#[test]
fn the_record_serves_a_worktree_and_does_not_travel_with_a_clone() {
    let repo = linked();
    repo.gsd("install git");
    repo.commit("Link");
    repo.git("worktree add -q ../linked");
    repo.at("../linked").gsd("pause");
    assert_is_refused(&repo.cloned(""));
}

#[test]
fn a_further_link_out_of_the_recorded_folder_is_refused() {
    let repo = linked();
    repo.gsd("install git");
    repo.write("../theirs.md", "theirs");
    symlink("../theirs.md", repo.path("../store/HANDOFF.md")).unwrap();
    repo.run("gsd pause").exits(2).complains("symbolic link");
    assert_eq!(repo.read("../theirs.md"), "theirs");
}

#[test]
fn a_link_that_leads_nowhere_is_named() {
    let repo = Sandbox::new();
    symlink("../gone", repo.path(".planning")).unwrap();
    repo.run("gsd pause")
        .exits(2)
        .complains("../gone, which is no folder");
    repo.run("gsd doctor").exits(1).prints("../gone");
}

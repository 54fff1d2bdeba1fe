//! Work that was paused in a worktree outlives it.

use crate::support::*;

const ELSEWHERE: &str = "Unknown (other checkout)";
const EDITED: &str = "one\ntwo\nthree\nprecious\nwork\nof a day\n";

/// The planning folder is ignored, so every worktree sees the main one's handoff.
fn project() -> Sandbox {
    let main = Sandbox::new();
    main.commit_file(".gitignore", ".planning/\n", "Ignore");
    main.gsd("pause");
    main
}

fn worktree(main: &Sandbox, name: &str) -> Sandbox {
    main.git(&format!("worktree add -q -b {name} ../{name}"));
    main.at(&format!("../{name}"))
}

/// Its branch is merged, so that its items have rows of their own on the main branch.
fn pause_in_worktree(main: &Sandbox, file: &str) -> Sandbox {
    let linked = worktree(main, "task");
    linked.commit_file("start.txt", "start\n", "Start");
    main.git("merge -q --no-ff task -m Merge");
    linked.write(file, EDITED);
    linked.gsd("pause --uncommitted Payments");
    linked
}

fn remove_worktree(main: &Sandbox) {
    main.git("worktree remove --force ../task");
}

fn delete_folder(main: &Sandbox) {
    std::fs::remove_dir_all(main.path("../task")).unwrap();
}

/// The first release kept no list of checkouts, and its snapshots do not speak of one.
fn as_the_first_release_left_it(main: &Sandbox) {
    for reference in main
        .git("for-each-ref --format=%(refname) refs/gsd")
        .lines()
    {
        let tag = main.git(&format!("cat-file tag {reference}"));
        let description = tag.lines().last().unwrap();
        let now: serde_json::Value = serde_json::from_str(description).unwrap();
        let then = serde_json::json!({"at": now["at"], "base": now["base"], "paths": now["paths"]});
        main.write(".git/message", format!("gsd snapshot\n\n{then}\n"));
        let commit = main.git(&format!("commit-tree -F .git/message {reference}^{{tree}}"));
        main.git(&format!("update-ref {reference} {}", commit.trim()));
    }
    for file in main.files_in(".git") {
        if file.parent().unwrap().ends_with("checkouts") {
            std::fs::remove_file(file).unwrap();
        }
    }
}

#[track_caller]
fn assert_comes_back(repo: &Sandbox, file: &str) {
    let report = repo.resume_all();
    assert_eq!(report.row("Payments")["priority"], "contradiction");
    assert_holds(report.row("Payments")["status"].as_str().unwrap(), "LOST");
    repo.gsd("recover").prints(&format!("restored {file}"));
    assert_eq!(repo.read(file), EDITED);
    repo.resume_all().is_calm();
}

#[test]
fn it_is_lost_and_comes_back_once_its_branch_is_checked_out() {
    let main = Sandbox::new();
    let linked = worktree(&main, "task");
    linked.write("pay.txt", EDITED);
    linked.gsd("pause --uncommitted Payments --commit");
    remove_worktree(&main);
    main.git("checkout -q task");
    assert_comes_back(&main, "pay.txt");
}

#[test]
fn the_loss_of_an_unmerged_branch_is_named_from_any_other() {
    let main = project();
    let linked = worktree(&main, "task");
    linked.write("pay.txt", EDITED);
    linked.gsd("pause --uncommitted Payments");
    remove_worktree(&main);
    main.resume_all()
        .shows("Payments", "deferred", "On task: uncommitted");
    main.gsd("recover")
        .prints("Work paused on task is lost: pay.txt.");
    main.git("switch -q task");
    assert_comes_back(&main, "pay.txt");
}

#[test]
fn it_comes_back_in_any_worktree_however_its_own_went() {
    for remove in [remove_worktree, delete_folder] {
        for file in ["pay.txt", "app.txt"] {
            let main = project();
            pause_in_worktree(&main, file);
            let other = worktree(&main, "other");
            main.resume_all()
                .shows("Payments", "uncommitted", ELSEWHERE);
            main.gsd("recover").prints("Not checked");
            remove(&main);
            assert_comes_back(&other, file);
            main.resume_all()
                .shows("Payments", "uncommitted", ELSEWHERE);
            other.git("reset -q --hard");
            other.git("clean -fdq");
            assert_comes_back(&main, file);
        }
    }
}

#[test]
fn a_snapshot_of_the_first_release_comes_back() {
    let main = project();
    pause_in_worktree(&main, "pay.txt");
    as_the_first_release_left_it(&main);
    main.resume_all()
        .shows("Payments", "uncommitted", ELSEWHERE);
    main.gsd("recover --list")
        .prints("in another worktree: pay.txt");
    main.gsd("pause");
    assert_lacks(&main.git("log --all --oneline"), "snapshot");
    remove_worktree(&main);
    assert_comes_back(&main, "pay.txt");
}

#[test]
fn a_new_worktree_in_the_same_place_is_another_one() {
    let main = project();
    let linked = pause_in_worktree(&main, "pay.txt");
    remove_worktree(&main);
    main.git("worktree add -q ../task task");
    linked.add("next Again");
    assert_comes_back(&linked, "pay.txt");
}

#[test]
fn a_worktree_that_is_moved_or_locked_still_exists() {
    let main = project();
    pause_in_worktree(&main, "pay.txt");
    main.git("worktree move ../task ../moved");
    main.resume_all()
        .shows("Payments", "uncommitted", ELSEWHERE);
    main.git("worktree lock ../moved");
    std::fs::rename(main.path("../moved"), main.path("../unmounted")).unwrap();
    main.resume_all()
        .shows("Payments", "uncommitted", ELSEWHERE);
}

#[test]
fn work_that_was_committed_first_is_not_lost() {
    let main = project();
    pause_in_worktree(&main, "app.txt").commit("Pay");
    remove_worktree(&main);
    main.resume_all().is_calm();
    main.git("merge -q task");
    assert_eq!(main.resume_all().row("Payments")["priority"], "done");
}

#[test]
fn another_clone_is_another_checkout_even_with_its_snapshots_fetched() {
    let first = Sandbox::new();
    first.write("pay.txt", EDITED);
    first.gsd("pause --uncommitted Payments --commit");
    let second = first.cloned("");
    second.git("fetch -q origin refs/gsd/*:refs/gsd/*");
    assert_ne!(second.git("for-each-ref refs/gsd"), "");
    second.resume().shows("Payments", "uncommitted", ELSEWHERE);
}

#[test]
fn other_work_on_the_same_file_does_not_stand_in_for_it() {
    let main = project();
    pause_in_worktree(&main, "app.txt");
    remove_worktree(&main);
    main.write("app.txt", "something else\n");
    main.gsd("pause");
    main.git("reset -q --hard");
    main.gsd("recover");
    assert_eq!(main.read("app.txt"), "something else\n");
    assert_eq!(main.resume_all().row("Payments")["state"], "lost");
    main.gsd("recover --to ../out");
    assert_eq!(main.read("../out/app.txt"), EDITED);
}

#[test]
fn work_that_went_on_here_comes_back_as_it_was_last_paused() {
    let main = project();
    pause_in_worktree(&main, "app.txt");
    remove_worktree(&main);
    main.gsd("recover");
    let further = format!("{EDITED}and more\n");
    main.write("app.txt", &further);
    main.gsd("pause");
    main.git("reset -q --hard");
    main.gsd("recover");
    assert_eq!(main.read("app.txt"), further);
}

#[test]
fn a_file_comes_back_by_name_in_its_own_project_and_no_other() {
    for is_old in [false, true] {
        let main = Sandbox::new();
        main.commit_file("shop/.planning/PROJECT.md", "Shop", "Shop");
        main.commit_file("blog/.planning/PROJECT.md", "Blog", "Blog");
        let shop = worktree(&main, "task").at("shop");
        shop.write("pay.txt", EDITED);
        shop.gsd("pause");
        if is_old {
            as_the_first_release_left_it(&main);
        }
        remove_worktree(&main);
        main.git("branch -qD task");
        for other in [".", "blog"] {
            let run = main.at(other).run("gsd recover pay.txt");
            run.exits(2).complains("no pause");
        }
        main.at("shop").gsd("recover pay.txt");
        assert_eq!(main.read("shop/pay.txt"), EDITED);
    }
}

#[test]
fn a_sub_repository_gives_its_files_back() {
    let main = Sandbox::new();
    main.write(".planning/config.json", r#"{"sub_repos": ["api"]}"#);
    main.commit_file(".gitignore", "api/\n", "Ignore");
    main.commit_file(".planning/PROJECT.md", "Shop", "Plan");
    main.git("add -A");
    main.git("commit -q --allow-empty -m Settings");
    main.git("init -q api");
    let api = main.at("api");
    api.commit_app();
    let linked = worktree(&main, "task");
    api.git("worktree add -q ../../task/api -b task");
    linked.write("api/app.txt", EDITED);
    linked.gsd("pause --uncommitted Payments --commit");
    main.git("merge -q task");
    main.resume_all()
        .shows("Payments", "uncommitted", ELSEWHERE);
    delete_folder(&main);
    assert_comes_back(&main, "api/app.txt");
}

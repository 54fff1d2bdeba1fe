//! A linked worktree with no planning folder uses the main worktree's.

use crate::support::*;
use serde_json::json;

/// The main worktree, with a planning folder that git ignores, and a linked one.
fn main_and_linked(folder: &str) -> (Sandbox, Sandbox) {
    let main = Sandbox::new();
    main.commit_file(".gitignore", ".planning/\n.claude/\n", "Ignore");
    main.phase("01-cart", &[NotStarted]);
    main.state("1", "Status: Ready to execute");
    main.gsd("pause --blocking Approve");
    main.git(&format!("worktree add -q -b task {folder}"));
    let linked = main.at(folder);
    (main, linked)
}

#[test]
fn both_see_one_handoff_and_one_tree() {
    for folder in ["../linked", ".claude/worktrees/task"] {
        let (main, linked) = main_and_linked(folder);
        linked.add("next Logout");
        assert!(!linked.has(".planning"));
        let (here, there) = (main.resume(), linked.resume());
        here.row("Logout");
        there.is_calm().row("Approve");
        assert_eq!(here.row("01-01"), there.row("01-01"));
        let planning = main.path(".planning").display().to_string();
        linked.gsd("resume").complains(&planning);
        let started = linked.hook("session-start", "s", json!({}));
        started.prints("Approve");
    }
}

#[test]
fn files_and_commits_are_those_of_the_worktree() {
    let (main, linked) = main_and_linked("../linked");
    main.write("of-main.txt", "main");
    let commit = linked.commit_file("cart.txt", "cart", "Add the cart");
    linked.write("app.txt", "edited");
    linked.add("done Cart --commit HEAD");
    linked.gsd("pause --uncommitted Edit").omits("of-main.txt");
    linked.resume().shows("Cart", "done", &done_in(&commit));
    main.resume().is_calm();

    linked.git("reset -q --hard");
    assert_eq!(linked.resume().row("Edit")["priority"], "contradiction");
    linked.gsd("recover");
    assert_eq!(linked.read("app.txt"), "edited");
    assert_ne!(main.read("app.txt"), "edited");
}

#[test]
fn the_planning_files_are_checked_under_their_usual_names() {
    let (main, linked) = main_and_linked("../linked");
    let summary = ".planning/phases/01-cart/01-01-SUMMARY.md";
    main.write(
        summary,
        "---\nstatus: complete\n---\n# Summary\n\n[To be filled]\n",
    );
    let check = |repo: &Sandbox| repo.run("gsd check").exits(1).stdout;
    assert_eq!(check(&linked), check(&main));
}

#[test]
fn the_handoff_is_not_committed_from_there() {
    let main = Sandbox::new();
    main.git("worktree add -q ../linked");
    main.gsd("pause --commit");
    let linked = main.at("../linked");
    let head = linked.head();
    linked
        .gsd("pause --commit")
        .complains("outside this work tree");
    assert_eq!(linked.head(), head);
}

#[test]
fn a_project_in_a_subfolder_is_found_in_the_same_subfolder() {
    let main = Sandbox::new();
    main.commit_file("app/src/a.txt", "a", "App");
    main.gsd("--planning-dir app/.planning add blocking Approve");
    main.git("worktree add -q ../linked");
    main.at("../linked/app/src").resume().row("Approve");
}

#[test]
fn a_worktree_with_a_planning_folder_keeps_to_it() {
    let (main, linked) = main_and_linked("../linked");
    linked.write(".planning/config.json", "{}");
    linked.write("src/.keep", "");
    linked.at("src").add("next Logout");
    assert_holds(&linked.read(HANDOFF), "Logout");
    assert_lacks(&main.read(HANDOFF), "Logout");
}

#[test]
fn an_install_puts_the_settings_with_the_planning_folder() {
    let (main, linked) = main_and_linked("../linked");
    linked.gsd("install claude --auto");
    assert!(main.has(".planning/gsd.toml") && !linked.has(".planning"));
}

//! A project whose work is in the repositories that upstream's `sub_repos` lists.

use crate::support::*;
use serde_json::json;

const CONFIG: &str = ".planning/config.json";
const EDITED: &str = "one\ntwo\nthree\nfour\n";

fn add_repository(top: &Sandbox, folder: &str) {
    top.git(&format!("init -q {folder}"));
    let message = format!("Start {folder}");
    top.at(folder)
        .commit_file("app.txt", "one\ntwo\nthree\n", &message);
}

fn with_sub_repos(top: Sandbox) -> Sandbox {
    top.write(CONFIG, r#"{"planning": {"sub_repos": ["api", "web"]}}"#);
    if top.has(".git") {
        top.commit("Plan");
    }
    add_repository(&top, "api");
    add_repository(&top, "web");
    top
}

/// With a top that is a repository, and with one that is not.
fn workspaces() -> [Sandbox; 2] {
    [Sandbox::new(), Sandbox::without_git()].map(with_sub_repos)
}

fn pause_with_an_edit(top: &Sandbox) {
    top.write("api/app.txt", EDITED);
    top.gsd("pause --uncommitted Login").omits("warning");
}

#[test]
fn the_handoff_above_is_used_and_no_second_one_is_made() {
    for top in workspaces() {
        top.gsd("pause --blocking Approve");
        top.write("api/src/.keep", "");
        for folder in ["api", "api/src"] {
            let inside = top.at(folder);
            inside.resume().row("Approve");
            inside.add(&format!("next 'From {folder}.'"));
            assert!(!inside.has(".planning"));
            top.resume().row(&format!("From {folder}."));
        }
        let started = top.at("web").hook("session-start", "s", json!({}));
        started.prints("Approve");
    }
}

#[test]
fn the_list_is_read_however_it_is_written() {
    for config in [
        r#"{"sub_repos": ["api"]}"#,
        "\u{feff}{\r\n\"sub_repos\": [\"./api/\"]\r\n}\r\n",
        r#"{"multiRepo": true}"#,
    ] {
        let top = Sandbox::without_git();
        top.write(CONFIG, config);
        add_repository(&top, "api");
        top.write("api/new.txt", "new");
        top.at("api").gsd("pause").omits("warning");
        assert_holds(&top.read(HANDOFF), "api/new.txt");
    }
}

#[test]
fn a_repository_that_is_not_listed_is_a_project_of_its_own() {
    let top = with_sub_repos(Sandbox::new());
    top.gsd("pause --blocking Approve");
    add_repository(&top, "api-old");
    top.at("api-old").resume().lacks("Approve");
}

#[test]
fn their_files_are_recorded_and_the_repositories_themselves_are_not() {
    for top in workspaces() {
        top.write("api/app.txt", EDITED);
        top.write("web/new.txt", "new");
        let paused = top.at("web").gsd("pause --format json").omits("warning");
        let files = &paused.json()["in_flight"][0]["files"];
        assert_eq!(*files, json!(["api/app.txt", "web/new.txt"]));
    }
}

#[test]
fn committed_work_is_done_and_closes_itself() {
    for top in workspaces() {
        pause_with_an_edit(&top);
        let commit = top.at("api").commit("Add the login");
        top.resume().shows("Login", "done", &done_in(&commit));
        top.gsd("pause");
        assert_holds(&top.read(HANDOFF), &commit);
        top.resume().shows("Login", "done", &done_in(&commit));
    }
}

#[test]
fn lost_work_is_reported_and_recovered_in_each_repository() {
    for top in workspaces() {
        top.write("web/app.txt", "other");
        pause_with_an_edit(&top);
        top.at("api").git("reset -q --hard");
        top.at("web").git("reset -q --hard");
        assert_eq!(top.resume().row("Login")["priority"], "contradiction");

        top.at("api").gsd("recover app.txt").omits("web/");
        assert_eq!(top.read("api/app.txt"), EDITED);
        top.gsd("recover").prints("restored web/app.txt");
        assert_eq!(top.read("web/app.txt"), "other");
        top.resume().is_calm();
    }
}

#[test]
fn another_clone_takes_no_earlier_commit_for_the_work() {
    let top = with_sub_repos(Sandbox::new().when("2026-03-04T14:00:00Z"));
    top.write("api/app.txt", EDITED);
    top.gsd("pause --uncommitted Login --commit");
    let clone = top.cloned("");
    top.git("clone -q api ../clone/api");
    clone
        .resume()
        .shows("Login", "uncommitted", "Unknown (other checkout)");
}

#[test]
fn an_item_for_a_whole_repository_gets_its_files_once_that_is_listed() {
    let top = Sandbox::new();
    add_repository(&top, "api");
    top.write("api/app.txt", EDITED);
    top.gsd("pause --uncommitted Login");
    top.commit_file(CONFIG, r#"{"sub_repos": ["api"]}"#, "List it");
    top.gsd("pause");
    top.at("api").git("reset -q --hard");
    assert_eq!(top.resume().row("Login")["priority"], "contradiction");
    top.gsd("recover").prints("restored api/app.txt");
}

#[test]
fn newer_edits_are_not_overwritten() {
    let top = with_sub_repos(Sandbox::new());
    pause_with_an_edit(&top);
    top.write("api/app.txt", "newer");
    top.run("gsd recover api").exits(2).complains("newer edits");
    assert_eq!(top.read("api/app.txt"), "newer");
}

#[test]
fn a_copy_that_an_open_item_needs_outlives_many_pauses() {
    let top = with_sub_repos(Sandbox::without_git());
    pause_with_an_edit(&top);
    top.at("api").git("reset -q --hard");
    for round in 0..21 {
        top.write("api/other.txt", round.to_string());
        top.gsd("pause");
    }
    top.gsd("recover");
    assert_eq!(top.read("api/app.txt"), EDITED);
}

#[test]
fn a_stash_is_popped_in_its_own_repository() {
    let top = with_sub_repos(Sandbox::new());
    pause_with_an_edit(&top);
    top.at("api").git("stash -q");
    let action = top.resume().row("Login")["action"].to_string();
    assert_holds(&action, "git -C api stash pop stash@{0}");
}

#[test]
fn a_commit_is_looked_up_where_it_is_meant() {
    for top in workspaces() {
        let (api, web) = (top.at("api"), top.at("web"));
        top.add(&format!("done Hash --commit {}", short(&web.head())));
        top.add("done Named --commit web@HEAD");
        api.add("done Here --commit HEAD");
        let report = top.resume();
        report.shows("Hash", "done", &done_in(&web.head()));
        report.shows("Named", "done", &done_in(&web.head()));
        report.shows("Here", "done", &done_in(&api.head()));
    }
}

#[test]
fn a_name_that_two_repositories_know_is_neither_believed_nor_refuted() {
    let top = with_sub_repos(Sandbox::without_git());
    top.add("done Fix --commit HEAD");
    let report = top.resume();
    assert_holds(
        &report.is_calm().row("Fix")["status"].to_string(),
        "commit not found",
    );
}

#[test]
fn a_made_up_or_reverted_commit_is_a_contradiction() {
    for top in workspaces() {
        let web = top.at("web");
        let commit = web.commit_file("cart.txt", "cart", "Add the cart");
        top.add(&format!("done Cart --commit {commit}"));
        top.add("done Invented --commit 1234abc");
        web.git("revert --no-edit HEAD");
        let report = top.resume();
        report.shows("Invented", "contradiction", "NO SUCH COMMIT");
        assert_eq!(report.row("Cart")["priority"], "contradiction");
    }
}

#[test]
fn a_repository_that_is_not_cloned_may_hold_any_commit() {
    let top = with_sub_repos(Sandbox::new());
    std::fs::rename(top.path("web"), top.path("../web")).unwrap();
    top.add("done Fix --commit 1234abc");
    top.resume().is_calm();
    top.gsd("resume").complains("not checked: web");
}

#[test]
fn one_that_git_cannot_read_is_named_and_the_others_are_still_saved() {
    let top = with_sub_repos(Sandbox::new());
    top.write("web/.git/index", "damaged");
    top.write("api/app.txt", EDITED);
    top.gsd("pause").complains("web").complains("not checked");
    assert!(top.gsd("drift --format json").json()["files"].is_null());
    top.at("api").git("reset -q --hard");
    top.gsd("recover").prints("restored api/app.txt");
}

#[test]
fn the_list_cannot_lead_out_of_the_project() {
    let top = Sandbox::new();
    add_repository(&top, "../other");
    top.write("../other/private.txt", "private");
    let config = json!({"sub_repos": ["../other", top.at("../other").root]});
    top.write(CONFIG, config.to_string());
    top.gsd("pause").complains("not checked").omits("private");
    assert_eq!(top.at("../other").git("for-each-ref refs/gsd"), "");
}

#[test]
fn their_files_and_commits_are_drift() {
    for top in workspaces() {
        top.gsd("pause");
        top.gsd("drift").prints("ok 0 0 0");
        top.at("api").commit_file("a.txt", "a", "Work");
        top.write("web/app.txt", EDITED);
        top.gsd("drift").prints("stale 0 1 1");
    }
}

#[test]
fn their_commits_show_that_a_plan_was_started() {
    for top in workspaces() {
        top.phase("01-cart", &[NotStarted]);
        top.state("1", "Status: Ready to execute");
        let before = top.gsd("resume").stdout;
        assert_lacks(&before, "Started");
        top.at("api")
            .commit_file("a.txt", "a", "feat(01-01): add the cart");
        top.gsd("resume").prints("Started (1 commit)");
    }
}

#[test]
fn a_listed_submodule_is_work_of_its_own_only_once_it_has_moved() {
    let top = with_sub_repos(Sandbox::new());
    top.commit("Record both repositories");
    top.write("api/app.txt", EDITED);
    let files = || top.gsd("pause --dry-run --format json").json()["in_flight"][0]["files"].clone();
    assert_eq!(files(), json!(["api/app.txt"]));
    top.at("api").commit("Work");
    assert_eq!(files(), json!(["api"]));
}

#[test]
fn a_file_belongs_to_the_innermost_repository() {
    let top = Sandbox::without_git();
    top.write(CONFIG, r#"{"sub_repos": ["libs/core", "libs"]}"#);
    add_repository(&top, "libs");
    add_repository(&top, "libs/core");
    top.write("libs/core/app.txt", EDITED);
    top.at("libs/core").gsd("pause").omits("warning");
    top.at("libs/core").git("reset -q --hard");
    top.gsd("recover").prints("restored libs/core/app.txt");
}

#[test]
fn a_check_of_what_is_staged_reads_the_index_of_the_repository_that_it_is_run_in() {
    for top in workspaces() {
        let api = top.at("api");
        let summary = "docs/.planning/phases/01-a/01-01-SUMMARY.md";
        api.write(
            summary,
            "---\nstatus: complete\n---\n# Summary\n\n[To be filled]\n",
        );
        api.gsd("check --staged");
        api.git("add -A");
        api.run("gsd check --staged").exits(1);
    }
}

#[test]
fn a_stray_handoff_still_opens_and_doctor_names_it() {
    let top = with_sub_repos(Sandbox::new());
    top.gsd("doctor");
    top.gsd("--planning-dir api/.planning add blocking Stray");
    top.at("api").resume().row("Stray");
    top.run("gsd doctor").exits(1).prints("api/.planning");
    top.at("api").state("1", "");
    top.gsd("doctor");
}

#[test]
fn a_worktree_of_a_sub_repository_shares_the_handoff() {
    for top in workspaces() {
        top.at("api").git("worktree add -q ../../linked");
        let linked = top.at("../linked");
        linked.add("blocking Approve");
        top.resume().row("Approve");
        assert!(!linked.has(".planning"));
    }
}

//! A draft belongs to its worktree, and outlives it.

use super::*;

fn main_and_linked() -> (Sandbox, Sandbox) {
    let main = Sandbox::new();
    main.gsd("pause --commit");
    main.git("worktree add -q ../task");
    let linked = main.at("../task");
    (main, linked)
}

fn end_session(repo: &Sandbox, session: &str) {
    repo.append_to_transcript(session, &[prompt("Work")]);
    repo.append_to_transcript(
        session,
        &tool_call("1", "Bash", json!({"command": "make"}), "ok"),
    );
    repo.hook("session-end", session, json!({}));
}

fn sessions(drafts: &serde_json::Value) -> Vec<String> {
    let drafts = drafts.as_array().unwrap().iter();
    let mut names: Vec<String> = drafts
        .map(|draft| draft["session"].as_str().unwrap().into())
        .collect();
    names.sort();
    names
}

fn pending(repo: &Sandbox) -> Vec<String> {
    sessions(&repo.resume()["drafts"])
}

fn logged(repo: &Sandbox) -> Vec<String> {
    sessions(&repo.gsd("log --format json").json()["drafts"])
}

/// As the first release stored it, in the linked worktree's own git directory.
fn leave_old_draft(main: &Sandbox, folder: &str, session: &str) {
    let draft = json!({
        "session": session, "at": "2026-01-01T00:00:00Z", "branch": "task", "last_request": "Work",
        "commits": [], "uncommitted": [], "edited": [], "failed_commands": [], "running_jobs": [],
        "open_todos": [], "issues": [], "drift": null,
    });
    let path = format!(".git/worktrees/task/gsd/{folder}/{session}.json");
    main.write(&path, draft.to_string());
}

#[test]
fn each_worktree_shows_and_retires_its_own_and_the_log_has_all() {
    let (main, linked) = main_and_linked();
    end_session(&main, "a");
    end_session(&linked, "b");
    end_session(&linked, "b");
    assert_eq!(pending(&main), ["a"]);
    assert_eq!(pending(&linked), ["b"]);
    assert_eq!(logged(&main), ["a", "b"]);

    main.gsd("pause");
    assert!(pending(&main).is_empty());
    assert_eq!(pending(&linked), ["b"]);
    end_session(&main, "c");
    linked.gsd("pause");
    assert!(pending(&linked).is_empty());
    assert_eq!(pending(&main), ["c"]);
    main.git("worktree remove --force ../task");
    assert_eq!(pending(&main), ["c"]);
    assert_eq!(logged(&main), ["a", "b", "c"]);
}

#[test]
fn one_session_has_a_draft_in_each_worktree_that_it_worked_in() {
    let (main, linked) = main_and_linked();
    end_session(&main, "a");
    end_session(&linked, "a");
    assert_eq!(pending(&main), ["a"]);
    assert_eq!(pending(&linked), ["a"]);
}

#[test]
fn those_of_a_worktree_that_is_gone_show_in_the_others_until_one_pauses() {
    for is_removed_by_git in [true, false] {
        let (main, linked) = main_and_linked();
        main.git("worktree add -q ../other");
        let other = main.at("../other");
        end_session(&linked, "a");
        assert!(pending(&other).is_empty());
        if is_removed_by_git {
            main.git("worktree remove --force ../task");
        } else {
            std::fs::remove_dir_all(&linked.root).unwrap();
        }
        assert_eq!(pending(&main), ["a"]);
        assert_eq!(pending(&other), ["a"]);
        other.gsd("pause");
        assert!(pending(&main).is_empty());
        assert_eq!(logged(&main), ["a"]);
    }
}

#[test]
fn those_of_the_first_release_are_read_and_move_at_the_next_pause() {
    let (main, linked) = main_and_linked();
    leave_old_draft(&main, "drafts", "a");
    leave_old_draft(&main, "drafts", "b");
    leave_old_draft(&main, "retired-drafts", "c");
    end_session(&linked, "b");
    main.gsd("pause");
    assert!(pending(&main).is_empty());
    assert_eq!(pending(&linked), ["a", "b"]);
    assert_eq!(logged(&main), ["a", "b", "c"]);

    linked.gsd("pause");
    assert!(pending(&linked).is_empty());
    main.git("worktree remove --force ../task");
    assert_eq!(logged(&main), ["a", "b", "c"]);
}

#[test]
fn one_of_the_first_release_is_found_after_its_folder_is_deleted() {
    let (main, linked) = main_and_linked();
    leave_old_draft(&main, "drafts", "a");
    std::fs::remove_dir_all(&linked.root).unwrap();
    assert_eq!(pending(&main), ["a"]);
    main.gsd("pause");
    main.git("worktree prune");
    assert_eq!(logged(&main), ["a"]);
}

#[test]
fn the_worktrees_of_two_sub_repositories_keep_theirs_apart() {
    let top = Sandbox::without_git();
    top.write(".planning/config.json", r#"{"sub_repos": ["api", "web"]}"#);
    for name in ["api", "web"] {
        top.git(&format!("init -q {name}"));
        top.at(name).commit_app();
        top.at(name)
            .git(&format!("worktree add -q ../../{name}-task"));
    }
    let (api, web) = (top.at("../api-task"), top.at("../web-task"));
    end_session(&api, "a");
    assert_eq!(pending(&api), ["a"]);
    assert!(pending(&web).is_empty());
    assert!(pending(&top).is_empty());
    top.at("api").git("worktree remove ../../api-task");
    assert_eq!(pending(&top), ["a"]);
}

//! A pause's history file holds what it changed, and `gsd log` tells it.

use super::*;

fn newest_file(repo: &Sandbox) -> String {
    texts_under(&repo.path(".planning/handoffs")).pop().unwrap()
}

#[test]
fn a_file_holds_only_what_its_pause_changed() {
    let repo = paused();
    repo.gsd("pause --goal Ship --decision Sqlite");
    repo.gsd("pause --next More");
    let file = newest_file(&repo);
    assert_holds(&file, "More");
    for earlier in ["Base", "Ship", "Sqlite"] {
        assert_lacks(&file, earlier);
    }
}

#[test]
fn a_branchs_history_holds_nothing_of_another() {
    let repo = paused();
    Kept::Tracked.pause_on(&repo, "feat", "--blocking Stuck --decision Postgres");
    let id = repo.resume_all().id("Stuck");
    repo.gsd(&format!("edit {id} --item Jammed"));
    repo.gsd("pause");
    for text in ["Stuck", "Jammed", "Postgres"] {
        assert_lacks(&written(&repo), text);
    }
}

#[test]
fn a_fresh_clone_tells_an_items_whole_story() {
    let repo = paused();
    let id = repo.resume().id("Base");
    repo.gsd(&format!("edit {id} --item Reworded"));
    repo.gsd("pause");
    repo.gsd(&format!("pause --done {id}"));
    repo.gsd("pause");
    repo.gsd("pause --commit");
    let log = repo.cloned("").gsd(&format!("log {id}"));
    log.prints("Base").prints("Reworded").prints("done");
}

#[test]
fn pauses_on_two_branches_do_not_look_like_a_reopening() {
    let repo = paused();
    repo.gsd("install git");
    let id = repo.resume().id("Base");
    Kept::Tracked.pause_on(&repo, "fix", &format!("--done {id}"));
    repo.gsd("pause --commit --next More");
    repo.git("merge -q fix -m Merge");
    let log = repo.gsd("log").stdout;
    assert_eq!(log.matches(&format!("+ {id}")).count(), 1, "{log}");
}

//! `gsd drop --forget` leaves the words in no file.

use super::*;

const SECRET: &str = "hunter2";

/// Looks in every worktree, clone and home. Git's own objects are compressed, and so not seen.
#[track_caller]
fn is_nowhere(repo: &Sandbox, folder: &str) {
    for file in repo.files_in(folder) {
        let content = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
        assert!(!content.contains(SECRET), "{}:\n{content}", file.display());
    }
}

fn forget(repo: &Sandbox, id: &str) -> Run {
    repo.gsd(&format!("drop {id} --forget")).omits(SECRET)
}

#[test]
fn every_text_that_an_item_had_is_erased() {
    let repo = paused();
    let id = repo.add("next 'Log in with hunter2' --context 'or hunter2b' --verify 'echo hunter2'");
    repo.gsd(&format!("verify {id}"));
    repo.gsd("pause");
    repo.gsd(&format!("edit {id} --item 'Try hunter2c' --context none"));
    repo.gsd(&format!("edit {id} --item 'Log in' --verify true"));
    repo.gsd("pause");
    repo.gsd("statusline");
    forget(&repo, &id);
    is_nowhere(&repo, "..");
    is_open(&repo, "Base");
}

#[test]
fn the_commits_that_hold_it_are_named_and_a_reset_does_not_show_it() {
    let repo = paused();
    let id = repo.add("next hunter2");
    repo.gsd("pause --commit");
    forget(&repo, &id).complains(short(&repo.head()));
    repo.git("reset -q --hard");
    repo.gsd("resume --all").omits(SECRET);
    repo.gsd("log").omits(SECRET);
    is_nowhere(&repo, ".git");
    repo.gsd("pause");
    is_nowhere(&repo, ".");
}

#[test]
fn an_item_that_was_closed_long_ago_is_erased() {
    let repo = paused();
    let id = repo.add("next hunter2");
    repo.gsd(&format!("drop {id} --why 'hunter2 leaked'"));
    for _ in 0..3 {
        repo.gsd("pause");
    }
    forget(&repo, &id);
    is_nowhere(&repo, "..");
}

#[test]
fn another_worktrees_item_is_erased_there() {
    let repo = paused();
    let other = worktree(&repo, "feat");
    let id = other.add("next hunter2");
    other.gsd("pause");
    forget(&repo, &id);
    is_nowhere(&repo, "..");
}

#[test]
fn a_note_is_erased() {
    let repo = paused();
    repo.gsd("pause --decision 'Use hunter2' --decision Sqlite");
    repo.replace(HANDOFF, "- Use hunter2\n", "");
    // The warning that it was put back names its id.
    let warning = repo.gsd("add next More").stderr;
    forget(&repo, warning.split_whitespace().last().unwrap());
    is_nowhere(&repo, "..");
    assert_holds(repo.resume().notes(), "Sqlite");
}

#[test]
fn another_clone_erases_it_after_a_pull() {
    let repo = paused();
    let id = repo.add("next hunter2");
    repo.gsd("pause --commit");
    let clone = repo.cloned("");
    is_open(&clone, SECRET);
    forget(&repo, &id);
    repo.gsd("pause --commit");
    clone.git("pull -q");
    clone.gsd("resume --all").omits(SECRET);
    is_nowhere(&repo, "..");
}

#[test]
fn the_clone_that_wrote_it_erases_its_own_copies_at_its_next_pause() {
    let repo = paused();
    let id = repo.add("next hunter2 --verify 'echo hunter2'");
    repo.gsd("pause --commit");
    let clone = repo.cloned("");
    forget(&clone, &id);
    clone.gsd("pause --commit");
    repo.git("pull -q ../clone main");
    repo.gsd("pause");
    is_nowhere(&repo, "..");
}

#[test]
fn other_commands_stay_approved() {
    let repo = paused();
    repo.add("done Other --verify true");
    forget(&repo, &repo.add("next hunter2"));
    repo.gsd("verify");
}

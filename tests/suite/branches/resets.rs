//! Git puts an earlier file in place, and nothing is undone by that.

use super::*;

fn survives_a_reset_after(change_of_branch: &str) {
    let repo = paused();
    repo.write("app.txt", "half done\n");
    repo.gsd("pause --blocking Stuck --decision Sqlite");
    repo.git(change_of_branch);
    repo.git("reset -q --hard");
    repo.git("clean -fdq");
    let report = repo.resume();
    assert_eq!(report.row("Stuck")["priority"], "blocking");
    assert_holds(report.notes(), "Sqlite");
    assert_eq!(report.row("app.txt")["priority"], "contradiction");
    repo.gsd("recover");
    assert_eq!(repo.read("app.txt"), "half done\n");
}

#[test]
fn a_pause_survives_a_reset_on_a_renamed_branch() {
    survives_a_reset_after("branch -m trunk");
}

#[test]
fn a_pause_survives_a_reset_on_a_new_branch() {
    survives_a_reset_after("checkout -qb try");
}

#[test]
fn an_edit_survives_and_resume_names_the_way_to_undo_it() {
    for undo in ["reset -q --hard", "stash -qu", "restore ."] {
        let repo = paused();
        let id = repo.resume().id("Base");
        repo.gsd(&format!("edit {id} --status blocking --context 'ask ops'"));
        repo.git(undo);
        assert_eq!(repo.resume().row("Base")["priority"], "blocking");
        repo.gsd("resume").complains("gsd edit");
        assert_eq!(repo.git("status --short"), "");
        repo.add("next More");
        assert_holds(&repo.read(HANDOFF), "ask ops");
        repo.gsd("resume").omits("gsd edit");
    }
}

#[test]
fn a_popped_stash_is_no_edit() {
    let repo = paused();
    let id = repo.resume().id("Base");
    repo.gsd(&format!("edit {id} --item Reworded"));
    repo.git("stash -q");
    repo.resume();
    repo.git("stash pop");
    assert_eq!(repo.resume().row("Reworded")["item"], "Reworded");
    assert_eq!(repo.gsd("resume").stderr, "");
}

#[test]
fn a_checkout_leaves_one_goal_and_keeps_a_drop() {
    let repo = paused();
    repo.gsd("pause --commit --goal 'Ship v1'");
    let id = repo.resume().id("Base");
    repo.gsd("pause --goal 'Ship v2'");
    repo.gsd(&format!("drop {id} --why needless"));
    repo.git("checkout -q .");
    repo.gsd("resume").prints("Ship v2").omits("Ship v1");
    is_not_open(&repo, "Base");
}

#[test]
fn a_handoff_from_the_future_does_not_beat_a_later_pause() {
    let repo = Sandbox::new();
    repo.when("2099-01-01T00:00:00Z")
        .gsd("pause --commit -m Ahead --next Base");
    repo.gsd("pause -m Real --next More");
    repo.git("reset -q --hard");
    repo.git("clean -fdq");
    assert_eq!(repo.resume()["session_note"], "Real");
    is_open(&repo, "More");
}

#[test]
fn notes_come_back_into_the_file() {
    let repo = paused();
    repo.gsd("pause --decision Sqlite --tried Polling --question Why");
    repo.git("reset -q --hard");
    repo.git("clean -xfdq");
    repo.add("next More");
    for note in ["Sqlite", "Polling", "Why"] {
        assert_eq!(repo.read(HANDOFF).matches(note).count(), 1);
    }
}

#[test]
fn notes_that_moved_to_the_history_survive_a_clean() {
    let repo = Sandbox::new();
    let decisions: String = (1..=150).map(|n| format!("- decision {n}\n")).collect();
    repo.run_with("gsd pause --from -", format!("decisions:\n{decisions}"))
        .exits(0);
    repo.git("clean -fdq");
    repo.gsd("log").omits("No pause");
    repo.gsd("pause");
    assert_holds(&written(&repo), "decision 1");
}

#[test]
fn a_deleted_memory_is_rebuilt_from_the_branches() {
    let repo = paused();
    Kept::Tracked.pause_on(&repo, "feat", "--blocking Stuck");
    std::fs::remove_dir_all(repo.path(".git/gsd")).unwrap();
    is_folded(&repo, "feat", "Stuck");
    is_open(&repo, "Base");
}

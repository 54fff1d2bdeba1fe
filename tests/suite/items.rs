//! One item's life: `gsd add`, `edit`, `done` and `drop`.

use crate::support::*;

#[test]
fn a_closed_item_stays_for_one_more_pause_and_then_lives_in_the_history() {
    let repo = Sandbox::new();
    let id = repo.add("next 'Write the parser'");
    let start_of_id = &id[..3];
    repo.gsd(&format!("done {start_of_id} --commit HEAD"));
    repo.gsd("pause");
    repo.resume()
        .shows("Write the parser", "done", &done_in(&repo.head()));
    repo.gsd("pause");
    assert!(repo.resume().rows().is_empty());
    repo.gsd(&format!("log {id}"))
        .prints("next         Write the parser")
        .prints("done         Write the parser");
    repo.gsd("log").prints(&format!("- {id}  done"));
}

#[test]
fn adding_a_closed_items_text_again_reopens_it() {
    let repo = Sandbox::new();
    let id = repo.add("blocking 'Get the key'");
    repo.gsd(&format!("drop {id} --why 'not needed'"));
    repo.resume()
        .shows("Get the key", "done", "Dropped (not needed)");
    assert_eq!(repo.add("Blocked ' Get  the key'"), id);
    assert_eq!(repo.resume().ranks(), ["blocking"]);
}

#[test]
fn an_edit_reopens_an_item_and_keeps_its_id() {
    let repo = Sandbox::new();
    let id = repo.add("blocking 'Get the key'");
    repo.gsd(&format!("pause --done {id}"));
    repo.gsd(&format!("edit {id} --item 'Get the new key' --human"));
    let report = repo.resume();
    report.shows("new key", "blocking", "PENDING (human)");
    assert_eq!(report.id("new key"), id);
}

#[test]
fn different_texts_never_share_an_id() {
    let repo = Sandbox::new();
    let id = repo.add("blocking 'Get the key'");
    repo.gsd(&format!("edit {id} --item 'Get the new key'"));
    let longer = repo.add("next 'Get the key'");
    assert_eq!(longer.len(), 5);
    assert!(longer.starts_with(&id), "{longer} and {id}");
}

#[test]
fn a_commit_that_does_not_exist_only_warns() {
    let repo = Sandbox::new();
    repo.gsd("add done Fix --commit deadbeef")
        .complains("warning: there is no commit `deadbeef`");
    assert_eq!(repo.resume().rows().len(), 1);
}

#[test]
fn a_process_that_does_not_exist_only_warns() {
    let repo = Sandbox::new();
    repo.gsd("add background Job --pid 4000000")
        .complains("warning: no process");
    assert_eq!(repo.resume().rows().len(), 1);
}

#[test]
fn a_file_named_from_a_subfolder_is_stored_from_the_root() {
    let repo = Sandbox::new();
    repo.write("src/a.txt", "a");
    repo.write("../.planning/STATE.md", "outside the work tree");
    repo.at("src").add("uncommitted Work --file a.txt");
    assert_holds(&repo.read(HANDOFF), "- src/a.txt");
}

//! git joins two handoffs by lines. What it makes of two versions of an item is no edit.

use super::*;

/// `main` changed the item's status, and `feat` then changed it back, so git keeps `main`'s line.
fn changed_here_and_changed_back_there(change: &str) -> Sandbox {
    let repo = paused();
    let id = repo.resume().id("Base");
    repo.git("branch feat");
    repo.gsd(&change.replace("ID", &id));
    repo.commit("Change");
    repo.git("switch -q feat");
    repo.gsd(&format!("edit {id} --status next"));
    repo.commit("Change back");
    repo.git("switch -q main");
    repo
}

#[test]
fn a_conflict_does_not_bring_back_an_earlier_status() {
    let repo = changed_here_and_changed_back_there("edit ID --status deferred");
    repo.run("git merge feat").exits(1);
    is_open(&repo, "Base");
    repo.commit("With the markers");
    is_open(&repo, "Base");
    repo.git("switch -q feat");
    is_open(&repo, "Base");
}

#[test]
fn a_conflict_does_not_close_a_reopened_item() {
    let repo = changed_here_and_changed_back_there("drop ID --why no");
    repo.run("git merge feat").exits(1);
    is_open(&repo, "Base");
}

#[test]
fn an_earlier_close_beside_a_later_revision_does_not_count_again() {
    let repo = paused();
    let id = repo.resume().id("Base");
    let revision = || {
        let text = repo.read(HANDOFF);
        let line = text.lines().find(|line| line.contains("revision:"));
        line.unwrap().to_owned()
    };
    repo.gsd(&format!("drop {id} --why no"));
    let (closed, closed_revision) = (repo.read(HANDOFF), revision());
    repo.when("2099-01-01T00:00:00Z")
        .gsd(&format!("edit {id} --status next"));
    repo.write(HANDOFF, closed.replace(&closed_revision, &revision()));
    is_open(&repo, "Base");
}

#[test]
fn an_item_can_be_closed_reopened_and_closed_again_by_hand() {
    let repo = paused();
    repo.gsd(&format!("drop {} --why no", repo.resume().id("Base")));
    repo.replace(HANDOFF, "status: dropped", "status: next");
    repo.add("deferred Other");
    is_open(&repo, "Base");
    repo.replace(HANDOFF, "status: next", "status: dropped");
    is_not_open(&repo, "Base");
}

#[test]
fn an_item_with_the_last_lines_of_another_does_not_close_that_one() {
    let repo = paused();
    let id = repo.add("next Other");
    repo.gsd(&format!("drop {id} --why no"));
    let text = repo.read(HANDOFF);
    let key_of_base = text.find("    entry_key:").unwrap();
    let start_of_base = text.find("  - id:").unwrap();
    let start_of_other = text.rfind("  - id:").unwrap();
    let key_of_other = text.rfind("    entry_key:").unwrap();
    let spliced = [
        &text[..start_of_base],
        &text[start_of_other..key_of_other],
        &text[key_of_base..start_of_other],
        "---\n",
    ];
    repo.write(HANDOFF, spliced.concat());
    is_open(&repo, "Base");
    is_not_open(&repo, "Other");
}

//! `gsd pause` and `gsd log`.

use super::*;

#[test]
fn the_receipt() {
    let repo = at_work().when(AFTERNOON);
    let run = repo.gsd(PAUSE).prints("Paused: 4 open items");
    assert_snapshot("pause_receipt", &repo, &run);
}

#[test]
fn a_dry_run() {
    let repo = at_work().when(AFTERNOON);
    let run = repo
        .gsd(&format!("{PAUSE} --dry-run"))
        .prints("item: Approve the staging deploy");
    assert_snapshot("pause_dry_run", &repo, &run);
}

/// Paused a second time, with "Wire the exporter" closed and an item added.
fn paused_again() -> Sandbox {
    let repo = paused();
    let id = repo.resume().id("Wire the exporter");
    repo.gsd(&format!(
        "pause -m 'Exports work' --done {id} --next 'Write the docs'"
    ));
    repo
}

#[test]
fn the_log() {
    let repo = paused_again();
    let run = repo
        .gsd("log")
        .prints("Validation waits for a person")
        .prints("Exports work");
    assert_snapshot("log", &repo, &run);
}

#[test]
fn the_log_of_one_item() {
    let repo = paused_again();
    let id = repo.resume().id("Wire the exporter");
    let run = repo
        .gsd(&format!("log {id}"))
        .prints("done         Wire the exporter");
    assert_snapshot("log_of_one_item", &repo, &run);
}

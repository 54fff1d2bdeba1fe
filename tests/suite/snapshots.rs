//! What a snapshot holds, how long it is kept, and reaching one by its id.

use crate::support::*;

/// Newest first.
fn ids(repo: &Sandbox) -> Vec<String> {
    let listed = repo.gsd("recover --list --format json").json();
    let snapshots = listed["snapshots"].as_array().unwrap().iter();
    snapshots
        .map(|snapshot| snapshot["id"].as_str().unwrap().to_owned())
        .collect()
}

fn discard_everything(repo: &Sandbox) {
    repo.git("reset -q --hard");
    repo.git("clean -qfd -e .planning");
}

fn push_out_of_the_last_twenty(repo: &Sandbox) {
    repo.write("filler.txt", "filler\n");
    for _ in 0..21 {
        repo.gsd("pause");
    }
}

#[test]
fn a_staged_version_comes_back_to_the_index_after_gc() {
    let repo = Sandbox::new();
    repo.write("app.txt", "staged");
    repo.write("gone.txt", "only staged");
    repo.git("add app.txt gone.txt");
    repo.write("app.txt", "on disk");
    repo.remove("gone.txt");
    repo.gsd("pause");
    discard_everything(&repo);
    repo.git("gc -q --prune=now");
    let id = &ids(&repo)[0];

    repo.gsd(&format!("recover --from {id} --to ../out"));
    assert_eq!(repo.read("../out/app.txt.staged"), "staged");
    repo.gsd(&format!("recover --from {id}"))
        .prints("staged version");
    assert_eq!(repo.read("app.txt"), "on disk");
    assert_eq!(repo.git("show :app.txt"), "staged");
    assert_eq!(repo.git("show :gone.txt"), "only staged");
}

#[test]
fn a_newer_staged_version_is_not_overwritten_unasked() {
    let repo = Sandbox::new();
    for staged in ["paused", "newer"] {
        repo.write("app.txt", staged);
        repo.git("add app.txt");
        repo.write("app.txt", "on disk");
        if staged == "paused" {
            repo.gsd("pause");
        }
    }
    repo.run("gsd recover app.txt")
        .exits(2)
        .complains("--force");
    assert_eq!(repo.git("show :app.txt"), "newer");
}

#[cfg(unix)]
#[test]
fn permissions_come_back() {
    use std::os::unix::fs::PermissionsExt;
    let repo = Sandbox::new();
    let modes = [0o600, 0o644, 0o664, 0o700, 0o755];
    for mode in modes {
        repo.write(&format!("{mode:o}"), "x");
        repo.run(&format!("chmod {mode:o} {mode:o}")).exits(0);
    }
    repo.gsd("pause");
    discard_everything(&repo);
    repo.gsd("recover");
    for mode in modes {
        let metadata = repo.path(&format!("{mode:o}")).metadata().unwrap();
        assert_eq!(metadata.permissions().mode() & 0o777, mode);
    }
}

#[test]
fn snapshots_stay_out_of_the_log_and_the_manual_removes_them() {
    let repo = Sandbox::new();
    let log = repo.git("log --all --oneline");
    repo.write("new.txt", "x");
    repo.gsd("pause");
    assert_eq!(repo.git("log --all --oneline"), log);
    assert_lacks(&repo.git("shortlog --all -s"), "gsd");
    assert_eq!(repo.git("for-each-ref").lines().count(), 2);

    let manual = std::fs::read_to_string(source("docs/handoff.md")).unwrap();
    let removal = manual
        .lines()
        .find(|line| line.starts_with("git for-each-ref"));
    repo.write("../remove.sh", removal.unwrap());
    repo.run("sh ../remove.sh").exits(0);
    repo.gsd("recover --list").prints("no snapshots");
}

#[test]
fn adding_an_uncommitted_item_saves_its_files() {
    let repo = Sandbox::new();
    repo.write("app.txt", "edited");
    repo.gsd("add uncommitted Edits");
    discard_everything(&repo);
    repo.gsd("recover").prints("restored app.txt");
    assert_eq!(repo.read("app.txt"), "edited");
}

#[test]
fn a_flood_is_named_by_its_folder_and_comes_back_whole() {
    let repo = Sandbox::new();
    for number in 0..1100 {
        repo.write(
            &format!("web/modules/p{}/{number}.js", number / 50),
            number.to_string(),
        );
    }
    repo.write("web/modules/.env", "x");
    repo.write("web/mine.js", "mine");
    for _ in 0..2 {
        repo.gsd("pause")
            .complains("web/modules holds 1101 untracked files")
            .complains("no copy of web/modules/.env");
    }
    let handoff = repo.read(".planning/HANDOFF.md");
    assert_holds(&handoff, "web/mine.js");
    assert!(handoff.len() < 2000, "{handoff}");
    repo.resume().is_calm();
    repo.gsd("resume")
        .prints("Needs commit (1102 files)")
        .prints("Next: Add web/modules to .gitignore");

    discard_everything(&repo);
    repo.gsd("recover web/modules/p0/7.js");
    assert_eq!(repo.files_in("web").len(), 1);
    discard_everything(&repo);
    repo.gsd("recover");
    assert_eq!(repo.files_in("web").len(), 1101);
    assert_eq!(repo.read("web/modules/p21/1099.js"), "1099");
}

#[test]
fn a_pause_that_is_refused_for_its_size_still_saves_the_files() {
    let repo = Sandbox::new();
    let items: String = (0..10_000)
        .map(|number| format!("- {{id: i{number}, status: next, item: Step {number}}}\n"))
        .collect();
    repo.write(
        ".planning/HANDOFF.md",
        format!("---\nin_flight:\n{items}---\n"),
    );
    repo.write("new.txt", "precious");
    repo.run("gsd pause")
        .exits(2)
        .complains("saved all the same");
    repo.remove("new.txt");
    repo.gsd("recover")
        .prints("no item stands for the newest snapshot");
    repo.gsd("recover new.txt");
    assert_eq!(repo.read("new.txt"), "precious");
}

#[test]
fn a_file_or_a_folder_in_the_way_does_not_stop_the_rest() {
    let repo = Sandbox::new();
    repo.commit_file("d/x", "x", "Add a folder");
    repo.git("rm -qr app.txt d");
    for path in ["app.txt/x", "d", "z.txt"] {
        repo.write(path, "new");
    }
    repo.gsd("pause");
    discard_everything(&repo);
    repo.run(&format!("gsd recover --from {}", ids(&repo)[0]))
        .exits(2)
        .complains("the file app.txt is where its folder was")
        .complains("a folder is in its place");
    assert_eq!(repo.read("z.txt"), "new");
    assert_eq!(repo.read("d/x"), "x");
}

#[test]
fn an_older_copy_is_called_older_and_no_copy_is_a_failure() {
    let repo = Sandbox::new();
    repo.commit_file(".planning/gsd.toml", "snapshot.max_file_mib = 1\n", "Limit");
    repo.write("grows.bin", "small");
    repo.gsd("pause");
    repo.write("grows.bin", vec![0; 2 << 20]);
    repo.write(".envrc", "x");
    repo.gsd("pause");
    discard_everything(&repo);
    repo.run("gsd recover")
        .exits(2)
        .prints("is older than the last pause")
        .complains("no copy of it was saved");
    assert_eq!(repo.read("grows.bin"), "small");
}

#[test]
fn another_branchs_lost_work_is_kept_and_named() {
    let repo = Sandbox::new();
    repo.git("switch -qc side");
    repo.write("side.txt", "precious");
    repo.gsd("pause --commit");
    repo.remove("side.txt");
    let id = ids(&repo).remove(0);
    repo.git("switch -q main");
    push_out_of_the_last_twenty(&repo);
    assert_eq!(ids(&repo).len(), 21);

    repo.gsd("recover")
        .prints("Work paused on side is lost")
        .prints(&id);
    repo.gsd(&format!("recover --from {id}"));
    assert_eq!(repo.read("side.txt"), "precious");
}

#[test]
fn a_copy_that_later_ones_do_not_contain_is_kept() {
    let repo = Sandbox::new();
    repo.write("app.txt", "big feature\n");
    repo.gsd("pause");
    repo.write("app.txt", "typo\n");
    push_out_of_the_last_twenty(&repo);
    let ids = ids(&repo);
    assert_eq!(ids.len(), 21);
    repo.gsd(&format!("recover --from {} app.txt --force", ids[20]));
    assert_eq!(repo.read("app.txt"), "big feature\n");
}

#[test]
fn a_removed_worktrees_snapshot_goes_once_its_item_is_closed() {
    let main = Sandbox::new();
    main.git("worktree add -q -b task ../task");
    let linked = main.at("../task");
    linked.write("pay.txt", "precious");
    let added = linked.gsd("add uncommitted Payments --format json").json();
    main.git("worktree remove --force ../task");
    main.gsd("pause");
    main.gsd("recover --list")
        .prints("on task, in a removed worktree: pay.txt");

    let id = added["items"][0]["id"].as_str().unwrap();
    main.gsd(&format!("drop {id} --why unwanted"));
    main.gsd("pause");
    assert_eq!(main.git("for-each-ref refs/gsd"), "");
}

#[test]
fn nothing_is_claimed_without_a_check() {
    let repo = Sandbox::new();
    repo.gsd("recover").prints("No pause is recorded");
    repo.gsd("add uncommitted Somewhere");
    repo.gsd("recover").prints("names no files");
    repo.run("gsd recover --from zzz")
        .exits(2)
        .complains("--list");
}

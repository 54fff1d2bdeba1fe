//! The copy of uncommitted work that a pause saves, and `gsd recover`.

use crate::support::*;

const FILES: [(&str, &[u8]); 4] = [
    ("app.txt", b"one\r\nmixed\nends"),
    ("a b/é.bin", b"\0\xff\x01"),
    ("empty", b""),
    ("staged.txt", b"staged\n"),
];

fn with_awkward_changes() -> Sandbox {
    let repo = Sandbox::new();
    repo.commit_file(".gitattributes", "*.txt text=auto\n", "Normalise");
    for (path, bytes) in FILES {
        repo.write(path, bytes);
    }
    repo.git("add staged.txt");
    repo
}

#[test]
fn saving_the_copy_touches_neither_the_index_nor_the_stash() {
    let repo = with_awkward_changes();
    let index = repo.read_bytes(".git/index");
    repo.gsd("pause");
    assert_eq!(repo.read_bytes(".git/index"), index);
    assert_eq!(repo.git("stash list"), "");
}

#[test]
fn work_comes_back_byte_for_byte_after_reset_clean_and_gc() {
    let repo = with_awkward_changes();
    repo.gsd("pause");
    repo.git("reset -q --hard");
    repo.git("clean -qfdx");
    repo.git("reflog expire --expire=now --all");
    repo.git("gc -q --prune=now");
    let lost = "LOST: run gsd recover · removed from the file";
    repo.resume()
        .shows("Uncommitted changes", "contradiction", lost);

    repo.gsd("recover");
    for (path, bytes) in FILES {
        assert_eq!(repo.read_bytes(path), bytes, "{path}");
    }
    repo.resume().is_calm();
    repo.git("fsck --strict");
}

#[cfg(unix)]
#[test]
fn modes_and_links_come_back_and_no_link_is_followed_out() {
    let repo = Sandbox::new();
    repo.script("bin/run", "#!/bin/sh\n");
    repo.run("ln -s app.txt link").exits(0);
    repo.gsd("pause");
    repo.git("clean -qfd");
    repo.run("ln -s ../home bin").exits(0);
    repo.run("gsd recover").exits(2).complains("symbolic link");
    assert!(!repo.home.join("run").exists());
    repo.remove("bin");
    repo.gsd("recover");
    repo.run("test -x bin/run -a -L link").exits(0);
}

fn edited_since_the_pause() -> Sandbox {
    let repo = Sandbox::new();
    repo.write("app.txt", "paused");
    repo.gsd("pause");
    repo.write("app.txt", "newer");
    repo
}

#[test]
fn a_newer_edit_is_no_loss() {
    let repo = edited_since_the_pause();
    repo.gsd("recover").prints("Nothing is lost");
    assert_eq!(repo.read("app.txt"), "newer");
}

#[test]
fn a_newer_edit_is_not_overwritten_unasked_committed_or_not() {
    let repo = edited_since_the_pause();
    repo.run("gsd recover app.txt")
        .exits(2)
        .complains("--force");
    repo.commit("Newer");
    repo.run("gsd recover app.txt")
        .exits(2)
        .complains("--force");
    assert_eq!(repo.read("app.txt"), "newer");
}

#[test]
fn to_writes_the_copy_elsewhere() {
    let repo = edited_since_the_pause();
    repo.commit("Newer");
    repo.gsd("recover app.txt --to ../out");
    assert_eq!(repo.read("app.txt"), "newer");
    assert_eq!(repo.read("../out/app.txt"), "paused");
}

#[test]
fn force_overwrites_a_newer_edit() {
    let repo = edited_since_the_pause();
    repo.commit("Newer");
    repo.gsd("recover app.txt --force");
    assert_eq!(repo.read("app.txt"), "paused");
}

#[test]
fn a_file_with_no_copy_is_an_error_that_lists_the_copies() {
    edited_since_the_pause()
        .run("gsd recover other.txt")
        .exits(2)
        .complains("copies exist of app.txt");
}

fn with_files_that_get_no_copy() -> Sandbox {
    let repo = Sandbox::new();
    repo.write(".planning/gsd.toml", "snapshot.max_file_mib = 1\n");
    repo.commit_file(".gitignore", "*.log\n", "Ignore");
    for path in [".env", "key.pem", "run.log", ".env.example"] {
        repo.write(path, "x");
    }
    repo.write("big.bin", vec![0; 2 << 20]);
    repo
}

#[test]
fn secrets_large_files_and_ignored_files_are_left_out() {
    let repo = with_files_that_get_no_copy();
    repo.gsd("pause")
        .complains("no copy of .env was")
        .complains("no copy of key.pem")
        .complains("no copy of big.bin");
    let snapshot = repo.git("for-each-ref --format=%(refname) refs/gsd");
    let saved = repo.git(&format!("ls-tree -r --name-only {snapshot}"));
    assert_eq!(saved, ".env.example\n.planning/gsd.toml");
}

#[test]
fn a_lost_file_that_has_no_copy_is_said_to_have_none() {
    let repo = with_files_that_get_no_copy();
    repo.gsd("pause");
    repo.remove("big.bin");
    repo.resume()
        .shows("Uncommitted", "contradiction", "LOST (no copy was saved)");
}

#[test]
fn twenty_snapshots_are_kept_and_any_that_an_open_item_needs() {
    let repo = Sandbox::new();
    repo.write("first.txt", "precious");
    repo.gsd("pause");
    repo.remove("first.txt");
    for round in 0..23 {
        repo.write("app.txt", "line\n".repeat(round + 1));
        repo.gsd("pause");
    }
    assert_eq!(repo.git("for-each-ref refs/gsd").lines().count(), 21);
    repo.git("checkout -q app.txt");
    repo.gsd("recover");
    assert_eq!(repo.read("first.txt"), "precious");
    assert_eq!(repo.read("app.txt"), "line\n".repeat(23));
}

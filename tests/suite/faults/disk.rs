//! A write that fails leaves the old handoff as it was.

use crate::support::*;
use std::os::unix::process::CommandExt;

/// The user `nobody`.
const UNPRIVILEGED_USER: u32 = 65534;

fn paused() -> Sandbox {
    let repo = Sandbox::new();
    repo.gsd("pause --blocking Keep");
    repo
}

/// Runs a line that must fail, and leave the handoff and the list of files beside it as they were.
#[track_caller]
fn fails_cleanly(repo: &Sandbox, line: &str) -> Run {
    let handoff = repo.read(HANDOFF);
    let files = repo.files_in(".planning");
    let run = repo.run(line).exits(2);
    assert_eq!(repo.read(HANDOFF), handoff);
    assert_eq!(repo.files_in(".planning"), files);
    run
}

#[test]
fn a_full_disk_leaves_the_old_handoff() {
    let repo = paused();
    let tiny_disk = r#"trap "" XFSZ; ulimit -f 1"#;
    let text = "x".repeat(5_000);
    for command in ["pause -m", "add next"] {
        fails_cleanly(&repo, &format!("sh -c '{tiny_disk}; gsd {command} {text}'"))
            .complains("cannot write")
            .complains("disk space");
    }
}

#[test]
fn a_blocked_history_leaves_the_old_handoff() {
    let repo = paused();
    std::fs::remove_dir_all(repo.path(".planning/handoffs")).unwrap();
    repo.write(".planning/handoffs", "");
    fails_cleanly(&repo, "gsd pause --next More").complains(".planning/handoffs");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace, and leave to trace a process"]
fn a_rename_failed_by_strace_leaves_the_old_handoff_and_no_history() {
    let repo = paused();
    repo.run("strace -o /dev/null true").exits(0);
    let strace = "strace -o /dev/null -e inject=/^rename:error=EIO:when=2";
    fails_cleanly(&repo, &format!("{strace} gsd pause --next More"))
        .complains("HANDOFF.md: cannot write");
}

fn pause_with_read_only(repo: &Sandbox, folder: &str) -> Run {
    // Permissions do not bind root, so root runs a copy of the binary as another user.
    repo.run(&format!("cp '{GSD}' ../gsd")).exits(0);
    let mut pause = repo.command(repo.path("../gsd"));
    let is_root = repo.run("id -u").stdout.trim() == "0";
    if is_root {
        repo.run(&format!("chown -R {UNPRIVILEGED_USER} .."))
            .exits(0);
        pause.uid(UNPRIVILEGED_USER);
    }
    repo.run(&format!("chmod -R a-w {folder}")).exits(0);
    let run = Run::of(pause.args(["pause", "--next", "More"]), b"");
    repo.run(&format!("chmod -R u+w {folder}")).exits(0);
    run
}

#[test]
fn a_read_only_planning_folder_is_an_error() {
    let repo = paused();
    let before = repo.read(HANDOFF);
    pause_with_read_only(&repo, ".planning")
        .exits(2)
        .complains(".planning")
        .complains("check the permissions");
    assert_eq!(repo.read(HANDOFF), before);
}

#[test]
fn a_read_only_git_directory_is_a_warning() {
    let repo = paused();
    pause_with_read_only(&repo, ".git")
        .exits(0)
        .complains("warning: the handoff was written");
    assert_holds(&repo.read(HANDOFF), "More");
}

//! Races, kills, full disks and oversized input.

use crate::support::*;
use std::process::Stdio;

#[test]
fn sixty_four_writers_at_once_lose_nothing() {
    let repo = Sandbox::new();
    repo.write("app.txt", "edited");
    std::thread::scope(|scope| {
        for n in 0..64 {
            let repo = &repo;
            scope.spawn(move || {
                repo.gsd(&format!(
                    "{} 'item {n}.'",
                    if n % 2 == 0 {
                        "add next"
                    } else {
                        "pause --next"
                    }
                ))
                .omits("warning")
            });
        }
    });
    let report = repo.resume();
    (0..64).for_each(|n| assert!(report.row(&format!("item {n}."))["rule"].is_null()));
    assert_eq!(files_under(&repo.path(".planning/handoffs")).len(), 32);
}

#[test]
fn a_pause_killed_at_any_moment_leaves_a_whole_file_and_no_lock() {
    let repo = Sandbox::new();
    repo.write("app.txt", "edited");
    let mut random = fastrand::Rng::with_seed(7);
    let (mut acknowledged, mut longest_wait) = (Vec::new(), 20_000.0);
    for n in 0..300 {
        let item = format!("item {n}.");
        let mut pause = repo
            .command(GSD)
            .args(["pause", "--next", &item])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(std::time::Duration::from_micros(
            (random.f64() * longest_wait) as u64,
        ));
        pause.kill().unwrap();
        let finished = pause.wait().unwrap().success();
        // Settles where about one pause in five gets through, however fast the machine is.
        longest_wait *= if finished { 0.8 } else { 1.05 };
        acknowledged.extend(finished.then_some(item));
        let text = std::fs::read_to_string(repo.path(HANDOFF)).unwrap_or_default();
        assert!(
            acknowledged.iter().all(|item| text.contains(item))
                && (text.is_empty() || text.ends_with("# HANDOFF — project\n"))
        );
    }
    assert!(!acknowledged.is_empty() && acknowledged.len() < 300);
    repo.gsd("pause").omits("warning");
    repo.gsd("log").omits("warning");
    repo.resume().is_calm();
    assert!(
        files_under(&repo.path(".planning"))
            .iter()
            .all(|file| file.extension().is_some_and(|ending| ending == "md"))
    );
}

#[cfg(unix)]
#[test]
fn a_full_disk_or_a_blocked_history_leaves_the_old_handoff() {
    let repo = Sandbox::new();
    repo.gsd("pause --blocking Keep");
    let before = (repo.read(HANDOFF), files_under(&repo.path(".planning")));
    for command in ["pause -m", "add next"] {
        repo.run(&format!(
            "sh -c 'trap \"\" XFSZ; ulimit -f 1; gsd {command} {}'",
            "x".repeat(5_000)
        ))
        .exits(2)
        .says("cannot write")
        .says("disk space");
    }
    assert_eq!(
        (repo.read(HANDOFF), files_under(&repo.path(".planning"))),
        before
    );
    repo.run("sh -c 'rm -r .planning/handoffs; touch .planning/handoffs'")
        .exits(0);
    repo.run("gsd pause --next More").exits(2).says("handoffs");
    assert_eq!(repo.read(HANDOFF), before.0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_rename_leaves_the_old_handoff_and_no_history() {
    if which::which("strace").is_err()
        || Sandbox::without_git().run("strace -o /dev/null true").code != 0
    {
        return eprintln!("skipped: strace is needed to make a rename fail");
    }
    let repo = Sandbox::new();
    repo.gsd("pause --blocking Keep");
    let before = (repo.read(HANDOFF), files_under(&repo.path(".planning")));
    repo.run("strace -o /dev/null -e inject=/^rename:error=EIO:when=2 gsd pause --next More")
        .exits(2)
        .says("HANDOFF.md: cannot write");
    assert_eq!(
        (repo.read(HANDOFF), files_under(&repo.path(".planning"))),
        before
    );
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_is_an_error_and_a_read_only_git_directory_a_warning() {
    use std::os::unix::process::CommandExt;
    let repo = Sandbox::new();
    repo.gsd("pause --blocking Keep");
    // Permissions do not bind root, so root runs a copy of the binary as another user.
    let is_root = repo.run("id -u").stdout.trim() == "0";
    repo.run(&format!("cp '{GSD}' ../gsd")).exits(0);
    repo.run(if is_root { "chown -R 65534 .." } else { "true" })
        .exits(0);
    let pause = |read_only: &str| {
        repo.run(&format!("chmod -R a-w {read_only}")).exits(0);
        let mut command = repo.command(repo.path("../gsd"));
        if is_root {
            command.uid(65534);
        }
        let run = Run::of(command.args(["pause", "--next", "More"]), b"");
        repo.run(&format!("chmod -R u+w {read_only}")).exits(0);
        run
    };
    let before = repo.read(HANDOFF);
    pause(".planning")
        .exits(2)
        .says(".planning")
        .says("check the permissions");
    assert_eq!(repo.read(HANDOFF), before);
    pause(".git")
        .exits(0)
        .says("warning: the handoff was written");
    assert!(repo.read(HANDOFF).contains("More"));
}

#[cfg(unix)]
#[test]
fn links_are_not_followed_out_of_the_project() {
    for link in [
        ".planning",
        ".planning/HANDOFF.md",
        ".planning/handoffs",
        ".claude",
    ] {
        let repo = Sandbox::new();
        repo.write("../outside/HANDOFF.md", "theirs");
        std::fs::create_dir_all(repo.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(
            repo.path(if link.ends_with(".md") {
                "../outside/HANDOFF.md"
            } else {
                "../outside"
            }),
            repo.path(link),
        )
        .unwrap();
        repo.run(if link == ".claude" {
            "gsd install claude"
        } else {
            "gsd pause"
        })
        .exits(2)
        .says("symbolic link");
        assert_eq!(
            (
                files_under(&repo.path("../outside")).len(),
                repo.read("../outside/HANDOFF.md").as_str()
            ),
            (1, "theirs")
        );
    }
}

#[test]
fn each_limit_is_refused_by_name_under_a_cap_on_memory() {
    let repo = Sandbox::without_git();
    let capped = |line: &str| {
        repo.run(&if cfg!(target_os = "linux") {
            format!("sh -c 'ulimit -d 200000; gsd {line}'")
        } else {
            format!("gsd {line}")
        })
    };
    let aliases: String = (1..9)
        .map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)))
        .collect();
    for (text, limit) in [
        (format!("in_flight: []\n{}", "#".repeat(17 << 20)), "16 MiB"),
        (
            format!(
                "in_flight:\n{}",
                (0..10_001)
                    .map(|n| format!("- {{status: next, item: i{n}}}\n"))
                    .collect::<String>()
            ),
            "10,000",
        ),
        (format!("in_flight: {}", "[".repeat(100_000)), "32 levels"),
        (
            format!("in_flight: []\nx: [{}]", "a,".repeat(4 << 20)),
            "values",
        ),
        (format!("in_flight: []\na0: &a0 x\n{aliases}"), "aliases"),
    ] {
        repo.write("input.yaml", &text);
        capped("pause --from input.yaml").exits(2).says(limit);
        repo.write(HANDOFF, &text);
        capped("resume").exits(2).says(limit);
        capped("pause").exits(2).says(limit);
        repo.remove(HANDOFF);
    }
}

#[test]
fn one_unreadable_file_does_not_stop_the_rest() {
    let repo = Sandbox::example();
    repo.write(
        ".planning/phases/134-validation/134-02-SUMMARY.md",
        vec![b'x'; 17 << 20],
    );
    repo.gsd("resume")
        .says("CONTRADICTION")
        .says("134-02-SUMMARY.md: larger than the limit");
    repo.run("gsd check")
        .exits(1)
        .says("2 errors")
        .says("16 MiB");
    repo.run("gsd check .planning/phases/134-validation/134-02-SUMMARY.md")
        .exits(2);
}

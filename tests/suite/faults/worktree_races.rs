//! Writers and readers in several worktrees, which share one memory, run at once or are killed.

use crate::support::*;
use serde_json::json;
use std::process::Stdio;
use std::time::Duration;

fn three_worktrees() -> [Sandbox; 3] {
    let repo = Sandbox::new();
    repo.gsd("pause --commit");
    let [left, right] = ["left", "right"].map(|name| {
        repo.git(&format!("worktree add -q ../{name} -b {name}"));
        repo.at(&format!("../{name}"))
    });
    [repo, left, right]
}

/// Takes away every file that the writers wrote, so that only the memory can answer.
fn reset_all(worktrees: &[Sandbox]) {
    for worktree in worktrees {
        worktree.git("reset -q --hard");
        worktree.git("clean -qfdx");
    }
}

#[test]
fn racing_writers_and_readers_lose_nothing_and_keep_to_their_branches() {
    const WRITERS: usize = 24;
    let worktrees = three_worktrees();
    std::thread::scope(|scope| {
        for number in 0..WRITERS {
            let worktree = &worktrees[number % 3];
            let command = ["add next", "pause --next"][number % 2];
            let line = format!("{command} 'item {number}.'");
            scope.spawn(move || worktree.gsd(&line).omits("warning"));
            scope.spawn(move || assert_eq!(worktree.resume().is_calm()["warnings"], json!([])));
        }
    });
    for (index, worktree) in worktrees.iter().enumerate() {
        let file = worktree.read(HANDOFF);
        for number in 0..WRITERS {
            let is_in_file = file.contains(&format!("item {number}."));
            assert_eq!(is_in_file, number % 3 == index, "item {number} in {file}");
        }
    }

    reset_all(&worktrees);
    for worktree in &worktrees {
        let report = worktree.resume_all();
        for number in 0..WRITERS {
            report.row(&format!("item {number}."));
        }
    }
}

#[test]
fn racing_changes_to_one_item_from_three_worktrees_all_stand() {
    let worktrees = three_worktrees();
    let ids = ["First", "Second", "Third"].map(|text| worktrees[0].add(&format!("next {text}")));
    let changes = ["--context why", "--status deferred", "--verify true"];
    std::thread::scope(|scope| {
        for id in &ids {
            for (worktree, change) in worktrees.iter().zip(changes) {
                scope.spawn(move || worktree.gsd(&format!("edit {id} {change}")));
                scope.spawn(move || worktree.resume());
            }
        }
    });
    worktrees[0].gsd("pause");
    let file = worktrees[0].read(HANDOFF);
    for field in ["context: why", "status: deferred", "verify:"] {
        assert_eq!(file.matches(field).count(), ids.len(), "{field} in {file}");
    }
}

/// Starts gsd, kills it after `wait`, and tells whether it had finished by then.
fn finishes_within(worktree: &Sandbox, arguments: &[&str], wait: Duration) -> bool {
    let mut command = worktree.command(GSD);
    command.args(arguments);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    std::thread::sleep(wait);
    child.kill().unwrap();
    child.wait().unwrap().success()
}

/// Writes until enough have been killed and enough have got through. Returns the latter's items.
fn write_under_fire(worktree: &Sandbox, seed: u64) -> Vec<String> {
    const KILLS: usize = 30;
    const SURVIVORS: usize = 6;
    const MAX_TRIES: usize = 200;
    let mut random = fastrand::Rng::with_seed(seed);
    let mut acknowledged = Vec::new();
    // Settles where about one write in four gets through, however fast the machine is.
    let mut longest_wait = Duration::from_millis(50);
    for number in 0..MAX_TRIES {
        let item = format!("item {seed}-{number}.");
        let [command, kind] = [["add", "next"], ["pause", "--next"]][number % 2];
        let wait = longest_wait.mul_f64(random.f64());
        if finishes_within(worktree, &[command, kind, &item], wait) {
            acknowledged.push(item);
            longest_wait = longest_wait.mul_f64(0.75);
        } else {
            longest_wait = longest_wait.mul_f64(1.1);
        }
        // A reader saves the memory too.
        finishes_within(worktree, &["resume"], wait / 2);
        if acknowledged.len() >= SURVIVORS && number >= acknowledged.len() + KILLS {
            return acknowledged;
        }
    }
    panic!("{} of {MAX_TRIES} writes got through", acknowledged.len());
}

#[test]
fn kills_at_any_moment_lose_no_acknowledged_item_and_never_damage_the_memory() {
    let worktrees = three_worktrees();
    let acknowledged = std::thread::scope(|scope| {
        let writers = [0, 1, 2].map(|index| {
            let worktree = &worktrees[index];
            scope.spawn(move || write_under_fire(worktree, index as u64))
        });
        writers.map(|writer| writer.join().unwrap())
    });
    assert!(!worktrees[0].has(".git/gsd/memory.damaged"));

    reset_all(&worktrees);
    for (worktree, own) in worktrees.iter().zip(&acknowledged) {
        let report = worktree.resume_all();
        assert_eq!(report["warnings"], json!([]));
        for item in acknowledged.iter().flatten() {
            report.row(item);
        }
        worktree.gsd("pause");
        let file = worktree.read(HANDOFF);
        for item in acknowledged.iter().flatten() {
            assert_eq!(file.contains(item), own.contains(item), "{item} in {file}");
        }
    }
}

#[test]
fn what_a_killed_save_left_is_removed_once_it_is_old() {
    let [old, new] = [".git/gsd/.gsd-tmp-old", ".git/gsd/.gsd-tmp-new"];
    let repo = Sandbox::new();
    repo.write(old, "half");
    repo.write(new, "half");
    let file = std::fs::File::options().write(true).open(repo.path(old));
    file.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    repo.add("next Another");
    assert!(!repo.has(old) && repo.has(new));
}

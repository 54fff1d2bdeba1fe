//! Writers that run at once, or are killed halfway.

use crate::support::*;
use std::process::Stdio;
use std::time::Duration;

#[test]
fn sixty_four_writers_at_once_lose_nothing() {
    let repo = Sandbox::new();
    repo.write("app.txt", "edited");
    std::thread::scope(|scope| {
        for number in 0..64 {
            let command = ["add next", "pause --next"][number % 2];
            let line = format!("{command} 'item {number}.'");
            let repo = &repo;
            scope.spawn(move || repo.gsd(&line).omits("warning"));
        }
    });
    let report = repo.resume();
    for number in 0..64 {
        let row = report.row(&format!("item {number}."));
        assert!(row["rule"].is_null(), "it had to be put back: {row:#}");
    }
    assert_eq!(repo.files_in(".planning/handoffs").len(), 32);
}

/// Starts a pause, kills it after `wait`, and tells whether it had finished by then.
fn pause_finishes_within(repo: &Sandbox, item: &str, wait: Duration) -> bool {
    let mut pause = repo
        .command(GSD)
        .args(["pause", "--next", item])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    std::thread::sleep(wait);
    pause.kill().unwrap();
    pause.wait().unwrap().success()
}

#[test]
fn a_pause_killed_at_any_moment_leaves_a_whole_file_and_no_lock() {
    const PAUSES: usize = 300;
    let repo = Sandbox::new();
    repo.write("app.txt", "edited");
    let mut random = fastrand::Rng::with_seed(7);
    let mut acknowledged = Vec::new();
    // Settles where about one pause in five gets through, however fast the machine is.
    let mut longest_wait = Duration::from_millis(20);
    for number in 0..PAUSES {
        let item = format!("item {number}.");
        if pause_finishes_within(&repo, &item, longest_wait.mul_f64(random.f64())) {
            acknowledged.push(item);
            longest_wait = longest_wait.mul_f64(0.8);
        } else {
            longest_wait = longest_wait.mul_f64(1.05);
        }
        if acknowledged.is_empty() && !repo.has(HANDOFF) {
            continue;
        }
        let text = repo.read(HANDOFF);
        assert!(text.ends_with("# HANDOFF — project\n"), "cut short: {text}");
        for item in &acknowledged {
            assert_holds(&text, item);
        }
    }
    assert!(!acknowledged.is_empty(), "no pause got through");
    assert!(acknowledged.len() < PAUSES, "no pause was killed");

    repo.gsd("pause").omits("warning");
    repo.gsd("log").omits("warning");
    repo.resume().is_calm();
    for file in repo.files_in(".planning") {
        assert_eq!(file.extension(), Some("md".as_ref()), "left over: {file:?}");
    }
}

//! The automatic handoff in Claude Code's own interface, driven through tmux.

use crate::Rig;
use crate::mock::{Reply, bash, ends, wait_for};
use serde_json::json;

struct Screen(Rig);

impl Screen {
    /// Starts Claude Code, and types the only prompt that it will get.
    fn start(rig: Rig, threshold: u64) -> Self {
        let trusted = json!({rig.repo.root.to_str().unwrap(): {"hasTrustDialogAccepted": true}});
        let keys = json!({"approved": ["dummy-key"], "rejected": []});
        let profile = json!({"hasCompletedOnboarding": true, "theme": "dark", "customApiKeyResponses": keys, "projects": trusted});
        rig.repo.write("../home/.claude.json", profile.to_string());
        rig.repo.write(
            ".planning/gsd.toml",
            format!("[auto]\nthreshold = {threshold}\n"),
        );
        rig.repo.gsd("install claude --auto --statusline");
        rig.repo.commit("Install");
        rig.repo.gsd("pause --human 'Sign the contract'");
        let screen = Self(rig);
        screen.tmux(
            "new-session -d -x 200 -y 50 claude --permission-mode manual --allowedTools Bash Read",
        );
        screen.shows("gsd 🔴1");
        screen.tmux("send-keys -l 'Port the compiler'");
        screen.shows("Port the compiler");
        screen.tmux("send-keys Enter");
        screen
    }

    fn tmux(&self, line: &str) -> String {
        self.0.run(&format!("tmux -u -S ../tmux {line}")).stdout
    }

    #[track_caller]
    fn shows(&self, text: &str) {
        let seen = wait_for(|| self.tmux("capture-pane -p").contains(text).then_some(()));
        assert!(
            seen.is_some(),
            "no `{text}` on\n{}",
            self.tmux("capture-pane -p")
        );
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = self.0.command("tmux -S ../tmux kill-server").status();
    }
}

fn reads(rig: &Rig, files: &[String], tokens: u64) -> Reply {
    Reply(
        files
            .iter()
            .map(|file| ("Read", json!({"file_path": rig.repo.path(file)})))
            .collect(),
        tokens,
    )
}

/// Some work, a reply past the threshold, a read to be refused, and the turn's end.
/// The sleep lets Claude Code write its transcript, which lags behind a mock that answers at once.
fn filling_session(rig: &Rig) -> [Reply; 4] {
    [
        bash("echo work", 45_000),
        bash("sleep 2", 162_000),
        reads(rig, &["app.txt".into()], 162_000),
        ends(162_000),
    ]
}

#[test]
fn three_handoffs_in_a_row_with_no_keystroke() {
    let rig = Rig::new();
    (0..3).for_each(|_| rig.mock.play(filling_session(&rig)));
    rig.mock.play([ends(45_000)]);
    let screen = Screen::start(rig, 160_000);
    let mock = &screen.0.mock;
    for first in [4, 8, 12] {
        mock.assert_request(first - 1, &["past the threshold of 160k"]);
        mock.assert_request(
            first,
            &[
                "Sign the contract",
                "Port the parser",
                "Keep the AST",
                "Continue from the handoff",
            ],
        );
        let ((refused, _), (fresh, body)) = (
            mock.request(first - 1).unwrap(),
            mock.request(first).unwrap(),
        );
        assert!(
            !body.contains("past the threshold"),
            "the context was not cleared"
        );
        println!(
            "from the refusal to the fresh session's first request: {:.1?}",
            fresh - refused
        );
    }
    screen.shows("✓ handed off · 162k → 45k");
    println!("{}", screen.tmux("capture-pane -p"));
    let briefs = &mock.log.lock().unwrap().briefs;
    assert!(
        briefs.len() == 3 && briefs[0].contains("Port the compiler") && briefs[0].contains("haiku")
    );
}

#[test]
fn a_failing_model_gives_the_facts_only_brief() {
    let rig = Rig::new();
    rig.mock.log.lock().unwrap().brief_fails = true;
    rig.mock.play(filling_session(&rig));
    let screen = Screen::start(rig, 160_000);
    screen
        .0
        .mock
        .assert_request(4, &["facts only", "Port the compiler", "Sign the contract"]);
    screen.shows("facts-only brief");
}

#[test]
fn a_threshold_set_too_low_trips_the_loop_guard_and_work_goes_on() {
    let rig = Rig::new();
    let work = || {
        [
            bash("sleep 2", 45_000),
            bash("touch worked", 45_000),
            ends(45_000),
        ]
    };
    rig.mock.play(work().into_iter().chain(work()));
    let screen = Screen::start(rig, 20_000);
    screen.shows("loop guard");
    screen.0.mock.request(5).unwrap();
    assert!(
        screen.0.repo.path("worked").exists()
            && screen.0.mock.log.lock().unwrap().briefs.len() == 1
    );
}

#[test]
fn a_burst_of_reads_stops_near_the_threshold() {
    let rig = Rig::new();
    let files: Vec<String> = (0..12).map(|n| format!("big{n}.txt")).collect();
    files.iter().for_each(|file| {
        rig.repo.write(
            file,
            format!("{file} holds this line of text.\n").repeat(1_000),
        )
    });
    rig.mock.play([
        bash("sleep 2", 135_000),
        reads(&rig, &files, 135_000),
        ends(150_000),
    ]);
    let screen = Screen::start(rig, 160_000);
    screen
        .0
        .mock
        .assert_request(3, &["Continue from the handoff"]);
    let (_, after_burst) = screen.0.mock.request(2).unwrap();
    let read = files
        .iter()
        .filter(|file| after_burst.contains(&format!("{file} holds")))
        .count();
    assert!(
        (2..=3).contains(&read),
        "{read} reads of 11k tokens each fitted into 25k"
    );
}

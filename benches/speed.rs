//! Times `gsd` beside a yardstick in the same run: `cargo bench --bench speed [-- WORD]`.
//! It needs GNU time, for peak memory. A word picks the rows whose name holds it.

#[path = "../tests/support/mod.rs"]
mod support;

use serde_json::json;
use std::process::Stdio;
use std::time::{Duration, Instant};
use support::{Sandbox, files_under, shared, source};

const GIT_STATUS: &str = "git status";
const WARM_UP: usize = 2;
const DURATION: Duration = Duration::from_secs(4);

struct Bench {
    summaries: Vec<Vec<u8>>,
    filter: String,
}

/// The median seconds from spawn to exit of each command. They take turns, so a busy moment hits both alike.
fn time(repo: &Sandbox, commands: [&str; 2], before_each: fn(&Sandbox)) -> [f64; 2] {
    let once = |line: &str| {
        let words = shlex::split(line).expect("a command line");
        let mut command = repo.command(
            which::which_in(&words[0], Some(&repo.environment()[0].1), &repo.root).expect(line),
        );
        let input =
            std::fs::File::open(repo.path("../payload.json")).map_or(Stdio::null(), Stdio::from);
        before_each(repo);
        let start = Instant::now();
        // Into a pipe: with its output on /dev/null, grep stops at its first match.
        let output = command
            .args(&words[1..])
            .env("LANG", "C.UTF-8")
            .stdin(input)
            .output()
            .expect(line);
        assert!(output.status.code() < Some(2), "{line}: {output:?}");
        start.elapsed().as_secs_f64()
    };
    let (start, mut rounds) = (Instant::now(), Vec::new());
    while rounds.len() < WARM_UP + 7 || start.elapsed() < DURATION {
        rounds.push(commands.map(once));
    }
    [0, 1].map(|side| {
        let mut samples: Vec<f64> = rounds[WARM_UP..].iter().map(|round| round[side]).collect();
        samples.sort_by(f64::total_cmp);
        samples[samples.len() / 2]
    })
}

impl Bench {
    fn wants(&self, name: &str) -> bool {
        name.contains(&self.filter)
    }

    fn row(
        name: &str,
        repo: &Sandbox,
        ours: &str,
        (beside, theirs): (&str, &str),
        before_each: fn(&Sandbox),
    ) {
        let [our_time, their_time] = time(repo, [ours, theirs], before_each);
        let input = std::fs::read(repo.path("../payload.json")).unwrap_or_default();
        before_each(repo);
        let peak = repo.run_with(&format!("time -f %M {ours}"), input).stderr;
        let mebibytes = peak
            .lines()
            .last()
            .and_then(|kibibytes| kibibytes.parse::<f64>().ok())
            .expect("GNU time")
            / 1024.0;
        let ratio = if our_time * 2.0 < their_time {
            format!("{:.0}× faster", their_time / our_time)
        } else {
            format!("{:.1}×", our_time / their_time)
        };
        println!(
            "| {name} | {:.1} ms | {beside} | {:.1} ms | {ratio} | {mebibytes:.0} MiB |",
            our_time * 1e3,
            their_time * 1e3
        );
    }

    /// A paused project whose one milestone holds all the SUMMARY files, five to a phase.
    fn project(&self, files: usize, summaries: usize) -> Sandbox {
        let repo = Sandbox::new();
        for number in 0..files - 2 * summaries {
            repo.write(
                &format!("src/{}/{number}.txt", number / 50),
                format!("file {number}\n"),
            );
        }
        for (number, summary) in self.summaries.iter().cycle().take(summaries).enumerate() {
            let (phase, plan) = (number / 5 + 1, number % 5 + 1);
            let stem = format!(".planning/phases/{phase:02}-work/{phase:02}-{plan:02}");
            repo.write(&format!("{stem}-PLAN.md"), "<objective>Work</objective>\n");
            repo.write(&format!("{stem}-SUMMARY.md"), summary);
        }
        repo.state(&(summaries / 5).to_string(), "Status: Executing");
        // Files as new as the index would be read again by every `git status`.
        std::thread::sleep(Duration::from_millis(1_100));
        repo.commit("Work");
        repo.write("app.txt", "edited");
        repo.add("done Fix --commit HEAD");
        repo.gsd("pause --blocking Wait --next Step --deferred Later");
        repo
    }

    fn resume(&self) {
        for (files, summaries) in [(1_000, 50), (20_000, 1_000), (200_000, 10_000)] {
            let name = format!("`resume`, {files} files and {summaries} SUMMARYs");
            if self.wants(&name) {
                Self::row(
                    &name,
                    &self.project(files, summaries),
                    "gsd resume",
                    ("`git status`", GIT_STATUS),
                    |_| {},
                );
            }
        }
        let name = "`resume`, 1000 files, 50 SUMMARYs, 1000 earlier handoffs";
        if self.wants(name) {
            let repo = self.project(1_000, 50);
            (0..1_000).for_each(|number| {
                repo.write(
                    &format!(".planning/handoffs/2025{number:04}.md"),
                    repo.read(support::HANDOFF),
                )
            });
            std::thread::sleep(Duration::from_millis(1_100));
            repo.gsd("pause --commit");
            Self::row(
                name,
                &repo,
                "gsd resume",
                ("`git status`", GIT_STATUS),
                |_| {},
            );
        }
    }

    fn example(&self) {
        let (name, upstream) = (
            "`resume`, the example",
            source("tests/agents/node_modules/.bin/gsd-tools"),
        );
        if !upstream.exists() {
            eprintln!("skipped: the example's yardstick needs `npm install --prefix tests/agents`");
        } else if self.wants(name) {
            let repo = Sandbox::without_git();
            repo.gsd("demo .");
            let theirs = format!("node '{}' init resume", upstream.display());
            repo.run(&theirs).exits(0);
            Self::row(
                name,
                &repo,
                "gsd resume",
                ("`gsd-tools init resume`", &theirs),
                |_| {},
            );
        }
    }

    fn check(&self) {
        for summaries in [1_000, 10_000] {
            let name = format!("`check`, {summaries} SUMMARYs");
            if self.wants(&name) {
                let grep = "grep -rliE --include=*SUMMARY.md 'to be filled|placeholder|TBD|pending' .planning";
                Self::row(
                    &name,
                    &self.project(2 * summaries, summaries),
                    "gsd check",
                    ("`grep -rliE`", grep),
                    |_| {},
                );
            }
        }
    }

    fn hooks(&self) {
        let repo = self.project(1_000, 50);
        repo.write(
            "../home/config/config.toml",
            "[auto]\nthreshold = \"75%\"\n",
        );
        let payload = json!({"session_id": "a", "cwd": repo.root, "transcript_path": repo.home.join("a.jsonl"), "tool_name": "Bash", "tool_use_id": "t"});
        repo.write("../payload.json", payload.to_string());
        // Each real call has a new id, and so has its reservation written.
        let new_call = |repo: &Sandbox| {
            files_under(&repo.path(".git/gsd/sessions"))
                .iter()
                .for_each(|file| std::fs::write(file, "{}").expect("a session"))
        };
        let mut turns = 0..;
        for megabytes in [50, 500] {
            let name = format!("`hook pre-tool-use`, {megabytes} MB transcript");
            while self.wants(&name)
                && repo
                    .home
                    .join("a.jsonl")
                    .metadata()
                    .map_or(0, |file| file.len())
                    < megabytes * 1_000_000
            {
                let reply = json!({"type": "assistant", "message": {"id": format!("m{:?}", turns.next()), "usage": {"input_tokens": 90_000}}});
                let result = json!({"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "t", "content": "word ".repeat(1_000)}]}});
                repo.append_to_transcript(
                    "a",
                    &[
                        json!({"type": "api-request", "body": "x".repeat(40_000)}),
                        reply,
                        result,
                    ],
                );
            }
            if self.wants(&name) {
                Self::row(
                    &name,
                    &repo,
                    "gsd hook pre-tool-use",
                    ("`true`", "true"),
                    new_call,
                );
            }
        }
        if self.wants("`statusline`") {
            Self::row(
                "`statusline`",
                &repo,
                "gsd statusline",
                ("`true`", "true"),
                |_| {},
            );
            let cold =
                |repo: &Sandbox| drop(std::fs::remove_file(repo.path(".git/gsd/statusline.json")));
            Self::row(
                "`statusline`, cold",
                &repo,
                "gsd statusline",
                ("`git status`", GIT_STATUS),
                cold,
            );
        }
    }
}

fn main() {
    let folders = [shared("corpus/trees"), shared("corpus/summaries")]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>();
    let folders = if folders.is_empty() {
        vec![source(".planning-example")]
    } else {
        folders
    };
    let files = folders
        .iter()
        .flat_map(|folder| files_under(folder))
        .filter(|file| file.to_string_lossy().ends_with("-SUMMARY.md"));
    let mut summaries: Vec<Vec<u8>> = files
        .map(|file| std::fs::read(file).expect("a SUMMARY"))
        .collect();
    fastrand::Rng::with_seed(1).shuffle(&mut summaries);
    eprintln!(
        "{} different SUMMARY files of {} bytes on average",
        summaries.len(),
        summaries.concat().len() / summaries.len()
    );
    let bench = Bench {
        summaries,
        filter: std::env::args()
            .skip(1)
            .find(|arg| !arg.starts_with("--"))
            .unwrap_or_default(),
    };
    println!(
        "| Work | Time | Beside | Its time | Ratio | Peak memory |\n|---|---|---|---|---|---|"
    );
    [Bench::resume, Bench::example, Bench::check, Bench::hooks]
        .iter()
        .for_each(|part| part(&bench));
}

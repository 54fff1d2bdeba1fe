//! Times one command of ours against a yardstick, and prints the result as a table row.

use crate::support::Sandbox;
use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, Instant};

/// If this file exists, it is the standard input of both commands.
pub const PAYLOAD: &str = "../payload.json";

const WARM_UP_ROUNDS: usize = 2;
const MIN_ROUNDS: usize = 7;
const MIN_DURATION: Duration = Duration::from_secs(4);

pub struct Yardstick<'a> {
    pub name: &'a str,
    pub line: &'a str,
}

pub struct Race<'a> {
    repo: &'a Sandbox,
    ours: &'a str,
    yardstick: Yardstick<'a>,
    before_each: fn(&Sandbox),
}

/// Median milliseconds from spawn to exit.
struct Times {
    ours: f64,
    theirs: f64,
}

pub fn print_header() {
    println!("| Work | Time | Beside | Its time | Ratio | Peak memory |");
    println!("|---|---|---|---|---|---|");
}

impl<'a> Race<'a> {
    pub fn new(repo: &'a Sandbox, ours: &'a str, yardstick: Yardstick<'a>) -> Self {
        Self {
            repo,
            ours,
            yardstick,
            before_each: |_| {},
        }
    }

    /// Runs before each command, outside the time taken.
    pub fn before_each(self, before_each: fn(&Sandbox)) -> Self {
        Self {
            before_each,
            ..self
        }
    }

    pub fn print_row(&self, name: &str) {
        let Times { ours, theirs } = self.times();
        let ratio = if ours * 2.0 < theirs {
            format!("{:.0}× faster", theirs / ours)
        } else {
            format!("{:.1}×", ours / theirs)
        };
        let beside = self.yardstick.name;
        let peak = self.peak_mebibytes();
        print!("| {name} | {ours:.1} ms | `{beside}` | {theirs:.1} ms ");
        println!("| {ratio} | {peak:.0} MiB |");
    }

    /// The commands take turns, so that a busy moment hits both alike.
    fn times(&self) -> Times {
        for _ in 0..WARM_UP_ROUNDS {
            self.milliseconds(self.ours);
            self.milliseconds(self.yardstick.line);
        }
        let start = Instant::now();
        let mut ours = Vec::new();
        let mut theirs = Vec::new();
        while ours.len() < MIN_ROUNDS || start.elapsed() < MIN_DURATION {
            ours.push(self.milliseconds(self.ours));
            theirs.push(self.milliseconds(self.yardstick.line));
        }
        Times {
            ours: median(ours),
            theirs: median(theirs),
        }
    }

    fn milliseconds(&self, line: &str) -> f64 {
        let repo = self.repo;
        let words = shlex::split(line).expect("a command line");
        // Looked up beforehand, so that the search is not timed.
        let program = which::which_in(&words[0], Some(repo.search_path()), &repo.root);
        let mut command = repo.command(program.expect(line));
        command.args(&words[1..]).env("LANG", "C.UTF-8");
        match File::open(repo.path(PAYLOAD)) {
            Ok(payload) => command.stdin(payload),
            Err(_) => command.stdin(Stdio::null()),
        };
        (self.before_each)(repo);

        let start = Instant::now();
        // Into a pipe: with its output on /dev/null, grep stops at its first match.
        let output = command.output().expect(line);
        let elapsed = start.elapsed();
        let has_run = matches!(output.status.code(), Some(0 | 1));
        assert!(has_run, "{line}: {output:?}");
        elapsed.as_secs_f64() * 1_000.0
    }

    fn peak_mebibytes(&self) -> f64 {
        let input = fs::read(self.repo.path(PAYLOAD)).unwrap_or_default();
        (self.before_each)(self.repo);
        let line = format!("time -f %M {}", self.ours);
        let stderr = self.repo.run_with(&line, input).stderr;
        let last_line = stderr.lines().last().expect("GNU time's report");
        let kibibytes: f64 = last_line.parse().expect("GNU time's figure");
        kibibytes / 1024.0
    }
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

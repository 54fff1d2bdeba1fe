//! A scratch project with its own home and git settings, and the real binary.
#![allow(dead_code, reason = "each test binary uses its own part")]

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const GSD: &str = env!("CARGO_BIN_EXE_gsd");
pub const HANDOFF: &str = ".planning/HANDOFF.md";

pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Other people's data, which is not part of the repository.
pub fn shared(path: &str) -> Option<PathBuf> {
    let found = std::env::var_os("GSD_TEST_DATA")
        .map_or(source("../shared"), PathBuf::from)
        .join(path);
    if !found.exists() {
        eprintln!("skipped: no {path} in the folder named by GSD_TEST_DATA");
    }
    dunce::canonicalize(found).ok()
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect()
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "`{text}` in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn printed_nothing(self) {
        assert_eq!(
            (self.code, self.stdout.as_str(), self.stderr.as_str()),
            (0, "", "")
        );
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}

pub struct Report(pub Value);

impl Report {
    pub fn rows(&self) -> &[Value] {
        self.0["rows"].as_array().unwrap()
    }

    pub fn ranks(&self) -> Vec<&str> {
        self.rows()
            .iter()
            .map(|row| row["priority"].as_str().unwrap())
            .collect()
    }

    pub fn has(&self, text: &str) -> bool {
        self.rows()
            .iter()
            .any(|row| row["item"].as_str().unwrap().contains(text))
    }

    /// The one row whose item holds this text.
    #[track_caller]
    pub fn row(&self, text: &str) -> &Value {
        let rows: Vec<_> = self
            .rows()
            .iter()
            .filter(|row| row["item"].as_str().unwrap().contains(text))
            .collect();
        assert_eq!(rows.len(), 1, "rows with `{text}` in {:#}", self.0["rows"]);
        rows[0]
    }

    #[track_caller]
    pub fn id(&self, text: &str) -> String {
        self.row(text)["id"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn shows(&self, text: &str, priority: &str, status: &str) -> &Value {
        let row = self.row(text);
        assert!(
            row["priority"] == priority && row["status"].as_str().unwrap().contains(status),
            "{row:#}"
        );
        row
    }

    /// A rule's row has its evidence and an action.
    #[track_caller]
    pub fn fires(&self, rule: &str, text: &str, priority: &str, status: &str) {
        let row = self.shows(text, priority, status);
        assert!(
            row["rule"] == rule && row["evidence"][0].is_object() && row["action"].is_string(),
            "{row:#}"
        );
    }

    #[track_caller]
    pub fn is_calm(&self) -> &Self {
        assert!(
            !self.ranks().contains(&"contradiction"),
            "{:#}",
            self.0["rows"]
        );
        self
    }
}

pub struct Sandbox {
    scratch: std::sync::Arc<tempfile::TempDir>,
    pub root: PathBuf,
    pub home: PathBuf,
}

impl Sandbox {
    pub fn without_git() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let base = dunce::canonicalize(scratch.path()).unwrap();
        let sandbox = Self {
            root: base.join("project"),
            home: base.join("home"),
            scratch: scratch.into(),
        };
        fs::create_dir_all(&sandbox.root).unwrap();
        sandbox.write("../home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n");
        sandbox
    }

    pub fn initialised(options: &str) -> Self {
        let sandbox = Self::without_git();
        sandbox.git(&format!("init -q {options}"));
        sandbox
    }

    /// A repository with one commit, of `app.txt`.
    pub fn new() -> Self {
        let sandbox = Self::initialised("");
        sandbox.commit_file("app.txt", "one\ntwo\nthree\n", "Start");
        sandbox
    }

    /// The example's planning tree, committed, with no handoff.
    pub fn example() -> Self {
        let sandbox = Self::new();
        sandbox.copy_in(&source(".planning-example"), ".planning");
        sandbox.remove(HANDOFF);
        sandbox.commit("Plan");
        sandbox
    }

    /// Another folder that shares this home.
    pub fn at(&self, path: &str) -> Self {
        Self {
            scratch: self.scratch.clone(),
            root: dunce::canonicalize(self.path(path)).unwrap(),
            home: self.home.clone(),
        }
    }

    pub fn cloned(&self, options: &str) -> Self {
        self.git(&format!("clone -q --no-local {options} . ../clone"));
        self.at("../clone")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn script(&self, path: &str, content: &str) {
        // Written by a child, because a file that any thread of ours holds open for writing cannot be run.
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        Run::of(
            self.command("sh")
                .args(["-c", "cat > \"$0\" && chmod +x \"$0\"", path]),
            content.as_bytes(),
        )
        .exits(0);
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(
            self.read(path).contains(old),
            "no `{old}` in {}",
            self.read(path)
        );
        self.write(path, self.read(path).replace(old, new));
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }

    pub fn copy_in(&self, folder: &Path, to: &str) {
        for file in files_under(folder) {
            self.write(
                &format!("{to}/{}", file.strip_prefix(folder).unwrap().display()),
                fs::read(&file).unwrap(),
            );
        }
    }

    pub fn environment(&self) -> Vec<(String, std::ffi::OsString)> {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders = [
            self.home.join("bin"),
            Path::new(GSD).parent().unwrap().into(),
        ]
        .into_iter()
        .chain(std::env::split_paths(&inherited));
        let mut variables = vec![
            ("PATH".into(), std::env::join_paths(folders).unwrap()),
            ("GIT_CONFIG_NOSYSTEM".into(), "1".into()),
        ];
        let places = [
            ("HOME", ""),
            ("USERPROFILE", ""),
            ("GSD_CONFIG_DIR", "config"),
            ("GSD_STATE_DIR", "state"),
            ("TMPDIR", ""),
            ("TEMP", ""),
        ];
        variables.extend(places.map(|(name, folder)| {
            (
                name.into(),
                self.home.join(folder).components().as_path().into(),
            )
        }));
        variables.extend(
            ["SYSTEMROOT", "PATHEXT"]
                .iter()
                .filter_map(|name| Some((name.to_string(), std::env::var_os(name)?))),
        );
        variables
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .envs(self.environment());
        command
    }

    /// Runs a line of words, quoted as for a shell.
    pub fn run(&self, line: &str) -> Run {
        self.run_with(line, "")
    }

    /// Leading `NAME=value` words set the environment.
    pub fn run_with(&self, line: &str, input: impl AsRef<[u8]>) -> Run {
        let words = shlex::split(line).unwrap();
        let (variables, words) =
            words.split_at(words.iter().take_while(|word| word.contains('=')).count());
        let mut command = self.command(if words[0] == "gsd" { GSD } else { &words[0] });
        Run::of(
            command
                .args(&words[1..])
                .envs(variables.iter().filter_map(|pair| pair.split_once('='))),
            input.as_ref(),
        )
    }

    #[track_caller]
    pub fn gsd(&self, line: &str) -> Run {
        self.run(&format!("gsd {line}")).exits(0)
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        self.run(&format!("git {line}"))
            .exits(0)
            .stdout
            .trim_end()
            .to_owned()
    }

    #[track_caller]
    pub fn add(&self, line: &str) -> String {
        self.gsd(&format!("add {line}")).stdout.trim().to_owned()
    }

    #[track_caller]
    pub fn commit(&self, message: &str) -> String {
        self.git("add -A");
        self.git(&format!("commit -q --allow-empty -m '{message}'"));
        self.git("rev-parse HEAD")
    }

    pub fn commit_file(&self, path: &str, content: &str, message: &str) -> String {
        self.write(path, content);
        self.git(&format!("add '{path}'"));
        self.git(&format!("commit -q -m '{message}' -- '{path}'"));
        self.git("rev-parse HEAD")
    }

    #[track_caller]
    pub fn resume(&self) -> Report {
        Report(self.gsd("resume --format json").json())
    }

    /// A phase's folder, with a PLAN for each entry and a SUMMARY for each that has a status.
    pub fn phase(&self, folder: &str, statuses: &[&str]) {
        let id = folder.split('-').next().unwrap();
        for (index, status) in statuses.iter().enumerate() {
            let stem = format!(".planning/phases/{folder}/{id}-0{}", index + 1);
            self.write(
                &format!("{stem}-PLAN.md"),
                "---\ndepends_on: []\n---\n<objective>\nBuild it.\n</objective>\n",
            );
            if !status.is_empty() {
                self.write(
                    &format!("{stem}-SUMMARY.md"),
                    format!("---\nstatus: {status}\n---\n# Summary\n"),
                );
            }
        }
    }

    pub fn state(&self, phase: &str, rest: &str) {
        self.write(
            ".planning/STATE.md",
            format!("# State\n\n## Current Position\n\nPhase: {phase}\n{rest}\n"),
        );
    }

    /// Calls a hook as Claude Code would, with `fields` added to the payload.
    #[track_caller]
    pub fn hook(&self, event: &str, session: &str, mut fields: Value) -> Run {
        fields["session_id"] = session.into();
        fields["cwd"] = self.root.to_str().into();
        fields["transcript_path"] = self.home.join(format!("{session}.jsonl")).to_str().into();
        let run = self
            .run_with(&format!("gsd hook {event}"), fields.to_string())
            .exits(0);
        assert_eq!(run.stderr, "");
        run
    }

    pub fn append_to_transcript(&self, session: &str, rows: &[Value]) {
        let mut file = fs::File::options()
            .create(true)
            .append(true)
            .open(self.home.join(format!("{session}.jsonl")))
            .unwrap();
        rows.iter()
            .for_each(|row| file.write_all(format!("{row}\n").as_bytes()).unwrap());
    }
}

//! Random work meets a random end, among unrelated commits. The test knows where the work is, and
//! `resume` must never say otherwise. `--nocapture` prints how often each verdict came up.

use super::seeds;
use crate::support::*;
use fastrand::Rng;
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;

const TEXT_FILES: [&str; 4] = ["a.txt", "b.txt", "src/c.txt", "src/d.txt"];
const BINARY_FILE: &str = "logo.bin";
const REPEATED_LINES: [&str; 4] = ["}\n", "\n", "    return;\n", "{\n"];
/// The work leaves a file's first lines alone, so that git can merge unrelated edits to them.
const HEADER_LINES: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Truth {
    InHead,
    Reverted,
    Stashed,
    OnBranch,
    Discarded,
}

/// A file's bytes, and whether it is executable.
type File = (Vec<u8>, bool);

struct Story {
    repo: Sandbox,
    random: Rng,
    lines_made: usize,
    /// What the work wrote, by path.
    written: BTreeMap<String, File>,
    told: Vec<String>,
}

impl Story {
    fn new(seed: u64) -> Self {
        let mut story = Self {
            repo: Sandbox::new(),
            random: Rng::with_seed(seed),
            lines_made: 0,
            written: BTreeMap::new(),
            told: Vec::new(),
        };
        for name in TEXT_FILES {
            let mut lines: Vec<String> = (0..HEADER_LINES).map(|_| story.new_line()).collect();
            lines.extend(story.any_lines(20));
            story.repo.write(name, lines.concat());
        }
        story.write_binary(BINARY_FILE);
        story.repo.write(".gitignore", ".planning/\n");
        story.commit();
        story
    }

    fn git(&mut self, line: &str) {
        self.told.push(line.to_owned());
        self.repo.git(line);
    }

    /// Every commit has the same message, so that none can be known by it.
    fn commit(&mut self) -> String {
        self.told.push("commit".into());
        self.repo.commit("Change some of the files")
    }

    fn new_line(&mut self) -> String {
        self.lines_made += 1;
        format!("line {};\n", self.lines_made)
    }

    fn repeated_line(&mut self) -> String {
        self.random.choice(REPEATED_LINES).unwrap().to_owned()
    }

    fn any_lines(&mut self, count: usize) -> Vec<String> {
        let line = |_| match self.random.u8(..3) {
            0 => self.repeated_line(),
            _ => self.new_line(),
        };
        (0..count).map(line).collect()
    }

    fn write_binary(&mut self, name: &str) {
        let bytes: Vec<u8> = (0..64).map(|_| self.random.u8(..)).chain([0]).collect();
        self.repo.write(name, bytes);
    }

    fn read(&self, name: &str) -> File {
        let mode = self
            .repo
            .path(name)
            .metadata()
            .unwrap()
            .permissions()
            .mode();
        (self.repo.read_bytes(name), mode & 0o100 != 0)
    }

    fn lines_of(&self, name: &str) -> Vec<String> {
        let text = self.repo.read(name);
        text.split_inclusive('\n').map(str::to_owned).collect()
    }

    fn do_work(&mut self) {
        let mut names = TEXT_FILES;
        self.random.shuffle(&mut names);
        for name in &names[..self.random.usize(1..4)] {
            if let Some(written) = self.change(name) {
                self.written.insert(written.clone(), self.read(&written));
            }
        }
    }

    /// Returns the file that it wrote.
    fn change(&mut self, name: &str) -> Option<String> {
        let kind = self.random.u8(..11);
        self.told.push(format!("change {kind} to {name}"));
        let other_name = format!("{name}.new");
        match kind {
            0 => {
                let executable = fs::Permissions::from_mode(0o755);
                fs::set_permissions(self.repo.path(name), executable).unwrap();
            }
            1 => {
                self.repo.remove(name);
                return None;
            }
            2 => {
                fs::rename(self.repo.path(name), self.repo.path(&other_name)).unwrap();
                return Some(other_name);
            }
            3 => {
                let text = self.new_line() + &self.any_lines(8).concat();
                self.repo.write(&other_name, text);
                return Some(other_name);
            }
            4 => {
                let binary = self.random.choice([BINARY_FILE, "new.bin"]).unwrap();
                self.write_binary(binary);
                return Some(binary.to_owned());
            }
            _ => self.edit_lines(name, kind),
        }
        Some(name.to_owned())
    }

    fn edit_lines(&mut self, name: &str, kind: u8) {
        let mut lines = self.lines_of(name);
        let at = self.random.usize(HEADER_LINES..lines.len() - 2);
        match kind {
            5 => lines.insert(at, self.repeated_line()),
            6 => lines[at] = self.new_line(),
            7 => drop(lines.drain(at..at + 2)),
            8 => lines[at..].iter_mut().for_each(|line| line.insert(0, '\t')),
            9 => drop(lines.splice(at..at, self.any_lines(4))),
            _ => lines.extend([self.new_line(), self.new_line(), "}\n".into()]),
        }
        self.repo.write(name, lines.concat());
    }

    /// To a file of its own, or to the first line of a file that the work has not removed.
    fn unrelated_commit(&mut self, files: &[&str]) {
        let line = self.new_line();
        match self.random.choice(files) {
            Some(name) => {
                let mut lines = self.lines_of(name);
                lines[0] = line;
                self.repo.write(name, lines.concat());
            }
            None => self.repo.write(&format!("other-{}", self.lines_made), line),
        }
        self.commit();
    }

    /// Commits that git could not have merged with the work, or that move its file.
    fn go_on(&mut self) {
        for _ in 0..self.random.u8(..3) {
            let name = self.random.choice(TEXT_FILES).unwrap();
            if !self.repo.has(name) {
                continue;
            }
            if self.random.u8(..4) == 0 && self.written.contains_key(name) {
                self.git(&format!("mv {name} {name}.moved"));
            } else {
                let text = self.repo.read(name) + &self.new_line() + "}\n";
                self.told.push(format!("append to {name}"));
                self.repo.write(name, text);
            }
            self.commit();
        }
    }

    fn commit_on_side(&mut self) {
        self.git("switch -qc side");
        self.commit();
        self.git("switch -q main");
    }

    /// The work is the last commit of the branch `side`.
    fn land(&mut self, kept_files: &[&str]) -> Truth {
        let way = self.random.u8(..7);
        if way == 0 {
            self.git("switch -q side");
            self.repo.write("forgotten.txt", "forgotten\n");
            self.git("add -A");
            self.git("commit -q --amend -m Reworded");
            self.git("switch -q main");
        }
        self.unrelated_commit(kept_files);
        match way {
            0 | 1 => self.git("cherry-pick side"),
            2 => {
                self.git("rebase -q main side");
                self.git("switch -q main");
                self.git("merge -q --ff-only side");
            }
            3 => {
                self.git("merge -q --squash side");
                self.commit();
            }
            4 | 5 => self.git("merge -q --no-ff side -m Merge"),
            _ => return Truth::OnBranch,
        }
        self.git("branch -qD side");
        let mut truth = Truth::InHead;
        let mut last = self.repo.head();
        for _ in 0..self.random.choice([0, 0, 1, 1, 2, 3]).unwrap() {
            self.unrelated_commit(kept_files);
            self.git(&format!("revert -n -m 1 {last}"));
            last = self.commit();
            truth = match truth {
                Truth::InHead => Truth::Reverted,
                _ => Truth::InHead,
            };
        }
        truth
    }

    fn play(&mut self) -> Truth {
        self.do_work();
        let mut kept_files = TEXT_FILES.to_vec();
        kept_files.retain(|name| self.repo.has(name));
        let end = self.random.u8(..8);
        if end < 3 {
            self.commit_on_side();
            self.told.push("done".into());
            self.repo.add("done Work --commit side");
            return self.land(&kept_files);
        }
        self.repo.gsd("pause --uncommitted Work");
        match end {
            3 | 4 => {
                self.commit_on_side();
                self.land(&kept_files)
            }
            5 => {
                self.git("stash -q -u");
                Truth::Stashed
            }
            _ => {
                self.git("reset -q --hard");
                self.git("clean -fdq");
                self.unrelated_commit(&TEXT_FILES);
                Truth::Discarded
            }
        }
    }

    fn check_recovery(&self, context: &str) {
        if self.written.is_empty() {
            return;
        }
        self.repo.gsd("recover --to ../out");
        for (name, file) in &self.written {
            assert_eq!(&self.read(&format!("../out/{name}")), file, "{context}");
        }
    }
}

#[test]
fn no_verdict_is_false_and_few_need_confirming() {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    let (mut rows, mut to_confirm) = (0, 0);
    for seed in seeds(30) {
        let mut story = Story::new(seed);
        let truth = story.play();
        story.go_on();
        let report = story.repo.resume();
        let row = report.row("Work");
        let state = row["state"].as_str().unwrap();
        let context = format!("seed {seed}: {truth:?} after {:#?}\n{row:#}", story.told);
        let fitting: &[&str] = match truth {
            Truth::InHead => &["done"],
            Truth::Reverted => &["reverted"],
            Truth::Stashed => &["stashed"],
            Truth::OnBranch => &["elsewhere", "unverified"],
            // A deletion that was undone leaves nothing to bring back.
            Truth::Discarded if story.written.is_empty() => &["lost", "unverified"],
            Truth::Discarded => &["lost"],
        };
        assert!(state == "confirm" || fitting.contains(&state), "{context}");
        if truth == Truth::Discarded {
            story.check_recovery(&context);
        }
        rows += 1;
        to_confirm += usize::from(state == "confirm");
        *counts.entry(format!("{truth:?} {state}")).or_default() += 1;
    }
    println!("{counts:#?}");
    // One seed that is run by itself may well be such a row.
    assert!(to_confirm <= 1 || to_confirm * 10 <= rows, "{counts:#?}");
}

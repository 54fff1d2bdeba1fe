//! The steps that git takes. It may refuse any of them, which is then a step too.

use super::{LINKED, Story};

/// Few names, so that they get used again.
const BRANCHES: [&str; 4] = ["main", "red", "green", "blue"];

impl Story {
    fn any_branch(&mut self) -> &'static str {
        self.random.choice(BRANCHES).unwrap()
    }

    pub fn commit(&mut self) {
        self.attempt("git add -A");
        self.attempt("git commit -q --allow-empty --no-verify -m Work");
        self.note_ancestry();
    }

    pub fn discard(&mut self) {
        let ways: [&[&str]; 6] = [
            &["reset -q --hard"],
            &["reset -q --hard HEAD~1"],
            &["clean -qfdx"],
            &["reset -q --hard", "clean -qfd"],
            &["stash -q -u"],
            &["stash -q -u", "stash pop -q"],
        ];
        self.note_ancestry();
        for line in self.random.choice(ways).unwrap() {
            self.attempt(&format!("git {line}"));
        }
    }

    /// With whatever is uncommitted, if git allows that.
    pub fn switch(&mut self) {
        let branch = self.any_branch();
        self.note_ancestry();
        let inherited = self.ancestry_here().clone();
        if self.attempt(&format!("git switch -q -c {branch}")) {
            *self.ancestry_here() = inherited;
        } else if !self.attempt(&format!("git switch -q {branch}")) {
            self.commit();
            self.attempt(&format!("git switch -q {branch}"));
        }
    }

    pub fn merge(&mut self) {
        let branch = self.any_branch();
        self.merge_from(branch);
    }

    fn merge_from(&mut self, branch: &str) {
        self.commit();
        let options = ["", "", "--no-ff", "--squash", "-X ours", "-X theirs"];
        let options = self.random.choice(options).unwrap();
        if !self.attempt(&format!("git merge -q --no-edit {options} {branch}")) {
            // Or it is committed as git left it, markers and all.
            if let Some(side) = self
                .random
                .choice([Some("ours"), Some("theirs"), None])
                .unwrap()
            {
                self.attempt(&format!("git checkout --{side} .planning/HANDOFF.md"));
            }
        }
        self.commit();
    }

    pub fn rebase(&mut self) {
        self.commit();
        let branch = self.any_branch();
        let options = self.random.choice(["", "-X ours", "-X theirs"]).unwrap();
        if !self.attempt(&format!("git rebase -q {options} {branch}")) {
            self.checked_rows();
            self.attempt("git rebase --abort");
        }
    }

    pub fn rename_or_delete_branch(&mut self) {
        let (branch, old_name) = (self.any_branch(), self.branch());
        let clone = self.clone_here();
        if self.attempt(&format!("git branch -q -m {branch}")) {
            let items = self.ancestry[clone].remove(&old_name).unwrap_or_default();
            self.ancestry[clone].insert(branch.to_owned(), items);
        } else if self.attempt(&format!("git branch -q -D {branch}")) {
            self.ancestry[clone].remove(branch);
        }
    }

    pub fn add_worktree(&mut self) {
        self.place = 0;
        let branch = self.any_branch();
        if self.attempt(&format!("git worktree add -q ../linked -b {branch}"))
            || self.attempt(&format!("git worktree add -q ../linked {branch}"))
        {
            self.worktrees[LINKED] = Some(self.here().at("../linked"));
            self.place = LINKED;
            self.note_ancestry();
        }
    }

    pub fn remove_worktree(&mut self) {
        if self.worktrees[LINKED].take().is_some() {
            self.place = 0;
            self.attempt("git worktree remove --force ../linked");
        }
    }

    pub fn push(&mut self) {
        if self.random.bool() {
            self.commit();
        }
        self.attempt("git push -q --force origin HEAD");
        self.model.push(self.clone_here());
    }

    pub fn pull(&mut self) {
        self.attempt("git fetch -q origin");
        let fetched = self
            .here()
            .git("for-each-ref --format=%(refname) refs/remotes");
        let fetched: Vec<&str> = fetched.lines().collect();
        let branch = self.random.choice(fetched).unwrap();
        self.merge_from(branch);
    }
}

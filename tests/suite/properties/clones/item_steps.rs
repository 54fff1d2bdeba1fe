//! The steps that record and change items.

use super::Story;
use super::model::{is_open, words_in, words_of_row};
use crate::support::*;

const OPEN_STATUSES: [&str; 3] = ["blocking", "next", "deferred"];

struct OpenItem {
    number: usize,
    id: String,
    texts: Vec<String>,
}

impl Story {
    fn new_text(&mut self) -> String {
        let (item, text) = self.model.add(self.clone_here());
        self.ancestry_here().insert(item);
        text
    }

    /// Of any branch.
    fn any_open_item(&mut self) -> Option<OpenItem> {
        let mut rows = self.checked_rows();
        rows.retain(|row| is_open(row) && !words_of_row(row).is_empty());
        let row = self.random.choice(rows)?;
        let (numbers, texts): (Vec<usize>, Vec<String>) = words_of_row(&row).into_iter().unzip();
        Some(OpenItem {
            number: numbers[0],
            id: row["id"].as_str().unwrap().to_owned(),
            texts,
        })
    }

    pub fn add(&mut self) {
        let status = self.random.choice(OPEN_STATUSES).unwrap();
        let human = self.random.choice(["", "", "--human"]).unwrap();
        let text = self.new_text();
        self.write(&format!("add {status} {text} {human}"));
    }

    pub fn pause(&mut self) {
        let mut line = format!("pause --decision d{}", self.random.u32(..));
        if self.random.bool() {
            line += &format!(" --next {}", self.new_text());
        }
        if self.random.u8(..3) > 0 {
            line += " --commit";
        }
        self.write(&line);
    }

    pub fn edit(&mut self) {
        let Some(item) = self.any_open_item() else {
            return self.add();
        };
        let clone = self.clone_here();
        if self.random.bool() {
            let text = self.model.reword(clone, item.number, item.texts, false);
            self.write(&format!("edit {} --item {text}", item.id));
        } else {
            let status = self.random.choice(OPEN_STATUSES).unwrap();
            self.model.items[item.number].set_status(clone, status);
            self.write(&format!("edit {} --status {status}", item.id));
        }
    }

    pub fn close(&mut self) {
        let clone = self.clone_here();
        let Some(open) = self.any_open_item() else {
            return self.add();
        };
        let item = &mut self.model.items[open.number];
        if !item.is_certain(clone) {
            return;
        }
        item.advance(clone);
        if self.random.bool() {
            self.write(&format!("done {}", open.id));
        } else {
            item.dropped_as[clone] = Some(open.id.clone());
            self.write(&format!("drop {} --why no", open.id));
        }
    }

    pub fn reopen(&mut self) {
        let clone = self.clone_here();
        let mut items = self.model.items.iter_mut();
        let Some(item) =
            items.find(|item| item.dropped_as[clone].is_some() && !item.was_reopened())
        else {
            return self.close();
        };
        item.advance(clone);
        let id = item.dropped_as[clone].take().unwrap();
        self.write(&format!("edit {id} --status next"));
    }

    /// Rewords an item, or types a new one.
    pub fn edit_by_hand(&mut self) {
        let rows = self.checked_rows();
        let file = std::fs::read_to_string(self.here().path(HANDOFF)).unwrap_or_default();
        if !file.contains("in_flight:\n  - ")
            || file.contains("<<<<<<<")
            || rows.iter().any(|row| row["state"] == "damaged")
        {
            return self.pause();
        }
        let (old, new) = if self.random.bool() {
            let lines = file.lines().filter(|line| line.starts_with("    item: i"));
            let words: Vec<_> = lines.flat_map(words_in).collect();
            let Some((item, old)) = self.random.choice(words) else {
                return;
            };
            let new = self
                .model
                .reword(self.clone_here(), item, vec![old.clone()], true);
            (format!("item: {old}\n"), format!("item: {new}\n"))
        } else {
            // The filler keeps two typed items from looking like one that was corrected.
            let (text, filler) = (self.new_text(), self.random.u128(..));
            let new = format!("in_flight:\n  - {{status: next, item: {filler} {text}}}\n");
            ("in_flight:\n".to_owned(), new)
        };
        self.commands
            .push(format!("{}: type {new:?} over {old:?}", self.place));
        self.here().write(HANDOFF, file.replacen(&old, &new, 1));
    }

    /// Cuts out the first item, breaks the YAML, or overwrites everything.
    pub fn spoil_the_file(&mut self) {
        self.checked_rows();
        let Ok(text) = std::fs::read_to_string(self.here().path(HANDOFF)) else {
            return self.add();
        };
        let starts: Vec<usize> = text
            .match_indices("  - id:")
            .map(|(start, _)| start)
            .collect();
        let way = self.random.u8(..3);
        let spoilt = match (way, starts.as_slice()) {
            (0, &[first, second, ..]) => format!("{}{}", &text[..first], &text[second..]),
            (1, _) => text.replacen("status:", "status: [", 1),
            _ => "# Rewritten by hand\n".to_owned(),
        };
        self.commands
            .push(format!("{}: spoil the file in way {way}", self.place));
        self.here().write(HANDOFF, spoilt);
    }
}

//! What each of two clones must show, worked out from what was done and with no knowledge of how.
//!
//! Every text is a word of its own, such as `i3v7`: the seventh text in all, given to item 3. A clone
//! has met a text once it has made it, or `resume` has run while a file held it.

use serde_json::Value;
use std::collections::BTreeSet;

pub const CLONES: usize = 2;

struct Text {
    word: String,
    /// The texts that its author saw and replaced.
    replaces: Vec<String>,
    is_typed: bool,
    is_met: [bool; CLONES],
    /// It was made in the clone, or the other clone has pushed since making it.
    may_be_met: [bool; CLONES],
}

/// An item's stage is 0 when it is new, 1 when closed, 2 when reopened, and 3 when closed again.
#[derive(Default)]
pub struct ModelItem {
    texts: Vec<Text>,
    least_stage: [u8; CLONES],
    most_stage: [u8; CLONES],
    /// The last open status that each clone gave it.
    status: [Option<&'static str>; CLONES],
    /// The id under which a clone dropped it.
    pub dropped_as: [Option<String>; CLONES],
}

#[derive(Default)]
pub struct Model {
    pub items: Vec<ModelItem>,
    texts_made: usize,
}

/// The words of this kind in a text, each with the number of its item.
pub fn words_in(text: &str) -> Vec<(usize, String)> {
    let item_of = |word: &str| {
        let (item, version) = word.strip_prefix('i')?.split_once('v')?;
        version.parse::<usize>().ok()?;
        Some((item.parse().ok()?, word.to_owned()))
    };
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter_map(item_of).collect()
}

pub fn words_of_row(row: &Value) -> Vec<(usize, String)> {
    if row["found"] == true {
        return Vec::new();
    }
    words_in(row["item"].as_str().unwrap())
}

pub fn is_open(row: &Value) -> bool {
    row["priority"] != "done" && !row["status"].as_str().unwrap().starts_with("Done on")
}

impl Model {
    /// Returns its number and its text.
    pub fn add(&mut self, clone: usize) -> (usize, String) {
        self.items.push(ModelItem::default());
        let item = self.items.len() - 1;
        (item, self.reword(clone, item, Vec::new(), false))
    }

    pub fn reword(
        &mut self,
        clone: usize,
        item: usize,
        replaces: Vec<String>,
        is_typed: bool,
    ) -> String {
        self.texts_made += 1;
        let word = format!("i{item}v{}", self.texts_made);
        let is_here = [clone == 0, clone == 1];
        self.items[item].texts.push(Text {
            word: word.clone(),
            replaces,
            is_typed,
            is_met: is_here,
            may_be_met: is_here,
        });
        word
    }

    pub fn push(&mut self, clone: usize) {
        let other = 1 - clone;
        for item in &mut self.items {
            item.most_stage[other] = item.most_stage[other].max(item.most_stage[clone]);
            for text in &mut item.texts {
                text.may_be_met[other] |= text.may_be_met[clone];
            }
        }
    }

    /// `files` is the handoff and its history, as `resume` found them.
    pub fn check(&mut self, clone: usize, files: &str, rows: &[Value]) -> Result<(), String> {
        let mut met = words_in(files);
        met.extend(rows.iter().flat_map(words_of_row));
        for (number, item) in self.items.iter_mut().enumerate() {
            for text in &mut item.texts {
                text.is_met[clone] |= met.contains(&(number, text.word.clone()));
            }
            let is_its_row = |row: &&Value| words_of_row(row).iter().any(|(of, _)| *of == number);
            let own_rows: Vec<&Value> = rows.iter().filter(is_its_row).collect();
            item.check(clone, &own_rows)
                .map_err(|fault| format!("item {number} {fault}"))?;
        }
        Ok(())
    }
}

impl ModelItem {
    /// Whether the model can tell which stage the clone has reached.
    pub fn is_certain(&self, clone: usize) -> bool {
        self.most_stage[clone] - self.least_stage[clone] < 2
    }

    pub fn was_reopened(&self) -> bool {
        self.most_stage.iter().any(|stage| *stage >= 2)
    }

    /// Closes it if it is open, and reopens it if it is closed.
    pub fn advance(&mut self, clone: usize) {
        self.least_stage[clone] += 1;
        self.most_stage[clone] = self.most_stage[clone].max(self.least_stage[clone]);
        self.status = [None; CLONES];
    }

    pub fn set_status(&mut self, clone: usize, status: &'static str) {
        self.status[clone] = Some(status);
    }

    fn check(&mut self, clone: usize, rows: &[&Value]) -> Result<(), String> {
        if !self.texts.iter().any(|text| text.is_met[clone]) {
            return Ok(());
        }
        if rows.len() > 1 {
            return Err("has two rows".into());
        }
        let open_row = rows.first().filter(|row| is_open(row));
        if self.least_stage[clone].is_multiple_of(2) != open_row.is_some() {
            self.least_stage[clone] += 1;
        }
        if self.least_stage[clone] > self.most_stage[clone] {
            return Err(if open_row.is_some() {
                "has come back"
            } else {
                "is lost"
            }
            .into());
        }
        match open_row {
            Some(row) => self
                .check_texts(clone, row)
                .and(self.check_status(clone, row)),
            None => Ok(()),
        }
    }

    fn check_texts(&self, clone: usize, row: &Value) -> Result<(), String> {
        let shown: BTreeSet<String> = words_of_row(row)
            .into_iter()
            .map(|(_, word)| word)
            .collect();
        for (index, text) in self
            .texts
            .iter()
            .enumerate()
            .filter(|(_, text)| text.is_met[clone])
        {
            let word = &text.word;
            let mut later = self.texts[index + 1..].iter();
            if shown.contains(word) {
                if later.any(|edit| edit.is_met[clone] && edit.replaces.contains(word)) {
                    return Err(format!("shows {word}, which was replaced"));
                }
                continue;
            }
            // Typing a text also replaces what was typed before it and never written.
            let may_replace =
                |edit: &Text| edit.replaces.contains(word) || (edit.is_typed && text.is_typed);
            if !later.any(|edit| edit.may_be_met[clone] && may_replace(edit)) {
                return Err(format!("has lost the text {word}"));
            }
        }
        Ok(())
    }

    /// Where both clones have set it, either may stand.
    fn check_status(&self, clone: usize, row: &Value) -> Result<(), String> {
        let (Some(status), None, 0) = (
            self.status[clone],
            self.status[1 - clone],
            self.most_stage[clone],
        ) else {
            return Ok(());
        };
        let is_folded = row["status"].as_str().unwrap().starts_with("On ");
        let is_shown = match is_folded {
            true => row["status"].as_str().unwrap().ends_with(status),
            false => row["priority"] == status,
        };
        if is_shown {
            Ok(())
        } else {
            Err(format!("is no longer {status}"))
        }
    }
}

//! Goes down ROADMAP.md, and notes each mention of a phase with the part of the file that it is in.

use super::mention::{self, Columns, LineKind, Mention};
use super::{Present, Unread};
use crate::base::evidence::Evidence;
use crate::base::phrases::Phrases;
use crate::formats::frontmatter::Keys;
use crate::formats::markdown::{self, Line, Outline};
use crate::formats::wording::clauses;
use crate::planning::source::Source;
use crate::planning::words;

/// It takes this many lines such as `Step 1: Name` to make a list of phases.
const MIN_NUMBERED_TITLES: usize = 2;
/// A longer word in capitals is a word, and no id such as `IV`.
const MAX_LETTER_ID_LENGTH: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Live,
    /// A backlog, or plans for the future.
    PutOff,
    Shipped,
    /// Folded away with no word on why. That is how shipped milestones are kept, so it counts as
    /// one unless it holds an unticked phase.
    Folded,
}

/// What is under one heading, or within one `<details>`.
#[derive(Clone)]
pub(super) struct Region {
    pub standing: Standing,
    /// Its title, or one above it, names the milestone in progress.
    pub is_current: bool,
    /// Its title holds a number, as a milestone's does.
    pub is_numbered: bool,
    /// `None` for a fold.
    level: Option<usize>,
    parent: usize,
}

pub(super) struct Found {
    pub mention: Mention,
    pub line: Evidence,
    /// An index into the regions.
    pub region: usize,
    /// Its row names the milestone in progress, or its region does.
    pub is_current: bool,
}

pub(super) struct Scan {
    pub found: Vec<Found>,
    /// The first is the whole file.
    pub regions: Vec<Region>,
    open_region: usize,
    /// Set from the head of a table of phases until the table ends.
    columns: Option<Columns>,
    /// What follows "Phase" where that is surely an id, and could not be read.
    odd_ids: Vec<String>,
    numbered_titles: usize,
}

pub(super) fn run(source: &Source, present: &Present) -> Scan {
    let whole_file = Region {
        standing: Standing::Live,
        is_current: false,
        is_numbered: false,
        level: Some(0),
        parent: 0,
    };
    let mut scan = Scan {
        found: Vec::new(),
        regions: vec![whole_file],
        open_region: 0,
        columns: None,
        odd_ids: Vec::new(),
        numbered_titles: 0,
    };
    for line in Outline::of(&source.text, Keys::of(&source.text).span.end).lines() {
        scan.follow_folds(line.text, present);
        let Some(mention) = scan.mention_on(&line, present) else {
            scan.note_unread(&line);
            continue;
        };
        if mention.kind == LineKind::Checkbox && !mention.is_complete && !mention.is_deferred {
            scan.unfold();
        }
        let is_current =
            scan.regions[scan.open_region].is_current || scan.is_current_row(&line, present);
        scan.found.push(Found {
            mention,
            line: source.cite(&line),
            region: scan.open_region,
            is_current,
        });
    }
    scan
}

impl Scan {
    /// Never `Folded`.
    pub fn standing(&self, region: usize) -> Standing {
        match self.regions[region].standing {
            Standing::Folded => Standing::Shipped,
            other => other,
        }
    }

    pub fn has_shipped_milestones(&self) -> bool {
        (0..self.regions.len()).any(|region| self.standing(region) == Standing::Shipped)
    }

    pub fn unread(&self) -> Unread {
        if !self.odd_ids.is_empty() {
            return Unread::Ids(self.odd_ids.clone());
        }
        if self.found.is_empty() && self.numbered_titles >= MIN_NUMBERED_TITLES {
            return Unread::Everything;
        }
        Unread::Nothing
    }

    fn open(&mut self, level: Option<usize>) {
        let parent = self.open_region;
        self.regions.push(Region {
            level,
            parent,
            is_numbered: false,
            ..self.regions[parent].clone()
        });
        self.open_region = self.regions.len() - 1;
    }

    /// The innermost `<details>` that is open.
    fn open_fold(&self) -> Option<usize> {
        let mut index = self.open_region;
        while index != 0 {
            if self.regions[index].level.is_none() {
                return Some(index);
            }
            index = self.regions[index].parent;
        }
        None
    }

    fn follow_folds(&mut self, line: &str, present: &Present) {
        if !line.contains('<') {
            return;
        }
        let tags = line.trim().to_ascii_lowercase();
        if tags.starts_with("<details") {
            self.open(None);
            let region = &mut self.regions[self.open_region];
            if region.standing == Standing::Live
                && !region.is_current
                && !tags.starts_with("<details open")
            {
                region.standing = Standing::Folded;
            }
        }
        let Some(fold) = self.open_fold() else {
            return;
        };
        if tags.contains("<summary") {
            self.read_title(fold, line, present);
        }
        if tags.contains("</details>") {
            self.open_region = self.regions[fold].parent;
        }
    }

    /// The fold that is open holds work to do, and so has not shipped unless it says so.
    fn unfold(&mut self) {
        let Some(fold) = self.open_fold() else {
            return;
        };
        for region in &mut self.regions[fold..] {
            if region.standing == Standing::Folded {
                region.standing = Standing::Live;
            }
        }
    }

    fn read_title(&mut self, index: usize, title: &str, present: &Present) {
        let region = &mut self.regions[index];
        let phrases = Phrases::of(title);
        let names_current = present.milestone.is_some_and(|name| names(title, name));
        let is_fold = region.level.is_none();
        let is_done = title.contains(words::TICKS) || phrases.has(words::CELL_COMPLETE);
        let is_put_off = |clause| Phrases::of(clause).starts_with(words::SECTION_PUT_OFF);
        region.is_numbered = title.contains(|c: char| c.is_ascii_digit());
        if phrases.has(words::MILESTONE_CLOSED) && !phrases.has(words::NOT_CLOSED_YET) {
            region.standing = Standing::Shipped;
        } else if names_current
            || title.contains(words::MILESTONE_CURRENT_MARKS)
            || phrases.has(words::MILESTONE_CURRENT)
        {
            region.standing = Standing::Live;
            region.is_current = names_current;
        } else if is_fold && is_done {
            region.standing = Standing::Shipped;
        } else if clauses(title.trim_start().trim_start_matches("<summary>")).any(is_put_off) {
            region.standing = Standing::PutOff;
        }
    }

    fn mention_on(&mut self, line: &Line, present: &Present) -> Option<Mention> {
        if let Some(row) = line.table_row() {
            if let Some(columns) = Columns::of(&row.cells) {
                self.columns = Some(columns);
                return None;
            }
            return self.columns.as_ref()?.read(&row.cells);
        }
        if let Some(title) = line.heading() {
            self.columns = None;
            let level = line.text.bytes().take_while(|byte| *byte == b'#').count();
            let mention = Mention::in_title(title, LineKind::Heading);
            self.close_headings(level);
            // The file's own title speaks for no phase in particular.
            if mention.is_none() && (level > 1 || self.regions.len() > 1) {
                self.open(Some(level));
                self.read_title(self.open_region, title, present);
            }
            return mention;
        }
        if let Some(entry) = markdown::bullet(line.text) {
            return Mention::in_bullet(entry);
        }
        if line.text.starts_with("**") {
            return Mention::in_title(line.text, LineKind::Aside);
        }
        None
    }

    fn close_headings(&mut self, level: usize) {
        while self.regions[self.open_region]
            .level
            .is_some_and(|open| open >= level)
        {
            self.open_region = self.regions[self.open_region].parent;
        }
    }

    fn is_current_row(&self, line: &Line, present: &Present) -> bool {
        let column = self.columns.as_ref().and_then(|columns| columns.milestone);
        match (line.table_row(), column, present.milestone) {
            (Some(row), Some(column), Some(name)) => {
                row.cells.get(column).is_some_and(|cell| names(cell, name))
            }
            _ => false,
        }
    }

    /// Looks at a heading or an unticked box that named no phase.
    fn note_unread(&mut self, line: &Line) {
        let title = match (line.heading(), line.checkbox()) {
            (Some(title), _) => title,
            (_, Some(checkbox)) if !checkbox.is_ticked => checkbox.text,
            _ => return,
        };
        let Some((label, _)) = title.split_once([':', '：']) else {
            return;
        };
        if self.standing(self.open_region) != Standing::Live {
            return;
        }
        let label = label.trim_matches(['*', ' ']);
        if let Some(id) = mention::after_mark(label) {
            let is_sure = line.heading().is_none() || looks_like_an_id(id);
            let is_known = self.odd_ids.iter().any(|known| known == label);
            if is_sure && !id.is_empty() && !id.contains(' ') && !is_known {
                self.odd_ids.push(label.to_owned());
            }
        } else if is_numbered_label(label) {
            self.numbered_titles += 1;
        }
    }
}

/// Whether a title holds `v1.1` as a word, and not only `v1.10`.
fn names(title: &str, milestone: &str) -> bool {
    let mut words = title.split(|c: char| !c.is_alphanumeric() && !".-_".contains(c));
    words.any(|word| word.eq_ignore_ascii_case(milestone))
}

/// `IV` and `auth-rework`, but not `Details` or `TBD`.
fn looks_like_an_id(word: &str) -> bool {
    let is_letter_id =
        word.len() <= MAX_LETTER_ID_LENGTH && word.bytes().all(|byte| byte.is_ascii_uppercase());
    (is_letter_id && word != "TBD") || word.contains(|c: char| c.is_ascii_digit() || c == '-')
}

/// `Step 3`, in any language.
fn is_numbered_label(label: &str) -> bool {
    let label = Phrases::of(label);
    let has_number = label
        .words()
        .any(|word| word.contains(char::is_numeric) && !word.starts_with('v'));
    has_number && label.words().count() <= 2 && !label.starts_with(&["milestone"])
}

//! What one line of ROADMAP.md says about a phase.

use super::is_complete;
use crate::base::phrases::Phrases;
use crate::base::text;
use crate::formats::phase_id::{PhaseId, after_phase_mark, is_phase_word};
use crate::formats::wording::clauses;
use crate::planning::entry::is_struck_through;
use crate::planning::words;

/// What stands between an id and its name.
const SEPARATORS: [char; 8] = [':', '：', '—', '–', '-', '·', '.', '|'];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LineKind {
    Checkbox,
    Heading,
    /// A row of a table that has a status column.
    Row,
    /// A plain bullet, a bold line or another table's row. These count only where a roadmap lists
    /// its phases in no other way.
    Aside,
}

pub(super) struct Mention {
    pub id: PhaseId,
    pub name: String,
    pub kind: LineKind,
    /// It is `Phase 3: Name`, and no sentence such as `Phase 3 is tested`.
    pub is_title: bool,
    pub is_complete: bool,
    pub is_deferred: bool,
}

/// What follows the word "Phase" or a bracketed code, whatever marks come before that.
pub(super) fn after_mark(line: &str) -> Option<&str> {
    let title = line.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '[');
    after_phase_mark(title)
        .or_else(|| after_phase_mark(title.trim_start_matches(['[', ']', ' ', '*'])))
}

impl Mention {
    /// Reads `Phase 3: Name - text`, with any tick, strikethrough or remark.
    pub fn in_title(title: &str, kind: LineKind) -> Option<Self> {
        let mut mention = Self::numbered(after_mark(title)?, kind)?;
        let says_complete = title.contains(words::TICKS)
            || title.contains("[x]")
            || has_remark(title, words::CELL_COMPLETE);
        mention.is_complete = says_complete && !Phrases::of(title).has(words::CELL_NOT_YET);
        let is_struck = is_struck_through(title) || title.contains(": ~~");
        mention.is_deferred =
            (is_struck && !says_complete) || has_remark(title, words::PHASE_PUT_OFF);
        Some(mention)
    }

    /// Reads a bullet's text. Its box may hold any mark, as in `[~]`, or be a bare tick.
    pub fn in_bullet(entry: &str) -> Option<Self> {
        let (mark, title) = match split_box(entry) {
            Some(boxed) => boxed,
            None if entry.starts_with(words::TICKS) => ('x', entry),
            None => return Self::in_title(entry, LineKind::Aside),
        };
        let mut mention = Self::in_title(title, LineKind::Checkbox)?;
        mention.is_complete = matches!(mark, 'x' | 'X') || words::TICKS.contains(&mark);
        Some(mention)
    }

    /// Reads `3. Name`.
    fn numbered(text: &str, kind: LineKind) -> Option<Self> {
        let (id, _, rest) = PhaseId::split(text)?;
        let rest = rest.trim_start_matches(['*', '~', ' ']);
        Some(Self {
            id,
            name: name_in(rest),
            kind,
            is_title: rest.is_empty() || rest.starts_with(SEPARATORS) || rest.starts_with('('),
            is_complete: false,
            is_deferred: false,
        })
    }
}

fn split_box(entry: &str) -> Option<(char, &str)> {
    let mut inside = entry.strip_prefix('[')?.chars();
    let mark = inside.next()?;
    Some((mark, inside.as_str().strip_prefix(']')?.trim_start()))
}

/// The `Name` of `: Name** - text`.
fn name_in(after_id: &str) -> String {
    let mut name = after_id.trim_start_matches(|c| SEPARATORS.contains(&c) || "* ".contains(c));
    for ending in ["**", " - ", "]("] {
        name = name.split_once(ending).map_or(name, |(before, _)| before);
    }
    text::unmarked(name.replace("~~", "").trim_end_matches(words::TICKS))
}

/// `Name (Deferred to v2)` and `Name — COMPLETE`, but not `Name - Complete the form`.
fn has_remark(title: &str, verdicts: &[&str]) -> bool {
    // The first two clauses are the id and the name.
    clauses(title).skip(2).any(|clause| {
        let clause = Phrases::of(clause);
        let next = clause.words().nth(1);
        let ends_there = next.is_none_or(|word| {
            ["to", "by", "until"].contains(&word) || word.starts_with(char::is_numeric)
        });
        clause.starts_with(verdicts) && ends_there
    })
}

/// Where a table of phases keeps what.
pub(super) struct Columns {
    id: usize,
    name: Option<usize>,
    status: Option<usize>,
    pub milestone: Option<usize>,
}

impl Columns {
    /// `None` unless these are the titles of a table of phases.
    pub fn of(titles: &[&str]) -> Option<Self> {
        let titles: Vec<String> = titles
            .iter()
            .map(|title| text::unmarked(title).to_lowercase())
            .collect();
        let find = |names: &[&str]| {
            titles
                .iter()
                .position(|title| names.contains(&title.as_str()))
        };
        let phase = titles
            .iter()
            .position(|title| is_phase_word(title.trim_end_matches([' ', '#'])))?;
        let (id, name) = match (phase, titles[0].as_str()) {
            (0, _) | (1, "milestone") => (phase, find(&["name", "title"])),
            (1, "#" | "no" | "no.") => (0, Some(phase)),
            _ => return None,
        };
        Some(Self {
            id,
            name,
            status: find(&["status", "state", "estado"]),
            milestone: find(&["milestone"]),
        })
    }

    pub fn read(&self, cells: &[&str]) -> Option<Mention> {
        let title = cells.get(self.id)?;
        let bare = title.trim_start_matches(|c: char| !c.is_alphanumeric());
        let mut mention = Mention::numbered(after_mark(title).unwrap_or(bare), LineKind::Aside)?;
        if let Some(name) = self.name.and_then(|column| cells.get(column)) {
            mention.name = text::unmarked(name);
        }
        mention.is_deferred = is_struck_through(title);
        if let Some(column) = self.status {
            let status = cells.get(column)?;
            mention.kind = LineKind::Row;
            mention.is_complete = is_complete(status);
            mention.is_deferred |= Phrases::of(status).has(words::PHASE_PUT_OFF);
        }
        Some(mention)
    }
}

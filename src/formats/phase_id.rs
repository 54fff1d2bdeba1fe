//! Phase ids: `03`, `12A`, `02.1`, `2-01`, `B7`.
//!
//! Folders pad them and prose does not, so they compare by number: `02.1` is `2.1`, and comes
//! before `2.10`.

use std::fmt::{self, Display};

/// Upstream parks its backlog in the phases 999.x.
const BACKLOG: u32 = 999;
/// A number from here on is a year, as in `2026-01-02`.
const FIRST_YEAR: u32 = 1900;
/// Only this many digits after a hyphen continue an id, so `14-2026-photos` is phase 14.
const DIGITS_AFTER_HYPHEN: usize = 2;
/// What a phase is called, in lower case.
const PHASE_WORDS: &[&str] = &[
    "phase",
    "fase",
    "faza",
    "étape",
    "etapa",
    "фаза",
    "этап",
    "阶段",
    "階段",
    "フェーズ",
];

/// What joins a part to the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Joint {
    /// It is the first part.
    Start,
    /// A phase within a milestone: `2-01`.
    Hyphen,
    /// An inserted phase: `2.1`.
    Dot,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    number: u32,
    /// In upper case.
    letter: Option<char>,
    joint: Joint,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PhaseId {
    /// The `B` of `B7`.
    track: Option<char>,
    /// At least one.
    parts: Vec<Part>,
}

/// A plan's number within its phase: 2 for `02` and for `03-02`.
pub(crate) fn plan_number(id: &str) -> Option<u32> {
    id.rsplit('-').next()?.parse().ok()
}

/// What follows the mark of a phase: the `03-feed` of `phase-03-feed`, `Phase 03-feed` and
/// `[CK.02] 03-feed`. `None` if the text does not open with one.
pub(crate) fn after_phase_mark(text: &str) -> Option<&str> {
    let Some((tag, rest)) = split_bracket_tag(text) else {
        return after_phase_word(text);
    };
    let is_milestone_code = tag.starts_with(|c: char| c.is_ascii_uppercase()) && tag.contains('.');
    match after_phase_word(rest) {
        None if is_milestone_code => Some(rest),
        after_word => after_word,
    }
}

fn split_bracket_tag(text: &str) -> Option<(&str, &str)> {
    let (tag, rest) = text.strip_prefix('[')?.split_once(']')?;
    Some((tag, rest.trim_start()))
}

fn after_phase_word(text: &str) -> Option<&str> {
    let word_length = text.find(|c: char| !c.is_alphabetic())?;
    let (word, rest) = text.split_at(word_length);
    if !is_phase_word(word) {
        return None;
    }
    Some(rest.trim_start_matches([' ', '\u{a0}', '-', '_', '#']))
}

pub(crate) fn is_phase_word(word: &str) -> bool {
    PHASE_WORDS.contains(&word.to_lowercase().as_str())
}

impl PhaseId {
    /// The id at the start of a text or a folder's name, and the way it is spelt there.
    pub fn leading(text: &str) -> Option<(Self, &str)> {
        let (id, spelling, _) = Self::split(text)?;
        Some((id, spelling))
    }

    /// The id at the start of a text, its spelling, and the text after it.
    pub fn split(text: &str) -> Option<(Self, &str, &str)> {
        let text = after_phase_mark(text).unwrap_or(text);
        Self::numbered(without_project_code(text)).or_else(|| Self::on_a_track(text))
    }

    fn numbered(text: &str) -> Option<(Self, &str, &str)> {
        let (parts, rest) = read_parts(text.strip_prefix('v').unwrap_or(text))?;
        // `v1.6` is a milestone, and `v1.6-02` a phase of it.
        let is_milestone =
            text.starts_with('v') && !parts.iter().any(|part| part.joint == Joint::Hyphen);
        let is_date = parts[0].number >= FIRST_YEAR;
        let is_word = rest.starts_with(|c: char| c.is_ascii_alphabetic());
        if is_milestone || is_date || is_word {
            return None;
        }
        let spelling = &text[..text.len() - rest.len()];
        Some((Self { track: None, parts }, spelling, rest))
    }

    /// `B7` and `P0.3`, but neither the milestone `V2` nor the word `E2E`.
    fn on_a_track(text: &str) -> Option<(Self, &str, &str)> {
        let track = text.chars().next()?;
        if !track.is_ascii_uppercase() || track == 'V' {
            return None;
        }
        let (mut id, _, rest) = Self::numbered(&text[1..])?;
        if id.parts[0].letter.is_some() {
            return None;
        }
        id.track = Some(track);
        Some((id, &text[..text.len() - rest.len()], rest))
    }

    /// Folders are often all in lower case, so `b7-pay` is phase B7.
    pub fn of_folder(name: &str) -> Option<Self> {
        Self::parse(name).or_else(|| {
            let (id, ..) = Self::on_a_track(&name.to_ascii_uppercase())?;
            Some(id)
        })
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::leading(text).map(|(id, _)| id)
    }

    /// Every `Phase N` in a text.
    pub fn named_in(text: &str) -> Vec<Self> {
        let lower = text.to_ascii_lowercase();
        let mut ids = Vec::new();
        for (offset, word) in lower.match_indices("phase") {
            let is_inside_a_word = lower[..offset].ends_with(char::is_alphanumeric);
            if !is_inside_a_word {
                let after = &text[offset + word.len()..];
                ids.extend(Self::parse(after.trim_start_matches([' ', '-', '#'])));
            }
        }
        ids
    }

    pub fn is_backlog(&self) -> bool {
        self.parts[0].number == BACKLOG
    }
}

/// The parts at the start of a text, and what follows them.
fn read_parts(text: &str) -> Option<(Vec<Part>, &str)> {
    let (first, mut rest) = read_part(text, Joint::Start)?;
    let mut parts = vec![first];
    while let Some((joint, after_joint)) = read_joint(rest) {
        let (part, after_part) = read_part(after_joint, joint)?;
        parts.push(part);
        rest = after_part;
    }
    Some((parts, rest))
}

fn read_part(text: &str, joint: Joint) -> Option<(Part, &str)> {
    let (digits, rest) = split_digits(text);
    let (letter, rest) = split_lone_letter(rest);
    let part = Part {
        number: digits.parse().ok()?,
        letter,
        joint,
    };
    Some((part, rest))
}

/// The joint at the start of a text, if another part follows it.
fn read_joint(text: &str) -> Option<(Joint, &str)> {
    let (mark, rest) = text.split_at_checked(1)?;
    let (digits, after_digits) = split_digits(rest);
    let is_word = after_digits.starts_with(char::is_alphabetic);
    match mark {
        "." if !digits.is_empty() => Some((Joint::Dot, rest)),
        "-" if digits.len() == DIGITS_AFTER_HYPHEN && !is_word => Some((Joint::Hyphen, rest)),
        _ => None,
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Takes the `A` of `A-feed`, but not of `Auth`. A capital that ends the id may follow a hyphen.
fn split_lone_letter(text: &str) -> (Option<char>, &str) {
    if let [b'-', letter @ b'A'..=b'Z'] | [b'-', letter @ b'A'..=b'Z', b':', ..] = text.as_bytes() {
        return (Some(char::from(*letter)), &text["-A".len()..]);
    }
    let mut chars = text.chars();
    if let Some(letter) = chars.next()
        && letter.is_ascii_alphabetic()
        && !chars.as_str().starts_with(char::is_alphanumeric)
    {
        return (Some(letter.to_ascii_uppercase()), chars.as_str());
    }
    (None, text)
}

/// `CK-03-feed` and `CK.02-03-feed` are both `03-feed`.
fn without_project_code(text: &str) -> &str {
    if !text.starts_with(|c: char| c.is_ascii_uppercase()) {
        return text;
    }
    let fits_a_code = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
    let mut rest = text.trim_start_matches(fits_a_code);
    if let Some(milestone) = rest.strip_prefix('.') {
        (_, rest) = split_digits(milestone);
    }
    rest.strip_prefix('-').unwrap_or(text)
}

impl Display for PhaseId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(track) = self.track {
            write!(out, "{track}")?;
        }
        for part in &self.parts {
            match part.joint {
                Joint::Start => write!(out, "{}", part.number)?,
                Joint::Hyphen => write!(out, "-{:02}", part.number)?,
                Joint::Dot => write!(out, ".{}", part.number)?,
            }
            if let Some(letter) = part.letter {
                write!(out, "{letter}")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_shown_unpadded_and_keeps_its_spelling() {
        for (text, shown, spelling) in [
            ("03-feed", "3", "03"),
            ("12a: Name", "12A", "12a"),
            ("02.1.3.", "2.1.3", "02.1.3"),
            ("02-01-feed", "2-01", "02-01"),
            ("14-2026-photos", "14", "14"),
            ("05-10x-speed", "5", "05"),
            ("CK-03-feed", "3", "03"),
            ("CK.02-03-feed", "3", "03"),
            ("v1.6-02", "1.6-02", "v1.6-02"),
            ("4（完成）", "4", "4"),
            ("B7-pay", "B7", "B7"),
            ("P0.3: Pay", "P0.3", "P0.3"),
            ("12-A", "12A", "12-A"),
            ("phase-03-x", "3", "03"),
            ("phase3_x", "3", "3"),
            ("Fase 8.5", "8.5", "8.5"),
            ("[CK.02] 01: Core", "1", "01"),
            ("[v2] Phase 4", "4", "4"),
        ] {
            let (id, spelt) = PhaseId::leading(text).unwrap();
            assert_eq!((id.to_string().as_str(), spelt), (shown, spelling));
        }
    }

    #[test]
    fn milestones_dates_and_words_are_no_ids() {
        for text in [
            "",
            "feed",
            "v1.6",
            "2026-01-02",
            "2nd",
            "V2",
            "E2E",
            "s3",
            "[x] 3",
            "phases 3",
            "1.99999999999",
        ] {
            assert_eq!(PhaseId::parse(text), None, "{text}");
        }
    }

    #[test]
    fn ids_sort_by_number() {
        let ids = ["2", "2-01", "02.1", "2.2", "2.10", "2A", "10"];
        assert!(ids.map(|id| PhaseId::parse(id).unwrap()).is_sorted());
        assert_eq!(PhaseId::parse("02.1"), PhaseId::parse("2.01"));
        assert!(PhaseId::parse("999.1").unwrap().is_backlog());
    }

    #[test]
    fn phases_are_found_in_prose() {
        let named = PhaseId::named_in("Phase 3, PHASE-04.1, phase #5, subphase 6, phases 7");
        let shown: Vec<String> = named.iter().map(PhaseId::to_string).collect();
        assert_eq!(shown, ["3", "4.1", "5"]);
    }

    #[test]
    fn a_plans_number_is_its_last_part() {
        assert_eq!(plan_number("03-02"), Some(2));
        assert_eq!(plan_number("02"), Some(2));
        assert_eq!(plan_number("03-feed"), None);
    }

    #[test]
    fn a_folder_may_spell_a_track_in_lower_case() {
        assert_eq!(PhaseId::of_folder("b7-pay"), PhaseId::parse("B07"));
        assert_eq!(PhaseId::of_folder("v1.7-cleanup"), None);
    }
}

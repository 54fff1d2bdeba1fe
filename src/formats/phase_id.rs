//! Phase ids: `03`, `12A`, `02.1`, `2-01`. Folders pad them and prose does not, so they compare by number.

use std::fmt::{self, Display};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    number: u32,
    letter: Option<char>,
    /// `.` for an inserted phase, `-` for a phase within a milestone.
    joint: Option<char>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PhaseId(Vec<Part>);

/// A plan's number within its phase: 2 for `02` and for `03-02`.
pub(crate) fn plan_number(id: &str) -> Option<u32> {
    id.rsplit('-').next()?.parse().ok()
}

impl PhaseId {
    /// The id at the start of a text or a folder's name, and the way it is spelt there.
    pub fn leading(text: &str) -> Option<(Self, &str)> {
        let start = without_project_code(text);
        let versioned = start.strip_prefix('v');
        let (mut rest, mut joint, mut parts) = (versioned.unwrap_or(start), None, Vec::new());
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        loop {
            let (number, tail) = rest.split_at(digits(rest));
            let letter = tail.chars().next().filter(|c| {
                c.is_ascii_alphabetic() && !tail[1..].starts_with(char::is_alphanumeric)
            });
            parts.push(Part {
                number: number.parse().ok()?,
                letter: letter.map(|c| c.to_ascii_uppercase()),
                joint,
            });
            rest = &tail[usize::from(letter.is_some())..];
            joint = match rest.as_bytes() {
                [b'.', b'0'..=b'9', ..] => Some('.'),
                [b'-', ..]
                    if digits(&rest[1..]) == 2 && !rest[3..].starts_with(char::is_alphabetic) =>
                {
                    Some('-')
                }
                _ => break,
            };
            rest = &rest[1..];
        }
        // `v1.6` is a milestone, `v1.6-02` a phase of it, and `2026-01-02` a date.
        let is_phase = versioned.is_none_or(|_| parts.iter().any(|part| part.joint == Some('-')))
            && parts[0].number < 1900;
        (is_phase && !rest.starts_with(|c: char| c.is_ascii_alphabetic()))
            .then(|| (Self(parts), &start[..start.len() - rest.len()]))
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::leading(text).map(|(id, _)| id)
    }

    /// Every `Phase N` in a text.
    pub fn named_in(text: &str) -> Vec<Self> {
        let lower = text.to_ascii_lowercase();
        let mentions = lower
            .match_indices("phase")
            .filter(|(at, _)| !lower[..*at].ends_with(char::is_alphanumeric));
        mentions
            .filter_map(|(at, word)| {
                Self::parse(text[at + word.len()..].trim_start_matches([' ', '-', '#']))
            })
            .collect()
    }

    pub fn is_backlog(&self) -> bool {
        self.0[0].number == 999
    }
}

/// `CK-03-feed` and `CK.02-03-feed` are both phase 03.
fn without_project_code(text: &str) -> &str {
    let after_code =
        text.trim_start_matches(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    let bare = match after_code.strip_prefix('.') {
        Some(milestone) => milestone.trim_start_matches(|c: char| c.is_ascii_digit()),
        None => after_code,
    };
    bare.strip_prefix('-')
        .filter(|_| text.starts_with(|c: char| c.is_ascii_uppercase()))
        .unwrap_or(text)
}

impl Display for PhaseId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(
            |Part {
                 number,
                 letter,
                 joint,
             }| {
                let width = if *joint == Some('-') { 2 } else { 1 };
                write!(
                    out,
                    "{}{number:0width$}{}",
                    String::from_iter(*joint),
                    String::from_iter(*letter)
                )
            },
        )
    }
}

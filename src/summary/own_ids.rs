//! Which phase and plan a SUMMARY is about, to tell its own work from that of others.

use super::lexicon::Tag::*;
use super::text::{Token, Tokens};
use crate::base::paths;
use crate::formats::frontmatter::Keys;
use crate::formats::phase_id::plan_number;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct OwnIds {
    phase: Option<u32>,
    plan: Option<u32>,
}

impl OwnIds {
    /// From the frontmatter, or else from a name such as `03-02-SUMMARY.md`.
    pub fn of(path: &str, keys: &Keys) -> Self {
        let parts: Vec<&str> = paths::file_name(path).split('-').collect();
        let (phase, plan) = match parts[..] {
            [phase, plan, _, ..] => (Some(phase), Some(plan)),
            _ => (None, None),
        };
        Self {
            phase: keys.value("phase").or(phase).and_then(leading_number),
            plan: keys.value("plan").or(plan).and_then(plan_number),
        }
    }

    /// Whether the tokens name another plan or phase. Where the SUMMARY's own is not known, one
    /// that is given as a place is taken for another: "in Phase 5".
    pub fn is_other_in(self, tokens: &[Token]) -> bool {
        (0..tokens.len()).any(|index| self.is_other(&tokens[..index], &tokens[index]))
    }

    fn is_other(self, before: &[Token], id: &Token) -> bool {
        if !id.is_any(&[Number, Id]) {
            return false;
        }
        let (own, lead) = match before {
            [lead @ .., word] if word.is(Plan) => (self.plan, lead),
            // "Ready for Phase 4" says where this plan stands.
            [.., ready, word] if word.is(Phase) && ready.is(Worked) => return false,
            [lead @ .., word] if word.is(Phase) && !id.is(Id) => (self.phase, lead),
            _ if id.is(Id) => (self.plan, before),
            _ => return false,
        };
        match own {
            Some(own) => id.number != Some(own),
            None => lead.closes_with(&[Elsewhere]),
        }
    }
}

fn leading_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::summary::text::tagger::tag_prose;

    #[test]
    fn only_another_number_is_other_work() {
        let ids = OwnIds::of("phases/03-cart/03-02-SUMMARY.md", &Keys::of(""));
        for text in ["Plan 03-04", "see 03-01", "Phase 2 UAT", "in plan 5"] {
            assert!(ids.is_other_in(&tag_prose(text)), "{text}");
        }
        for text in ["Plan 02", "for Phase 3", "Tasks 1-3", "ready for Phase 4"] {
            assert!(!ids.is_other_in(&tag_prose(text)), "{text}");
        }
    }
}

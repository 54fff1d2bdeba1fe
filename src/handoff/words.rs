//! A handoff's words: all of it but its entries. They tell of one pause, so of two copies one
//! stands, and takes from the other only what it has no word of.

use super::body::{self, Topic};
use super::{Handoff, notes};
use crate::base::ids;
use crate::base::time::Time;

impl Handoff {
    /// A copy with no items. The notes stay in its body.
    pub fn words(&self) -> Self {
        Self {
            in_flight: Vec::new(),
            other_entries: Vec::new(),
            ..self.clone()
        }
    }

    /// Tells the pause that it was last written at from any other.
    pub fn pause_mark(&self) -> String {
        let paused_at = self.paused_at.map(Time::seconds);
        ids::digest(format!(
            "{:?} {paused_at:?} {:?}",
            self.pause,
            self.paused_branch()
        ))
    }

    /// Only a pause writes `checkout`.
    pub fn is_of_a_pause(&self) -> bool {
        self.checkout.is_some()
    }
}

/// The words to show, given those of the file and the last that its branch is known to have had.
pub(crate) fn after_any_reset(file: &Handoff, last: &Handoff) -> Handoff {
    let mut words = file.words();
    if !file.is_of_a_pause() && last.is_of_a_pause() {
        // Someone has written another file over ours.
        body::add_missing(&mut words.body, body::notes(&last.body), "");
        words.session_note = words.session_note.or(last.session_note.clone());
    } else if (file.pause, file.paused_at) < (last.pause, last.paused_at) && last.is_of_a_pause() {
        words = last.clone();
        body::add_missing(&mut words.body, &file.body, "");
    }
    words.pause = file.pause.max(last.pause);
    add_marks(&mut words, last);
    add_marks(&mut words, file);
    words
}

/// Adds to one side of a merge what the other side has written since their base.
pub(super) fn add_rival(words: &mut Handoff, rival: &Handoff, base: &Handoff) {
    for topic in Topic::ALL.into_iter().filter(|topic| topic.is_replaced()) {
        let in_base = body::text_of(&base.body, topic);
        if let Some(changed) = body::text_of(&rival.body, topic)
            && Some(changed) != in_base
            && body::text_of(&words.body, topic) == in_base
        {
            body::set(&mut words.body, topic, changed);
        }
    }
    if words.session_note == base.session_note && rival.session_note.is_some() {
        words.session_note = rival.session_note.clone();
    }
    body::add_missing(&mut words.body, &rival.body, &base.body);
    notes::add(&mut words.body, &notes::in_body(&rival.body));

    words.pause = words.pause.max(rival.pause);
    words.version = words.version.max(rival.version);
    add_marks(words, rival);
    for comment in &rival.comments {
        if !words.comments.contains(comment) {
            words.comments.push(comment.clone());
        }
    }
    for field in &rival.extra.0 {
        if !words.extra.has(&field.key) {
            words.extra.keep(field.clone());
        }
    }
}

/// A dismissal or an import is tied to a digest, so one that no longer applies does no harm.
fn add_marks(words: &mut Handoff, other: &Handoff) {
    for dismissal in &other.dismissed {
        if !words.dismissed.iter().any(|own| own.id == dismissal.id) {
            words.dismissed.push(dismissal.clone());
        }
    }
    let path_of = |mark: &str| mark.split_once(' ').map(|(_, path)| path.to_owned());
    for mark in &other.imported {
        if !words
            .imported
            .iter()
            .any(|own| path_of(own) == path_of(mark))
        {
            words.imported.push(mark.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pause(number: u32, seconds: i64, body: &str) -> Handoff {
        Handoff {
            pause: Some(number),
            paused_at: Some(Time::from_seconds(seconds)),
            checkout: Some("c1".into()),
            body: body.into(),
            ..Handoff::default()
        }
    }

    #[test]
    fn the_later_pause_stands_whatever_the_clock_says() {
        let file = pause(1, 900, "## Goal\n\nv1\n\n## Mine\n\ntyped\n");
        let words = after_any_reset(&file, &pause(2, 5, "## Goal\n\nv2\n"));
        assert_eq!(words.body, "## Goal\n\nv2\n\n## Mine\n\ntyped\n");
    }

    #[test]
    fn the_same_pause_edited_by_hand_stands_as_edited() {
        let last = pause(2, 5, "## Goal\n\nv2\n\n## Mine\n\ntyped\n");
        let words = after_any_reset(&pause(2, 5, "## Goal\n\nv3\n"), &last);
        assert_eq!(words.body, "## Goal\n\nv3\n");
    }
}

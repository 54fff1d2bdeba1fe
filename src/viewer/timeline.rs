//! Each item's life as a bar, on a track that runs from the oldest item to now.

use crate::base::time::Time;
use crate::report::story::{ItemVersion, Life};
use serde::Serialize;

// In percent of the track.
const WHOLE_TRACK: i64 = 100;
/// An item that was closed at once is still to be seen.
const MIN_WIDTH: i64 = 2;

#[derive(Serialize)]
pub(super) struct Bar<'a> {
    first: &'a ItemVersion,
    last: &'a ItemVersion,
    is_open: bool,
    start: i64,
    width: i64,
}

pub(super) fn bars(lives: &[Life], now: Time) -> Vec<Bar<'_>> {
    let openings = lives.iter().filter_map(|life| life.steps.first()?.at);
    let track = Track {
        start: openings.min().unwrap_or(now),
        end: now,
    };
    lives.iter().filter_map(|life| track.bar(life)).collect()
}

struct Track {
    start: Time,
    end: Time,
}

impl Track {
    fn bar<'a>(&self, life: &'a Life) -> Option<Bar<'a>> {
        let first = life.steps.first()?;
        let last = life.steps.last()?;
        let is_open = last.status.is_open();
        let start = self.percent(first.at).min(WHOLE_TRACK - MIN_WIDTH);
        let end = if is_open {
            WHOLE_TRACK
        } else {
            self.percent(last.at)
        };
        Some(Bar {
            first,
            last,
            is_open,
            start,
            width: (end - start).max(MIN_WIDTH),
        })
    }

    /// How far along the track a time is. An unknown one is put at the start.
    fn percent(&self, time: Option<Time>) -> i64 {
        let Some(time) = time else {
            return 0;
        };
        let elapsed = time.seconds_since(self.start);
        let length = self.end.seconds_since(self.start).max(1);
        (elapsed * WHOLE_TRACK / length).clamp(0, WHOLE_TRACK)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::handoff::Status;

    fn life(changes: &[(i64, Status)]) -> Life {
        let version = |(seconds, status): &(i64, Status)| ItemVersion {
            other_texts: Vec::new(),
            id: "abcd".into(),
            at: Some(Time::from_seconds(*seconds)),
            status: status.clone(),
            item: "Work".into(),
            detail: None,
        };
        Life {
            key: "k1".into(),
            id: "abcd".into(),
            steps: changes.iter().map(version).collect(),
        }
    }

    #[test]
    fn a_bar_ends_when_its_item_was_closed_and_never_vanishes() {
        let lives = [
            life(&[(1000, Status::Next), (1050, Status::Done)]),
            life(&[(1100, Status::Blocking)]),
            life(&[(1200, Status::Done)]),
        ];
        let places: Vec<(i64, i64)> = bars(&lives, Time::from_seconds(1200))
            .iter()
            .map(|bar| (bar.start, bar.width))
            .collect();
        assert_eq!(places, [(0, 25), (50, 50), (98, 2)]);
    }
}

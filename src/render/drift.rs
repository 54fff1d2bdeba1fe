//! Drift in words, and as the line that `gsd drift` prints.

use crate::base::text::count;
use crate::facts::drift::{Drift, Freshness};

/// "no drift", "drift: 2 files, 1 commit"; `None` when there is no handoff.
pub(crate) fn describe(drift: &Drift) -> Option<String> {
    Some(match drift.state {
        Freshness::None => return None,
        Freshness::Ok if drift.is_known() => "no drift".into(),
        Freshness::Ok => "drift unknown".into(),
        Freshness::Stale if drift.red => format!("high drift: {}", what_moved(drift)),
        Freshness::Stale => format!("drift: {}", what_moved(drift)),
    })
}

fn what_moved(drift: &Drift) -> String {
    let mut counters = vec![(drift.files, "file"), (drift.commits, "commit")];
    if drift.red {
        counters.push((drift.sessions, "session"));
    }
    let mut moved = Vec::new();
    for (counter, noun) in counters {
        if let Some(number @ 1..) = counter {
            moved.push(count(number as usize, noun));
        }
    }
    moved.join(", ")
}

/// `state hours files commits sessions`, with `?` for a counter that is unknown.
pub(crate) fn line(drift: &Drift) -> String {
    let state = match drift.state {
        Freshness::None => "none",
        Freshness::Ok => "ok",
        Freshness::Stale => "stale",
    };
    let counters = [drift.hours, drift.files, drift.commits, drift.sessions]
        .map(|counter| counter.map_or("?".into(), |number| number.to_string()));
    format!("{state} {}", counters.join(" "))
}

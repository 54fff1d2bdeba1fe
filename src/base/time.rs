//! Moments, as `gsd` writes them and as people type them. The clock itself is in `environment`.

use super::text::count;
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};
use std::path::Path;

// In seconds.
pub(crate) const MINUTE: i64 = 60;
pub(crate) const HOUR: i64 = 60 * MINUTE;
pub(crate) const DAY: i64 = 24 * HOUR;
/// How far ahead another machine's clock may be without a remark.
const CLOCK_SKEW: i64 = 5 * MINUTE;

/// Ways to write a date that can be read one way only. `01/02/2026` is not among them.
const DATE_FORMATS: [&str; 7] = [
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%B %d, %Y",
    "%b %d, %Y",
    "%d %B %Y",
    "%d %b %Y",
    "%d-%b-%Y",
];

/// An RFC 3339 time in UTC.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Time(#[schemars(with = "String")] Timestamp);

impl Time {
    /// A time with no zone is taken as UTC.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_end_matches(" UTC");
        if let Ok(exact) = text.parse::<Timestamp>() {
            return Some(Self(exact));
        }
        let civil = match text.parse::<DateTime>() {
            Ok(civil) => civil,
            Err(_) => DateTime::from(parse_date(text)?),
        };
        TimeZone::UTC.to_timestamp(civil).ok().map(Self)
    }

    /// The time that a text starts with, as in `2026-03-04 — finished the plan`.
    pub fn leading(text: &str) -> Option<Self> {
        let first_word = text.split_whitespace().next()?;
        Self::parse(first_word)
            .or_else(|| Self::parse(first_word.get(.."2026-03-04".len())?))
            .or_else(|| Self::parse(text))
    }

    /// When a file was last changed.
    pub fn modified(path: &Path) -> Option<Self> {
        let modified = path.metadata().ok()?.modified().ok()?;
        Timestamp::try_from(modified).ok().map(Self)
    }

    pub fn from_millis(millis: i64) -> Self {
        Self(Timestamp::from_millisecond(millis).unwrap_or(Timestamp::UNIX_EPOCH))
    }

    pub fn from_seconds(seconds: i64) -> Self {
        Self::from_millis(seconds.saturating_mul(1000))
    }

    pub fn millis(self) -> i64 {
        self.0.as_millisecond()
    }

    pub fn seconds(self) -> i64 {
        self.0.as_second()
    }

    /// The number of its day, for comparing with a date that has no time.
    pub fn day(self) -> i64 {
        self.seconds().div_euclid(DAY)
    }

    pub fn whole_seconds(self) -> Self {
        Self::from_seconds(self.seconds())
    }

    pub fn seconds_since(self, earlier: Self) -> i64 {
        self.seconds() - earlier.seconds()
    }

    /// `pattern` is as for strftime.
    pub fn format(self, pattern: &str) -> String {
        self.0.strftime(pattern).to_string()
    }

    /// "3 hours ago".
    pub fn ago(self, now: Self) -> String {
        match now.seconds_since(self) {
            seconds if seconds < -CLOCK_SKEW => format!("at {self}, which is in the future"),
            ..MINUTE => "just now".into(),
            _ => format!("{} ago", self.age(now)),
        }
    }

    /// "3 hours", or "new" in its first minute.
    pub fn age(self, now: Self) -> String {
        let seconds = now.seconds_since(self);
        let in_units = |unit: i64, name: &str| count((seconds / unit) as usize, name);
        if seconds < MINUTE {
            "new".into()
        } else if seconds < HOUR {
            in_units(MINUTE, "minute")
        } else if seconds < 2 * DAY {
            in_units(HOUR, "hour")
        } else {
            in_units(DAY, "day")
        }
    }
}

fn parse_date(text: &str) -> Option<Date> {
    let date = DATE_FORMATS
        .iter()
        .find_map(|format| Date::strptime(format, text).ok())?;
    // `01/02/03` would otherwise be a day in the year 1.
    if date.year() > 1900 { Some(date) } else { None }
}

impl Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl From<Time> for String {
    fn from(time: Time) -> Self {
        time.to_string()
    }
}

impl TryFrom<String> for Time {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| format!("`{text}` is not a time"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_reads_the_same_in_each_unambiguous_spelling() {
        for text in ["2026-03-04", "2026/03/04", "March 4, 2026", "4 Mar 2026"] {
            let read = Time::parse(text).unwrap().to_string();
            assert_eq!(read, "2026-03-04T00:00:00Z", "{text}");
        }
    }

    #[test]
    fn an_ambiguous_date_is_not_read() {
        assert_eq!(Time::parse("01/02/2026"), None);
        assert_eq!(Time::parse("01/02/03"), None);
    }

    #[test]
    fn an_age_is_told_in_its_largest_useful_unit() {
        let age = |seconds| Time::from_seconds(0).ago(Time::from_seconds(seconds));
        assert_eq!(age(-60), "just now");
        assert_eq!(age(47 * HOUR), "47 hours ago");
        assert_eq!(age(2 * DAY), "2 days ago");
        assert!(age(-HOUR).contains("future"));
    }
}

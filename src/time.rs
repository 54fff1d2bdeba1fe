//! Moments, as `gsd` writes them and as people type them.

use crate::text::count;
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};
use std::path::Path;

pub(crate) const DAY: i64 = 86_400;

/// An RFC 3339 time in UTC.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Time(#[schemars(with = "String")] Timestamp);

impl Time {
    /// The clock, or `GSD_NOW` where a run has to be reproducible.
    pub fn now() -> Self {
        let fixed = std::env::var("GSD_NOW")
            .ok()
            .and_then(|text| Self::parse(&text));
        fixed.unwrap_or_else(|| Self::from_millis(Timestamp::now().as_millisecond()))
    }

    /// A time with no zone is taken as UTC. `01/02/2026` is ambiguous, and so is not read.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_end_matches(" UTC");
        if let Ok(exact) = text.parse::<Timestamp>() {
            return Some(Self(exact));
        }
        let spelt = || {
            [
                "%Y/%m/%d",
                "%Y.%m.%d",
                "%B %d, %Y",
                "%b %d, %Y",
                "%d %B %Y",
                "%d %b %Y",
                "%d-%b-%Y",
            ]
            .iter()
            .find_map(|format| Date::strptime(format, text).ok())
            .filter(|date| date.year() > 1900)
            .map(DateTime::from)
        };
        let civil = text.parse::<DateTime>().ok().or_else(spelt)?;
        TimeZone::UTC.to_timestamp(civil).ok().map(Self)
    }

    /// The time that a text starts with, as in `2026-03-04 — finished the plan`.
    pub fn leading(text: &str) -> Option<Self> {
        let first = text.split_whitespace().next()?;
        Self::parse(first)
            .or_else(|| Self::parse(first.get(..10)?))
            .or_else(|| Self::parse(text))
    }

    pub fn modified(path: &Path) -> Option<Self> {
        Timestamp::try_from(path.metadata().ok()?.modified().ok()?)
            .ok()
            .map(Self)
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

    pub fn day(self) -> i64 {
        self.seconds().div_euclid(DAY)
    }

    pub fn whole_seconds(self) -> Self {
        Self::from_seconds(self.seconds())
    }

    pub fn seconds_since(self, earlier: Self) -> i64 {
        self.seconds() - earlier.seconds()
    }

    pub fn format(self, pattern: &str) -> String {
        self.0.strftime(pattern).to_string()
    }

    /// "3 hours ago".
    pub fn ago(self, now: Self) -> String {
        let (number, unit) = match now.seconds_since(self) {
            ..-300 => return format!("at {self}, which is in the future"),
            -300..60 => return "just now".into(),
            seconds @ 60..3600 => (seconds / 60, "minute"),
            seconds if seconds < 2 * DAY => (seconds / 3600, "hour"),
            seconds => (seconds / DAY, "day"),
        };
        format!("{} ago", count(number as usize, unit))
    }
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

//! Random input, seeded so that a failure repeats. `GSD_TEST_SEEDS` runs more seeds, or a range of
//! them, such as `40..41`.

mod clones;
mod damaged_text;
mod round_trip;
mod typed_text;
#[cfg(unix)]
mod verdicts;

use fastrand::Rng;
use std::ops::Range;

/// Text that means something to YAML, Markdown, git, a terminal or one of our readers.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "word", " ", "  ", "\n", "\r\n", "\t",
    ":", ": ", "#", " #12", "- ", "---", "\n---\n", "...", "\"", "'", "\\", "`", "```",
    "|", ">", "[", "]", "{", "}", "*", "&", "!", "%", "@", ",", "?",
    "no", "null", "~", "1.10", "08", "0x1F", "2026-01-02",
    "é", "日本", "👩‍💻", "\u{feff}", "\u{85}", "\u{2028}", "\u{a0}", "\u{7f}", "\x1b[0m", "\0",
    "\n<<<<<<< HEAD\n", "\n=======\n", "\n## Goal\n",
    "İ", "ß", "Phase ", "Task 2", "pending", "<task ",
];

fn seeds(usual_count: u64) -> Range<u64> {
    let Ok(given) = std::env::var("GSD_TEST_SEEDS") else {
        return 0..usual_count;
    };
    let (first, end) = given.split_once("..").unwrap_or(("0", &given));
    let number = |text: &str| text.parse().expect("GSD_TEST_SEEDS is a count or a range");
    number(first)..number(end)
}

fn any_text(random: &mut Rng) -> String {
    (0..random.usize(1..7))
        .map(|_| *random.choice(PIECES).unwrap())
        .collect()
}

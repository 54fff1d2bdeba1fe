//! Finds the words without which no rule can fire, so that only the text around them is parsed.

use super::vocabulary::*;
use aho_corasick::packed::{Config, Searcher};
use std::sync::LazyLock;

/// The cues that come from no list: what a kind of sentence spells out itself.
const OTHERS: &[&str] = &[
    "checkpoint",
    "human-verify",
    "self-check",
    "self check",
    "self_check",
    "tasks",
    "xx-",
    ":xx",
    "yyy",
    " yy",
    "xmin",
    "x min",
    "path/to/",
    "???",
    "hash>",
    "hash}",
    "pattern 1: d",
];
/// A vector search looks at as many bytes as its shortest pattern has, up to this.
const FINGERPRINT_BYTES: usize = 4;

/// `None` on a processor with no vector search.
static SEARCHERS: LazyLock<Option<[Searcher; 2]>> = LazyLock::new(|| {
    let mut cues = [OPEN, STOPPED, STAND_IN, DUMMY_HASH_STARTS, OTHERS].concat();
    // A phrase is found by its opening, which `to be filled` shares with many.
    cues.iter_mut().for_each(|cue| {
        *cue = &cue[..cue.floor_char_boundary(if cue.starts_with("to be") { 6 } else { 10 })]
    });
    cues.sort_unstable();
    cues.dedup_by(|longer, shorter| longer.starts_with(*shorter));
    let (long, short): (Vec<&str>, Vec<&str>) = cues
        .into_iter()
        .partition(|cue| cue.len() >= FINGERPRINT_BYTES);
    let build = |cues: Vec<&str>| {
        Config::new()
            .heuristic_pattern_limits(false)
            .builder()
            .extend(cues)
            .build()
    };
    Some([build(long)?, build(short)?])
});

/// The offsets of the cues in lower-case text, in order.
pub(super) fn find(lower: &str) -> Vec<usize> {
    let Some(searchers) = &*SEARCHERS else {
        return (0..lower.len()).collect();
    };
    let mut offsets: Vec<usize> = searchers
        .iter()
        .flat_map(|searcher| searcher.find_iter(lower))
        .map(|found| found.start())
        .filter(|at| !is_routine(lower, *at))
        .collect();
    let is_cue = |at: &usize| {
        let rest = lower[at + 1..].trim_start_matches([' ', '*']);
        let lists: &[&[&str]] = if lower.as_bytes()[*at] == b'[' {
            &[IN_BRACKETS, TEMPLATE_NAMES, TEMPLATE_PROMPTS, &["x]:"]]
        } else {
            &[RESULT_LABEL]
        };
        let opens = |phrase: &&str| {
            let word = &phrase[..phrase
                .bytes()
                .position(|byte| byte == b' ')
                .filter(|end| *end > 4)
                .unwrap_or(phrase.len())];
            rest.strip_prefix(word)
                .is_some_and(|after| !after.starts_with(char::is_alphanumeric))
        };
        lists.iter().any(|list| {
            list.iter()
                .filter(|phrase| phrase.as_bytes().first() == rest.as_bytes().first())
                .any(opens)
        })
    };
    offsets.extend(memchr::memchr2_iter(b'[', b'|', lower.as_bytes()).filter(is_cue));
    offsets.sort_unstable();
    offsets
}

/// Nearly every SUMMARY says `Self-Check: PASSED` and `Tasks: 3`, and neither needs a closer look.
fn is_routine(lower: &str, at: usize) -> bool {
    let near = &lower.as_bytes()[at.saturating_sub(12)..lower.len().min(at + 32)];
    let is_share = |bytes: &[u8]| {
        matches!(
            bytes,
            [b'0'..=b'9', b'/', ..] | [b'0'..=b'9', b' ', b'/' | b'o']
        )
    };
    lower[at..].starts_with("self-check: passed")
        || (lower[at..].starts_with("tasks") && !near.windows(3).any(is_share))
}

/// Whether one of the sorted offsets falls in the range.
pub(super) fn any_in(offsets: &[usize], range: &std::ops::Range<usize>) -> bool {
    offsets
        .get(offsets.partition_point(|offset| *offset < range.start))
        .is_some_and(|offset| *offset < range.end)
}

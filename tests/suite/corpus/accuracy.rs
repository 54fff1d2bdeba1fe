//! `gsd check` may not score worse on the labelled SUMMARY files than docs/figures.md says.

use crate::support::score::{Score, read_labels};
use crate::support::*;

const CONTRADICTIONS: usize = 35;
const OTHERS: usize = 163;
const FALSE_ALARMS: usize = 0;

#[test]
#[ignore = "needs the outside data (GSD_TEST_DATA)"]
fn check_finds_every_labelled_contradiction_with_no_false_alarms() {
    let score = Score::of_gsd_check(&read_labels(&shared("corpus/summaries")));
    assert_eq!(score.contradictions, CONTRADICTIONS, "the labels changed");
    assert_eq!(score.others, OTHERS, "the labels changed");
    assert_eq!(score.found_on_the_line, CONTRADICTIONS, "{score:#?}");
    assert_eq!(score.false_alarms, FALSE_ALARMS, "{score:#?}");
}

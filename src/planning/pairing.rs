//! The names of PLAN and SUMMARY files, and which SUMMARY belongs to each plan.

use crate::base::paths;

/// Endings of files that are about a plan, and are none.
const ASIDES: &[&str] = &["outline", "pre-bounce", "review"];
/// A longer number is a date or a quick task's id.
const MAX_NUMBER_DIGITS: usize = 3;

/// `03-01-plan.md`, `plan.md`, `plan-2.md` and `03-plan-2-slug.md`. `name` is lower case.
pub(super) fn is_plan_name(name: &str) -> bool {
    let Some(stem) = name.strip_suffix(".md") else {
        return false;
    };
    let Some((before, after)) = stem.rsplit_once("plan") else {
        return false;
    };
    if ASIDES.iter().any(|ending| after.ends_with(ending)) {
        return false;
    }
    let starts_a_word = before.is_empty() || before.ends_with('-');
    let is_numbered = matches!(after.as_bytes(), [b'-', b'0'..=b'9', ..]);
    starts_a_word && (after.is_empty() || is_numbered)
}

/// What the name of a PLAN or SUMMARY file says.
pub(super) struct FileName {
    /// Without the extension and the words PLAN and SUMMARY.
    stem: String,
    /// The plan's own number: the 02 of `03-02`, `03-feed-02`, `03-02-slug` and `PLAN-02`, but not
    /// the 03 of `03-PLAN`.
    pub number: Option<u32>,
}

impl FileName {
    /// `path` ends in `.md`, in any letter case. `folder` is the name of the phase's folder.
    pub fn of(path: &str, folder: &str) -> Self {
        let name = paths::file_name(path);
        let parts: Vec<&str> = name[..name.len() - ".md".len()]
            .split('-')
            .filter(|part| !is_kind_of_file(part))
            .collect();
        // The 01 of `PLAN-01.md` is the plan's, even in phase 01.
        let phase_parts = if name.starts_with(['P', 'p', 'S', 's']) {
            0
        } else {
            parts_shared_with(folder, &parts)
        };
        let number = parts[phase_parts..].iter().find(|part| is_number(part));
        Self {
            stem: parts.join("-"),
            number: number.and_then(|digits| digits.parse().ok()),
        }
    }

    /// A bare `PLAN.md` goes by its folder's name.
    pub fn plan_id(&self, folder: &str) -> String {
        if self.stem.is_empty() {
            return folder.to_owned();
        }
        self.stem.clone()
    }
}

fn is_kind_of_file(part: &str) -> bool {
    part.eq_ignore_ascii_case("plan") || part.eq_ignore_ascii_case("summary")
}

fn is_number(part: &str) -> bool {
    part.len() <= MAX_NUMBER_DIGITS && part.bytes().all(|byte| byte.is_ascii_digit())
}

/// How many of the first parts only repeat the folder's name, padded or not.
fn parts_shared_with(folder: &str, parts: &[&str]) -> usize {
    let is_same = |a: &str, b: &str| {
        a.trim_start_matches('0')
            .eq_ignore_ascii_case(b.trim_start_matches('0'))
    };
    let pairs = parts.iter().zip(folder.split('-'));
    pairs.take_while(|(a, b)| is_same(a, b)).count()
}

/// The index of a plan's SUMMARY. `plan_count` is how many plans its folder has.
pub(super) fn find_summary(
    plan: &FileName,
    summaries: &[FileName],
    plan_count: usize,
) -> Option<usize> {
    let has_same_stem = |summary: &FileName| summary.stem.eq_ignore_ascii_case(&plan.stem);
    if let Some(index) = summaries.iter().position(has_same_stem) {
        return Some(index);
    }
    let numbered = |number| summaries.iter().position(|other| other.number == number);
    match plan.number {
        // A SUMMARY with no number speaks for the whole folder.
        Some(number) => numbered(Some(number)).or_else(|| numbered(None)),
        // A lone plan owns any SUMMARY there is.
        None if plan_count == 1 && !summaries.is_empty() => Some(0),
        None => numbered(None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_about_a_plan_are_not_plans() {
        for name in ["plan.md", "03-01-plan.md", "plan-2.md", "03-plan-01-a.md"] {
            assert!(is_plan_name(name), "{name}");
        }
        for name in ["03-plan-review.md", "plan-1-outline.md", "floorplan.md"] {
            assert!(!is_plan_name(name), "{name}");
        }
    }

    #[test]
    fn a_plans_number_is_not_its_phases() {
        for (name, number) in [
            ("03-02-PLAN.md", Some(2)),
            ("3-feed-02-PLAN.md", Some(2)),
            ("03-03-slug-PLAN.MD", Some(3)),
            ("plans/PLAN-03.md", Some(3)),
            ("03-PLAN.md", None),
            ("260304-abc-PLAN.md", None),
            ("PLAN.md", None),
        ] {
            assert_eq!(FileName::of(name, "03-feed").number, number, "{name}");
        }
    }

    #[test]
    fn a_summary_with_another_plans_number_never_counts() {
        let name = |name| FileName::of(name, "03-feed");
        let summaries = ["03-01-SUMMARY.md", "03-02-SUMMARY.md", "03-SUMMARY.md"].map(name);
        let numbered = &summaries[..2];
        let (second, third) = (name("03-02-slug-PLAN.md"), name("03-03-PLAN.md"));
        assert_eq!(find_summary(&second, &summaries, 3), Some(1));
        assert_eq!(find_summary(&third, &summaries, 3), Some(2));
        assert_eq!(find_summary(&third, numbered, 1), None);
        assert_eq!(find_summary(&name("PLAN.md"), numbered, 1), Some(0));
        assert_eq!(find_summary(&name("PLAN.md"), numbered, 2), None);
    }
}

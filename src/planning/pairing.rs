//! The names of PLAN and SUMMARY files, and which SUMMARY belongs to each plan.

use crate::base::paths;
use crate::formats::phase_id::{PhaseId, is_phase_word};

/// Endings of files that are about a plan, and are none.
const ASIDES: &[&str] = &["outline", "pre-bounce", "review"];
/// Words in the name of a SUMMARY that reports on other work than the plan's own.
const SIDE_WORK: &[&str] = &[
    "fix",
    "fixes",
    "hotfix",
    "gap",
    "gaps",
    "gapclosure",
    "review",
    "research",
    "correction",
    "partial",
];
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

/// What the name of a file in a phase's folder says.
pub(super) struct FileName {
    /// Without the extension and the word for the kind of file.
    stem: String,
    /// The plan's own number: the 02 of `03-02`, `03-feed-02`, `03-02-slug` and `PLAN-02`, but not
    /// the 03 of `03-PLAN`.
    pub number: Option<u32>,
    /// What stands before the number and is not the folder's: the `fix` of `03-FIX-02`.
    before_number: String,
    /// The parts that do not repeat the folder's name, in lower case.
    pub own_parts: Vec<String>,
}

impl FileName {
    /// `path` ends in `.md`, in any letter case. `folder` is the name of the phase's folder.
    pub fn of(path: &str, folder: &str) -> Self {
        let name = paths::file_name(path);
        let mut parts: Vec<&str> = name[..name.len() - ".md".len()].split('-').collect();
        // The 01 of `PLAN-01.md` is the plan's, even in phase 01.
        let names_no_phase = is_kind_of_file(parts[0]);
        parts.retain(|part| !is_kind_of_file(part));
        let stem = parts.join("-");

        parts.retain(|part| !is_phase_word(part));
        let phase_parts = if names_no_phase {
            0
        } else {
            parts_naming(folder, &parts)
        };
        let own_parts: Vec<String> = parts[phase_parts..]
            .iter()
            .map(|part| part.to_lowercase())
            .collect();
        let mut place = own_parts.iter().position(|part| is_number(part));
        // In a folder that has been renumbered, `02-01` is still plan 01.
        if phase_parts == 0
            && place == Some(0)
            && own_parts.get(1).is_some_and(|part| is_number(part))
        {
            place = Some(1);
        }
        Self {
            stem,
            number: place.and_then(|place| own_parts[place].parse().ok()),
            before_number: own_parts[..place.unwrap_or(0)].join("-"),
            own_parts,
        }
    }

    fn has_same_stem(&self, other: &Self) -> bool {
        self.stem.eq_ignore_ascii_case(&other.stem)
    }

    /// Whether this SUMMARY is named for a fix or the like, and the plan is not.
    fn is_side_work_of(&self, plan: &Self) -> bool {
        let mut added = self
            .own_parts
            .iter()
            .filter(|part| !plan.own_parts.contains(part));
        added.any(|part| SIDE_WORK.contains(&part.as_str()))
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
    ["plan", "summary"]
        .iter()
        .any(|kind| part.eq_ignore_ascii_case(kind))
}

fn is_number(part: &str) -> bool {
    (1..=MAX_NUMBER_DIGITS).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
}

/// How many of the first parts name the folder, with or without its project's code.
fn parts_naming(folder: &str, parts: &[&str]) -> usize {
    let from_id = match PhaseId::split(folder) {
        Some((_, spelling, rest)) => format!("{spelling}{rest}").replace('_', "-"),
        None => String::new(),
    };
    parts_shared_with(folder, parts).max(parts_shared_with(&from_id, parts))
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

/// The index of a plan's SUMMARY. `plans` are all those of its folder.
///
/// A SUMMARY that belongs to no plan, such as `03-HOTFIX-SUMMARY.md`, finishes none.
pub(super) fn find_summary(
    plan: &FileName,
    plans: &[FileName],
    summaries: &[FileName],
) -> Option<usize> {
    if let Some(index) = summaries
        .iter()
        .position(|summary| summary.has_same_stem(plan))
    {
        return Some(index);
    }
    let has_numbered_summaries = summaries.iter().any(|summary| summary.number.is_some());
    let fits = |summary: &FileName| {
        let is_taken = plans.iter().any(|other| other.has_same_stem(summary));
        if is_taken || summary.is_side_work_of(plan) {
            return false;
        }
        if plan.number.is_none() && plans.len() == 1 {
            return true;
        }
        if summary.own_parts.is_empty() {
            // It speaks for the whole folder, unless the plans have summaries of their own.
            return plan.number.is_none() || !has_numbered_summaries;
        }
        let is_same_series =
            summary.before_number.is_empty() || summary.before_number == plan.before_number;
        plan.number.is_some() && summary.number == plan.number && is_same_series
    };
    summaries.iter().position(fits)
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
    fn a_plans_number_is_found_in_an_oddly_named_folder() {
        for (folder, name) in [
            ("CK-03-feed", "03-02-PLAN.md"),
            ("CK-03-feed", "CK-03-02-PLAN.md"),
            ("phase3_feed", "03-02-PLAN.md"),
            ("P0.3-pay", "P0.3-02-PLAN.md"),
            ("04-renumbered", "03-02-PLAN.md"),
        ] {
            assert_eq!(FileName::of(name, folder).number, Some(2), "{folder}");
        }
    }

    /// The summary of each plan. Names are given without their endings.
    fn paired(plans: &[&str], summaries: &[&str]) -> Vec<Option<usize>> {
        let names = |stems: &[&str], kind: &str| -> Vec<FileName> {
            let name = |stem| FileName::of(&format!("{stem}-{kind}.md"), "03-feed");
            stems.iter().map(name).collect()
        };
        let (plans, summaries) = (names(plans, "PLAN"), names(summaries, "SUMMARY"));
        plans
            .iter()
            .map(|plan| find_summary(plan, &plans, &summaries))
            .collect()
    }

    #[test]
    fn a_stray_summary_finishes_no_plan() {
        for stray in [
            "03-WRAPUP",
            "03-FIX-CR02",
            "03-EXTRA-02",
            "03-02-FIX",
            "02-02",
            "03",
        ] {
            assert_eq!(
                paired(&["03-01", "03-02"], &["03-01", stray]),
                [Some(0), None],
                "{stray}"
            );
        }
        assert_eq!(paired(&["03"], &["03-HOTFIX"]), [None]);
    }

    #[test]
    fn a_summary_need_not_repeat_its_plans_whole_name() {
        assert_eq!(
            paired(&["03-01-a", "03-02"], &["03-02-b", "03-01"]),
            [Some(1), Some(0)]
        );
        assert_eq!(paired(&["03"], &["03-01"]), [Some(0)]);
    }

    #[test]
    fn a_lone_summary_of_the_phase_stands_for_every_plan() {
        assert_eq!(paired(&["03-01", "03-02"], &["03"]), [Some(0); 2]);
        assert_eq!(paired(&["03", "03-02"], &["03"]), [Some(0), None]);
    }
}

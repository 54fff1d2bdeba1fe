//! PLAN files, and which SUMMARY belongs to each.

use super::{Phase, Reader, Source};
use crate::base::evidence::Evidence;
use crate::base::files;
use crate::base::text;
use crate::formats::markdown::Keys;

/// A task that only a person can do.
pub(crate) struct Checkpoint {
    pub task: u32,
    pub name: String,
    pub at: Evidence,
}

#[derive(Default)]
pub(crate) struct Plan {
    /// As people say it: `134-01`.
    pub id: String,
    pub number: Option<u32>,
    pub path: String,
    /// An index into the phase's summaries.
    pub summary: Option<usize>,
    // The rest is read only for a plan that is not soundly finished.
    pub objective: Option<String>,
    pub depends_on: Vec<String>,
    pub checkpoints: Vec<Checkpoint>,
}

/// `name` is lower case.
pub(super) fn is_plan_name(name: &str) -> bool {
    let Some((before, after)) = name
        .strip_suffix(".md")
        .and_then(|stem| stem.rsplit_once("plan"))
    else {
        return false;
    };
    let numbered = after
        .strip_prefix('-')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_aside = ["outline", "pre-bounce", "review"]
        .iter()
        .any(|ending| after.ends_with(ending));
    (before.is_empty() || before.ends_with('-')) && (after.is_empty() || numbered) && !is_aside
}

/// A file's name without its extension and the words PLAN and SUMMARY.
fn stem(path: &str) -> String {
    let name = crate::base::paths::file_name(path);
    let parts = name[..name.len() - ".md".len()].split('-');
    parts
        .filter(|part| !part.eq_ignore_ascii_case("plan") && !part.eq_ignore_ascii_case("summary"))
        .collect::<Vec<_>>()
        .join("-")
}

/// The plan's own number: the 02 of `03-02`, `03-feed-02`, `03-02-slug` and `PLAN-02`, but not the 03 of `03-PLAN`.
fn number(path: &str, folder: &str) -> Option<u32> {
    let stem = stem(path);
    let is_number = |part: &&str| part.len() <= 3 && part.bytes().all(|byte| byte.is_ascii_digit());
    let starts_with_word = crate::base::paths::file_name(path).starts_with(['P', 'p', 'S', 's']);
    let is_same = |(a, b): &(&str, &str)| {
        !starts_with_word
            && a.trim_start_matches('0')
                .eq_ignore_ascii_case(b.trim_start_matches('0'))
    };
    let shared = stem
        .split('-')
        .zip(folder.split('-'))
        .take_while(is_same)
        .count();
    stem.split('-').skip(shared).find(is_number)?.parse().ok()
}

/// Superseded plans are left out.
pub(super) fn pair(reader: &Reader, files: &[&files::FolderEntry], phase: &Phase) -> Vec<Plan> {
    let summaries: Vec<(String, Option<u32>)> = phase
        .summaries
        .iter()
        .map(|summary| (stem(&summary.path), number(&summary.path, &phase.name)))
        .collect();
    let plans = files.iter().filter_map(|file| {
        let (name, number) = (stem(&file.name), number(&file.name, &phase.name));
        let same_name = summaries
            .iter()
            .position(|(stem, _)| stem.eq_ignore_ascii_case(&name));
        let same_number = || {
            summaries
                .iter()
                .position(|(_, other)| number.is_some() && *other == number)
        };
        // A SUMMARY with no number speaks for the whole folder; one with another plan's number never counts.
        let odd_name = || {
            summaries
                .iter()
                .position(|(_, other)| other.is_none() || (number.is_none() && files.len() == 1))
        };
        let summary = same_name.or_else(same_number).or_else(odd_name);
        let id = if name.is_empty() {
            phase.name.clone()
        } else {
            name
        };
        let mut plan = Plan {
            id,
            number,
            path: crate::base::paths::relative(reader.root, &file.path),
            summary,
            ..Plan::default()
        };
        if phase
            .summary_of(&plan)
            .is_none_or(|summary| !summary.is_sound())
            && let Some(source) = reader.read(&file.path)
        {
            let keys = Keys::of(&source.text);
            if keys
                .value("status")
                .is_some_and(|status| status.eq_ignore_ascii_case("superseded"))
            {
                return None;
            }
            plan.depends_on = keys
                .top("depends_on")
                .map(|key| keys.list(key))
                .unwrap_or_default()
                .into_iter()
                .map(str::to_owned)
                .collect();
            plan.objective = first_paragraph(&source.text, "objective");
            plan.checkpoints = checkpoints(&source);
        }
        Some(plan)
    });
    let mut plans: Vec<Plan> = plans.collect();
    plans.sort_by_key(|plan| plan.number);
    plans
}

/// Plans look like XML but are not, so tags are found as text.
fn first_paragraph(source: &str, tag: &str) -> Option<String> {
    let inside = source
        .split_once(&format!("<{tag}>"))?
        .1
        .split(&format!("</{tag}>"))
        .next()?;
    Some(text::unmarked(inside.trim().split("\n\n").next()?)).filter(|text| !text.is_empty())
}

fn checkpoints(source: &Source) -> Vec<Checkpoint> {
    let opens_line = |at: usize| {
        source.text[..at]
            .trim_end_matches([' ', '\t'])
            .ends_with(['\n', '>'])
    };
    let starts: Vec<usize> = source
        .text
        .match_indices("<task")
        .map(|(at, _)| at)
        .filter(|at| opens_line(*at) && source.text[at + 5..].starts_with([' ', '>', '\n']))
        .collect();
    let read = |(index, start): (usize, &usize)| {
        let task =
            &source.text[*start..starts.get(index + 1).copied().unwrap_or(source.text.len())];
        let opening = task.split('>').next()?;
        if !opening.contains("checkpoint")
            || opening.contains("advisory")
            || opening.contains("tdd-review")
        {
            return None;
        }
        let name = ["name", "decision", "what-built", "action", "how-to-verify"]
            .iter()
            .find_map(|tag| first_paragraph(task, tag))
            .unwrap_or("human checkpoint".into());
        let numbered = name
            .strip_prefix("Task ")
            .and_then(|rest| rest.split_once(':'))
            .and_then(|(number, name)| Some((number.parse().ok()?, name.trim().to_owned())));
        let (task, name) = numbered.unwrap_or((index as u32 + 1, name));
        Some(Checkpoint {
            task,
            at: source.at(*start).saying(&name),
            name,
        })
    };
    starts.iter().enumerate().filter_map(read).collect()
}

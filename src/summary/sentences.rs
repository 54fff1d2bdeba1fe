//! The kinds of sentence that leave a slot open: one function each, tried in the order of [`KINDS`].
//!
//! To catch a new kind, write a function from a statement to a [`Hit`], list it there, and give it a
//! line that fires and a near miss in `tests/suite/sentences.rs`. The words are in `vocabulary.rs`.

use super::SlotKind;
use super::awaited::says_awaited;
use super::grammar::*;
use super::statement::{Shape, Statement, Word, Words};
use super::vocabulary::*;
use crate::formats::frontmatter::Keys;

use std::ops::Range;

const KINDS: &[fn(&Statement) -> Option<Hit>] = &[
    self_check,
    task_count,
    bracketed_slot,
    template_value,
    dummy_hash,
    awaited_work,
    listed_as_open,
    demanded_checkpoint,
    conditional_completion,
    result_cell,
    stand_in_value,
];

pub(super) struct Hit {
    pub kind: SlotKind,
    pub span: Range<usize>,
    pub task: Option<u32>,
    /// It could as well be the story of a stop that has ended.
    may_be_history: bool,
}

pub(super) fn open_slot(statement: &Statement) -> Option<Hit> {
    KINDS.iter().find_map(|kind| kind(statement))
}

fn hit(statement: &Statement, kind: SlotKind, words: Range<usize>) -> Option<Hit> {
    let (first, last) = (
        statement.words.get(words.start)?,
        statement.words.get(words.end - 1)?,
    );
    let sentence = &statement.words[sentence_around(&statement.words, words.start)];
    // Of "Task 1 done, Task 2 pending", the task is the one nearest the slot.
    let places = sentence.windows(2).filter_map(|pair| {
        Some((
            pair.task()?.0,
            pair[0].span.start.abs_diff(first.span.start),
        ))
    });
    let in_title = || {
        statement
            .under
            .words()
            .skip_while(|word| *word != "task")
            .nth(1)?
            .parse()
            .ok()
    };
    let task = places
        .min_by_key(|(_, distance)| *distance)
        .map(|(task, _)| task)
        .or_else(|| row_task(statement))
        .or_else(in_title);
    Some(Hit {
        kind,
        span: first.span.start..last.span.end,
        task,
        may_be_history: false,
    })
}

/// `## Self-Check: PENDING`, or FAILED, also as the first word under that heading.
fn self_check(statement: &Statement) -> Option<Hit> {
    let words = &statement.words;
    let under_heading = (statement.opens_section
        && statement.under.starts_with(&["self check"])
        && !statement.under.has(&["passed"]))
    .then_some(0);
    let after_label = words
        .opening(&[
            "self check",
            "self_check",
            "self check result",
            "self check status",
        ])
        .or(under_heading)?;
    let verdict = (after_label..words.len())
        .find(|at| !words[*at].is_mark() && !matches!(words[*at].text, "result" | "status"))?;
    let length = [
        STAND_IN,
        OPEN,
        &["failed", "fail", "in progress", "incomplete"],
    ]
    .iter()
    .find_map(|list| words[verdict..].opening(list))?;
    let after = &words[verdict + length..];
    let is_tally = after
        .iter()
        .find(|word| !word.is_mark())
        .is_some_and(|word| matches!(word.text, "0" | "none"));
    hit(statement, SlotKind::SelfCheck, verdict..verdict + length)
        .filter(|_| !is_tally && !is_since_settled(after))
}

/// `Tasks: 2 of 3` and `2/3 tasks complete`, unless it says why the rest was not needed.
fn task_count(statement: &Statement) -> Option<Hit> {
    let words = &statement.words;
    let labelled = label(statement).opens_with(&["tasks", "tasks_completed", "completed tasks"])
        && label(statement).len() <= 2;
    let start = if label(statement).len() <= 2 && !label(statement).is_empty() {
        label(statement).len() + 1
    } else {
        0
    };
    let [done, joint, total, rest @ ..] = words.get(start..)? else {
        return None;
    };
    let counts_tasks = labelled
        || (rest.opens_with(&["tasks complete", "tasks completed", "tasks done"])
            && (start == 0 || words.opens_with(&["status", "progress"])));
    let falls_short = matches!(joint.text, "of" | "/") && done.number()? < total.number()?;
    let excused =
        !rest.has(OPEN) && (rest.has(TASKS_EXCUSED) || rest.has(PUT_OFF) || rest.has(SETTLED));
    let found = hit(statement, SlotKind::Awaited, start..start + 3)
        .filter(|_| counts_tasks && falls_short && !excused)?;
    Some(Hit {
        task: rest
            .task()
            .map(|(task, _)| task)
            .filter(|task| Some(*task) > done.number()),
        may_be_history: !rest.has(OPEN),
        ..found
    })
}

/// The same count as two keys: `tasks_completed: 2` and `tasks_total: 3`.
pub(super) fn counted_in_frontmatter(keys: &Keys) -> Option<Hit> {
    let named = |names: [&str; 2]| {
        keys.all
            .iter()
            .find(|key| names.iter().any(|name| key.is(name)))
    };
    let (done, total) = (
        named(["tasks_completed", "completed_tasks"])?,
        named(["tasks_total", "total_tasks"])?,
    );
    let span =
        done.offset + done.line.len() - done.line.trim_start().len()..done.offset + done.line.len();
    (done.value().parse::<u32>().ok()? < total.value().parse().ok()?).then_some(Hit {
        kind: SlotKind::Awaited,
        span,
        task: None,
        may_be_history: true,
    })
}

/// `[To be filled in Task 2]` anywhere; `[pending]` or the template's `[task name]` as a whole value.
fn bracketed_slot(statement: &Statement) -> Option<Hit> {
    let words = &statement.words;
    (0..words.len())
        .filter(|at| words[*at].text == "[" && !words[*at].quoted)
        .find_map(|open| {
            let place = open..open + words[open..].iter().position(|word| word.text == "]")? + 1;
            let inside = &words[open + 1..place.end - 1];
            let before = &words[sentence_around(words, open).start..open];
            let stands_alone = is_whole_value(words, &place)
                && (!before.has(PRODUCT_VERB) || is_task_line(statement));
            let is_instruction = (inside.opens_with(&["to be filled"])
                || (inside.opens_with(&["to be", "will be"]) && inside.len() > 3))
                && !last_clause(before).has(NEGATION)
                && !before.has(PRODUCT_VERB)
                && before.last().is_none_or(|word| word.text != "'");
            let is_list = statement.shape == Shape::Key
                && (inside.has(&[","])
                    || words.opens_with(&["tags", "provides", "affects", "requires"]));
            let is_stand_in = inside.opens_with(STAND_IN) || inside.opens_with(IN_BRACKETS);
            let is_prompt = inside.opening(TEMPLATE_NAMES) == Some(inside.len())
                || (inside.opens_with(TEMPLATE_PROMPTS) && inside.len() > 1);
            // `[TODO] rename the flag` tags a line; a slot has nothing after it but an aside.
            let ends_line = words
                .get(place.end)
                .is_none_or(|next| !matches!(next.text, "-" | ":"))
                || open > 0;
            let in_plain_sight = statement.shape != Shape::Row
                || !inside.opens_with(&["n", "name", "date", "time", "count"]);
            let kind = match () {
                () if is_stand_in
                    && !is_list
                    && ((stands_alone && ends_line) || is_instruction) =>
                {
                    SlotKind::Unfilled
                }
                () if is_prompt
                    && stands_alone
                    && ends_line
                    && in_plain_sight
                    && (!is_list || inside.opens_with(&["searchable tech"])) =>
                {
                    SlotKind::TemplateText
                }
                () if statement.shape == Shape::Heading && words.opens_with(&["phase [ x ]"]) => {
                    SlotKind::TemplateText
                }
                () => return None,
            };
            let is_hash = is_task_line(statement)
                && statement.under.has(&["commits"])
                && kind == SlotKind::Unfilled
                && !names_a_person(words)
                && inside.len() <= 2;
            hit(
                statement,
                if is_bookkeeping(statement) || is_hash {
                    SlotKind::Bookkeeping
                } else {
                    kind
                },
                place,
            )
        })
}

/// The template's bare stand-ins: `phase: XX-name`, `path/to/file.ts`, `duration: Xmin`, `12:xx`.
fn template_value(statement: &Statement) -> Option<Hit> {
    let words = &statement.words;
    if let Some(place) = is_bookkeeping(statement)
        .then(|| words.find(BLANK_TIMES))
        .flatten()
    {
        return hit(statement, SlotKind::Bookkeeping, place);
    }
    let place = words[..words.len().min(8)]
        .find(TEMPLATE_VALUES)
        .filter(|place| is_whole_value(words, place))?;
    let is_own_slot = words.opens_with(&["phase", "plan"]) && place.start == 2
        || place.start == 0 && statement.under.has(&["files", "patterns"]);
    hit(statement, SlotKind::TemplateText, place).filter(|_| is_own_slot)
}

/// `abc123f` or `a1b2c3d` given as a task's commit.
fn dummy_hash(statement: &Statement) -> Option<Hit> {
    let is_dummy = |word: &Word| {
        (6..=8).contains(&word.text.len())
            && DUMMY_HASH_STARTS
                .iter()
                .any(|start| word.text.starts_with(start))
    };
    let words = &statement.words;
    let at = (0..words.len()).find(|at| {
        words[*at].is_cue && is_dummy(&words[*at]) && (*at == 0 || words[at - 1].is_mark())
    })?;
    let names_commit =
        label(statement).has(&["commit", "commits", "committed", "hash", "metadata"]);
    let lists_commits = statement.under.has(&["commits"])
        || statement
            .columns
            .iter()
            .any(|title| title.contains("commit"));
    let kind = if words.has(&["metadata"]) {
        SlotKind::Bookkeeping
    } else {
        SlotKind::DummyHash
    };
    hit(statement, kind, at..at + 1).filter(|_| names_commit || lists_commits)
}

/// "Task 3 (checkpoint) is pending", "Awaiting human verification", "## Manual check — NOT YET RUN".
fn awaited_work(statement: &Statement) -> Option<Hit> {
    let words = &statement.words;
    if label(statement).has(&["metadata", "commit", "hash"]) && !is_task_line(statement) {
        return None;
    }
    (0..words.len())
        .filter(|at| words[*at].is_cue && !words[*at].quoted)
        .find_map(|at| {
            let stopped = words[at..].opening(STOPPED);
            let place = at..at + stopped.or_else(|| words[at..].opening(OPEN))?;
            let found = says_awaited(statement, &place)
                .then(|| hit(statement, SlotKind::Awaited, place))??;
            Some(Hit {
                may_be_history: stopped.is_some() || words[at].text == "blocked",
                ..found
            })
        })
}

/// A person's task, listed under `## Pending` or `## Remaining tasks`.
fn listed_as_open(statement: &Statement) -> Option<Hit> {
    let words = &statement.words;
    let is_listed = statement.under.starts_with(OPEN_SECTION) && statement.shape != Shape::Heading;
    let is_over = || {
        [NEGATION, PAST, SETTLED, PUT_OFF, &["complete", "done"]]
            .iter()
            .any(|list| words.has(list))
    };
    let is_open = is_listed && is_task_line(statement) && names_a_person(words) && !is_over();
    is_open.then(|| hit(statement, SlotKind::Awaited, 0..2))?
}

/// `## Checkpoint: human verification required`, "Task 3 is a checkpoint and requires a person".
fn demanded_checkpoint(statement: &Statement) -> Option<Hit> {
    let words = &statement.words;
    words.find_cued(CHECKPOINT)?;
    let place = words
        .find(DEMANDS)
        .filter(|place| !words[place.start].quoted)?;
    let sentence = &words[sentence_around(words, place.start)];
    if !sentence.has(CHECKPOINT) || (statement.shape != Shape::Heading && sentence.task().is_none())
    {
        return None;
    }
    let is_live = ![
        NEGATION,
        PAST,
        SETTLED,
        PUT_OFF,
        PRODUCT_VERB,
        &["as required", "not", "auto", "found during"],
    ]
    .iter()
    .any(|list| sentence.has(list));
    let in_report = !statement.under.has(PRODUCT_SECTION)
        && statement.shape != Shape::Key
        && (sentence.has(PERSON) || sentence.opens_with(&["checkpoint reached"]));
    Some(Hit {
        may_be_history: true,
        ..hit(statement, SlotKind::Awaited, place).filter(|_| is_live && in_report)?
    })
}

/// "The phase is complete once the Task 3 checkpoint is approved."
fn conditional_completion(statement: &Statement) -> Option<Hit> {
    let words = &statement.words;
    let checkpoint = words
        .find_cued(CHECKPOINT)
        .filter(|_| statement.under.has(STATUS_SECTION))?;
    let bounds = sentence_around(words, checkpoint.start);
    let condition = words[bounds.start..checkpoint.start].find(&["once", "until"])?;
    let (sentence, clause) = (
        &words[bounds.clone()],
        &words[bounds.start + condition.start..bounds.end],
    );
    let is_open = clause.has(&["approved", "approves", "passes", "clears"]) && !sentence.has(PAST);
    let is_own = (clause.task().is_some() || clause.has(&["human"]))
        && !is_other_work(sentence, statement.plan);
    Some(Hit {
        may_be_history: true,
        ..hit(statement, SlotKind::Awaited, checkpoint).filter(|_| is_open && is_own)?
    })
}

/// A table's result cell that is empty or reads `TBD`; a commit cell that does is bookkeeping.
fn result_cell(statement: &Statement) -> Option<Hit> {
    let words = &statement.words;
    statement.columns.first()?;
    let filled_cells = words
        .split(|word| word.span.is_empty())
        .filter(|cell| !cell.is_empty())
        .count();
    let mut start = 0;
    statement
        .columns
        .iter()
        .zip(words.split(|word| word.span.is_empty()))
        .find_map(|(title, cell)| {
            let place = start..start + cell.len();
            start = place.end + 1;
            if !cell.is_empty() && !cell.iter().any(|word| word.is_cue) {
                return None;
            }
            let value = &cell[cell
                .iter()
                .take_while(|word| word.is_mark() && word.text != "?")
                .count()..];
            let stand_in = value
                .opening(STAND_IN)
                .or_else(|| value.opening(&["not yet run", "not yet tested"]));
            let is_stand_in =
                stand_in.is_some_and(|length| value.get(length).is_none_or(Word::is_mark));
            let is_result = RESULT_LABEL.contains(&title.as_str());
            let is_measurement = value.opens_with(&["tbd"])
                && statement
                    .under
                    .has(&["results", "measurements", "benchmarks"]);
            let is_own_status = title == "status"
                && (statement.under.has(VERIFICATION)
                    || row_task(statement).is_some()
                    || value.opens_with(&["tbd"]) && statement.under.has(&["tests"]));
            // In a test of a product that has a pending state, `pending` is the expected result.
            let is_expected = words
                .iter()
                .filter(|word| value.first().is_some_and(|first| word.text == first.text))
                .count()
                > 1
                && value.opens_with(&["pending"]);
            match () {
                () if title.contains("commit") || title == "hash" => {
                    hit(statement, SlotKind::Bookkeeping, place.clone())
                        .filter(|_| is_stand_in || cell.has(&["commit_hash"]))
                }
                () if is_result
                    && cell.is_empty()
                    && filled_cells > usize::from(statement.columns.len() > 3) =>
                {
                    hit(statement, SlotKind::EmptyResult, 0..words.len())
                }
                () if (is_result || is_own_status || is_measurement)
                    && is_stand_in
                    && !value[0].quoted
                    && !is_expected
                    && !words.has(&["phase"])
                    && !words.has(PUT_OFF) =>
                {
                    hit(statement, SlotKind::EmptyResult, place.clone())
                }
                () => None,
            }
        })
}

/// `**Result:** TBD`, a section that only says "Pending", and `**Plan metadata:** (pending)`.
fn stand_in_value(statement: &Statement) -> Option<Hit> {
    let words = &statement.words;
    let stand_in = words.find_cued(STAND_IN);
    let awaits_hash =
        is_task_line(statement) && (statement.under.has(&["commits"]) || words.has(&["commit"]));
    if is_bookkeeping(statement)
        || awaits_hash
        || (statement.under.has(&["commits"]) && words.opens_with(&["( pending )"]))
    {
        let place = stand_in.or_else(|| words.find(&["< hash >", "{ hash }"]))?;
        let is_aside = words[..place.start]
            .last()
            .is_none_or(|word| word.is_mark() || word.text == "commit");

        return hit(statement, SlotKind::Bookkeeping, place)
            .filter(|_| is_aside && !has_hash(words));
    }
    let place = stand_in.filter(|place| !words[place.start].quoted)?;
    let name = label(statement);
    if !words[..place.start]
        .iter()
        .skip(name.len())
        .all(Word::is_mark)
    {
        return None;
    }
    let is_instruction = words[place.start..].opens_with(&[
        "to be filled",
        "will be filled",
        "to be recorded",
        "to be completed",
        "to be written",
    ]);
    let ends_value = is_instruction
        || words
            .get(place.end)
            .is_none_or(|next| matches!(next.text, "." | "-" | "(" | ")" | ";" | "|"));
    let about_own_checks = statement.under.has(VERIFICATION) || statement.under.has(&["task"]);
    let is_own_slot = match name {
        [] => {
            statement.opens_section && (about_own_checks || words[place.start].text == "tbd")
                || is_instruction
        }
        _ if statement.shape == Shape::Row => false,
        _ if name.len() == 1 && name.has(&["status"]) => {
            about_own_checks || statement.under.words().next().is_none()
        }
        _ if words[place.start].text == "tbd"
            && statement.under.has(&["results", "verification"]) =>
        {
            true
        }
        _ => {
            name.len() <= 3 && (name.has(RESULT_LABEL) || name.has(VERIFICATION) || is_instruction)
        }
    };
    let is_live = !is_since_settled(&words[place.end..])
        && !is_other_work(words, statement.plan)
        && !statement.under.has(&["example", "examples"]);
    let kind = if words[place.start].text == "pending" {
        SlotKind::Awaited
    } else {
        SlotKind::Unfilled
    };
    hit(statement, kind, place).filter(|_| ends_value && is_own_slot && is_live)
}

/// A phrase from `check.phrases`, outside code and quotes.
pub(super) fn own_phrase(statement: &Statement, found: &[Range<usize>]) -> Option<Hit> {
    let at = statement.words.iter().position(|word| {
        !word.quoted && found.iter().any(|phrase| word.span.contains(&phrase.start))
    })?;
    hit(statement, SlotKind::Unfilled, at..at + 1)
}

/// "Checkpoint approved by the user": an executor often adds this and leaves the earlier lines.
pub(super) struct Approval {
    offset: usize,
    task: Option<u32>,
    /// A person said yes; tests that passed may have been other ones.
    is_explicit: bool,
}

pub(super) fn approval(statement: &Statement) -> Option<Approval> {
    let words = &statement.words;
    let place = words.find(SETTLED)?;
    let sentence = &words[sentence_around(words, place.start)];
    let by_a_person = words[place.start].text == "approved"
        && (sentence.has(&["user", "human", "operator", "owner"])
            || statement.under.has(CHECKPOINT));
    let is_about_a_check = by_a_person
        || persons_checks(&words[..place.start])
            .next_back()
            .is_some_and(|check| place.start - check.end <= 4);
    let is_fact = is_about_a_check
        && ![
            OPEN,
            CONDITION,
            DEMANDS,
            &["not", "automated", "be", "resume"],
        ]
        .iter()
        .any(|list| sentence.has(list))
        && !words[place.start].quoted;
    let is_explicit = matches!(words[place.start].text, "approved" | "signed" | "waived");
    let found = is_fact.then(|| hit(statement, SlotKind::Awaited, place))??;
    Some(Approval {
        offset: found.span.start,
        task: found.task,
        is_explicit,
    })
}

impl Approval {
    pub fn settles(&self, hit: &Hit) -> bool {
        let is_same_task = self.task.is_some() && self.task == hit.task;
        let may_be_same = is_same_task || self.task.is_none() || hit.task.is_none();
        let comes_after = self.offset > hit.span.start
            && (is_same_task || (self.task.is_none() && self.is_explicit));
        hit.kind == SlotKind::Awaited && (comes_after || (hit.may_be_history && may_be_same))
    }
}

//! Whether an open word such as "pending" is said of this plan's own task or checkpoint.

use super::grammar::*;
use super::statement::{Shape, Statement, Word, Words};
use super::vocabulary::*;
use std::ops::Range;

/// An open word, and the sentence on either side of it.
struct Wait<'s, 'a> {
    statement: &'s Statement<'a>,
    sentence: &'s [Word<'a>],
    before: &'s [Word<'a>],
    word: &'a str,
    after: &'s [Word<'a>],
}

pub(super) fn says_awaited(statement: &Statement, open: &Range<usize>) -> bool {
    let (words, bounds) = (
        &statement.words,
        sentence_around(&statement.words, open.start),
    );
    let (before, after) = (
        &words[bounds.start..open.start],
        &words[open.end..bounds.end],
    );
    let wait = Wait {
        statement,
        sentence: &words[bounds.clone()],
        before,
        word: words[open.start].text,
        after,
    };
    // "Still needed" is as often advice for later, so it counts only when said of a task or a checkpoint.
    let is_advice = words[open.clone()].has(DEMANDS) && !wait.names_plan_step();
    if is_advice
        || !wait.is_asserted()
        || is_denied_or_described(before)
        || is_since_settled(after)
        || is_other_work(wait.sentence, statement.plan)
    {
        false
    } else if is_task_line(statement) && bounds.start == 0 && wait.stands_apart() {
        wait.is_status_of_task()
    } else {
        !wait.describes_product() && (wait.awaits_a_check() || wait.is_said_of_a_check())
    }
}

impl Wait<'_, '_> {
    /// The nearest task or check before the open word.
    fn subject(&self) -> Option<Range<usize>> {
        let task = self.before.task().map(|(_, place)| place);
        persons_checks(self.before)
            .next_back()
            .into_iter()
            .chain(task)
            .max_by_key(|place| place.end)
    }

    /// What follows the open word, past any filler.
    fn object(&self) -> &[Word<'_>] {
        &self.after[self
            .after
            .iter()
            .take(4)
            .take_while(|word| FILLER.contains(&word.text))
            .count()..]
    }

    /// "is pending" and "— pending", but not "the pending queue".
    fn is_asserted(&self) -> bool {
        let links = |word: &Word| {
            word.is_mark() || LINK.contains(&word.text) || word.text.starts_with(char::is_numeric)
        };
        // As a preposition it follows any word: "closed on paper pending the checkpoint".
        let is_preposition =
            self.after.opens_with(&["the", "a", "an"]) && persons_check(self.object()).is_some();
        self.before.last().is_none_or(links)
            || self
                .subject()
                .is_some_and(|place| place.end == self.before.len())
            || is_preposition
    }

    /// No noun follows that the open word could describe.
    fn is_predicate(&self) -> bool {
        !matches!(
            self.word,
            "pending" | "outstanding" | "blocked" | "in" | "unanswered"
        ) || self.after.first().is_none_or(|next| {
            next.is_mark() || SEQUEL.contains(&next.text) || PERSON.contains(&next.text)
        })
    }

    /// It opens its clause, as a status does.
    fn stands_apart(&self) -> bool {
        last_clause(self.before)
            .iter()
            .all(|word| LINK.contains(&word.text))
    }

    fn names_plan_step(&self) -> bool {
        self.sentence.has(CHECKPOINT) || self.sentence.task().is_some()
    }

    /// "Human", "manual" and "visual" speak of checking the work; "user" as often speaks of the product.
    fn names_human(&self) -> bool {
        self.sentence.has(&["human", "manual", "visual", "uat"])
    }

    /// A heading, or a part of the file that says where the plan stands.
    fn reports_status(&self) -> bool {
        let Statement { shape, under, .. } = self.statement;
        let is_status_line = self.before.opens_with(&["status"]) && under.words().next().is_none();
        *shape == Shape::Heading
            || under.has(VERIFICATION)
            || under.has(STATUS_SECTION)
            || is_status_line
    }

    fn has_object(&self) -> bool {
        let object = self.object();
        let phrase = &object[..object
            .iter()
            .take(5)
            .take_while(|word| !word.is_mark())
            .count()];
        // "Awaiting" takes any check for its object, whoever is to make it.
        let is_any_check = self.word.starts_with("await") && phrase.has(THEIR_CHECK);
        let is_bare = object.opens_with(&["user", "operator", "owner", "approval", "verification"])
            && phrase.len() == 1;
        persons_check(object).is_some()
            || object.task().is_some_and(|(_, place)| place.start == 0)
            || object.opens_with(&["human", "user to"])
            || (object.opens_with(&["user", "operator", "owner"])
                && self.sentence.task().is_some()
                && self.word != "pending")
            || is_any_check
            || is_bare
    }

    /// `Task 3: Deploy — not started`. With nobody to wait for, `pending` among commits is only a missing hash.
    fn is_status_of_task(&self) -> bool {
        let Statement { under, columns, .. } = self.statement;
        let lists_commits = under.has(&["commits"])
            || self.sentence.has(&["commit"])
            || columns.iter().any(|title| title.contains("commit"));
        let opens_title =
            self.before.len() <= 4 && !self.after.is_empty() && !names_a_person(self.after);
        let is_in_title = self
            .before
            .last()
            .is_some_and(|word| word.text == "," || (word.text == ":" && opens_title));
        // A task that only verifies has nothing to commit.
        let only_verifies = self.before.iter().take(5).any(|word| word.text == "verify")
            && !self.sentence.has(&["commit"]);
        let awaits_hash = lists_commits && self.word == "pending" && !only_verifies;
        let is_status = !is_in_title && !has_hash(self.sentence) && !awaits_hash;
        let names_a_person =
            names_a_person(self.sentence) && (!has_hash(self.sentence) || self.names_human());
        (self.has_object() && !is_in_title)
            || (self.is_predicate() && (is_status || names_a_person))
    }

    fn describes_product(&self) -> bool {
        let Statement { shape, under, .. } = self.statement;
        let is_certain = self.sentence.has(CHECKPOINT)
            && (self.sentence.task().is_some() || self.sentence.has(&["human"]));
        match shape {
            Shape::Heading => false,
            _ if is_certain => false,
            Shape::Row if !self.names_plan_step() && !self.reports_status() => true,
            _ => under.has(PRODUCT_SECTION) || self.before.has(PRODUCT_VERB),
        }
    }

    /// "Awaiting human verification", "The plan is complete, pending Task 3".
    fn awaits_a_check(&self) -> bool {
        let is_anchored = self.names_human() || self.reports_status();
        let is_aside = self
            .before
            .last()
            .is_some_and(|word| matches!(word.text, "|" | "(" | "-" | ":"));
        let is_about_plan = self.before.iter().all(Word::is_mark)
            || self.before.has(ABOUT_THE_PLAN)
            || (is_aside && self.names_human() && self.reports_status());
        // In "pending user approval list", the check only describes another noun.
        let next = persons_check(self.object()).and_then(|length| self.object().get(length));
        let ends_phrase = self.word != "pending"
            || self.names_human()
            || next.is_none_or(|word| {
                word.is_mark() || word.text == "of" || SEQUEL.contains(&word.text)
            });
        self.has_object()
            && (self.names_plan_step() || (is_anchored && is_about_plan && ends_phrase))
    }

    /// "The checkpoint is still pending", "Manual test on the device: not yet run".
    fn is_said_of_a_check(&self) -> bool {
        let Some(subject) = self.subject().filter(|_| self.is_predicate()) else {
            return false;
        };
        let is_close = self.before[subject.end..]
            .iter()
            .all(|word| word.is_mark() || LINK.contains(&word.text));
        let opens_clause = last_clause(&self.before[..subject.start])
            .iter()
            .all(|word| LINK.contains(&word.text));
        let leads = (subject.start <= 4 || opens_clause)
            && (self.names_plan_step() || self.names_human() || self.reports_status());
        let is_status = self.stands_apart()
            && self.before.len() <= 24
            && self.before.last().is_none_or(|word| word.text != ",");
        (is_close && self.names_plan_step()) || (leads && (is_close || is_status))
    }
}

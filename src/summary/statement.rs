//! Cuts Markdown into statements (a heading, a paragraph, a list entry, a table row) made of words.

use super::cues;
use crate::base::phrases::Phrases;
use crate::formats::frontmatter::Keys;
use crate::formats::markdown::{self, Section};
use pulldown_cmark::{Event, Tag, TagEnd};
use std::ops::Range;
use std::rc::Rc;

/// A slot stands near the start of its statement, and the rules look back and forth from each word.
const MAX_WORDS: usize = 400;

pub(super) struct Page<'a> {
    pub source: &'a str,
    /// The source in ASCII lower case, with the same offsets.
    pub lower: &'a str,
    pub plan: Option<u32>,
}

/// A lower-case word, or a punctuation mark. Every kind of dash is `-`, and every arrow `→`.
#[derive(Debug, Clone)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    /// In code, quotation marks, a link or struck through: mentioned rather than meant.
    pub quoted: bool,
    /// A cue starts in it. Searching only from such words spares most of the rules' work.
    pub is_cue: bool,
}

impl Word<'_> {
    pub fn is_mark(&self) -> bool {
        !self.text.starts_with(char::is_alphanumeric) && !matches!(self.text, "'" | "/")
    }

    pub fn number(&self) -> Option<u32> {
        self.text.parse().ok()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Heading,
    Text,
    Row,
    Key,
}

pub(super) struct Statement<'a> {
    pub shape: Shape,
    pub words: Vec<Word<'a>>,
    /// The titles of its section and of the `##` section around that.
    pub under: Rc<Phrases>,
    /// For a row, the titles of the table's columns.
    pub columns: Rc<Vec<String>>,
    /// It is the first thing under its heading.
    pub opens_section: bool,
    pub plan: Option<u32>,
}

fn split_words<'a>(
    lower: &'a str,
    pieces: &[(Range<usize>, bool)],
    cues: &[usize],
) -> Vec<Word<'a>> {
    let mut words = Vec::with_capacity(32);
    let mut cues = &cues
        [cues.partition_point(|cue| pieces.first().is_some_and(|(first, _)| *cue < first.start))..];
    let (mut in_quotes, mut in_split_code) = (false, false);
    for (range, is_code) in pieces {
        if range.is_empty() {
            words.push(Word {
                text: "|",
                span: range.clone(),
                quoted: false,
                is_cue: false,
            });
            in_quotes = false;
        }
        let mut rest = &lower[range.clone()];
        while let Some(first) = rest.chars().next().filter(|_| words.len() < MAX_WORDS) {
            let start = range.end - rest.len();
            let joins_words = || {
                lower[..start].ends_with(char::is_alphanumeric)
                    && rest[first.len_utf8()..].starts_with(char::is_alphanumeric)
            };
            let (length, text) = match first {
                _ if first.is_alphanumeric() => (word_length(rest), None),
                '-' | '=' if rest[1..].starts_with('>') => (2, Some("→")),
                '-' | '\'' | '’' if joins_words() => (first.len_utf8(), Some("")),
                '-' | '—' | '–' => (
                    rest.len() - rest.trim_start_matches(['-', '—', '–']).len(),
                    Some("-"),
                ),
                '"' | '“' | '”' => {
                    in_quotes ^= !is_code;
                    (first.len_utf8(), Some(""))
                }
                // A `|` inside a code span cuts the span in two, across table cells.
                '`' => {
                    in_split_code ^= !is_code;
                    (1, Some(""))
                }
                '*' | '_' | '#' | '\\' | '\u{fe0f}' => (first.len_utf8(), Some("")),
                _ => (first.len_utf8(), first.is_whitespace().then_some("")),
            };
            let text = text.unwrap_or(&rest[..length]);
            cues = &cues[cues.iter().take_while(|cue| **cue < start).count()..];
            if !text.is_empty() {
                words.push(Word {
                    text,
                    span: start..start + length,
                    quoted: *is_code || in_quotes || in_split_code,
                    is_cue: cues.first().is_some_and(|cue| *cue < start + length),
                });
            }
            rest = &rest[length..];
        }
    }
    words
}

/// `plans_pending` and `pending.test.ts` are names, not the word "pending".
fn word_length(text: &str) -> usize {
    let continues = |at: usize, c: char| {
        c.is_alphanumeric()
            || (matches!(c, '_' | '.') && text[at + 1..].starts_with(char::is_alphanumeric))
    };
    text.char_indices()
        .find(|(at, c)| !continues(*at, *c))
        .map_or(text.len(), |(at, _)| at)
}

pub(super) fn in_frontmatter<'a>(
    page: &Page<'a>,
    keys: &Keys,
    cues: &[usize],
) -> Vec<Statement<'a>> {
    let mut parent = "";
    let mut statements = Vec::new();
    for key in &keys.all {
        if !key.nested {
            parent = key.name;
        }
        let span = key.offset..key.offset + key.line.len();
        // Other nested keys describe the product, or give a coverage entry's own status.
        let is_about_the_plan = !key.nested
            || ["metrics", "actuals", "commits", "tasks", "performance"].contains(&parent);
        if is_about_the_plan && cues::any_in(cues, &span) && (key.nested || !key.is("status")) {
            let mut words = split_words(page.lower, &[(span, false)], cues);
            words.retain(|word| word.text != "'");
            words.iter_mut().for_each(|word| word.quoted = false);
            let under = Rc::new(Phrases::of(parent));
            statements.push(Statement {
                shape: Shape::Key,
                words,
                under,
                columns: Rc::default(),
                opens_section: false,
                plan: page.plan,
            });
        }
    }
    statements
}

/// `**Status:** …` on its own line is a new statement, though Markdown wraps it into the one above.
fn starts_labelled_line(rest: &str) -> bool {
    let line = rest.trim_start_matches([' ', '>', '\n']);
    let label = line
        .bytes()
        .take(32)
        .take_while(|byte| *byte != b'\n')
        .position(|byte| byte == b':');
    label.is_some() && line.starts_with(|c: char| c == '*' || c.is_uppercase())
}

/// The statements in a part of a section that hold a cue, and every row of a table that does.
pub(super) fn in_section<'a>(
    page: &Page<'a>,
    section: &Section,
    part: Range<usize>,
    chapter: &str,
    cues: &[usize],
) -> Vec<Statement<'a>> {
    let mut out = Vec::new();
    let wanted = |range: Range<usize>| cues::any_in(cues, &range);
    let under = Rc::new(Phrases::of(&format!(
        "{} {chapter}",
        if section.level > 1 { section.title } else { "" }
    )));
    let mut pieces: Vec<(Range<usize>, bool)> = Vec::new();
    let mut columns: Rc<Vec<String>> = Rc::default();
    let (mut mentioned, mut skipping, mut blocks_seen, mut table_wanted) = (0, false, 0, false);
    for (event, range) in markdown::events(page.source, part.clone()) {
        let mut ended = None;
        match event {
            Event::Start(Tag::CodeBlock(_)) => (skipping, ended) = (true, Some(Shape::Text)),
            Event::Start(Tag::HtmlBlock) => {
                (skipping, ended) = (
                    page.source[range].trim_start().starts_with("<!--"),
                    Some(Shape::Text),
                )
            }
            Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock) => skipping = false,
            // A comment's block runs to the end of its last line, which may go on with prose.
            Event::Html(_) if skipping => {
                let after = page.source[range.clone()]
                    .split_once("-->")
                    .map(|(_, after)| (range.end - after.len()..range.end, false));
                pieces.extend(after.filter(|(after, _)| !after.is_empty()));
                ended = Some(Shape::Text);
            }
            _ if skipping => {}
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Strikethrough) => {
                mentioned += 1
            }
            Event::End(TagEnd::Link | TagEnd::Image | TagEnd::Strikethrough) => mentioned -= 1,
            Event::InlineHtml(html) if html.starts_with("<!") => {}
            Event::Text(_) | Event::InlineHtml(_) => match pieces.last_mut() {
                Some((last, false))
                    if last.end == range.start && last.start < last.end && mentioned == 0 =>
                {
                    last.end = range.end
                }
                _ => pieces.extend((!range.is_empty()).then_some((range, mentioned > 0))),
            },
            Event::Code(_) => pieces.push((range, true)),
            Event::Html(_) => {
                pieces.extend((!range.is_empty()).then_some((range, false)));
                ended = Some(Shape::Text);
            }
            Event::Start(Tag::Table(_)) => {
                (table_wanted, ended) = (wanted(range), Some(Shape::Text))
            }
            Event::End(TagEnd::TableCell) => pieces.push((range.end..range.end, false)),
            Event::End(TagEnd::TableHead) => {
                let titles = split_words(page.lower, &std::mem::take(&mut pieces), &[]);
                let title = |cell: &[Word]| {
                    cell.iter()
                        .filter(|word| word.text.starts_with(char::is_alphanumeric))
                        .map(|word| word.text)
                        .collect::<Vec<_>>()
                        .join(" ")
                };
                columns = Rc::new(
                    titles
                        .split(|word| word.span.is_empty())
                        .map(title)
                        .collect(),
                );
            }
            Event::End(TagEnd::TableRow) => ended = Some(Shape::Row),
            Event::End(TagEnd::Heading(_)) => ended = Some(Shape::Heading),
            Event::SoftBreak if starts_labelled_line(&page.source[range.end..]) => {
                ended = Some(Shape::Text)
            }
            Event::HardBreak
            | Event::Start(Tag::Item | Tag::Paragraph | Tag::List(_))
            | Event::End(TagEnd::Item | TagEnd::Paragraph) => ended = Some(Shape::Text),
            _ => {}
        }
        let (Some(shape), Some((first, _)), Some((last, _))) =
            (ended, pieces.first(), pieces.last())
        else {
            continue;
        };
        blocks_seen += usize::from(shape != Shape::Heading);
        let opens_section = blocks_seen == 1 && section.level > 1 && part.start == section.start;
        let answers_title = opens_section && wanted(section.start..section.body.start);
        if wanted(first.start.saturating_sub(1)..last.end)
            || (shape == Shape::Row && table_wanted)
            || answers_title
        {
            let columns = if shape == Shape::Row {
                columns.clone()
            } else {
                Rc::default()
            };
            out.push(Statement {
                shape,
                words: split_words(page.lower, &pieces, cues),
                under: under.clone(),
                columns,
                opens_section,
                plan: page.plan,
            });
        }
        pieces.clear();
    }
    out
}

/// Searches for the vocabulary's phrases in a run of words.
pub(super) trait Words {
    /// How many words the longest matching phrase at the start takes.
    fn opening(&self, phrases: &[&str]) -> Option<usize>;
    fn find(&self, phrases: &[&str]) -> Option<Range<usize>>;
    /// Like `find`, for the lists that `cues.rs` searches for.
    fn find_cued(&self, phrases: &[&str]) -> Option<Range<usize>>;
    /// The `N` of the first `Task N`, and where it stands.
    fn task(&self) -> Option<(u32, Range<usize>)>;

    fn opens_with(&self, phrases: &[&str]) -> bool {
        self.opening(phrases).is_some()
    }

    fn has(&self, phrases: &[&str]) -> bool {
        self.find(phrases).is_some()
    }
}

impl Words for [Word<'_>] {
    fn opening(&self, phrases: &[&str]) -> Option<usize> {
        let first = self.first()?.text;
        let matches = |phrase: &str| {
            let mut words = self.iter();
            phrase
                .split(' ')
                .all(|part| words.next().is_some_and(|word| word.text == part))
                .then(|| self.len() - words.len())
        };
        phrases
            .iter()
            .filter(|phrase| {
                phrase.as_bytes()[0] == first.as_bytes()[0] && phrase.starts_with(first)
            })
            .filter_map(|phrase| matches(phrase))
            .max()
    }

    fn find(&self, phrases: &[&str]) -> Option<Range<usize>> {
        (0..self.len()).find_map(|at| Some(at..at + self[at..].opening(phrases)?))
    }

    fn find_cued(&self, phrases: &[&str]) -> Option<Range<usize>> {
        (0..self.len())
            .filter(|at| self[*at].is_cue)
            .find_map(|at| Some(at..at + self[at..].opening(phrases)?))
    }

    fn task(&self) -> Option<(u32, Range<usize>)> {
        self.windows(2).enumerate().find_map(|(at, pair)| {
            Some((
                (pair[0].text == "task").then(|| pair[1].number())??,
                at..at + 2,
            ))
        })
    }
}

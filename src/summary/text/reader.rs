//! Cuts frontmatter and Markdown into statements. Code blocks and comments are left out.

use super::tagger::{self, Piece};
use super::{Page, Shape, Statement, Title, Token, Tokens};
use crate::formats::frontmatter::{Key, Keys};
use crate::formats::lines::rest_of_line;
use crate::formats::markdown::{self, Section};
use crate::summary::lexicon::{Tag, Tags};
use pulldown_cmark::{Event, Tag as Block, TagEnd as End};
use std::ops::Range;

/// A huge section is parsed a part at a time, so that memory stays small.
const PART_BYTES: usize = 64 << 10;
const MAX_LABEL_BYTES: usize = 32;
const CHAPTER_LEVEL: usize = 2;
/// Keys under these are about the plan. Other nested keys describe the product, or a single test.
const PLAN_KEYS: &[&str] = &["metrics", "actuals", "commits", "tasks", "performance"];

/// The frontmatter keys that speak of the plan as a whole.
pub(in crate::summary) fn keys_about_plan<'k>(keys: &'k Keys) -> Vec<&'k Key<'k>> {
    let mut about_plan = Vec::new();
    let mut is_under_plan_key = false;
    for key in &keys.all {
        if !key.nested {
            is_under_plan_key = PLAN_KEYS.iter().any(|name| key.is(name));
        }
        if !key.nested || is_under_plan_key {
            about_plan.push(key);
        }
    }
    about_plan
}

pub(in crate::summary) fn span_of(key: &Key) -> Range<usize> {
    key.offset..key.offset + key.line.len()
}

pub(in crate::summary) fn in_key(page: &Page, key: &Key) -> Statement {
    let tokens = tagger::tag_field(page, span_of(key));
    Statement::of(Shape::Key, tokens, Title::default())
}

/// A section, and the `##` section around it.
pub(in crate::summary) struct Nested<'a> {
    section: &'a Section<'a>,
    chapter: Option<&'a Section<'a>>,
}

pub(in crate::summary) fn nest<'a>(sections: &'a [Section]) -> impl Iterator<Item = Nested<'a>> {
    let mut chapter = None;
    sections.iter().map(move |section| {
        if section.level <= CHAPTER_LEVEL {
            chapter = None;
        }
        let nested = Nested { section, chapter };
        if section.level == CHAPTER_LEVEL {
            chapter = Some(section);
        }
        nested
    })
}

impl Nested<'_> {
    /// With its heading.
    pub fn span(&self) -> Range<usize> {
        self.section.start..self.section.body.end
    }

    pub fn statements(&self, page: &Page, mut visit: impl FnMut(&Statement)) {
        let title = self.title(page);
        let mut rest = self.span();
        while !rest.is_empty() {
            let part = first_part(page.source, &rest);
            rest.start = part.end;
            let is_first_part = part.start == self.section.start;
            let mut statements = Cutter::cut(page, part, title);
            if is_first_part && !title.is_top {
                link_heading_and_answer(&mut statements);
            }
            statements.iter().for_each(&mut visit);
        }
    }

    fn title(&self, page: &Page) -> Title {
        if self.section.level < CHAPTER_LEVEL {
            return Title {
                is_top: true,
                ..Title::default()
            };
        }
        let tag = |section: &Section| tagger::tag_field(page, section.start..section.body.start);
        let own = tag(self.section);
        let around = self.chapter.map(tag).unwrap_or_default();
        let first_word = own.skipping(&[Tag::Mark]).first();
        let mut tokens = own.iter().chain(&around);
        let task = tokens.find(|token| token.is(Tag::NumberedTask));
        Title {
            own: own.tags(),
            opening: first_word.map(|word| word.tags).unwrap_or_default(),
            all: own.tags().with(around.tags()),
            task: task.and_then(|task| task.number),
            is_top: false,
        }
    }
}

fn first_part(source: &str, rest: &Range<usize>) -> Range<usize> {
    if rest.len() <= PART_BYTES {
        return rest.clone();
    }
    let most = &source[rest.start..source.floor_char_boundary(rest.start + PART_BYTES)];
    let line_end = most.rfind("\n\n").or_else(|| most.rfind('\n'));
    rest.start..rest.start + line_end.map_or(most.len(), |newline| newline + 1)
}

fn link_heading_and_answer(statements: &mut [Statement]) {
    let [heading, answer, ..] = statements else {
        return;
    };
    answer.opens_section = true;
    if let Some(word) = answer.tokens.skipping(&[Tag::Mark]).first() {
        heading.answer = word.tags;
    }
}

/// Gathers the parser's events into statements.
struct Cutter<'a> {
    page: &'a Page<'a>,
    title: Title,
    statements: Vec<Statement>,
    /// The text of the statement that is under way.
    pieces: Vec<Piece>,
    columns: Vec<Tags>,
    /// How many links or struck-through stretches are open.
    quoting: usize,
    in_code_or_comment: bool,
}

impl<'a> Cutter<'a> {
    fn cut(page: &'a Page, part: Range<usize>, title: Title) -> Vec<Statement> {
        let mut cutter = Self {
            page,
            title,
            statements: Vec::new(),
            pieces: Vec::new(),
            columns: Vec::new(),
            quoting: 0,
            in_code_or_comment: false,
        };
        for (event, span) in markdown::events(page.source, part) {
            cutter.take(event, span);
        }
        cutter.statements
    }

    fn take(&mut self, event: Event, span: Range<usize>) {
        let source = self.page.source;
        match event {
            Event::Start(Block::CodeBlock(_)) => {
                self.finish(Shape::Text);
                self.in_code_or_comment = true;
            }
            Event::Start(Block::HtmlBlock) => {
                self.finish(Shape::Text);
                self.in_code_or_comment = source[span].trim_start().starts_with("<!--");
            }
            Event::End(End::CodeBlock | End::HtmlBlock) => self.in_code_or_comment = false,
            Event::Html(_) => self.take_html_line(span),
            _ if self.in_code_or_comment => {}

            Event::Start(Block::Link { .. } | Block::Image { .. } | Block::Strikethrough) => {
                self.quoting += 1
            }
            Event::End(End::Link | End::Image | End::Strikethrough) => self.quoting -= 1,
            Event::InlineHtml(html) if html.starts_with("<!") => {}
            Event::Text(_) | Event::InlineHtml(_) if self.quoting == 0 => {
                self.pieces.push(Piece::Prose(span))
            }
            Event::Text(_) | Event::Code(_) => self.pieces.push(Piece::Quoted(span)),

            Event::End(End::TableCell) => self.pieces.push(Piece::CellEnd(span.end)),
            Event::End(End::TableHead) => self.finish_table_head(),
            Event::End(End::TableRow) => self.finish(Shape::Row),
            Event::End(End::Heading(_)) => self.finish(Shape::Heading),
            Event::SoftBreak if starts_with_label(&source[span.end..]) => self.finish(Shape::Text),
            Event::HardBreak
            | Event::Start(Block::Item | Block::Paragraph | Block::List(_) | Block::Table(_))
            | Event::End(End::Item | End::Paragraph) => self.finish(Shape::Text),
            _ => {}
        }
    }

    fn take_html_line(&mut self, mut span: Range<usize>) {
        // A comment's last line may go on with prose.
        if self.in_code_or_comment {
            let Some((_, prose)) = self.page.source[span.clone()].split_once("-->") else {
                return;
            };
            span.start = span.end - prose.len();
        }
        self.pieces.push(Piece::Prose(span));
        self.finish(Shape::Text);
    }

    fn finish_table_head(&mut self) {
        let tokens = tagger::tag(self.page, &self.pieces);
        self.pieces.clear();
        let cells = tokens.split_inclusive(|token| token.is(Tag::CellEnd));
        self.columns = cells.map(column_title).collect();
    }

    fn finish(&mut self, shape: Shape) {
        let tokens = tagger::tag(self.page, &self.pieces);
        self.pieces.clear();
        if tokens.is_empty() {
            return;
        }
        let mut statement = Statement::of(shape, tokens, self.title);
        if shape == Shape::Row {
            statement.columns = self.columns.clone();
        }
        self.statements.push(statement);
    }
}

/// "Test result" is a column of results, but "Result file" and "Notes on results" are not.
fn column_title(cell: &[Token]) -> Tags {
    let name = cell.first_clause();
    if name.closes_with(&[Tag::Result]) && !name.has(Tag::Preposition) {
        return cell.tags();
    }
    cell.tags().without(Tag::Result)
}

/// `**Status:** …` on its own line is a new statement, though Markdown wraps it into the one above.
fn starts_with_label(below: &str) -> bool {
    let line = rest_of_line(below.trim_start_matches([' ', '>', '\n']), 0);
    let has_colon = line.bytes().take(MAX_LABEL_BYTES).any(|byte| byte == b':');
    has_colon && line.starts_with(|c: char| c == '*' || c.is_uppercase())
}

//! Today's table and the earlier handoffs as self-contained pages, with no script and no outside request.

pub(crate) mod serve;

use crate::base::error::{Error, Result};
use crate::base::files::{self, Durability};
use crate::base::text;
use crate::handoff::body;
use crate::ops::log::Story;
use crate::project::Project;
use crate::report::Report;
use minijinja::value::{Serde, Value};
use minijinja::{Environment, UndefinedBehavior, context};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use std::path::{Path, PathBuf};

const TEMPLATES: [(&str, &str); 4] = [
    (
        "base.html",
        include_str!("../../templates/viewer/base.html"),
    ),
    (
        "index.html",
        include_str!("../../templates/viewer/index.html"),
    ),
    (
        "pause.html",
        include_str!("../../templates/viewer/pause.html"),
    ),
    (
        "timeline.html",
        include_str!("../../templates/viewer/timeline.html"),
    ),
];
const INDEX: &str = "index.html";

pub(crate) fn file_url(path: &Path) -> String {
    let path = crate::base::paths::relative(Path::new(""), path);
    format!(
        "file:///{}",
        crate::render::percent_encoded(path.trim_start_matches('/')).replace("%3A", ":")
    )
}

/// Raw HTML stays text, only web links stay links, and an image is its description.
fn prose_to_html(markdown: &str) -> Value {
    let mut is_link = false;
    let below_page_title = |level: HeadingLevel| {
        HeadingLevel::try_from((level as usize + 1).max(3)).unwrap_or(HeadingLevel::H6)
    };
    let events = Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    )
    .filter_map(|event| match event {
        Event::Html(raw) | Event::InlineHtml(raw) => Some(Event::Text(raw)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        Event::Start(Tag::Heading { level, .. }) => Some(Event::Start(Tag::Heading {
            level: below_page_title(level),
            id: None,
            classes: vec![],
            attrs: vec![],
        })),
        Event::End(TagEnd::Heading(level)) => {
            Some(Event::End(TagEnd::Heading(below_page_title(level))))
        }
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            is_link = dest_url.starts_with("https://") || dest_url.starts_with("http://");
            is_link.then_some(event)
        }
        Event::End(TagEnd::Link) => is_link.then_some(event),
        _ => Some(event),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    Value::from_safe_string(html)
}

struct Site {
    templates: Environment<'static>,
    report: Report,
    story: Story,
}

impl Site {
    fn new(project: &Project) -> Result<Self> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        TEMPLATES
            .into_iter()
            .try_for_each(|(name, source)| templates.add_template(name, source))
            .map_err(template_error)?;
        templates.add_global("project", project.name());
        templates.add_filter("when", |time: &str| {
            crate::base::time::Time::parse(time)
                .map(|time| time.format("%-d %b %Y, %H:%M UTC"))
                .unwrap_or_default()
        });
        Ok(Self {
            templates,
            report: Report::build(project, false)?,
            story: Story::read(project)?,
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        [INDEX, "timeline.html"]
            .into_iter()
            .chain(self.story.pauses.iter().map(|pause| pause.page.as_str()))
    }

    /// `None` when there is no page of this name.
    fn page(&self, name: &str) -> Result<Option<String>> {
        let (report, pauses) = (&self.report, &self.story.pauses);
        let (template, values) = match (name, pauses.iter().position(|pause| pause.page == name)) {
            (INDEX, _) => {
                let marks: Vec<&str> = report.rows.iter().map(|row| row.mark()).collect();
                (
                    INDEX,
                    context!(report => Serde(report), header => &report.header, marks, notes => prose_to_html(&report.prose()), pauses => Serde(pauses)),
                )
            }
            ("timeline.html", _) => (name, context!(lives => Serde(self.story.timeline()))),
            (_, Some(at)) => {
                let page_at = |at: Option<usize>| pauses.get(at?).map(|pause| pause.page.as_str());
                let (pause, items) = (&pauses[at], &pauses[at].handoff.in_flight);
                let notes = prose_to_html(&text::printable(body::notes(&pause.handoff.body)));
                (
                    "pause.html",
                    context!(pause => Serde(pause), items => Serde(items), notes, earlier => page_at(at.checked_sub(1)), later => page_at(Some(at + 1))),
                )
            }
            _ => return Ok(None),
        };
        self.templates
            .get_template(template)
            .and_then(|template| template.render(values))
            .map(Some)
            .map_err(template_error)
    }
}

fn template_error(cause: minijinja::Error) -> Error {
    Error::invalid(format!("cannot render a page: {cause:#}"))
}

/// Writes every page, by default into the local state, and returns the first one's path.
pub(crate) fn write(project: &Project, folder: Option<&Path>) -> Result<PathBuf> {
    let folder = folder.map_or_else(
        || crate::memory::shelf::Shelf::of(project).dir.join("view"),
        Path::to_path_buf,
    );
    let site = Site::new(project)?;
    for name in site.names() {
        crate::base::paths::ensure_inside(&folder, &folder.join(name))?;
        files::write_atomic(
            &folder.join(name),
            site.page(name)?.unwrap_or_default().as_bytes(),
            Durability::Fast,
        )?;
    }
    Ok(folder.join(INDEX))
}

//! Which pages there are, and what each gives its template.

use super::today::Today;
use super::{prose, timeline};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::time::Time;
use crate::handoff::body;
use crate::ops::log;
use crate::project::Project;
use crate::report::story::Story;
use minijinja::value::{Serde, Value};
use minijinja::{UndefinedBehavior, context};

// The names end in `.html`, which is what makes minijinja escape every value.
const BASE: &str = "base.html";
pub(super) const INDEX: &str = "index.html";
const PAUSE: &str = "pause.html";
const TIMELINE: &str = "timeline.html";

const TEMPLATES: [(&str, &str); 4] = [
    (BASE, include_str!("../../templates/viewer/base.html")),
    (INDEX, include_str!("../../templates/viewer/index.html")),
    (PAUSE, include_str!("../../templates/viewer/pause.html")),
    (
        TIMELINE,
        include_str!("../../templates/viewer/timeline.html"),
    ),
];

#[derive(Clone, Copy)]
pub(super) enum SitePage {
    Index,
    Timeline,
    /// By its index in the story.
    Pause(usize),
}

/// All that the pages show, read at one moment.
pub(super) struct Site {
    templates: minijinja::Environment<'static>,
    today: Today,
    story: Story,
    now: Time,
}

impl Site {
    pub fn read(project: &Project) -> Result<Self> {
        Ok(Self {
            templates: templates(project.name())?,
            today: Today::read(project)?,
            story: log::whole_story(project)?,
            now: project.now,
        })
    }

    pub fn pages(&self) -> Vec<SitePage> {
        let mut pages = vec![SitePage::Index, SitePage::Timeline];
        pages.extend((0..self.story.pauses.len()).map(SitePage::Pause));
        pages
    }

    pub fn file_name(&self, page: SitePage) -> &str {
        match page {
            SitePage::Index => INDEX,
            SitePage::Timeline => TIMELINE,
            SitePage::Pause(index) => &self.story.pauses[index].page,
        }
    }

    pub fn find(&self, file_name: &str) -> Option<SitePage> {
        let mut pages = self.pages().into_iter();
        pages.find(|page| self.file_name(*page) == file_name)
    }

    pub fn render(&self, page: SitePage) -> Result<String> {
        let (name, values) = match page {
            SitePage::Index => (INDEX, self.index_values()),
            SitePage::Timeline => (TIMELINE, self.timeline_values()),
            SitePage::Pause(index) => (PAUSE, self.pause_values(index)),
        };
        let template = self.templates.get_template(name).map_err(template_error)?;
        template.render(values).map_err(template_error)
    }

    fn index_values(&self) -> Value {
        context! {
            today => Serde(&self.today),
            notes => markdown_value(&self.today.notes),
            pauses => Serde(&self.story.pauses),
        }
    }

    fn timeline_values(&self) -> Value {
        let bars = timeline::bars(&self.story.items, self.now);
        context! { bars => Serde(bars) }
    }

    fn pause_values(&self, index: usize) -> Value {
        let pauses = &self.story.pauses;
        let pause = &pauses[index];
        let earlier = pauses[..index].last();
        let later = pauses.get(index + 1);
        let notes = text::printable(body::notes(&pause.handoff.body));
        context! {
            pause => Serde(pause),
            items => Serde(&pause.handoff.in_flight),
            notes => markdown_value(&notes),
            earlier => earlier.map(|pause| pause.page.as_str()),
            later => later.map(|pause| pause.page.as_str()),
        }
    }
}

fn templates(project_name: String) -> Result<minijinja::Environment<'static>> {
    let mut templates = minijinja::Environment::new();
    // Otherwise a misspelt variable prints nothing.
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    for (name, source) in TEMPLATES {
        templates
            .add_template(name, source)
            .map_err(template_error)?;
    }
    templates.add_global("project", project_name);
    templates.add_filter("when", when);
    Ok(templates)
}

/// A time as the pages show it; nothing for an unknown one.
fn when(time: Option<&str>) -> String {
    match time.and_then(Time::parse) {
        Some(time) => time.format("%-d %b %Y, %H:%M UTC"),
        None => String::new(),
    }
}

/// The only kind of value that a template does not escape.
fn markdown_value(markdown: &str) -> Value {
    Value::from_safe_string(prose::to_html(markdown))
}

fn template_error(cause: minijinja::Error) -> Error {
    Error::internal(format!("cannot render a page: {cause:#}"))
}

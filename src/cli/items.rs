//! `gsd add`, `done`, `drop` and `edit`.

use super::console::{self, Console};
use super::{Answer, Output};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text;
use crate::handoff::{Dismissal, Item, Patch, Status};
use crate::memory::writer::{self as store, Mode, Written};
use crate::project::Project;
use crate::report::{Report, Row};

#[derive(clap::Args)]
struct Fields {
    /// Why it matters
    #[arg(long, value_name = "TEXT")]
    context: Option<String>,
    /// Only a person can do it
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    human: Option<bool>,
    /// A file or folder that belongs to it; repeatable
    #[arg(long, value_name = "PATH")]
    file: Option<Vec<String>>,
    /// A command that proves it done
    #[arg(long, value_name = "COMMAND")]
    verify: Option<String>,
    /// The commit in which it was done
    #[arg(long, value_name = "REV")]
    commit: Option<String>,
    /// The process of a background job
    #[arg(long)]
    pid: Option<u32>,
    /// The log of a background job
    #[arg(long, value_name = "PATH")]
    log: Option<String>,
}

impl From<Fields> for Patch {
    fn from(
        Fields {
            context,
            human,
            file,
            verify,
            commit,
            pid,
            log,
        }: Fields,
    ) -> Self {
        Self {
            context,
            human,
            files: file,
            verify,
            commit,
            pid,
            log,
            ..Self::default()
        }
    }
}

#[derive(clap::Args)]
pub(super) struct Add {
    /// blocking, uncommitted, next, deferred, background or done
    status: String,
    /// What it is, or - to read that from standard input
    text: String,
    #[command(flatten)]
    fields: Fields,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub(super) struct Done {
    /// Ids, or unique starts of them
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    /// The commit in which they were done
    #[arg(long, value_name = "REV")]
    commit: Option<String>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub(super) struct Drop {
    /// Ids, or unique starts of them
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    /// The reason, which the history keeps
    #[arg(long, value_name = "TEXT")]
    why: String,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub(super) struct Edit {
    /// An id, or a unique start of one
    id: String,
    /// Its new status
    #[arg(long)]
    status: Option<String>,
    /// Its new text; the id stays
    #[arg(long, alias = "text", value_name = "TEXT")]
    item: Option<String>,
    /// Why it was dropped
    #[arg(long, value_name = "TEXT")]
    why: Option<String>,
    #[command(flatten)]
    fields: Fields,
    #[command(flatten)]
    output: Output,
}

pub(super) fn describe(item: &Item) -> String {
    text::printable(&format!(
        "{}  {:<11}  {}",
        text::one_line(&item.id),
        text::one_line(item.status.name()),
        text::one_line(&item.item)
    ))
}

/// Prints the items at the places that the change returned.
fn show(
    written: &Written<Vec<usize>>,
    output: &Output,
    line: fn(&Item) -> String,
    console: &Console,
) -> Result<Answer> {
    console.warn(&written.warnings);
    let items: Vec<&Item> = written
        .outcome
        .iter()
        .map(|at| &written.handoff.in_flight[*at])
        .collect();
    match output.is_json() {
        true => console.json(&serde_json::json!({"version": 1, "items": items})),
        false => console.print(
            &items
                .into_iter()
                .map(|item| line(item) + "\n")
                .collect::<String>(),
        ),
    }
}

pub(super) fn add(args: Add, project: &Project, console: &Console) -> Result<Answer> {
    let text = if args.text == "-" {
        files::decode(&console::read_stdin()?)
            .exact()?
            .trim()
            .to_owned()
    } else {
        args.text
    };
    let patch = Patch {
        status: Some(Status::read_strictly(&args.status)?),
        item: Some(text),
        ..args.fields.into()
    };
    let written = store::update(project, Mode::Write, |edit| Ok(vec![edit.apply(patch)?]))?;
    show(
        &written,
        &args.output,
        |item| text::one_line(&item.id),
        console,
    )
}

/// The row that `gsd` found under this id, whether listed or folded.
fn found_row(project: &Project, typed: &str) -> Result<Option<Row>> {
    let mut rows: Vec<Row> = [
        Report::build(project, false)?.rows,
        Report::build(project, true)?.rows,
    ]
    .concat();
    rows.sort_by(|a, b| a.id.cmp(&b.id));
    rows.dedup_by(|a, b| a.id == b.id);
    let ids: Vec<&str> = rows.iter().map(|row| row.id.as_str()).collect();
    Ok(Some(rows[crate::base::ids::find_id(&ids, typed)?].clone()).filter(|row| row.found))
}

/// Like [`handoff::Handoff::find`], with a better error for a row that is no item.
fn find_item(edit: &store::Edit, typed: &str) -> Result<String> {
    let explain = |error: Error| match found_row(edit.project, typed) {
        Ok(Some(row)) => Error::invalid(format!(
            "`{}` is not an item but something that gsd found: {}",
            row.id, row.item
        ))
        .hint(format!(
            "it goes away once its cause is mended; `gsd drop {} --why TEXT` dismisses it",
            row.id
        )),
        _ => error.in_file(edit.project.relative(&edit.project.handoff_file())),
    };
    edit.handoff
        .find(typed)
        .map(|at| edit.handoff.in_flight[at].id.clone())
        .map_err(explain)
}

pub(super) fn done(args: &Done, project: &Project, console: &Console) -> Result<Answer> {
    let written = store::update(project, Mode::Write, |edit| {
        let close = |typed: &String| {
            edit.apply(Patch {
                id: Some(find_item(edit, typed)?),
                status: Some(Status::Done),
                commit: args.commit.clone(),
                ..Patch::default()
            })
        };
        args.ids.iter().map(close).collect()
    })?;
    show(&written, &args.output, describe, console)
}

pub(super) fn drop(args: &Drop, project: &Project, console: &Console) -> Result<Answer> {
    if args.why.trim().is_empty() {
        return Err(Error::invalid("the reason is empty").hint("say why with --why TEXT"));
    }
    let mut dismissed = Vec::new();
    let written = store::update(project, Mode::Write, |edit| {
        let mut dropped = Vec::new();
        for typed in &args.ids {
            let row = if edit.handoff.item(typed).is_some() {
                None
            } else {
                found_row(project, typed)
                    .map_err(|error| error.in_file(project.relative(&project.handoff_file())))?
            };
            let Some(row) = row else {
                dropped.push(edit.apply(Patch {
                    id: Some(typed.clone()),
                    status: Some(Status::Dropped),
                    why: Some(args.why.clone()),
                    ..Patch::default()
                })?);
                continue;
            };
            let why = edit.masked(&args.why);
            for (id, evidence) in row.dismissal_keys() {
                edit.handoff.dismissed.retain(|earlier| earlier.id != id);
                edit.handoff.dismissed.push(Dismissal {
                    id,
                    evidence,
                    why: why.clone(),
                });
            }
            dismissed.push(row);
        }
        Ok(dropped)
    })?;
    dismissed.iter().for_each(|row| {
        console.say(&format!(
            "{} is dismissed until its evidence changes: {}",
            row.id,
            text::one_line(&row.item)
        ))
    });
    show(&written, &args.output, describe, console)
}

pub(super) fn edit(args: Edit, project: &Project, console: &Console) -> Result<Answer> {
    let status = args
        .status
        .as_deref()
        .map(Status::read_strictly)
        .transpose()?;
    let written = store::update(project, Mode::Write, |edit| {
        let id = find_item(edit, &args.id)?;
        let closed = edit.handoff.item(&id).filter(|item| !item.status.is_open());
        let status = status.or_else(|| closed.map(|item| item.was.clone().unwrap_or_default()));
        Ok(vec![edit.apply(Patch {
            id: Some(id),
            status,
            item: args.item,
            why: args.why,
            ..args.fields.into()
        })?])
    })?;
    show(&written, &args.output, describe, console)
}

//! `gsd completions`, `man` and `schema`: reference material generated from the code.

use super::console::Console;
use super::{Answer, Cli};
use crate::base::error::{Error, Result};
use clap::CommandFactory;
use clap_mangen::Man;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use std::io::Write;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Schema {
    /// The frontmatter of HANDOFF.md
    Handoff,
    Resume,
    Check,
    Drift,
    Verify,
    Log,
    Doctor,
}

pub(super) fn completions(shell: clap_complete::Shell, console: &Console) -> Result<Answer> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "gsd", &mut script);
    console.print(&String::from_utf8_lossy(&script))
}

/// One page, with a section for each command.
pub(super) fn man(console: &Console) -> Result<Answer> {
    let (mut cli, mut page) = (Cli::command(), Vec::new());
    cli.build();
    let mut render = || -> std::io::Result<()> {
        let top = Man::new(cli.clone());
        [
            Man::render_title,
            Man::render_name_section,
            Man::render_synopsis_section,
            Man::render_options_section,
        ]
        .iter()
        .try_for_each(|part| part(&top, &mut page))?;
        for command in cli
            .get_subcommands()
            .filter(|command| command.get_name() != "help")
        {
            writeln!(page, ".SH \"GSD {}\"", command.get_name().to_uppercase())?;
            let is_shared = |arg: &clap::Arg| arg.is_global_set() || arg.get_id() == "help";
            let own = Man::new(
                command
                    .clone()
                    .mut_args(|arg| if is_shared(&arg) { arg.hide(true) } else { arg }),
            );
            let mut parts = Vec::new();
            [
                Man::render_description_section,
                Man::render_synopsis_section,
                Man::render_options_section,
                Man::render_extra_section,
            ]
            .iter()
            .try_for_each(|part| part(&own, &mut parts))?;
            String::from_utf8_lossy(&parts)
                .lines()
                .try_for_each(|line| {
                    writeln!(
                        page,
                        "{}",
                        if line.starts_with(".SH") { ".PP" } else { line }
                    )
                })?;
        }
        Ok(())
    };
    render().map_err(|cause| Error::invalid(format!("cannot write the man page: {cause}")))?;
    console.print(&String::from_utf8_lossy(&page))
}

pub(super) fn schema(of: Schema, console: &Console) -> Result<Answer> {
    fn output<T: JsonSchema>() -> schemars::Schema {
        SchemaSettings::default()
            .for_serialize()
            .into_generator()
            .into_root_schema_for::<T>()
    }
    console.json(&match of {
        Schema::Handoff => schemars::schema_for!(crate::handoff::Handoff),
        Schema::Resume => output::<crate::report::Report>(),
        Schema::Check => output::<crate::render::findings::Findings>(),
        Schema::Drift => output::<crate::facts::drift::Drift>(),
        Schema::Verify => output::<super::verify::Verification>(),
        Schema::Log => output::<crate::ops::log::Story>(),
        Schema::Doctor => output::<crate::install::doctor::Diagnosis>(),
    })
}

//! git's merge driver for HANDOFF.md. It uses its three files and nothing else, so a merge gives the
//! same result in every clone.

use crate::base::error::{Error, Result};
use crate::base::files::{self, Durability};
use crate::handoff::{self, FORMAT_VERSION, Handoff};
use std::path::Path;

/// Writes the result over `ours`. On any error that file is untouched, and git's own merge takes over.
pub(crate) fn run(base: &Path, ours: &Path, theirs: &Path) -> Result<()> {
    // Without its base, a merge only keeps more.
    let base = read(base).unwrap_or_default();
    let mut united = handoff::unite(&base, read(ours)?, read(theirs)?);
    united.version = FORMAT_VERSION;
    files::write_atomic(ours, united.to_text()?.as_bytes(), Durability::Fast)
}

fn read(file: &Path) -> Result<Handoff> {
    let parse = || {
        let text =
            files::read_text(file)?.ok_or_else(|| Error::not_found("there is no such file"))?;
        let parsed = handoff::parse(&text.exact()?)?;
        if parsed.is_foreign || parsed.handoff.version > FORMAT_VERSION {
            return Err(Error::refused(
                "this is not a handoff that this gsd can write",
            ));
        }
        Ok(parsed.handoff)
    };
    parse().map_err(|error| error.in_file(file.display()))
}

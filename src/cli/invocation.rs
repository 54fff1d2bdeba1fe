//! How a failure is to be told. It is read from the bare arguments, because they may not have parsed.

use super::commands::Cli;
use clap::CommandFactory;
use std::ffi::OsString;

#[derive(Debug, PartialEq)]
pub(super) struct Invocation {
    /// An agent is calling: `gsd hook` or `gsd statusline`.
    pub is_for_agent: bool,
    pub wants_json: bool,
}

impl Invocation {
    pub fn of(args: &[OsString]) -> Self {
        let words: Vec<&str> = args
            .iter()
            .skip(1)
            .map(|word| word.to_str().unwrap_or_default())
            .take_while(|word| *word != "--")
            .collect();
        let is_for_agent = matches!(command_name(&words), Some("hook" | "statusline"));
        let asks_for_json = words.contains(&"--format=json")
            || words.windows(2).any(|pair| pair == ["--format", "json"]);
        Self {
            is_for_agent,
            wants_json: asks_for_json && !is_for_agent,
        }
    }
}

/// The first word that names a command and is not the value of a global option.
fn command_name<'w>(words: &[&'w str]) -> Option<&'w str> {
    let cli = Cli::command();
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        if cli.get_arguments().any(|option| is_spelt(option, word)) {
            words.next();
        } else if cli.find_subcommand(word).is_some() {
            return Some(word);
        }
    }
    None
}

fn is_spelt(option: &clap::Arg, word: &str) -> bool {
    let mut long_names = option
        .get_long()
        .into_iter()
        .chain(option.get_all_aliases().unwrap_or_default());
    long_names.any(|name| word == format!("--{name}"))
        || option
            .get_short()
            .is_some_and(|letter| word == format!("-{letter}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(line: &str) -> Invocation {
        Invocation::of(&line.split(' ').map(OsString::from).collect::<Vec<_>>())
    }

    #[test]
    fn a_hook_is_known_even_among_wrong_options() {
        assert!(of("gsd --agent codex --bogus hook").is_for_agent);
        assert!(of("gsd --ws a statusline").is_for_agent);
        assert!(!of("gsd -C hook resume").is_for_agent);
        assert!(!of("gsd add next hook").is_for_agent);
    }

    #[test]
    fn json_is_wanted_only_by_an_option() {
        assert!(of("gsd done x --format json").wants_json);
        assert!(of("gsd done --format=json x").wants_json);
        assert!(!of("gsd add next -- --format=json").wants_json);
    }
}

//! The docs fail a test when they drift. `GSD_UPDATE=1` rewrites the generated ones.

use crate::support::*;
use std::fs;

fn read(path: &str) -> String {
    fs::read_to_string(source(path)).unwrap()
}

fn commands(repo: &Sandbox) -> Vec<String> {
    let help = repo.gsd("--help").stdout;
    let lines = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .take_while(|line| !line.is_empty());
    lines
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .map(str::to_owned)
        .collect()
}

#[test]
fn the_readme_shows_what_the_demo_prints() {
    let repo = Sandbox::without_git();
    let shown = repo
        .run("COLUMNS=92 gsd demo playground")
        .exits(0)
        .says("playground")
        .stdout;
    assert!(read("README.md").contains(&shown), "{shown}");
    let ranks = [
        "contradiction",
        "blocking",
        "blocking",
        "blocking",
        "uncommitted",
        "deferred",
        "deferred",
        "done",
        "done",
    ];
    assert_eq!(
        repo.at("playground").resume().ranks(),
        ranks,
        "the job has ended, so no process was left"
    );
    repo.run("gsd demo playground").exits(2).says("not empty");
}

#[test]
fn the_example_folder_reads_as_it_is() {
    let repo = Sandbox::without_git();
    repo.copy_in(&source(".planning-example"), ".planning-example");
    let report = Report(
        repo.gsd("--planning-dir .planning-example resume --format json")
            .json(),
    );
    assert_eq!(
        report.ranks(),
        [
            "contradiction",
            "blocking",
            "blocking",
            "uncommitted",
            "deferred",
            "deferred",
            "background",
            "done",
            "done"
        ]
    );
}

#[test]
fn the_schemas_are_current_and_the_real_output_follows_them() {
    let repo = Sandbox::example();
    repo.add("done Fix --commit HEAD --verify 'git --version'");
    for name in [
        "handoff", "resume", "check", "drift", "verify", "log", "doctor",
    ] {
        let (schema, file) = (
            repo.gsd(&format!("schema {name}")),
            format!("docs/schemas/{name}.json"),
        );
        if std::env::var_os("GSD_UPDATE").is_some() {
            fs::write(source(&file), &schema.stdout).unwrap();
        }
        assert!(read(&file) == schema.stdout, "{file} is out of date");
        let output = repo
            .run(&format!(
                "gsd {} --format json",
                name.replace("handoff", "pause")
            ))
            .json();
        jsonschema::validate(&schema.json(), &output).unwrap();
        assert!(!jsonschema::is_valid(
            &schema.json(),
            &serde_json::json!({"version": "one"})
        ));
    }
}

#[test]
fn each_command_has_an_example_a_man_section_completions_and_a_line_in_the_manual() {
    let repo = Sandbox::without_git();
    let (man, completions) = (repo.gsd("man").stdout, repo.gsd("completions bash").stdout);
    for name in commands(&repo) {
        let help = repo
            .gsd(&format!("{name} --help"))
            .says(&format!("Example:\n  gsd {name}"))
            .stdout;
        repo.gsd(&format!(
            "{} --help",
            help.rsplit("\n  gsd ").next().unwrap().trim()
        ))
        .omits("error");
        assert!(
            man.contains(&format!("GSD {}", name.to_uppercase())) && completions.contains(&name)
        );
        assert!(
            read("docs/commands.md").contains(&format!("`gsd {name}")),
            "{name}"
        );
    }
}

#[test]
fn every_flag_that_the_docs_and_slash_commands_use_exists() {
    let repo = Sandbox::without_git();
    let known = commands(&repo);
    let pages = ["commands", "docs", "README.md"]
        .iter()
        .flat_map(|folder| files_under(&source(folder)))
        .filter(|file| file.extension().is_some_and(|ending| ending == "md"));
    for text in pages.map(|page| fs::read_to_string(page).unwrap()) {
        for call in text
            .split(['`', '\n'])
            .filter_map(|span| span.strip_prefix("gsd "))
            .filter(|call| !call.contains('·'))
        {
            let name = call.split(' ').next().unwrap();
            assert!(
                name.starts_with(|c: char| !c.is_ascii_lowercase())
                    || known.iter().any(|known| known == name),
                "gsd {call}"
            );
            let flags = call
                .split([' ', '[', ']'])
                .filter(|word| word.starts_with("--") && known.iter().any(|known| known == name));
            flags.for_each(|flag| drop(repo.gsd(&format!("{name} --help")).says(flag)));
        }
    }
}

#[test]
fn slash_commands_are_small_and_safe_and_their_example_is_valid_input() {
    for text in files_under(&source("commands"))
        .iter()
        .map(|file| fs::read_to_string(file).unwrap())
    {
        assert!(text.len() < 1_950 && !text.contains("gsd verify") && !text.contains("Bash(gsd:"));
        assert!(
            text.lines()
                .filter(|line| line.contains("$ARGUMENTS"))
                .all(|line| !line.contains('`'))
        );
    }
    let example = read("commands/pause-work.md")
        .split("GSD_END")
        .nth(1)
        .unwrap()
        .trim_start_matches('\'')
        .to_owned();
    Sandbox::without_git()
        .run_with("gsd pause --from -", example)
        .exits(0)
        .says("1 open item");
}

#[test]
fn every_rule_and_setting_is_documented_and_the_plugin_has_the_crates_version() {
    for text in files_under(&source("src/rules"))
        .iter()
        .map(|file| fs::read_to_string(file).unwrap())
    {
        let rules = ["RULE: &str = \"", ".rule(\""]
            .into_iter()
            .flat_map(|start| text.split(start).skip(1));
        rules.for_each(|rest| {
            assert!(
                read("docs/rules.md").contains(&format!("`{}`", rest.split('"').next().unwrap()))
            )
        });
    }
    let repo = Sandbox::without_git();
    repo.write(".planning/gsd.toml", "x = 1");
    let listed = repo.gsd("drift").stderr;
    listed
        .split("one of: ")
        .nth(1)
        .unwrap()
        .trim_end()
        .trim_end_matches(')')
        .split(", ")
        .for_each(|key| assert!(read("docs/settings.md").contains(key), "{key}"));
    assert!(read(".claude-plugin/plugin.json").contains(env!("CARGO_PKG_VERSION")));
}

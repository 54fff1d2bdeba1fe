//! The real binary on real git repositories: one file for each command or promise.

#[path = "../support/mod.rs"]
mod support;

mod auto;
mod check;
mod corpus;
mod docs;
mod drift;
mod faults;
mod formats;
mod git_setups;
mod hooks;
mod imports;
mod install;
mod pause;
mod planning;
mod pre_commit;
mod properties;
mod recover;
mod rules;
mod sentences;
mod table;
#[cfg(unix)]
mod terminal;
mod verify;
mod view;

#[test]
fn every_test_file_is_part_of_the_suite() {
    for file in support::files_under(&support::source("tests/suite")) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        assert!(
            name == "main" || include_str!("main.rs").contains(&format!("mod {name};")),
            "{name}"
        );
    }
}

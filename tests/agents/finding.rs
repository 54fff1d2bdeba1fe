//! From wherever they are run, upstream and `gsd` come to the same planning folder.

use crate::rig::Rig;

#[test]
fn upstream_finds_the_planning_folder_that_gsd_writes_to() {
    let mut rig = Rig::new();
    let top = rig.repo.clone();
    top.commit_file(".gitignore", ".planning/\n", "Ignore");
    top.write(".planning/config.json", r#"{"sub_repos": ["api", "web"]}"#);
    for folder in ["api", "web"] {
        top.git(&format!("init -q {folder}"));
        top.at(folder).commit_file("src/a.txt", "a", "Start");
    }
    top.write("web/.planning/config.json", "{}");
    top.git("worktree add -q ../linked");
    top.at("api").git("worktree add -q ../../api-linked");

    for folder in [
        "api",
        "api/src",
        "web",
        "web/src",
        "../linked",
        "../api-linked",
    ] {
        rig.repo = top.at(folder);
        let id = rig.repo.add(&format!("next 'From {folder}'"));
        let progress = rig.run("upstream-tools init progress").json();
        let root = top.at(progress["project_root"].as_str().unwrap());
        assert!(root.read(".planning/HANDOFF.md").contains(&id), "{folder}");
    }
}

use crate::support::*;

#[test]
fn work_comes_back_byte_for_byte_after_reset_clean_and_gc() {
    let repo = Sandbox::new();
    repo.commit_file(".gitattributes", "*.txt text=auto\n", "Normalise");
    let files: [(&str, &[u8]); 4] = [
        ("app.txt", b"one\r\nmixed\nends"),
        ("a b/é.bin", b"\0\xff\x01"),
        ("empty", b""),
        ("staged.txt", b"staged\n"),
    ];
    files
        .iter()
        .for_each(|(path, bytes)| repo.write(path, bytes));
    repo.git("add staged.txt");
    let index = std::fs::read(repo.path(".git/index")).unwrap();
    repo.gsd("pause");
    assert!(
        index == std::fs::read(repo.path(".git/index")).unwrap()
            && repo.git("stash list").is_empty()
    );
    [
        "reset -q --hard",
        "clean -qfdx",
        "reflog expire --expire=now --all",
        "gc -q --prune=now",
    ]
    .iter()
    .for_each(|line| drop(repo.git(line)));
    repo.resume()
        .shows("Uncommitted changes", "contradiction", "LOST");
    repo.gsd("recover");
    files
        .iter()
        .for_each(|(path, bytes)| assert_eq!(std::fs::read(repo.path(path)).unwrap(), *bytes));
    repo.resume().is_calm();
    repo.git("fsck --strict");
}

#[cfg(unix)]
#[test]
fn modes_and_links_come_back_and_no_link_is_followed_out() {
    let repo = Sandbox::new();
    repo.script("bin/run", "#!/bin/sh\n");
    repo.run("ln -s app.txt link").exits(0);
    repo.gsd("pause");
    repo.git("clean -qfd");
    repo.run("ln -s ../home bin").exits(0);
    repo.run("gsd recover").exits(2).says("symbolic link");
    assert!(!repo.home.join("run").exists());
    repo.remove("bin");
    repo.gsd("recover");
    repo.run("test -x bin/run -a -L link").exits(0);
}

#[test]
fn newer_edits_are_never_overwritten_unasked() {
    let repo = Sandbox::new();
    repo.write("app.txt", "paused");
    repo.gsd("pause");
    repo.write("app.txt", "newer");
    repo.gsd("recover").says("Nothing is lost");
    repo.run("gsd recover app.txt").exits(2).says("--force");
    repo.commit("Newer");
    repo.run("gsd recover app.txt").exits(2);
    repo.gsd("recover app.txt --to ../out");
    assert_eq!(
        (
            repo.read("app.txt").as_str(),
            repo.read("../out/app.txt").as_str()
        ),
        ("newer", "paused")
    );
    repo.gsd("recover app.txt --force");
    assert_eq!(repo.read("app.txt"), "paused");
    repo.run("gsd recover other.txt")
        .exits(2)
        .says("copies exist of app.txt");
}

#[test]
fn secrets_large_files_and_ignored_files_are_left_out() {
    let repo = Sandbox::new();
    repo.write(".planning/gsd.toml", "snapshot.max_file_mib = 1\n");
    repo.commit_file(".gitignore", "*.log\n", "Ignore");
    [".env", "key.pem", "run.log", ".env.example"]
        .iter()
        .for_each(|path| repo.write(path, "x"));
    repo.write("big.bin", vec![0; 2 << 20]);
    repo.gsd("pause")
        .says("no copy of .env was")
        .says("no copy of key.pem")
        .says("no copy of big.bin");
    let snapshot = repo.git("for-each-ref --format=%(refname) refs/gsd");
    assert_eq!(
        repo.git(&format!("ls-tree -r --name-only {snapshot}")),
        ".env.example\n.planning/gsd.toml"
    );
    repo.remove("big.bin");
    repo.resume()
        .shows("Uncommitted", "contradiction", "no copy was saved");
}

#[test]
fn twenty_snapshots_are_kept_and_any_that_an_open_item_needs() {
    let repo = Sandbox::new();
    repo.write("first.txt", "precious");
    repo.gsd("pause");
    repo.remove("first.txt");
    for round in 0..23 {
        repo.write("app.txt", round.to_string());
        repo.gsd("pause");
    }
    assert_eq!(repo.git("for-each-ref refs/gsd").lines().count(), 21);
    repo.git("checkout -q app.txt");
    repo.gsd("recover");
    assert_eq!(
        (
            repo.read("first.txt").as_str(),
            repo.read("app.txt").as_str()
        ),
        ("precious", "22")
    );
}

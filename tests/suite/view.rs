use crate::support::*;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

const MARKUP: &str = "<script>alert(1)</script><img src=x onerror=alert(2)>";

#[test]
fn pages_are_linked_self_contained_and_keep_markup_as_text() {
    let repo = Sandbox::example();
    if cfg!(unix) {
        repo.write("<img src=x>.txt", "x");
    }
    let prose = format!(
        "Text {MARKUP} [a](javascript:alert(3)) [b](JaVaScRiPt:x) ![c](https://example.com/c.png) <javascript:d> **bold**"
    );
    repo.gsd(&format!(
        "pause -m '{MARKUP}' --blocking '{MARKUP}' --decision '{prose}' --goal '{MARKUP}'"
    ));
    repo.gsd(&format!(
        "drop {} --why '{MARKUP}'",
        repo.resume().id("alert")
    ));
    repo.replace(
        HANDOFF,
        "in_flight:",
        "in_flight:\n  - {status: '\"><script>', item: Odd}",
    );
    repo.gsd("pause");
    repo.gsd("view --out ../site");
    let pages = files_under(&repo.path("../site"));
    assert_eq!(pages.len(), 4);
    for page in pages
        .iter()
        .map(|page| std::fs::read_to_string(page).unwrap())
    {
        assert!(
            page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<img"),
            "{page}"
        );
        let links = page
            .split("href=\"")
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap());
        links.for_each(|link| assert!(repo.path(&format!("../site/{link}")).is_file(), "{link}"));
    }
    assert!(
        ["134-01-SUMMARY.md:24", "<strong>bold</strong>"]
            .iter()
            .all(|text| repo.read("../site/index.html").contains(text))
    );
    let before = repo.git("status --porcelain");
    repo.gsd("view").says("index.html");
    assert_eq!(repo.git("status --porcelain"), before);
}

#[test]
fn the_server_gives_nothing_but_its_pages() {
    let repo = Sandbox::example();
    let mut server = repo
        .command(GSD)
        .args(["view", "--serve"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let url = BufReader::new(server.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let (address, token) = url.trim_start_matches("http://").split_once('/').unwrap();
    let ask = |request: String| {
        let (mut socket, mut answer) = (
            std::net::TcpStream::connect(address).unwrap(),
            String::new(),
        );
        write!(socket, "{request} HTTP/1.0\r\n\r\n").unwrap();
        socket.read_to_string(&mut answer).unwrap();
        answer
    };
    repo.add("next 'Added while serving'");
    let pages = [
        ask(format!("GET /{token}")),
        ask(format!("GET /{token}timeline.html")),
    ];
    let others = [
        "GET /".into(),
        "GET /wrong/index.html".into(),
        format!("GET /{token}../app.txt"),
        format!("GET /{token}base.html"),
        format!("POST /{token}"),
    ]
    .map(ask);
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(address.starts_with("127.0.0.1:") && token.len() > 20);
    assert!(
        pages
            .iter()
            .all(|page| page.contains("200 OK") && page.contains("Added while serving"))
    );
    assert!(
        others
            .iter()
            .all(|answer| answer.contains("404") && !answer.contains("VALID")),
        "{others:?}"
    );
}

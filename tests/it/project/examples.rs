//! Each example lints clean and is called for real, with its API on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread::{self, JoinHandle};

use serde_json::json;

use super::{Language, in_both_languages, in_repository};
use crate::support::{Run, Sandbox};

in_both_languages!(reading_time);
in_both_languages!(slow: bitcoin, gists, git_history, ibm_cloud, library);

/// Answers one request with each reply in turn, and gives back the requests.
pub fn serve(replies: &'static [&'static str]) -> (String, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let answer = move |reply: &&str| {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let mut request = String::new();
        while !request.ends_with("\r\n\r\n") {
            assert_ne!(stream.read_line(&mut request).unwrap(), 0);
        }
        let length = request
            .lines()
            .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        stream
            .by_ref()
            .take(length.unwrap_or(0))
            .read_to_string(&mut request)
            .unwrap();
        write!(
            stream.get_mut(),
            "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\nconnection: close\r\n\r\n{reply}"
        )
        .unwrap();
        request
    };
    (
        url,
        thread::spawn(move || replies.iter().map(answer).collect()),
    )
}

fn create(name: &str, language: Language, flags: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    let spec = in_repository(&format!("examples/{name}/mcp-tools.yaml"));
    let run = sandbox
        .run(&[&["new", "--spec", &spec, "--lang", language.name], flags].concat())
        .status(0);
    assert!(!run.stderr.contains("warning"), "{run:?}");
    sandbox
}

fn bitcoin(language: Language) {
    let (url, api) = serve(&[r#"{"bitcoin":{"eur":91000.5,"eur_24h_change":-1.25}}"#]);
    let sandbox = create(
        "bitcoin",
        language,
        &["--env", &format!("COINGECKO_API={url}")],
    );
    sandbox
        .call(
            "bitcoin",
            "get_bitcoin_price",
            &json!({ "currency": "eur" }),
        )
        .status(0)
        .says(r#"{"eur":91000.5,"eur_24h_change":-1.25}"#);
    assert!(
        api.join().unwrap()[0].starts_with(
            "GET /simple/price?ids=bitcoin&vs_currencies=eur&include_24hr_change=true "
        )
    );
}

fn gists(language: Language) {
    let (url, api) = serve(&[
        r#"[{"id":"a1","owner":{}}]"#,
        r#"{"id":"a1","files":{},"forks":[]}"#,
        r#"{"id":"b2","files":{}}"#,
    ]);
    let sandbox = create(
        "gists",
        language,
        &[
            "--env",
            &format!("GITHUB_API={url}"),
            "--env",
            "GITHUB_TOKEN=hunter22",
        ],
    );
    sandbox
        .call(
            "gists",
            "list_user_gists",
            &json!({ "username": "octocat" }),
        )
        .status(0)
        .says(r#"[{"id":"a1"}]"#);
    sandbox
        .call("gists", "get_gist", &json!({ "id": "a1" }))
        .status(0)
        .says(r#"{"id":"a1","files":{}}"#);
    sandbox
        .call(
            "gists",
            "create_gist",
            &json!({ "files": { "a.txt": { "content": "x" } } }),
        )
        .status(0)
        .says(r#"{"id":"b2"}"#);
    let requests = api.join().unwrap();
    assert!(
        requests
            .iter()
            .all(|request| request.contains("authorization: Bearer hunter22\r\n"))
    );
    assert!(requests[0].starts_with("GET /users/octocat/gists?per_page=30 "));
    assert!(
        requests[2].starts_with("POST /gists ")
            && requests[2].ends_with(r#"{"public":false,"files":{"a.txt":{"content":"x"}}}"#)
    );
}

fn git_history(language: Language) {
    let sandbox = create("git-history", language, &[]);
    Run::of(sandbox.program("git").arg("init")).status(0);
    for author in ["Ada", "Bo"] {
        let identity = [
            "-c",
            &format!("user.name={author}"),
            "-c",
            "user.email=t@example.com",
        ];
        Run::of(sandbox.program("git").args(identity).args([
            "commit",
            "--allow-empty",
            "-m",
            "Work",
        ]))
        .status(0);
    }
    let log = sandbox
        .call(
            "git-history",
            "recent_commits",
            &json!({ "repo": sandbox.work, "author": "Ada" }),
        )
        .status(0)
        .stdout;
    assert!(
        log.ends_with(" Ada: Work\n") && log.lines().count() == 1,
        "{log}"
    );
}

fn library(language: Language) {
    let (url, api) = serve(&[
        r#"[{"isbn":"978","shelf":4,"author":{"name":"Melville","id":1}}]"#,
        "{}",
    ]);
    let address = format!("LIBRARY_BASE_URL={url}");
    let variables = [
        "--env",
        &address,
        "--env",
        "LIBRARY_TOKEN=hunter22",
        "--env",
        "BRANCH=old town",
    ];
    let sandbox = create("library", language, &variables);
    let call = |tool, arguments| sandbox.call("library", tool, &arguments);
    call("search_books", json!({ "q": "whale", "branch": "other" }))
        .status(1)
        .says("branch");
    call("search_books", json!({ "q": "whale" }))
        .status(0)
        .says(r#"[{"isbn":"978","author":{"name":"Melville"}}]"#);
    call("reserve_book", json!({ "isbn": "978" })).status(0);
    let requests = api.join().unwrap();
    assert!(requests[0].starts_with("GET /branches/old%20town/books?q=whale "));
    assert!(
        requests[1].ends_with(r#"{"isbn":"978","days":7}"#),
        "{requests:?}"
    );
}

fn ibm_cloud(language: Language) {
    let (url, api) = serve(&[
        r#"{"access_token":"minted.token.1","expires_in":3600}"#,
        r#"{"next_url":null,"resources":[{"name":"orders-db","crn":"x"}]}"#,
    ]);
    let [iam, resources] = ["IAM_URL", "RESOURCE_API"].map(|name| format!("{name}={url}"));
    let flags = [
        "--env",
        &iam,
        "--env",
        &resources,
        "--env",
        "IBMCLOUD_API_KEY=hunter2-key",
    ];
    create("ibm-cloud", language, &flags)
        .call("ibm-cloud", "list_service_instances", &json!({}))
        .status(0)
        .says(r#"{"next_url":null,"resources":[{"name":"orders-db"}]}"#);
    let requests = api.join().unwrap();
    assert!(requests[0].ends_with("grant-type%3Aapikey&apikey=hunter2-key"));
    assert!(requests[1].contains("authorization: Bearer minted.token.1"));
}

fn reading_time(language: Language) {
    let sandbox = Sandbox::new();
    for file in [
        "mcp-tools.yaml".to_owned(),
        format!("src/tools/estimate_reading_time.{}", language.extension),
    ] {
        sandbox.write(
            format!("reading-time/{file}"),
            sandbox.read(in_repository(&format!("examples/reading-time/{file}"))),
        );
    }
    sandbox
        .run(&[
            "new",
            "--spec",
            "reading-time/mcp-tools.yaml",
            "--dir",
            ".",
            "--force",
            "--lang",
            language.name,
        ])
        .status(0);
    let reply = sandbox
        .call(
            "reading-time",
            "estimate_reading_time",
            &json!({ "text": "one two three four five" }),
        )
        .status(0)
        .json();
    assert_eq!(
        (reply["words"].as_i64(), reply["seconds"].as_f64()),
        (Some(5), Some(2.0))
    );
}

#[test]
fn generated_code_matches_its_snapshot() {
    for language in [super::TYPESCRIPT, super::RUST] {
        let sandbox = create("stock", language, &["--no-build"]);
        let project = sandbox.project("stock");
        let mut text = String::new();
        for file in super::files_below(&project.join("src")) {
            let path = file
                .strip_prefix(&project)
                .unwrap()
                .to_string_lossy()
                .replace('\\', "/");
            // The runtime is a plain copy.
            if !path.contains("/runtime/") {
                text += &format!("==> {path} <==\n{}\n", sandbox.read(&file));
            }
        }
        crate::support::assert_snapshot(&format!("stock-{}.txt", language.name), &text);
    }
}

//! What `call` does beside calling a tool, with the official SDK's server in both protocol eras.

use std::io::{Read, Write};
use std::sync::LazyLock;
use std::time::Duration;

use super::*;
use crate::support::{REPOSITORY, scratch};

const ERAS: [&str; 2] = ["serve", "reject"];

/// A generated project, for the SDK in its `node_modules`.
static SDK: LazyLock<PathBuf> = LazyLock::new(|| {
    let parent = scratch("call").display().to_string();
    let new = ["new", "sdk", "--dir", &parent, "--no-register", "--force"];
    Sandbox::new().run(&new).status(0);
    scratch("call/sdk")
});

fn sandbox(era: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let script = format!("{REPOSITORY}/tests/it/config/talkative.mjs");
    let entry =
        json!({ "command": "node", "args": [script, era, *SDK], "env": { "API_KEY": "hunter22" } });
    global(&sandbox, json!({ "s": entry }));
    sandbox
}

/// Runs a command line in a terminal, and types each text `pause` after its cue shows.
fn converse(sandbox: &Sandbox, line: &str, pause: Duration, turns: &[(&str, &str)]) -> Run {
    let size = nix::pty::Winsize {
        ws_row: 24,
        ws_col: 120,
        ws_xpixel: 0,
        ws_ypixel: 0,
    };
    let pty = nix::pty::openpty(&size, None).unwrap();
    let child = (sandbox.command(&Vec::from_iter(line.split(' '))))
        .stdin(pty.slave.try_clone().unwrap())
        .stderr(pty.slave)
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let mut terminal = fs::File::from(pty.master);
    for (cue, keys) in turns {
        let mut shown = String::new();
        while !shown.contains(cue) {
            let mut chunk = [0; 4096];
            let length = terminal.read(&mut chunk).unwrap_or(0);
            assert!(length > 0, "no {cue:?} in {shown:?}");
            shown += &String::from_utf8_lossy(&chunk[..length]);
        }
        std::thread::sleep(pause);
        terminal.write_all(keys.as_bytes()).unwrap();
    }
    child.wait_with_output().unwrap().into()
}

#[test]
fn logs_and_progress_show_on_stderr_without_secrets() {
    for era in ERAS {
        let called = (run(&sandbox(era), "call s work").status(0))
            .says("Log signing in with ***")
            .says("Log warning: the disk is slow")
            .says("Progress 1/2 halfway");
        assert_eq!(called.stdout, "done\n");
    }
}

#[test]
fn a_confirmation_is_declined_unless_the_user_says_yes() {
    for era in ERAS {
        for (keys, action) in [("y\r", "accept"), ("\r", "decline"), ("\x03", "cancel")] {
            converse(
                &sandbox(era),
                "call s wipe",
                Duration::ZERO,
                &[("Wipe it?", keys)],
            )
            .status(0)
            .says(&format!(r#""action":"{action}""#));
        }
    }
}

#[test]
fn a_form_is_checked_and_sent_with_its_types() {
    let turns = [
        ("cups:", "0\r"),
        ("minimum", "\x7f2\r"),
        ("coffee", "coffee\r"),
    ];
    for era in ERAS {
        converse(&sandbox(era), "call s order", Duration::ZERO, &turns)
            .status(0)
            .says(r#"{"cups":2,"drink":"coffee"}"#);
    }
}

#[test]
fn the_time_of_an_answer_does_not_count_against_the_timeout() {
    let (line, pause) = ("call s wipe --timeout 3", Duration::from_millis(3200));
    converse(&sandbox("serve"), line, pause, &[("Wipe it?", "y\r")])
        .status(0)
        .says("accept");
}

#[test]
fn without_a_terminal_a_question_fails_the_call() {
    for era in ERAS {
        assert_hides(&run(&sandbox(era), "call s wipe").status(1), "accept");
    }
}

#[test]
fn with_no_tool_all_that_the_server_offers_is_listed() {
    let sandbox = sandbox("serve");
    assert_eq!(
        run(&sandbox, "call s").status(0).stdout,
        "work()\n    Does a long job.\nwipe()\norder()\n--resource hosts://{name}\n--prompt plan(days?)\n"
    );
    let lists = run(&sandbox, "call s --format json").json();
    assert_eq!(lists["resourceTemplates"][0]["name"], "host");
}

#[test]
fn resources_and_prompts_are_read() {
    for sandbox in ERAS.map(sandbox) {
        let read = run(&sandbox, "call s --resource hosts://db").status(0);
        assert_eq!(read.stdout, "db is up\n");
        let got = run(&sandbox, r#"call s --prompt plan --args {"days":3}"#).status(0);
        assert_eq!(got.stdout, "user: Plan 3 days.\n");
        run(&sandbox, "call s --resource no://such").status(1);
        run(&sandbox, "call s --prompt paln")
            .status(2)
            .says("did you mean `plan`?");
    }
}

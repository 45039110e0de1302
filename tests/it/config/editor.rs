//! The editor's promises: nothing lost, nothing left behind.

use std::process::Stdio;

use bob_mcp::hosts::{BOB, Edit, Entry, Machine, Place, Scope};

use super::*;
use crate::support::corpus;

const PLAIN: &str = "{\n  \"mcpServers\": {\n    \"old\": {\n      \"command\": \"x\",\n      \"args\": []\n    }\n  }\n}\n";

#[track_caller]
fn assert_round_trip(bytes: &[u8]) {
    let sandbox = Sandbox::new();
    let path = sandbox.write(sandbox.home.join(CURRENT), bytes);
    let entries = || {
        let mut listed = run(&sandbox, "list --format json").status(0).json();
        let servers = listed["servers"].as_array_mut().unwrap().iter_mut();
        servers.map(|it| it["entry"].take()).collect::<Vec<_>>()
    };
    let mut expected = entries();
    run(&sandbox, "add added -- sh").status(0);
    expected.push(json!({ "command": "sh", "args": [] }));
    assert_eq!(entries(), expected);
    for line in [
        "disable added a b",
        "set added --timeout 90",
        "remove added",
    ] {
        run(&sandbox, line).status(0);
    }
    let after = fs::read(path).unwrap();
    assert_eq!(
        after.escape_ascii().to_string(),
        bytes.escape_ascii().to_string()
    );
    assert_eq!(files_in(&sandbox.home), [CURRENT]);
}

#[test]
fn add_then_remove_gives_back_the_same_bytes() {
    for text in [
        PLAIN.to_owned(),
        PLAIN.replace('\n', "\r\n"),
        PLAIN.replace("  ", "\t"),
        format!("\u{feff}{PLAIN}"),
        format!(
            "// ours\n{}// Made with Bob",
            PLAIN.replace("    }", "    }, // last\n    /* more */")
        ),
        PLAIN.split_whitespace().collect(),
        config(json!({})),
        "{\n  \"mcpServers\": {\n  }\n}".to_owned(),
        "{\n  \"mcpServers\": {\n\n  }\n}".to_owned(),
    ] {
        assert_round_trip(text.as_bytes());
    }
    let marked = format!("\u{feff}{PLAIN}");
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_round_trip(&marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>());
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs BOB_MCP_CORPUS")]
fn corpus_configs_come_back_byte_for_byte() {
    let folder = corpus("configs").expect("BOB_MCP_CORPUS is set");
    let files = files_in(&folder)
        .into_iter()
        .filter(|it| it.ends_with(".json"));
    let checked = files.map(|name| assert_round_trip(&fs::read(folder.join(name)).unwrap()));
    assert!(checked.count() > 0);
}

#[test]
fn new_text_follows_the_files_habits_and_comments_stay() {
    let sandbox = Sandbox::new();
    let before = "{\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {\r\n\t\t\t\"command\": \"x\", // why\r\n\t\t\t\"timeout\": 1e3 /* ms */\r\n\t\t} // a\r\n\t}\r\n}";
    sandbox.write("c.json", before);
    run(&sandbox, "set a --timeout 30 --config c.json")
        .status(0)
        .says("a comment");
    run(&sandbox, "add b --config c.json -- sh").status(0);
    let added =
        "}, // a\r\n\t\t\"b\": {\r\n\t\t\t\"command\": \"sh\",\r\n\t\t\t\"args\": []\r\n\t\t}";
    assert_eq!(
        sandbox.read("c.json"),
        before.replace("1e3", "30000").replace("} // a", added)
    );
}

#[test]
fn a_file_without_servers_gains_them() {
    for text in ["", " \n", "{}", "{\"other\": 1}", "{\"mcpServers\": null}"] {
        let sandbox = Sandbox::new();
        let path = sandbox.write("c.json", text);
        run(&sandbox, "add a --config c.json -- sh").status(0);
        assert_eq!(servers_in(&path)["a"]["command"], "sh");
        assert_eq!(
            sandbox.read("c.json").contains("other"),
            text.contains("other")
        );
    }
}

#[test]
fn a_broken_file_is_reported_by_line_and_no_file_is_written() {
    for (text, says) in [
        (
            "{\"mcpServers\": {\n\"a\": {\"token\": \"hunter22\" \"b\": 1}}}",
            "mcp.json:2:",
        ),
        ("{\"mcpServers\": {\"a\": {},\n\"a\": {}}}", "appears twice"),
        ("{\"mcpServers\": []}", "not a JSON object"),
        ("null", "not a JSON object"),
        ("```json\n{}\n```\n", "code fence"),
    ] {
        let sandbox = Sandbox::new();
        let sound = sandbox.write(sandbox.home.join(CURRENT), PLAIN);
        let broken = sandbox.write(sandbox.home.join(DOCUMENTED), text);
        assert_hides(
            &run(&sandbox, "add new -- sh").status(2).says(says),
            "hunter22",
        );
        assert_eq!([sandbox.read(sound), sandbox.read(broken)], [PLAIN, text]);
    }
}

#[test]
fn fifty_concurrent_adds_lose_nothing() {
    let sandbox = Sandbox::new();
    let start = |index| {
        let mut command = sandbox.command(&["add", &format!("s{index}"), "--", "sh"]);
        command.stderr(Stdio::null()).spawn().unwrap()
    };
    for mut child in (0..50).map(start).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(files_in(&sandbox.home), [DOCUMENTED, CURRENT]);
    for file in [DOCUMENTED, CURRENT] {
        assert_eq!(
            servers_in(&sandbox.home.join(file))
                .as_object()
                .unwrap()
                .len(),
            50
        );
    }
}

#[test]
fn a_file_rewritten_during_an_edit_is_read_again() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("c.json", PLAIN);
    let rewrite = std::cell::Cell::new(Some(PLAIN.replace("old", "bobs")));
    let change = |_| {
        if let Some(text) = rewrite.take() {
            fs::write(&path, text).unwrap();
        }
        Ok(Some(Entry::new(BOB, &json!({ "command": "sh" }))))
    };
    let place = Place {
        host: BOB,
        scope: Scope::Global,
        config: Some(path.clone()),
    };
    let machine = Machine::new(&sandbox.home, &sandbox.work);
    machine
        .edit(&[Edit::new(place, "ours", change)], false)
        .unwrap();
    let servers = servers_in(&path);
    assert_eq!(
        servers.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["bobs", "ours"]
    );
    assert_eq!(files_in(&sandbox.work), ["c.json"]);
}

#[test]
fn a_read_only_file_stops_the_whole_edit() {
    let sandbox = Sandbox::new();
    let files = [CURRENT, DOCUMENTED].map(|file| sandbox.write(sandbox.home.join(file), PLAIN));
    let mut permissions = fs::metadata(&files[1]).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&files[1], permissions).unwrap();
    run(&sandbox, "remove old").status(2).says("read-only");
    assert_eq!(files.map(|file| sandbox.read(file)), [PLAIN; 2]);
    assert_eq!(files_in(&sandbox.home), [DOCUMENTED, CURRENT]);
}

#[cfg(unix)]
#[test]
fn a_failed_or_killed_write_leaves_the_old_file_and_the_next_edit_tidies_up() {
    let sandbox = Sandbox::new();
    let text = format!("{PLAIN}{}", " ".repeat(8192));
    let path = sandbox.write(sandbox.home.join(CURRENT), &text);
    // Past the size limit a write fails if SIGXFSZ is ignored, and kills the writer if not.
    for (trap, status, files) in [("trap '' XFSZ;", 2, 1), ("", -1, 2)] {
        let script = format!("{trap} ulimit -c 0; ulimit -f 2; exec \"$0\" add new -- sh");
        let mut shell = sandbox.program("sh");
        Run::of(shell.args(["-c", &script, env!("CARGO_BIN_EXE_bob-mcp")])).status(status);
        assert_eq!(sandbox.read(&path), text);
        assert_eq!(files_in(&sandbox.home).len(), files);
    }
    run(&sandbox, "add new -- sh").status(0);
    assert_eq!(files_in(&sandbox.home), [CURRENT]);
}

#[cfg(unix)]
#[test]
fn links_and_modes_survive_and_no_change_is_no_write() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    let real = sandbox.write("dotfiles/mcp.json", PLAIN);
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir_all(sandbox.home.join(".bob/settings")).unwrap();
    let links = [CURRENT, DOCUMENTED].map(|file| sandbox.home.join(file));
    links.iter().for_each(|link| symlink(&real, link).unwrap());

    run(&sandbox, "add new -- sh").status(0);
    let written = fs::metadata(&real).unwrap();
    assert_eq!(written.mode() & 0o777, 0o640);
    run(&sandbox, "add new -- sh").status(0).says("Unchanged");
    run(&sandbox, "enable new").status(0).says("Unchanged");
    assert_eq!(fs::metadata(&real).unwrap().ino(), written.ino());
    run(&sandbox, "remove new").status(0);
    assert!(links.iter().all(|link| link.is_symlink()));
    assert_eq!(sandbox.read(real), PLAIN);
}

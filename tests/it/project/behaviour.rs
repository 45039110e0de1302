//! The behaviour suite: `tests/behaviour/cases.json` against each language's built server.

use super::{Language, RUST, TYPESCRIPT, files_below, in_both_languages, in_repository};
use crate::support::Sandbox;

const SECRETS: [&str; 2] = ["TOKEN=tok-stored-1", "AWKWARD=a\"b' #c$d\\n\nż"];

in_both_languages!(every_case_holds);

/// Builds and registers the suite's server, with its handlers and stored secrets.
pub fn build(sandbox: &Sandbox, language: Language, flags: &[&str]) {
    let project = sandbox.project("behaviour");
    let spec = in_repository("tests/behaviour/mcp-tools.yaml");
    let new = [
        "new",
        "--spec",
        &spec,
        "--lang",
        language.name,
        "--no-lint",
        "--no-build",
        "--env",
        SECRETS[0],
        "--env",
        SECRETS[1],
        "--env",
        "USER=stored",
    ];
    let written = sandbox.run(&[&new, flags].concat()).status(0);
    for file in files_below(in_repository("tests/behaviour/handlers").as_ref()) {
        if file
            .extension()
            .is_some_and(|extension| extension == language.extension)
        {
            sandbox.write(
                project.join("src/tools").join(file.file_name().unwrap()),
                sandbox.read(&file),
            );
        }
    }
    let built = sandbox
        .run(&["sync", project.to_str().unwrap(), "--no-lint"])
        .status(0);
    assert!(!format!("{written:?}{built:?}").contains("tok-stored"));
}

fn every_case_holds(language: Language) {
    let sandbox = Sandbox::new();
    build(&sandbox, language, &[]);
    let config = sandbox.global_config();
    for (script, args) in [
        ("behaviour.mjs", &[][..]),
        ("behaviour.mjs", &["stdio", "2026-07-28"]),
        ("process.mjs", &[]),
        ("credentials.mjs", &[]),
    ] {
        let args = [&[config.to_str().unwrap()], args].concat();
        sandbox.node_script(script, &args).status(0).says("fail 0");
    }

    let project = sandbox.project("behaviour");
    let holds_secret =
        |path: &_| String::from_utf8_lossy(&std::fs::read(path).unwrap()).contains("tok-stored");
    let holders: Vec<_> = files_below(&sandbox.home)
        .into_iter()
        .filter(holds_secret)
        .collect();
    assert_eq!(holders, [project.join(".env")]);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&holders[0].metadata().unwrap()) & 0o777,
        0o600
    );
    // `remote` checks this project too, and for Rust a second check compiles every dependency again.
    if language != RUST {
        sandbox.assert_well_made(&project, language);
    }
}

#[test]
fn both_languages_agree_on_generated_arguments_and_replies() {
    let sandboxes = [TYPESCRIPT, RUST].map(|language| {
        let sandbox = Sandbox::new();
        build(&sandbox, language, &[]);
        sandbox
    });
    let configs = sandboxes.each_ref().map(Sandbox::global_config);
    let args = configs.each_ref().map(|config| config.to_str().unwrap());
    sandboxes[0]
        .node_script("differential.mjs", &args)
        .status(0)
        .says("fail 0");
}

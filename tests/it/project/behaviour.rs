//! The behaviour suite: `tests/behaviour/cases.json` against each language's built server.

use super::{Language, files_below, in_both_languages, in_repository};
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
    ];
    let written = sandbox.run(&[&new, flags].concat()).status(0);
    for name in ["typed", "misbehave", "reshape", "whoami"]
        .map(|tool| format!("{tool}.{}", language.extension))
    {
        let handler = sandbox.read(in_repository(&format!("tests/behaviour/handlers/{name}")));
        sandbox.write(project.join("src/tools").join(name), handler);
    }
    let built = sandbox
        .run(&["sync", project.to_str().unwrap(), "--no-lint"])
        .status(0);
    assert!(!format!("{written:?}{built:?}").contains("tok-stored"));
}

fn every_case_holds(language: Language) {
    let sandbox = Sandbox::new();
    build(&sandbox, language, &[]);
    sandbox
        .node_script(
            "behaviour.mjs",
            &[sandbox.global_config().to_str().unwrap()],
        )
        .status(0)
        .says("fail 0");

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
    sandbox.assert_well_made(&project, language);
}

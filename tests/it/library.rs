//! The jobs in `ops`, called as functions, twice in one process.

use std::cell::RefCell;
use std::path::Path;

use bob_mcp::hosts::{Machine, Selection};
use bob_mcp::ops::{self, Options, Outcome, Silent, Summary, Ui};

use crate::support::Sandbox;

#[derive(Default)]
struct Steps(RefCell<Vec<String>>);

impl Ui for Steps {
    fn step(&self, verb: &str, _: &str) {
        self.0.borrow_mut().push(verb.to_owned());
    }
}

fn done(outcome: Outcome) -> Box<Summary> {
    match outcome {
        Outcome::Done(summary) => summary,
        Outcome::Refused(findings) => panic!("{findings:?}"),
    }
}

#[test]
fn new_sync_and_lint_run_twice_in_one_process() {
    for name in ["first", "second"] {
        let sandbox = Sandbox::new();
        let machine = Machine::new(&sandbox.home, &sandbox.work);
        let request = ops::new::Request {
            name: Some(name.to_owned()),
            parent: Some(".".into()),
            ..Default::default()
        };
        let made = done(ops::new::run(&machine, &request, &Silent).unwrap());
        assert!(made.is_registered && made.project.folder == sandbox.work.join(name));

        let steps = Steps::default();
        let synced = ops::sync::run(&machine, Path::new(name), &Options::default(), &steps);
        assert!(done(synced.unwrap()).configs.is_empty());
        assert_eq!(steps.0.take(), ["Linting", "Listing", "Connected"]);

        let linted = ops::lint::run(&ops::lint::Request {
            target: ops::lint::Target::Files(vec![made.project.folder.clone()]),
            against: None,
            ..Default::default()
        });
        assert_eq!(linted.unwrap().specs.len(), 1);
        let servers = Selection::default().inventory(&machine).unwrap().servers;
        assert_eq!(Vec::from_iter(servers.iter().map(|it| &it.name)), [name]);
    }
}

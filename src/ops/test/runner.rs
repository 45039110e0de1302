//! Runs one test of the spec against a fresh server.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use super::environment::{self, Variables};
use super::expect::{self, Failure};
use super::stand_in::{StandIn, Traffic};
use crate::client::{Answer, Client, Endpoint, Exact, Listener, Process, Route};
use crate::diagnostic::{Diagnostic, Result};
use crate::project::env_file::EnvFile;
use crate::spec::{Action, Reply, Spec, Test, Tool};

/// Beyond a tool's own timeout, after which the server answers with an error.
const PATIENCE: Duration = Duration::from_secs(30);
const MOST_LOG_LINES: usize = 40;

pub struct Runner<'a> {
    pub spec: &'a Spec,
    /// Starts the server.
    pub process: Process,
    pub env: &'a EnvFile,
    /// Lets a test with no `reply` use the real API and the real secrets.
    pub live: bool,
}

#[derive(Serialize)]
pub struct Verdict {
    pub tool: String,
    /// Its place among the tool's tests, from 1.
    pub number: usize,
    pub name: Option<String>,
    pub status: Status,
    /// The JSON Pointer of the test in the spec.
    pub pointer: String,
    pub failures: Vec<Failure>,
    /// The last lines that the server logged.
    pub logs: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    /// It needs a real API.
    Skipped,
}

/// Plays the user from the test's answers, and keeps the server's logs.
struct Script(Mutex<Transcript>);

#[derive(Default)]
struct Transcript {
    answers: VecDeque<Value>,
    unanswered: Option<String>,
    logs: VecDeque<String>,
}

impl Runner<'_> {
    /// Each test, as its tool and its index there.
    pub fn tests(&self) -> impl Iterator<Item = (&Tool, usize)> {
        (self.spec.tools.iter())
            .flat_map(|tool| (0..tool.tests.len()).map(move |index| (tool, index)))
    }

    pub fn run_all(&self) -> Result<Vec<Verdict>> {
        self.tests()
            .map(|(tool, index)| self.run(tool, index))
            .collect()
    }

    pub fn run(&self, tool: &Tool, index: usize) -> Result<Verdict> {
        let test = &tool.tests[index];
        let replies = replies(test);
        let has_reply = !replies.is_empty();
        let needs_token =
            matches!(&tool.action, Some(Action::Http(http)) if !http.token.is_empty());
        let stand_in = (has_reply || !self.live).then(|| StandIn::start(replies, needs_token));
        let stand_in = stand_in.transpose().map_err(could_not_set_up)?;
        let mut variables = match &stand_in {
            Some(api) => environment::offline(self.spec, tool, &self.env.values(), &api.origin()),
            None => environment::live(self.spec),
        };
        // Makes a Rust handler's error name its file and line.
        variables.insert("RUST_LIB_BACKTRACE".into(), "1".into());
        variables.extend(test.env.iter().cloned());
        let script = Arc::new(Script(Mutex::new(Transcript {
            answers: test.answers.iter().cloned().collect(),
            ..Transcript::default()
        })));
        let result = self.call(tool, test, variables, &script);
        let traffic = stand_in.map(StandIn::finish).unwrap_or_default();
        let transcript = std::mem::take(&mut *script.lock());

        let needs_api = !has_reply && traffic.requests.len() + traffic.outside.len() > 0;
        let mut failures = match needs_api {
            true => Vec::new(),
            false => judge(test, result, &traffic, &transcript),
        };
        for failure in &mut failures {
            let key = format!("{}/{}", test.pointer, failure.key);
            let location = self.spec.document.locate(key.trim_end_matches('/'));
            failure.place = format!("{}:{}", location.source.name(), location.start().line);
        }
        Ok(Verdict {
            tool: tool.name.clone(),
            number: index + 1,
            name: test.name.clone(),
            status: match failures.is_empty() {
                _ if needs_api => Status::Skipped,
                true => Status::Passed,
                false => Status::Failed,
            },
            pointer: test.pointer.clone(),
            failures,
            logs: transcript.logs.into(),
        })
    }

    fn call(
        &self,
        tool: &Tool,
        test: &Test,
        variables: Variables,
        script: &Arc<Script>,
    ) -> Result<Exact> {
        // What a test writes to a relative path goes with it.
        let folder = tempfile::tempdir().map_err(could_not_set_up)?;
        let mut process = self.process.clone();
        process.cwd = folder.path().to_owned();
        (process.env).extend(
            variables
                .into_iter()
                .map(|(name, value)| (name.into(), value.into())),
        );
        let endpoint = Endpoint {
            route: Route::Stdio(process),
            secrets: self.env.secrets(self.spec).iter().collect(),
        };
        let timeout = Duration::from_secs_f64(self.spec.longest_timeout_seconds()) + PATIENCE;
        let mut client = Client::connect_with(&endpoint, timeout, script.clone())?;
        for (name, args) in &test.before {
            let result = client.call_tool(&json!({ "name": name }), &json!(args).into())?;
            if result.value["isError"] == true {
                let text = result.texts().join("\n");
                return Err(
                    Diagnostic::error(format!("`{name}` under `before` failed: {text}")).into(),
                );
            }
        }
        client.call_tool(&json!({ "name": tool.name }), &json!(test.args).into())
    }
}

/// A test that checks only the request needs no reply of its own.
fn replies(test: &Test) -> Vec<Reply> {
    let checks_request = test.expect.requests.is_some() || test.expect.body.is_some();
    if checks_request && test.replies.is_empty() {
        return vec![Reply {
            status: 204,
            headers: Vec::new(),
            body: String::new(),
        }];
    }
    test.replies.clone()
}

fn judge(
    test: &Test,
    result: Result<Exact>,
    traffic: &Traffic,
    transcript: &Transcript,
) -> Vec<Failure> {
    if let Some(address) = traffic.outside.first() {
        let message = format!(
            "the tool tried to reach {address}, for which `reply` cannot stand in: give it the address in a variable"
        );
        return vec![Failure::new("reply", message)];
    }
    if let Some(question) = &transcript.unanswered {
        return vec![Failure::new(
            "",
            format!("the test has no `answer` for the question: {question}"),
        )];
    }
    let mut failures = match result {
        Ok(result) => expect::check(&test.expect, &result, &traffic.requests),
        Err(error) => Vec::from_iter(error.0.into_iter().map(|it| Failure::new("", it.message))),
    };
    if !transcript.answers.is_empty() {
        failures.push(Failure::new(
            "answer",
            "the tool did not ask for this answer",
        ));
    }
    failures
}

fn could_not_set_up(error: std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("could not set up the test: {error}"))
}

impl Script {
    fn lock(&self) -> MutexGuard<'_, Transcript> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Listener for Script {
    fn log(&self, line: &str) {
        let logs = &mut self.lock().logs;
        logs.push_back(line.to_owned());
        logs.drain(..logs.len().saturating_sub(MOST_LOG_LINES));
    }

    fn progress(&self, _: f64, _: Option<f64>, _: &str) {}

    fn can_answer(&self) -> bool {
        true
    }

    fn answer(&self, message: &str, _: &Value) -> Answer {
        let mut transcript = self.lock();
        match transcript.answers.pop_front() {
            Some(Value::Object(fields)) => Answer::Accept(fields),
            Some(Value::Bool(true)) => Answer::Accept(serde_json::Map::new()),
            Some(_) => Answer::Decline,
            None => {
                transcript.unanswered = Some(message.to_owned());
                Answer::Cancel
            }
        }
    }
}

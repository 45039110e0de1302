//! A context for calling a handler in a unit test.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::context::{Context, Link, Pending, Progress};
use crate::payload::Payload;
use crate::settings::{Settings, Source};
use crate::template::Arguments;

/// Says what the handler will meet. Nothing is read from `.env`, and no request is made.
#[derive(Default)]
pub struct TestContext {
    source: Source,
    script: Script,
}

#[derive(Default)]
struct Script {
    replies: Mutex<VecDeque<Payload>>,
    answers: Mutex<VecDeque<Value>>,
}

impl TestContext {
    /// The spec's defaults hold for the variables that [`Self::env`] does not set.
    pub fn new(manifest: &str) -> Self {
        let manifest: Value = serde_json::from_str(manifest).unwrap_or_default();
        let mut context = Self::default();
        context.source.variables =
            serde_json::from_value(manifest["variables"].clone()).unwrap_or_default();
        context.source.is_local = true;
        context
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.source
            .environment
            .insert(name.to_owned(), value.to_owned());
        self
    }

    /// What the next `context.run` returns.
    pub fn reply(self, text: impl ToString) -> Self {
        let payload = Payload {
            bytes: text.to_string().into_bytes(),
            status: 200,
            ..Payload::default()
        };
        self.script.replies.lock().push_back(payload);
        self
    }

    /// The user's next answer: `true` or `false` for `confirm`, or a form's values for `ask`.
    pub fn answer(self, answer: impl Into<Value>) -> Self {
        self.script.answers.lock().push_back(match answer.into() {
            Value::Bool(false) => json!({ "action": "decline" }),
            content => json!({ "action": "accept", "content": content }),
        });
        self
    }

    /// The variables alone, as `setup` takes them.
    pub fn into_env<Env: From<Settings>>(self) -> Env {
        Settings::new(self.source).into()
    }

    /// The context of a server that has no `setup`.
    pub fn build<Env: From<Settings>>(self) -> Context<Env> {
        self.build_with(())
    }

    pub fn build_with<Env: From<Settings>, State>(
        self,
        state: impl Into<Arc<State>>,
    ) -> Context<Env, State> {
        Context {
            env: Settings::new(self.source).into(),
            state: state.into(),
            arguments: Arguments::new(),
            cancellation: CancellationToken::new(),
            caller: None,
            link: Arc::new(self.script),
        }
    }
}

impl Link for Script {
    fn run(&self, _: Arguments) -> Pending<'_, Result<Payload>> {
        Box::pin(async {
            self.replies
                .lock()
                .pop_front()
                .context("The test gave no reply.")
        })
    }

    fn progress(&self, _: Progress) -> Pending<'_, ()> {
        Box::pin(async {})
    }

    fn ask(&self, _: String, _: Value) -> Pending<'_, Result<Value>> {
        Box::pin(async {
            self.answers
                .lock()
                .pop_front()
                .context("The test gave no answer.")
        })
    }
}

//! What a handler is given beside its arguments.

use std::pin::Pin;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::arguments::into_object;
use crate::payload::Payload;
use crate::template::Arguments;
use crate::{json, validation};

pub struct Context<Env, State: ?Sized = ()> {
    /// The variables that the spec declares.
    pub env: Env,
    /// What `setup` returned.
    pub state: Arc<State>,
    /// The checked arguments as JSON, for telling an absent one from `null`.
    pub arguments: Arguments,
    /// Cancelled when the call times out or its client gives up.
    pub cancellation: CancellationToken,
    /// Who signed in with OAuth. Nobody has on stdio, or with the shared token.
    pub caller: Option<Caller>,
    pub(crate) link: Arc<dyn Link>,
}

/// What the caller's verified token says. The token itself is never handed on.
#[derive(Clone, Debug)]
pub struct Caller {
    pub subject: Option<String>,
    pub client_id: Option<String>,
    pub scopes: Vec<String>,
    pub claims: Value,
}

pub struct Progress {
    pub done: f64,
    pub total: Option<f64>,
    pub message: String,
}

pub type Pending<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// A handler's way to the world outside: a real call, or a test's script.
pub trait Link: Send + Sync {
    fn run(&self, arguments: Arguments) -> Pending<'_, Result<Payload>>;
    fn progress(&self, progress: Progress) -> Pending<'_, ()>;
    /// The client's answer, as the protocol has it.
    fn ask(&self, message: String, schema: Value) -> Pending<'_, Result<Value>>;
}

impl<Env, State: ?Sized> Context<Env, State> {
    /// Makes the tool's declared request, or runs its declared command, with `args`.
    pub async fn run(&self, args: &impl Serialize) -> Result<Payload> {
        let arguments = into_object(json::parse_values(&json::serialize(args)?)?);
        self.link.run(arguments).await
    }

    /// Reports how far the work is, if the client asked for that. `total` may be `None`.
    pub async fn progress(&self, done: u64, total: impl Into<Option<u64>>, message: &str) {
        let total = total.into().map(|total| total as f64);
        let progress = Progress {
            done: done as f64,
            total,
            message: message.to_owned(),
        };
        self.link.progress(progress).await;
    }

    /// True only if the user accepted. It fails if the client cannot ask.
    pub async fn confirm(&self, message: &str) -> Result<bool> {
        let form = json!({ "type": "object", "properties": {} });
        Ok(self.ask::<Value>(message, form).await?.is_some())
    }

    /// Has the user fill in a flat form. `None` if they decline.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        message: &str,
        schema: Value,
    ) -> Result<Option<T>> {
        let answer = self.link.ask(message.to_owned(), schema.clone()).await?;
        if answer["action"] != "accept" {
            return Ok(None);
        }
        let content = Value::Object(into_object(json::rounded(&answer["content"])));
        if let Some(faults) = validation::faults_once(&schema, &content)? {
            bail!("The answer does not fit the form:\n{faults}");
        }
        serde_json::from_value(content)
            .map(Some)
            .context("The answer does not fit its type")
    }
}

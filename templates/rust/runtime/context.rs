//! What a handler is given beside its arguments.

use std::pin::Pin;

use anyhow::{Context as _, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::manifest::Tool;
use super::payload::{Payload, WHOLE_BYTES};
use super::reply::{IntoReply, Reply};
use super::template::Arguments;
use crate::generated::env::Env;

pub type Handling = Pin<Box<dyn Future<Output = Result<Reply>>>>;
pub type Handler = fn(Context) -> Handling;

pub struct Context {
    /// The variables that the spec declares.
    pub env: Env,
    /// The checked arguments as JSON, for telling an absent one from `null`.
    pub arguments: Arguments,
    /// Cancelled when the call times out or its client gives up.
    pub cancellation: CancellationToken,
    /// Who signed in with OAuth. Nobody has on stdio, or with the shared token.
    pub caller: Option<Caller>,
    pub(super) tool: &'static Tool,
}

/// What the caller's verified token says. The token itself is never handed on.
#[derive(Clone, Debug)]
pub struct Caller {
    pub subject: Option<String>,
    pub client_id: Option<String>,
    pub scopes: Vec<String>,
    pub claims: Value,
}

impl Context {
    /// Makes the tool's declared request, or runs its declared command, with `args`.
    pub async fn run(&self, args: &impl Serialize) -> Result<Payload> {
        let arguments = serde_json::from_value(serde_json::to_value(args)?)?;
        let action = self
            .tool
            .action
            .as_ref()
            .context("the tool declares no `http` or `command`")?;
        action
            .perform(&arguments, WHOLE_BYTES.max(self.tool.max_bytes))
            .await?
            .whole()
    }
}

/// Calls a handler with its own types.
pub fn typed<A, R, F>(handle: fn(A, Context) -> F, context: Context) -> Handling
where
    A: DeserializeOwned + 'static,
    R: IntoReply,
    F: Future<Output = Result<R>> + 'static,
{
    Box::pin(async move {
        let args = serde_json::from_value(Value::Object(context.arguments.clone()))?;
        handle(args, context).await?.into_reply()
    })
}

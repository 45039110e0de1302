//! Runs the user's code: with its own types, and on a thread of its own.

use std::any::Any;
use std::pin::Pin;

use anyhow::{Context as _, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::arguments::into_object;
use crate::context::Context;
use crate::result::{IntoReply, Reply};
use crate::runtime::Catalog;
use crate::settings::Settings;
use crate::{json, logs};

/// Need not be `Send`, so that a handler can hold anything across an `await`.
pub type Work<T> = Pin<Box<dyn Future<Output = Result<T>>>>;
pub type AnyState = dyn Any + Send + Sync;
pub type Handler = fn(Context<Settings, AnyState>) -> Work<Reply>;

/// The code behind the manifest.
pub struct Handlers {
    /// The user's handlers, by their tools' names.
    pub tools: &'static [(&'static str, Handler)],
    #[cfg(feature = "state")]
    pub lifecycle: crate::Lifecycle,
    pub catalog: Option<&'static dyn Catalog>,
}

/// Calls a handler with its own types.
pub fn typed<A, E, S, R, F>(
    handle: fn(A, Context<E, S>) -> F,
    context: Context<Settings, AnyState>,
) -> Work<Reply>
where
    A: DeserializeOwned + 'static,
    E: From<Settings> + 'static,
    S: Send + Sync + 'static,
    R: IntoReply,
    F: Future<Output = Result<R>> + 'static,
{
    Box::pin(async move {
        let arguments = plain(&context.arguments.into())?;
        let context = Context {
            env: context.env.into(),
            state: context
                .state
                .downcast()
                .map_err(|_| anyhow!("the state has another type"))?,
            arguments: into_object(arguments.clone()),
            cancellation: context.cancellation,
            caller: context.caller,
            link: context.link,
        };
        handle(serde_json::from_value(arguments)?, context)
            .await?
            .into_reply()
    })
}

/// The arguments in Rust's own numbers. An integer that they would round is refused.
fn plain(arguments: &Value) -> Result<Value> {
    let numbers = json::marked_numbers(arguments);
    if let Some(integer) = numbers
        .iter()
        .find(|digits| !digits.contains(['.', 'e', 'E']))
    {
        bail!("{integer} is too large for this tool, which takes integers of up to 64 bits.");
    }
    Ok(json::rounded(arguments))
}

/// Code that blocks or panics then holds up neither its own timeout nor other calls.
pub async fn on_own_thread<T: Send + 'static>(
    name: &'static str,
    start: impl FnOnce() -> Work<T> + Send + 'static,
) -> Result<T> {
    let runtime = tokio::runtime::Handle::current();
    let thread = tokio::task::spawn_blocking(move || {
        runtime.block_on(start()).inspect_err(|error| {
            logs::log_failure(&format!("{name} failed: {error:#}"), error.backtrace());
        })
    });
    thread.await.context("The handler failed")?
}

//! One tool call, from its raw arguments to its result.

use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, bail};
use rmcp::model::CallToolResult;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::context::{Caller, Context, Handler};
use super::manifest::Tool;
use super::payload::MARGIN_BYTES;
use super::reply::{self, Reply};
use super::template::Arguments;
use super::validation;
use crate::generated::env::Env;
use crate::generated::tools::HANDLERS;

pub async fn call(
    tool: &'static Tool,
    arguments: Arguments,
    cancelled: &CancellationToken,
    caller: Option<Caller>,
) -> CallToolResult {
    let cancellation = cancelled.child_token();
    let _cancel_when_over = cancellation.clone().drop_guard();
    let seconds = tool.timeout_seconds;
    let context = Context {
        env: Env,
        arguments,
        cancellation,
        caller,
        tool,
    };
    let outcome = tokio::select! {
        outcome = run(context) => outcome,
        () = cancelled.cancelled() => Err(anyhow!("The call was cancelled.")),
        () = tokio::time::sleep(Duration::from_secs_f64(seconds)) => {
            Err(anyhow!("The call timed out after {seconds} s."))
        }
    };
    reply::finish(tool, outcome)
}

async fn run(mut context: Context) -> Result<Reply> {
    let tool = context.tool;
    context.arguments = checked(tool, context.arguments)?;
    if let Some((_, handler)) = HANDLERS.iter().find(|(name, _)| *name == tool.name()) {
        return on_own_thread(*handler, context).await;
    }
    let action = tool.action.as_ref().context("the tool has no handler")?;
    let payload = action
        .perform(&context.arguments, tool.max_bytes + MARGIN_BYTES)
        .await?;
    payload.into_reply(tool)
}

fn checked(tool: &Tool, arguments: Arguments) -> Result<Arguments> {
    let schema = tool.input_schema();
    let mut arguments = Value::Object(arguments);
    if let Some(faults) = validation::faults(&tool.input_validator, schema, &arguments)? {
        bail!("Invalid arguments for {}:\n{faults}", tool.name());
    }
    validation::fill_defaults(&mut arguments, schema, schema);
    validation::narrow_numbers(&mut arguments);
    Ok(std::mem::take(
        arguments
            .as_object_mut()
            .context("arguments are an object")?,
    ))
}

/// A handler that blocks or panics then holds up neither its own timeout nor other calls.
async fn on_own_thread(handler: Handler, context: Context) -> Result<Reply> {
    let runtime = tokio::runtime::Handle::current();
    let cancellation = context.cancellation.clone();
    let thread = tokio::task::spawn_blocking(move || {
        runtime.block_on(cancellation.run_until_cancelled(handler(context)))
    });
    thread
        .await
        .context("The handler failed")?
        .context("The call was cancelled.")?
}

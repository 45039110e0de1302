//! The life of the server's process.

use std::time::Duration;

use anyhow::Result;
use tokio::runtime::Builder;

use crate::runtime::Runtime;

/// How long cancelled handlers get to end what they started.
const CLEAN_UP_TIME: Duration = Duration::from_millis(200);

/// Serves, and then runs the user's `teardown`, however the serving ended.
pub fn run(
    runtime: &'static Runtime,
    builder: &mut Builder,
    serving: impl Future<Output = Result<()>>,
) -> Result<()> {
    let executor = builder.enable_all().build()?;
    let outcome = executor.block_on(serving);
    executor.block_on(runtime.close());
    executor.shutdown_timeout(CLEAN_UP_TIME);
    outcome
}

#[cfg(unix)]
pub async fn stop_signal() -> Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    tokio::select! {
        _ = terminate.recv() => Ok(()),
        _ = hangup.recv() => Ok(()),
        outcome = tokio::signal::ctrl_c() => Ok(outcome?),
    }
}

#[cfg(not(unix))]
pub async fn stop_signal() -> Result<()> {
    Ok(tokio::signal::ctrl_c().await?)
}

//! The life of the server's process.

use std::time::Duration;

use anyhow::Result;
use tokio::runtime::Builder;

use super::secrets;

/// How long cancelled handlers get to end what they started.
const CLEAN_UP_TIME: Duration = Duration::from_millis(200);

pub fn run(builder: &mut Builder, serving: impl Future<Output = Result<()>>) -> Result<()> {
    std::panic::set_hook(Box::new(|panic| secrets::log(&panic.to_string())));
    let runtime = builder.enable_all().build()?;
    let outcome = runtime.block_on(serving);
    runtime.shutdown_timeout(CLEAN_UP_TIME);
    outcome
}

#[cfg(unix)]
pub async fn stop_signal() -> Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::select! {
        _ = terminate.recv() => Ok(()),
        outcome = tokio::signal::ctrl_c() => Ok(outcome?),
    }
}

#[cfg(not(unix))]
pub async fn stop_signal() -> Result<()> {
    Ok(tokio::signal::ctrl_c().await?)
}

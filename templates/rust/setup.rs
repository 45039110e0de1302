use anyhow::Result;

use crate::generated::Env;

/// Each handler gets this as `context.state`.
pub struct State {}

/// Runs once, before the first handler.
pub async fn setup(_env: Env) -> Result<State> {
    Ok(State {})
}

/// Runs when the server stops, after the calls in flight.
pub async fn teardown(_state: &State) -> Result<()> {
    Ok(())
}

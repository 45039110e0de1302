//! What the user's `setup` returned: made once, on first need, and torn down at the end.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::handler::{AnyState, Work, on_own_thread};
use crate::logs::log;
use crate::settings::Settings;

const TEARDOWN_LIMIT: Duration = Duration::from_secs(5);

/// The user's `setup` and `teardown`.
pub struct Lifecycle {
    setup: Box<dyn Fn(Settings) -> Work<Arc<AnyState>> + Send + Sync>,
    teardown: Box<dyn Fn(Arc<AnyState>) -> Work<()> + Send + Sync>,
    state: Mutex<Option<Arc<AnyState>>>,
}

impl Lifecycle {
    pub fn new<E: From<Settings> + 'static, S: Send + Sync + 'static>(
        setup: impl AsyncFn(E) -> Result<S> + Copy + Send + Sync + 'static,
        teardown: impl AsyncFn(&S) -> Result<()> + Copy + Send + Sync + 'static,
    ) -> Self {
        Self {
            setup: Box::new(move |settings| {
                Box::pin(
                    async move { Ok(Arc::new(setup(settings.into()).await?) as Arc<AnyState>) },
                )
            }),
            teardown: Box::new(move |state| {
                Box::pin(async move {
                    teardown(state.downcast_ref().context("the state has another type")?).await
                })
            }),
            state: Mutex::default(),
        }
    }

    /// After a failure, the next call tries again.
    pub(crate) async fn state(&'static self, settings: &'static Settings) -> Result<Arc<AnyState>> {
        // In a task of its own, so that a call which gives up does not stop it halfway.
        let task = tokio::spawn(async {
            let mut slot = self.state.lock().await;
            if let Some(state) = &*slot {
                return Ok(Arc::clone(state));
            }
            let state = on_own_thread("setup", || (self.setup)(settings.clone())).await;
            Ok(Arc::clone(
                slot.insert(state.context("The server's setup failed")?),
            ))
        });
        task.await?
    }

    pub(crate) async fn close(&'static self) {
        let teardown = async {
            if let Some(state) = self.state.lock().await.take() {
                // A failure has been logged.
                let _ = on_own_thread("teardown", || (self.teardown)(state)).await;
            }
        };
        if timeout(TEARDOWN_LIMIT, teardown).await.is_err() {
            log(&format!(
                "teardown did not end within {} s.",
                TEARDOWN_LIMIT.as_secs()
            ));
        }
    }
}

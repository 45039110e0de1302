//! One tool call, from its raw arguments to its result.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, bail};
use parking_lot::Mutex;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::context::{Caller, Context, Link, Pending, Progress};
use crate::handler::{Handler, on_own_thread};
use crate::manifest::Tool;
use crate::payload::Payload;
use crate::result::{self, Reply};
use crate::runtime::Runtime;
use crate::secrets::Secrets;
use crate::settings::Settings;
use crate::template::Arguments;
use crate::{arguments, logs};

/// How long a person may take to answer.
pub const PATIENCE: Duration = Duration::from_secs(600);

/// Who makes a request.
#[derive(Clone)]
pub struct Client {
    pub caller: Option<Caller>,
    /// The server's settings, with what this client sent for itself.
    pub settings: Settings,
}

/// What a running call has for its client.
#[cfg_attr(
    not(feature = "handlers"),
    expect(dead_code, reason = "only a handler sends these")
)]
pub enum Event {
    Progress(Progress),
    Question {
        params: Value,
        answer: oneshot::Sender<Result<Value>>,
    },
    Done(CallToolResult),
}

/// Dropping it cancels the call.
pub struct Running {
    events: mpsc::Receiver<Event>,
    _cancel: DropGuard,
}

struct Call {
    runtime: &'static Runtime,
    tool: &'static Tool,
    client: Client,
    secrets: Arc<Secrets>,
    events: mpsc::Sender<Event>,
    cancellation: CancellationToken,
    /// How many questions wait for a person.
    questions: watch::Sender<usize>,
    /// From the latest run of the tool's action.
    notes: Mutex<Vec<String>>,
    output_so_far: Mutex<Option<Box<dyn Fn() -> String + Send>>>,
}

impl Running {
    pub fn start(
        runtime: &'static Runtime,
        tool: &'static Tool,
        arguments: Arguments,
        client: Client,
    ) -> Self {
        let (sender, events) = mpsc::channel(16);
        let cancellation = CancellationToken::new();
        let secrets = match client.settings.callers_secrets() {
            Some(own) => {
                own.iter().for_each(|secret| logs::hide(secret));
                Arc::new(runtime.secrets.and(own))
            }
            None => Arc::clone(&runtime.secrets),
        };
        let call = Arc::new(Call {
            runtime,
            tool,
            client,
            secrets,
            events: sender,
            cancellation: cancellation.clone(),
            questions: watch::Sender::default(),
            notes: Mutex::default(),
            output_so_far: Mutex::default(),
        });
        tokio::spawn(cancellation.clone().run_until_cancelled_owned(async move {
            let result = call.answer(arguments).await;
            let _ = call.events.send(Event::Done(result)).await;
        }));
        Self {
            events,
            _cancel: cancellation.drop_guard(),
        }
    }

    pub async fn next(&mut self) -> Event {
        let failed = || {
            Event::Done(CallToolResult::error(vec![ContentBlock::text(
                "The call failed.",
            )]))
        };
        self.events.recv().await.unwrap_or_else(failed)
    }

    /// The result alone, for a request that has no way to pass on progress or questions.
    #[cfg(any(feature = "templates", not(feature = "handlers")))]
    pub async fn finish(mut self) -> CallToolResult {
        loop {
            match self.next().await {
                Event::Done(result) => return result,
                Event::Question { answer, .. } => {
                    drop(answer.send(Err(anyhow!("A resource cannot ask the user a question."))))
                }
                Event::Progress(_) => {}
            }
        }
    }
}

impl Call {
    async fn answer(self: &Arc<Self>, arguments: Arguments) -> CallToolResult {
        let Self { tool, secrets, .. } = &**self;
        let outcome = tokio::select! {
            outcome = self.execute(arguments) => outcome,
            error = self.run_out_of_time() => Err(error),
        };
        match outcome.and_then(|reply| result::to_result(tool, reply, secrets)) {
            Ok(mut result) => {
                let notes = self.notes.lock().join("\n");
                // In a block of their own, so that the first stays pure JSON.
                result
                    .content
                    .extend((!notes.is_empty()).then(|| result::text_block(tool, notes, secrets)));
                result
            }
            Err(error) => CallToolResult::error(vec![result::text_block(
                tool,
                format!("{error:#}"),
                secrets,
            )]),
        }
    }

    /// The clock stands still while a person is being asked.
    async fn run_out_of_time(&self) -> anyhow::Error {
        let seconds = self.tool.timeout_seconds;
        let mut left = Duration::from_secs_f64(seconds);
        let mut questions = self.questions.subscribe();
        loop {
            let started = Instant::now();
            if timeout(left, questions.wait_for(|open| *open > 0))
                .await
                .is_err()
            {
                break;
            }
            left = left.saturating_sub(started.elapsed());
            let _ = questions.wait_for(|open| *open == 0).await;
        }
        let so_far = self.output_so_far.lock();
        let output = so_far.as_ref().map(|output| output()).unwrap_or_default();
        anyhow!(
            format!("The call timed out after {seconds} s.\n{output}")
                .trim_end()
                .to_owned()
        )
    }

    async fn execute(self: &Arc<Self>, given: Arguments) -> Result<Reply> {
        let arguments = arguments::prepare(self.tool, given)?;
        let arguments = arguments::fix(self.tool, arguments, &self.client.settings)?;
        if let Some(handler) = self.runtime.find_handler(self.tool) {
            return self.handle(handler, arguments).await;
        }
        let needs_whole = self.tool.output_schema().is_some();
        result::relay(self.tool, &self.perform(&arguments, needs_whole).await?)
    }

    async fn handle(self: &Arc<Self>, handler: Handler, arguments: Arguments) -> Result<Reply> {
        // A handler reads an optional variable as an `Option`, which has no room for an error.
        let variables = self.runtime.manifest.variables.iter();
        for variable in variables.filter(|variable| !variable.required) {
            self.client.settings.get(&variable.name)?;
        }
        let context = Context {
            env: self.client.settings.clone(),
            state: self.runtime.state().await?,
            arguments,
            cancellation: self.cancellation.clone(),
            caller: self.client.caller.clone(),
            link: Arc::clone(self) as Arc<dyn Link>,
        };
        let cancellation = self.cancellation.clone();
        let reply = on_own_thread(self.tool.name(), move || {
            Box::pin(async move {
                cancellation
                    .run_until_cancelled(handler(context))
                    .await
                    .transpose()
            })
        });
        reply.await?.context("The call was cancelled.")
    }

    #[cfg(any(feature = "command", feature = "http"))]
    async fn perform(&self, arguments: &Arguments, needs_whole: bool) -> Result<Payload> {
        use crate::manifest::Action;

        let job = crate::action::Job {
            manifest: &self.runtime.manifest,
            values: crate::template::Values {
                arguments,
                settings: &self.client.settings,
            },
            secrets: &self.secrets,
            max_bytes: self.tool.max_bytes,
            needs_whole,
            output_so_far: &self.output_so_far,
        };
        let payload = match &self.tool.action {
            #[cfg(feature = "command")]
            Some(Action::Command(plan)) => crate::command::perform(plan, &job).await?,
            #[cfg(feature = "http")]
            Some(Action::Http(plan)) => crate::http::perform(plan, &job).await?,
            _ => bail!("The tool declares no `http` or `command`."),
        };
        self.notes.lock().clone_from(&payload.notes);
        Ok(payload)
    }

    #[cfg(not(any(feature = "command", feature = "http")))]
    async fn perform(&self, _: &Arguments, _: bool) -> Result<Payload> {
        bail!("The tool declares no `http` or `command`.")
    }
}

impl Link for Call {
    fn run(&self, arguments: Arguments) -> Pending<'_, Result<Payload>> {
        Box::pin(async {
            let arguments = arguments::repair(self.tool, arguments);
            let arguments = arguments::fix(self.tool, arguments, &self.client.settings)?;
            let payload = self.perform(&arguments, true).await?;
            payload.ensure_whole()?;
            Ok(payload)
        })
    }

    fn progress(&self, mut progress: Progress) -> Pending<'_, ()> {
        progress.message = self.secrets.redact(progress.message);
        Box::pin(async { drop(self.events.send(Event::Progress(progress)).await) })
    }

    fn ask(&self, message: String, schema: Value) -> Pending<'_, Result<Value>> {
        /// Starts the clock again, also if the handler stops waiting.
        struct Open<'a>(&'a watch::Sender<usize>);
        impl Drop for Open<'_> {
            fn drop(&mut self) {
                self.0.send_modify(|open| *open -= 1);
            }
        }
        let params = self
            .secrets
            .redact_json(json!({ "message": message, "requestedSchema": schema }));
        Box::pin(async {
            self.questions.send_modify(|open| *open += 1);
            let _open = Open(&self.questions);
            let (answer, answered) = oneshot::channel();
            let _ = self.events.send(Event::Question { params, answer }).await;
            match timeout(PATIENCE, answered).await {
                Ok(Ok(answer)) => answer,
                _ => bail!("The user did not answer the question."),
            }
        })
    }
}

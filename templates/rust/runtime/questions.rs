//! Passes a call's progress and questions to its client, in either era of the protocol.
//!
//! The newer era answers a question by sending the request again. The call waits here meanwhile,
//! so that a handler runs only once.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CustomRequest, InputRequiredResult,
    ProgressNotificationParam, ProtocolVersion, ServerRequest,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};
use tokio::sync::oneshot;
use uuid::Uuid;

use crate::call::{Client, Event, PATIENCE, Running};

pub const CANNOT_ASK: &str =
    "This tool has to ask the user a question, which this client cannot do.";
const MOST_WAITING: usize = 1024;
const ELICIT: &str = "elicitation/create";
/// The name of the one question in a round.
const KEY: &str = "question";

static WAITING: Mutex<BTreeMap<String, Waiting>> = Mutex::new(BTreeMap::new());

pub struct Request<'a> {
    pub params: &'a CallToolRequestParams,
    pub client: &'a Client,
    pub context: &'a RequestContext<RoleServer>,
}

struct Waiting {
    call: Running,
    answer: oneshot::Sender<Result<Value>>,
    params: CallToolRequestParams,
    client: Client,
}

/// Stays with a call until it ends, or until its client has to come back with an answer.
pub async fn attend(mut call: Running, request: &Request<'_>) -> CallToolResponse {
    let Request { context, .. } = request;
    let mut reported = f64::NEG_INFINITY;
    loop {
        match call.next().await {
            Event::Done(result) => return result.into(),
            Event::Progress(progress) => {
                // The protocol allows only progress that grows.
                if let Some(token) = context
                    .meta
                    .get_progress_token()
                    .filter(|_| progress.done > reported)
                {
                    reported = progress.done;
                    let mut params = ProgressNotificationParam::new(token, progress.done);
                    params.total = progress.total;
                    params.message = Some(progress.message).filter(|text| !text.is_empty());
                    let _ = context.peer.notify_progress(params).await;
                }
            }
            Event::Question { answer, .. } if !can_ask(context) => {
                drop(answer.send(Err(anyhow!(CANNOT_ASK))))
            }
            Event::Question { params, mut answer } if !is_modern(context) => {
                tokio::select! {
                    outcome = ask_now(params, context) => drop(answer.send(outcome)),
                    () = answer.closed() => {}
                }
            }
            Event::Question { params, answer } => match input_required(params) {
                Err(error) => drop(answer.send(Err(error))),
                Ok((id, result)) => {
                    let (params, client) = (request.params.clone(), request.client.clone());
                    WAITING.lock().insert(
                        id.clone(),
                        Waiting {
                            call,
                            answer,
                            params,
                            client,
                        },
                    );
                    tokio::spawn(async move {
                        tokio::time::sleep(PATIENCE).await;
                        WAITING.lock().remove(&id);
                    });
                    return result.into();
                }
            },
        }
    }
}

/// Gives a waiting call its answer. Only the same caller can, with the same request.
pub fn resume(
    id: &str,
    Request { params, client, .. }: &Request<'_>,
) -> Result<Running, ErrorData> {
    let identity = |client: &Client| {
        client
            .caller
            .as_ref()
            .map(|caller| (caller.subject.clone(), caller.client_id.clone()))
    };
    let is_same = |first: &Waiting| {
        (&first.params.name, &first.params.arguments) == (&params.name, &params.arguments)
            && identity(&first.client) == identity(client)
            && first.client.settings.is_same_caller(&client.settings)
    };
    let mut waiting = WAITING.lock();
    let found = waiting
        .get(id)
        .is_some_and(is_same)
        .then(|| waiting.remove(id));
    let Some(Waiting { call, answer, .. }) = found.flatten() else {
        let message = "The question has expired, or another instance of the server asked it. Call the tool again.";
        return Err(ErrorData::invalid_params(message, None));
    };
    let response = params
        .input_responses
        .as_ref()
        .and_then(|responses| responses.get(KEY));
    let _ = answer.send(
        response
            .cloned()
            .ok_or_else(|| anyhow!("The user did not answer the question.")),
    );
    Ok(call)
}

fn is_modern(context: &RequestContext<RoleServer>) -> bool {
    context
        .protocol_version()
        .is_some_and(|version| version >= ProtocolVersion::V_2026_07_28)
}

fn can_ask(context: &RequestContext<RoleServer>) -> bool {
    let elicitation = context
        .client_capabilities()
        .and_then(|capabilities| capabilities.elicitation);
    elicitation.is_some_and(|modes| modes.form.is_some() || modes.url.is_none())
}

async fn ask_now(params: Value, context: &RequestContext<RoleServer>) -> Result<Value> {
    let request = ServerRequest::CustomRequest(CustomRequest::new(ELICIT, Some(params)));
    let answer = context
        .peer
        .send_request(request)
        .await
        .map_err(|_| anyhow!(CANNOT_ASK))?;
    Ok(serde_json::to_value(answer)?)
}

fn input_required(params: Value) -> Result<(String, InputRequiredResult)> {
    ensure!(
        WAITING.lock().len() < MOST_WAITING,
        "Too many questions are waiting for an answer."
    );
    let id = Uuid::new_v4().to_string();
    let requests = serde_json::from_value(json!({ KEY: { "method": ELICIT, "params": params } }))
        .map_err(|_| {
        anyhow!("The form must be an object of strings, numbers, booleans and choices.")
    })?;
    Ok((
        id.clone(),
        InputRequiredResult::new(Some(requests), Some(id)),
    ))
}

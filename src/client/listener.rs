//! What a server sends beside its replies: logs, progress and questions for the user.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use crate::secrets::Redactor;

/// Gets text with the endpoint's secrets masked.
pub trait Listener: Send + Sync {
    /// A line of the server's stderr, or a log message of the protocol.
    fn log(&self, line: &str);

    fn progress(&self, done: f64, total: Option<f64>, message: &str);

    /// If false, the server is told that this client cannot be asked.
    fn can_answer(&self) -> bool;

    /// `schema` describes the form, which has no fields if the question is a confirmation.
    fn answer(&self, message: &str, schema: &Value) -> Answer;
}

pub enum Answer {
    Accept(Map<String, Value>),
    Decline,
    Cancel,
}

/// Turns the protocol's messages into calls of a listener.
#[derive(Clone)]
pub(super) struct Relay {
    listener: Arc<dyn Listener>,
    secrets: Redactor,
    waited_ms: Arc<AtomicU64>,
}

impl Relay {
    pub fn new(listener: Arc<dyn Listener>, secrets: Redactor) -> Self {
        Self {
            listener,
            secrets,
            waited_ms: Arc::default(),
        }
    }

    /// How long all answers have taken. That time is the user's, and counts against no timeout.
    pub fn waited(&self) -> Duration {
        Duration::from_millis(self.waited_ms.load(Relaxed))
    }

    pub fn capabilities(&self) -> Value {
        if self.listener.can_answer() {
            json!({ "elicitation": { "form": {} } })
        } else {
            json!({})
        }
    }

    pub fn log(&self, text: &str) {
        let plain = anstream::adapter::strip_str(text.trim_end()).to_string();
        self.listener.log(&self.secrets.log(&plain));
    }

    pub fn notify(&self, notification: &Value) {
        let params = &notification["params"];
        let text = |key: &str| params[key].as_str().unwrap_or_default();
        match (notification["method"].as_str(), params["progress"].as_f64()) {
            (Some("notifications/progress"), Some(done)) => {
                let message = self.secrets.log(text("message"));
                (self.listener).progress(done, params["total"].as_f64(), &message);
            }
            (Some("notifications/message"), _) => match &params["data"] {
                Value::String(data) => self.log(&format!("{}: {data}", text("level"))),
                data => self.log(&format!("{}: {data}", text("level"))),
            },
            _ => {}
        }
    }

    /// The result for a request of the server's, if it is a form that the listener can fill in.
    pub fn answer(&self, request: &Value) -> Option<Value> {
        let params = &request["params"];
        let is_form = request["method"] == "elicitation/create"
            && params.get("mode").is_none_or(|mode| mode == "form");
        if !is_form || !self.listener.can_answer() {
            return None;
        }
        let message = (self.secrets).text(params["message"].as_str().unwrap_or_default());
        let asked = Instant::now();
        let answer = self.listener.answer(&message, &params["requestedSchema"]);
        (self.waited_ms).fetch_add(asked.elapsed().as_millis() as u64, Relaxed);
        Some(match answer {
            Answer::Accept(content) => json!({ "action": "accept", "content": content }),
            Answer::Decline => json!({ "action": "decline" }),
            Answer::Cancel => json!({ "action": "cancel" }),
        })
    }
}

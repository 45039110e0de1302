//! A tool's tests, which `bob-mcp test` runs.

use serde_json::{Map, Value};

/// One call, and what must come of it.
#[derive(Debug)]
pub struct Test {
    pub pointer: String,
    pub name: Option<String>,
    /// Calls that set the scene, each a tool and its arguments.
    pub before: Vec<(String, Map<String, Value>)>,
    pub args: Map<String, Value>,
    /// Values of declared variables, for this test alone.
    pub env: Vec<(String, String)>,
    /// What stands in for the API, request by request. The last one repeats.
    pub replies: Vec<Reply>,
    /// The user's answers, question by question: `true`, `false`, or a form's fields.
    pub answers: Vec<Value>,
    pub expect: Expect,
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

#[derive(Debug, Default)]
pub struct Expect {
    /// Every request, in order, as in `GET /parcels?late=true`.
    pub requests: Option<Vec<String>>,
    /// The JSON body of the last request.
    pub body: Option<Value>,
    pub contains: Vec<String>,
    /// The call must fail, with this text in its message.
    pub error: Option<String>,
    pub json: Option<Value>,
}

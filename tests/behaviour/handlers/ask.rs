use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::Result;
use serde_json::{Value, json};

use crate::generated::types::ask::{Args, Output};
use crate::generated::{Context, Reply};

static RUNS: AtomicU32 = AtomicU32::new(0);

pub async fn handle(args: Args, context: Context) -> Result<Output> {
    let run = RUNS.fetch_add(1, Ordering::Relaxed) + 1;
    let mut answers = Vec::new();
    for _ in 0..args.times {
        answers.push(match json!(args.form) {
            Value::Null => json!(context.confirm(&args.message).await?),
            form => json!(context.ask::<Value>(&args.message, form).await?),
        });
    }
    Reply::json(&json!({ "run": run, "answers": answers }))
}

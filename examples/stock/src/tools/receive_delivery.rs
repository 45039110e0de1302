use anyhow::Result;

use crate::generated::Context;
use crate::generated::types::receive_delivery::{Args, Output};

const BATCH: usize = 500;
const BOOK: &str =
    "INSERT INTO items SELECT value ->> 'sku', value ->> 'count' FROM json_each(?) WHERE true
    ON CONFLICT DO UPDATE SET count = count + excluded.count";

pub async fn handle(Args { lines }: Args, context: Context) -> Result<Output> {
    let mut done = 0;
    for batch in lines.chunks(BATCH) {
        let json = serde_json::to_string(batch)?;
        context.state.db.lock().await.execute(BOOK, [json])?;
        done += batch.len() as u64;
        context.progress(done, lines.len() as u64, "Booking").await;
    }
    Ok(format!("Booked {done} lines.").into())
}

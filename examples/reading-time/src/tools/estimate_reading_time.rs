use anyhow::Result;

use crate::generated::Context;
use crate::generated::types::estimate_reading_time::{Args, Output};

pub async fn handle(args: Args, _context: Context) -> Result<Output> {
    let words = i64::try_from(args.text.split_whitespace().count())?;
    let seconds = (words as f64 * 60.0 / args.words_per_minute as f64).ceil();
    Ok(Output { words, seconds })
}

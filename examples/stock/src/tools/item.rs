use anyhow::Result;

use crate::generated::Context;
use crate::generated::types::item::{Args, Output};

pub async fn handle(args: Args, context: Context) -> Result<Output> {
    Ok(format!("{} in stock", context.state.count(&args.sku).await?).into())
}

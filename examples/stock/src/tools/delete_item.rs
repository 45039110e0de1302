use anyhow::Result;

use crate::generated::Context;
use crate::generated::types::delete_item::{Args, Output};

pub async fn handle(Args { sku }: Args, context: Context) -> Result<Output> {
    let count = context.state.count(&sku).await?;
    if !context
        .confirm(&format!("Delete {sku}? {count} are in stock."))
        .await?
    {
        return Ok(format!("Kept {sku}.").into());
    }
    let db = context.state.db.lock().await;
    db.execute("DELETE FROM items WHERE sku = ?", [&sku])?;
    Ok(format!("Deleted {sku}.").into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generated::setup::setup;
    use crate::generated::test_context;

    #[tokio::test]
    async fn keeps_the_item_if_the_user_declines() -> Result<()> {
        let state = setup(test_context().env("STOCK_DB", ":memory:").into_env()).await?;
        let insert = "INSERT INTO items VALUES ('NUT', 3)";
        state.db.lock().await.execute_batch(insert)?;
        let context = test_context().answer(false).build_with(state);
        let reply = handle(Args { sku: "NUT".into() }, context).await?;
        assert_eq!(reply.text(), Some("Kept NUT."));
        Ok(())
    }
}

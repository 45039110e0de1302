use anyhow::{Context, Result};
use rusqlite::{Connection, OptionalExtension};
use tokio::sync::Mutex;

use crate::generated::Env;

pub struct State {
    pub db: Mutex<Connection>,
}

impl State {
    pub async fn count(&self, sku: &str) -> Result<i64> {
        let db = self.db.lock().await;
        let found = db.query_row("SELECT count FROM items WHERE sku = ?", [sku], |row| {
            row.get(0)
        });
        found
            .optional()?
            .with_context(|| format!("There is no item {sku}."))
    }
}

pub async fn setup(env: Env) -> Result<State> {
    let db = Connection::open(env.stock_db()?)?;
    db.execute_batch(
        "CREATE TABLE IF NOT EXISTS items (sku TEXT PRIMARY KEY, count INTEGER NOT NULL)",
    )?;
    eprintln!("The database is open.");
    Ok(State { db: Mutex::new(db) })
}

pub async fn teardown(state: &State) -> Result<()> {
    state.db.lock().await.execute_batch("PRAGMA optimize")?;
    eprintln!("The database is closed.");
    Ok(())
}

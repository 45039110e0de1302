import sqlite from "node-sqlite3-wasm";
import type { Env } from "./generated/context.js";

export async function setup(env: Env) {
  const db = new sqlite.Database(env.STOCK_DB);
  db.exec(
    "CREATE TABLE IF NOT EXISTS items (sku TEXT PRIMARY KEY, count INTEGER NOT NULL)",
  );
  console.log("The database is open.");
  return {
    db,
    count(sku: string): number {
      const row = db.get("SELECT count FROM items WHERE sku = ?", sku);
      if (!row) throw new Error(`There is no item ${sku}.`);
      return Number(row.count);
    },
  };
}

export async function teardown({ db }: Awaited<ReturnType<typeof setup>>) {
  db.close();
  console.log("The database is closed.");
}

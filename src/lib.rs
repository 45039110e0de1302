//! Generates, lints and registers MCP servers for IBM Bob.
//!
//! This library serves the `bob-mcp` binary, whose command line is the stable interface.

mod children;
pub mod cli;
pub mod client;
pub mod diagnostic;
pub mod doctor;
pub mod document;
pub mod files;
pub mod generate;
pub mod hosts;
pub mod import;
pub mod lint;
pub mod manifest;
pub mod ops;
pub mod project;
pub mod report;
pub mod schema;
pub mod search;
pub mod secrets;
pub mod spec;
pub mod text;
pub mod toolchain;

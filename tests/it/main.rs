//! Tests of the real binary. Each runs in a scratch home folder.

mod support;

mod architecture;
mod bad_input;
mod cli;
mod config;
mod docs;
mod fuzz;
mod import;
#[cfg(unix)]
mod install;
mod library;
mod link;
mod lint;
mod project;

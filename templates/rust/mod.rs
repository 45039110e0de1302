//! The server around your handlers.

/// Stdout belongs to the protocol.
#[cfg(not(test))]
#[allow(unused_macros, reason = "it is here to catch a slip")]
macro_rules! println {
    ($($anything:tt)*) => {
        compile_error!("stdout belongs to the protocol: use eprintln!")
    };
}

/// Logs a line, with secrets redacted.
#[allow(unused_macros, reason = "not every handler logs")]
macro_rules! eprintln {
    ($($format:tt)*) => {
        $crate::generated::log(&format!($($format)*))
    };
}

#[allow(dead_code, reason = "handlers use what they need")]
mod env;
#[allow(dead_code, reason = "a spec uses only part of it")]
mod runtime;
mod tools;
pub mod types;

#[allow(unused_imports, reason = "handlers use what they need")]
pub use runtime::{Caller, Context, Payload, Reply, log, serve};

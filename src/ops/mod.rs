//! Whole jobs, callable as a library: a plain request goes in, and an outcome comes out.

pub mod import;
pub mod lint;

//! Tests of the lint commands.

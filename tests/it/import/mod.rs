//! Tests of the import commands.

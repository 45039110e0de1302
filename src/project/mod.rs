//! A generated project on disk: applies a plan to it and builds it.

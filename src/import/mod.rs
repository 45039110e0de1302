//! Writes a spec from an OpenAPI document or a tool list.

//! Talks to a running MCP server. Only this module is async.

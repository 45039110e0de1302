//! What clients accept, as of January 2027. These limits change, so each names its source.

/// The MCP specification, revision 2026-07-28.
pub const MCP_NAME: usize = 128;
/// OpenAI's SDK.
pub const OPENAI_NAME: usize = 64;
/// Bob calls a tool `mcp__SERVER__TOOL` (IBM's documentation), and one user reports a cut at 64 characters.
pub const BOB_SERVER_AND_TOOL: usize = 57;
/// In bytes; observed by users of Bob IDE 2.3.
pub const BOB_INSTRUCTIONS: usize = 8192;
/// In bytes of JSON. Bob IDE 2.0.3 refuses a longer tool list (IBM/ibm-bob 3040); Shell 2.0.1 takes 300 KB.
pub const BOB_TOOL_LIST: usize = 100_000;
/// Claude Code's MCP documentation. Later versions reportedly keep twice as much.
pub const CLAUDE_CODE_DESCRIPTION: usize = 2048;
/// Reported in anthropics/claude-code and makenotion/notion-mcp-server.
pub const CLAUDE_PROPERTY_KEY: usize = 64;
/// Reported in microsoft/vscode.
pub const VS_CODE_TOOLS: usize = 128;

/// The characters of MCP's tool names, which are also those of Claude's property keys.
pub fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

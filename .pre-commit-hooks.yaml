- id: bob-mcp-lint
  name: bob-mcp lint
  description: Checks the descriptions and schemas of MCP tools
  entry: scripts/pre-commit.sh
  language: script
  files: (^|/)mcp-tools\.(ya?ml|json|toml)$
  require_serial: true

- id: bob-mcp-lint-installed
  name: bob-mcp lint
  description: The same check, with the bob-mcp on the PATH in place of building one
  entry: bob-mcp lint
  language: system
  files: (^|/)mcp-tools\.(ya?ml|json|toml)$
  require_serial: true

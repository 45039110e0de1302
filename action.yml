name: bob-mcp lint
description: Checks the descriptions and schemas of MCP tools, and reports what a pull request changed
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Specs, saved tool lists or folders, one a line. By default, every mcp-tools.* file.
    default: ""
  command:
    description: The shell command that starts a hand-written stdio server, in place of `paths`.
    default: ""
  snapshot:
    description: With `command`, the server's committed tool list, for finding breaking changes.
    default: ""
  against:
    description: The git ref to compare with; `auto` for a pull request's base, or `none` for every finding.
    default: auto
  fail-on:
    description: The least severity that fails the step, which is error, warning, note or never.
    default: error
  sarif-file:
    description: Where to write every finding as SARIF, for code scanning.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  binary:
    description: A bob-mcp that is already installed, in place of downloading or building one.
    default: ""

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_SNAPSHOT: ${{ inputs.snapshot }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_BINARY: ${{ inputs.binary }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}

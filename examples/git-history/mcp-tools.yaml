# bob-mcp new --spec examples/git-history/mcp-tools.yaml
name: git-history
description: Reads the history of local git repositories.
tools:
  - name: recent_commits
    description: >-
      Lists the latest commits of a local git repository, newest first. Use it to see what changed
      lately, or who worked on a file. Returns one line for each commit, with its short hash, author
      and subject. Requires git on this machine.
    annotations: { readOnlyHint: true }
    parameters:
      repo: { type: string, description: Absolute path of a git checkout., examples: [/srv/shop] }
      count: { type: integer, description: Most commits to list., minimum: 1, maximum: 200, default: 20 }
      author: { type: string, description: Part of the name or email address to filter by., required: false, examples: [ada] }
      paths:
        type: array
        description: Only commits that touch these files or folders, relative to the checkout.
        items: { type: string }
        required: false
        examples: [[src/main.rs]]
    command: [git, -C, "{repo}", log, "--format=%h %an: %s", "--max-count={count}", [--author, "{author}"], --, "{paths}"]

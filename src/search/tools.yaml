# What a server that uses search lists. The first description goes on with what the server covers.
tools:
  - name: search_tools
    description: >-
      Finds this server's tools, which are too many to list. Use it first, with a few words for one action, and search
      again for each further step. Returns the best matches as JSON, each with its arguments and whether it writes. Run
      one with call_read_tool or call_write_tool. If no match fits, try other words or browse a group.
    annotations: { readOnlyHint: true, openWorldHint: false }
    _meta: { bob-mcp/catalogCursor: catalog }
    parameters:
      query:
        type: string
        description: What to do, in the language of the tools, such as "list open issues". Leave it out to browse.
        required: false
      limit:
        type: integer
        description: How many matches to return, such as 10. More than 100 counts as 100.
        minimum: 1
        default: 5
      group:
        type: string
        description: A group's name. With a query, only that group is searched. Without one, its tools are listed.
        required: false
      offset:
        type: integer
        description: How many tools to skip, to get the next page. Take it from an earlier result's `nextOffset`.
        minimum: 0
        default: 0
  - name: describe_tool
    description: >-
      Returns the whole definition of a tool that search_tools found: its description and the JSON Schema of its
      arguments. Use it before a call that needs nested or optional arguments.
    annotations: { readOnlyHint: true, openWorldHint: false }
    parameters:
      name: &name
        type: string
        description: The tool's name, exactly as search_tools returned it.
  - name: call_read_tool
    description: >-
      Runs a read-only tool that search_tools found, and returns its result. Use it when the match has `"writes": false`.
      It refuses any other tool, so it changes nothing.
    annotations: { readOnlyHint: true }
    parameters:
      name: *name
      arguments: &arguments
        type: object
        description: The tool's own arguments by name, such as `{"id":7}`. Leave it out if the tool needs none.
        additionalProperties: true
        required: false
  - name: call_write_tool
    description: >-
      Runs any tool that search_tools found, and returns its result. Use it when the match has `"writes": true`. The
      tool may create, change or delete data.
    annotations: { readOnlyHint: false, destructiveHint: true }
    parameters:
      name: *name
      arguments: *arguments

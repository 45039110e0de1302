# bob-mcp new --spec examples/gists/mcp-tools.yaml
name: gists
description: Reads and creates GitHub gists.
env:
  GITHUB_TOKEN: { description: Personal access token with the gist scope., secret: true }
  GITHUB_API: { description: Address of the API., default: "https://api.github.com" }
http:
  baseUrl: ${GITHUB_API}
  auth: { bearer: "${GITHUB_TOKEN}" }
  headers: { Accept: application/vnd.github+json }
tools:
  - name: list_user_gists
    description: >-
      Lists one user's public gists, newest first. Use it to find a gist's ID for get_gist.
      Returns JSON with each gist's ID, description and address. Requires GITHUB_TOKEN.
    annotations: { readOnlyHint: true }
    parameters:
      username: { type: string, description: GitHub login of the owner., examples: [octocat] }
      per_page: { type: integer, description: Most gists to return., minimum: 1, maximum: 100, default: 30 }
    http:
      path: /users/{username}/gists
      fields: [id, description, html_url]

  - name: get_gist
    description: >-
      Reads the files of one gist. Use it once list_user_gists has given you the gist's ID.
      Returns JSON with the description and each file's name, language and content.
      Requires GITHUB_TOKEN.
    annotations: { readOnlyHint: true }
    parameters:
      id: { type: string, description: Hexadecimal ID that ends the gist's address., examples: [6cad326836d38bd3a7ae] }
    http:
      path: /gists/{id}
      fields: [id, description, files]

  - name: create_gist
    description: >-
      Creates a gist in the account that the token belongs to. Use it to share a snippet or a log
      by link. Returns JSON with the new gist's ID and address. Requires GITHUB_TOKEN.
    annotations: { readOnlyHint: false, destructiveHint: false }
    parameters:
      description: { type: string, description: One line shown above the files., required: false }
      public: { type: boolean, description: Whether the gist is listed on the owner's profile., default: false }
      files:
        type: object
        description: Each file's content, under the file's name.
        minProperties: 1
        additionalProperties:
          type: object
          properties:
            content: { type: string, description: The whole text of the file. }
          required: [content]
        examples: [{ hello.py: { content: print("hello") } }]
    http:
      method: POST
      path: /gists
      fields: [id, html_url]

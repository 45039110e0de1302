# The server that cases.json runs against, in both languages.
name: behaviour
instructions: Used by the behaviour suite.
env:
  API: { description: The loopback API. }
  TLS_API: { description: The same over TLS. }
  TOKEN: { description: A stored secret., secret: true }
  AWKWARD: { description: A secret that is hard to quote., secret: true }
  PASSED: { description: A secret that only the environment has., secret: true }
  MISSING: { description: Nobody sets this., secret: true }
  PIN: { description: A short secret., secret: true, required: false }
  ISSUER: { description: Where tokens come from., required: false }
  OWN_KEY: { secret: true, header: X-Own-Key }
  USER: { required: false }
  SPARE: { required: false }
  REGION: { default: eu }
  NODE: { description: The program that the commands run. }
http:
  baseUrl: ${API}/v1/
  headers: { X-Region: "${REGION}", X-Spare: "${SPARE}" }

x-optional:
  text: &text { type: string, required: false }
  list: &list { type: array, required: false }
  object: &object { type: object, required: false }

tools:
  - name: get_item
    parameters:
      id: { type: string }
      count: { type: integer, minimum: 1, maximum: 100, default: 30 }
      state: { type: string, enum: [open, closed], required: false }
      day: { type: string, format: date, required: false }
      code: { type: string, pattern: '^(?!x)[a-z\-]+$', required: false }
      words: { type: string, pattern: '^(\w+\s?)*$', required: false }
      note: { type: [string, "null"], required: false }
      tags: *list
      filter: *object
    http: { path: "/echo/{id}/zażółć" }
  - name: fixed_values
    parameters:
      region: { type: string }
      id: { type: integer }
      tags: { type: array }
      spare: { type: string, default: unused }
      note: *text
    fixed: { region: "${REGION}/1", id: "9007199254740993", tags: [a, 2], spare: "${SPARE}" }
    http: { method: POST, path: "/echo/{region}" }
  - name: fixed_in_open_schema
    inputSchema: { type: object, properties: { region: { type: string } } }
    fixed: { region: "${REGION}" }
    http: { path: /echo }
  - name: fixed_in_handler
    handler: true
    parameters: { region: { type: string } }
    fixed: { region: "${REGION}" }
    http: { path: "/echo/{region}" }
  - name: fixed_in_command
    parameters: { region: { type: string } }
    fixed: { region: "${REGION}" }
    command: ["${NODE}", resources/program.mjs, args, "{region}"]
  - name: fixed_not_json
    parameters: { count: { type: integer } }
    fixed: { count: "${REGION}" }
    http: { path: /echo }
  - name: styles
    parameters: { list: *list, object: *object, trace: *text, session: *text, ids: { type: array, default: [1] } }
    http:
      path: /echo/{ids}
      query:
        comma: { value: "{list}", explode: false }
        space: { value: "{list}", style: spaceDelimited }
        pipe: { value: "{list}", style: pipeDelimited }
        flat: { value: "{object}", explode: false }
        deep: { value: "{object}", style: deepObject }
        json: { value: "{object}", style: json }
        trace-id: "t-{trace}"
      headers: { X-Trace: "{trace}", X-List: "{list}", x-region: us }
      cookies: { session: "{session}", theme: dark }
  - name: post_rest
    parameters: { title: *text, size: { type: number, required: false }, meta: *object, due: { type: [string, "null"], required: false } }
    http: { method: post, path: /echo }
  - name: post_template
    parameters: { size: { type: integer }, name: *text, extra: *text }
    http:
      method: PUT
      path: /echo
      body:
        query: "{ user(id: 1) { name } {{viewer}} }"
        data: { size: "{size}", label: "n={size}", on: true, who: { name: "{name}" } }
        list: ["{size}", "{name}"]
  - name: post_whole
    parameters: { items: { type: array }, dry: { type: boolean, required: false } }
    http: { method: PATCH, path: /echo, body: "{items}", contentType: application/json-patch+json }
  - name: post_id
    http: { method: POST, path: /echo, body: { id: 1234567890123456789 } }
  - name: post_nothing
    http: { method: POST, path: /echo }
  - name: post_object
    parameters: { title: *text }
    http: { method: POST, path: /echo, body: {} }
  - name: delete_item
    parameters: { force: { type: boolean } }
    http: { method: DELETE, path: /echo }
  - name: post_form
    parameters: { to: *text, tags: *list }
    http: { method: POST, path: /echo, form: { To: "{to}" } }
  - name: post_multipart
    parameters: { file: { type: string }, name: *text, meta: *object, tags: *list }
    http:
      method: POST
      path: /echo
      multipart: { upload: { value: "{file}", filename: "{name}", contentType: image/png, encoding: base64 } }
  - name: post_parts
    parameters: { note: *text }
    http: { method: POST, path: /echo, multipart: {} }
  - name: post_raw
    parameters: { text: { type: string } }
    http: { method: POST, path: /echo, raw: "a,b\n{text}", contentType: text/csv }
  - name: auth_bearer
    http: { path: /echo, auth: { bearer: "${TOKEN}" } }
  - name: auth_basic
    http: { path: /echo, auth: { basic: { username: ann, password: "${TOKEN}" } } }
  - name: auth_keys
    http: { path: /echo, auth: { headers: { X-Key: "${PASSED}" }, query: { key: "${AWKWARD}" } } }
  - name: auth_missing
    http: { path: /echo, auth: { bearer: "${MISSING}" } }
  - name: auth_key_as_user
    http: { path: /echo, auth: { basic: { username: "${TOKEN}", password: "${SPARE}" } } }
  - name: auth_client
    http:
      auth: { clientCredentials: { tokenUrl: "${ISSUER}", clientId: app, clientSecret: "${TOKEN}", scopes: [read, write] } }
  - name: auth_iam
    http: { method: POST, auth: { ibmIam: { apiKey: "${OWN_KEY}", tokenUrl: "${ISSUER}" } } }
  - name: auth_own
    parameters: { who: *text }
    http: { auth: { headers: { X-Key: "${OWN_KEY}" } } }
  - name: get_file
    inputSchema:
      type: object
      properties:
        path: { type: string }
        version: { type: string, default: "2024-01" }
        id: { type: [integer, string], format: int64, pattern: "^-?[0-9]+$" }
        size: { type: number }
      required: [path, version]
    http: { method: PUT, path: "/echo/{+path}", query: { v: "{version}", size: "{size}" }, headers: { X-User: "${USER}" } }
  - name: post_deep
    parameters: { link: *object }
    http: { method: POST, path: /echo, multipart: { link: { value: "{link}", style: deepObject } } }
  - name: find_user
    parameters: { login: { type: string }, name: *text }
    http: { path: /scripted, graphql: "query($login: ID!, $name: ID) { user(login: $login) {name} }", select: /user }
  - name: fetch_nested
    http: { path: /scripted, fields: [user/login, items/*/id, a/b], replyHeaders: [ETag] }
  - name: fetch
    parameters: &route { route: { type: string } }
    http: &authorised
      path: /{route}
      auth: { bearer: "${TOKEN}", headers: { X-Key: "${PASSED}" }, query: { key: "${TOKEN}" }, cookies: { id: "${TOKEN}" } }
  - name: fetch_small
    parameters: *route
    maxBytes: 20
    timeout: 0.5
    http: *authorised
  - name: submit
    parameters: *route
    http: { method: POST, path: "/{route}", body: { a: 1 } }
  - name: fetch_typed
    parameters: *route
    outputSchema: { type: object, properties: { id: { type: integer }, name: { type: string } } }
    http: *authorised
  - name: fetch_part
    http: { path: /items, select: /data/items, fields: [id] }
  - name: fetch_each
    parameters: *route
    http: { path: "/{route}", select: /data/items/*/name }
  - name: fetch_tls
    http: { baseUrl: "${TLS_API}", path: /v1/text }
  - name: fetch_unreachable
    http: { baseUrl: "http://127.0.0.1:1", query: { key: "${TOKEN}" } }

  - name: run_args
    parameters:
      word: *text
      author: *text
      files: *list
      after: *text
      offset: { type: integer, required: false }
      all: { type: boolean, required: false }
    command:
      - ${NODE}
      - resources/program.mjs
      - args
      - "{word}"
      - [--author, "{author}"]
      - --by={author}
      - { when: all, then: [--all] }
      - "{offset}"
      - "{files}"
      - --
      - "{after}"
  - name: run
    parameters: { mode: { type: string }, input: *text, folder: *text }
    maxBytes: 2000
    timeout: 2
    command:
      run: ["${NODE}", resources/program.mjs, "{mode}", "${API}"]
      stdin: "{input}"
      cwd: "{folder}"
      env: { GIVEN: "${PASSED}" }
  - name: run_patiently
    parameters: { mode: { type: string } }
    command: { run: ["${NODE}", resources/program.mjs, "{mode}", "${API}"], successCodes: [1] }
  - name: run_in
    parameters: { folder: { type: string } }
    command: { run: ["${NODE}", --print, "path.basename(process.cwd())"], cwd: "{folder}" }
  - name: run_git
    command: [git, --version]
  - name: run_absent
    command: [no-such-program-anywhere]

  - name: typed
    parameters:
      size: { type: integer, default: 2 }
      mode: { type: string, enum: ["+1", "-1"], default: "+1" }
      tree: { $ref: "#/$defs/node" }
      either: { type: [string, integer], required: false }
    $defs:
      node:
        type: object
        properties:
          weight: { type: number, default: 1.5 }
          children: { type: array, items: { $ref: "#/$defs/node" } }
    outputSchema:
      type: object
      properties: { total: { type: number, minimum: 0 }, note: { type: string } }
      required: [total]
  - name: misbehave
    timeout: 2
    parameters: { how: { type: string, enum: [throw, panic, hang, log, leak, missing, own] } }
  - name: reshape
    handler: true
    parameters: *route
    http: *authorised
  - name: whoami
    scopes: [notes:read, notes:write]
    inputSchema: { type: object }
    annotations: { readOnlyHint: true, x-team: docs }
  - name: ask
    timeout: 1
    parameters: &question
      message: { type: string, default: Go on? }
      form: *object
      times: { type: integer, default: 1 }
  - name: count
  - name: entra
    scopes: ["api://app/notes.read"]
    http: { baseUrl: "http://127.0.0.1:1" }
  - name: unwritten
  - name: odd_names
    parameters: { __proto__: { type: integer }, constructor: *text, self: *text }
    http: { method: POST, path: /echo }

resources:
  - { uri: "notes://inline", name: inline, text: "Some ${text} {as is}" }
  - { uri: "notes://program", name: program, file: resources/program.mjs, mimeType: text/javascript }
  - { uriTemplate: "files://{owner}/{+path}", name: file, http: { path: "/echo/{owner}/{+path}", select: /url }, mimeType: application/json }
  - { uriTemplate: "words://{word}", name: word, command: ["${NODE}", resources/program.mjs, args, "{word}"] }
  - { uriTemplate: "pictures://{route}", name: picture, http: { path: "/{route}" } }
  - uriTemplate: "test://template/{id}/data"
    name: page
    parameters: { id: { type: integer, minimum: 1 } }
    http: { path: /text }
    handler: true
prompts:
  - name: review
    description: Asks for a review.
    arguments:
      code: { description: The code. }
      tone: { default: kindly }
    template: "Review {code} {tone}."

//! Linked specs: an OpenAPI document, and the user's edits to its tools.

mod edits;
mod findings;
mod fixed;
mod gitea;
mod project;

use bob_mcp::project::SpecSource;
use bob_mcp::spec::Spec;

use crate::support::Sandbox;

const DOCUMENT: &str = "\
openapi: 3.0.3
info: { title: Zoo API, version: '1' }
servers: [{ url: 'http://127.0.0.1:9/v1' }]
security: [{ token: [] }]
components:
  securitySchemes: { token: { type: http, scheme: bearer } }
  schemas:
    Pet:
      required: [name]
      properties:
        name: { type: string, description: What the pet answers to. }
        collar:
          required: [colour]
          description: The collar that the pet wears.
          properties:
            colour: { type: string, description: Shade of the leather. }
paths:
  /zoos/{zoo}/pets:
    parameters: [{ name: zoo, in: path, description: Short code of the zoo., schema: { type: string } }]
    get:
      operationId: listPets
      tags: [pets]
      summary: Lists the pets of one zoo, oldest first.
      description: Gives twenty records to a page.
      parameters:
        - { name: kind, in: query, description: Species to keep., schema: { type: string } }
        - { name: X-Trace, in: header, description: Label for the logs., schema: { type: string } }
    post:
      operationId: addPet
      tags: [pets]
      summary: Registers a newly arrived pet at one zoo.
      requestBody: { content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } } }
  /keepers:
    get: { operationId: listKeepers, tags: [staff], summary: Lists the keepers on duty today. }
";

/// A sandbox with the document as `api.yaml`, and `mcp-tools.yaml` with these further keys.
fn linked(openapi: &str, rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("api.yaml", DOCUMENT);
    let spec = format!("name: zoo\nopenapi: {{ file: api.yaml, {openapi} }}\n{rest}");
    sandbox.write("mcp-tools.yaml", spec);
    sandbox
}

#[track_caller]
fn read(sandbox: &Sandbox) -> Spec {
    let source = SpecSource::read(&sandbox.work.join("mcp-tools.yaml"));
    source.unwrap_or_else(|error| panic!("{error}")).spec
}

fn names(spec: &Spec) -> Vec<&str> {
    spec.tools.iter().map(|tool| &*tool.name).collect()
}

#[track_caller]
fn replace(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let text = sandbox.read(file);
    assert!(text.contains(old), "no {old:?} in {text}");
    sandbox.write(file, text.replace(old, new));
}

# Stands for a document that someone else maintains.
openapi: 3.1.0
info: { title: Library API, version: "2.4" }
servers: [{ url: "https://library.example/api" }]
security: [{ card: [] }]
paths:
  /branches/{branch}/books:
    get:
      operationId: booksSearch
      summary: Search books
      parameters:
        - $ref: "#/components/parameters/branch"
        - { name: q, in: query, required: true, schema: { type: string } }
        - { name: debug, in: query, description: Adds the query plan., schema: { type: boolean } }
      responses: { "200": { description: OK } }
  /branches/{branch}/holds:
    post:
      operationId: holdsCreate
      summary: Reserves a book for collection at the branch's desk.
      parameters: [{ $ref: "#/components/parameters/branch" }]
      requestBody:
        content:
          application/json:
            schema:
              required: [isbn, days]
              properties:
                isbn: { type: string, description: The 13 digits on the book's cover. }
                days: { type: integer, description: How long the desk keeps the book. }
      responses: { "201": { description: The hold's number and its last day. } }
    delete:
      operationId: holdsPurge
      x-mcp: false
      parameters: [{ $ref: "#/components/parameters/branch" }]
      responses: { "204": { description: No content } }
components:
  parameters:
    branch: { name: branch, in: path, required: true, schema: { type: string } }
  securitySchemes:
    card: { type: http, scheme: bearer, description: It is printed on your library card. }

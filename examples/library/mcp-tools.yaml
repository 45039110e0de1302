# A linked spec: the tools follow openapi.yaml, and this file holds only our own decisions.
name: library
openapi:
  file: openapi.yaml
  include: all
env:
  BRANCH: { description: Code of the branch that you borrow from., default: central }
  HOLD_DAYS: { description: How many days a reserved book waits for you., default: 7 }
fixed: { branch: "${BRANCH}" }
tools:
  - operation: booksSearch
    name: search_books
    description: >-
      Searches the branch's catalogue by title or author. Use it to find a book's ISBN.
      Returns each match's ISBN, title and author.
    parameters:
      q: { description: Words of the title or of the author's name., examples: [moby dick] }
      debug: false
    http: { fields: [isbn, title, author/name] }
  - operation: holdsCreate
    name: reserve_book
    fixed: { days: "${HOLD_DAYS}" }

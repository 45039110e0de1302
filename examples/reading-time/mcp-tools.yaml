# The handler is in src/tools/, in both languages. Copy this folder, and in its parent run:
#   bob-mcp new --spec reading-time/mcp-tools.yaml --dir . --force
name: reading-time
description: Estimates how long a text takes to read.
tools:
  - name: estimate_reading_time
    description: >-
      Counts the words of a text and estimates how long an adult takes to read it. Use it to label
      an article or to check that a summary is short enough. Returns the word count and the time
      in seconds. Works offline.
    annotations: { readOnlyHint: true }
    parameters:
      text: { type: string, description: "The prose to measure, with spaces between its words.", examples: [Call me Ishmael.] }
      words_per_minute: { type: integer, description: The reader's speed., minimum: 50, maximum: 1000, default: 240 }
    outputSchema:
      type: object
      properties:
        words: { type: integer, description: How many words the text has. }
        seconds: { type: number, description: "The estimated time, rounded up." }
      required: [words, seconds]

// What a program prints: its start for a result, and its end for an error.

import type { Readable } from "node:stream";
import type { Job } from "../action.js";
import { type Bytes, readLimit } from "../content.js";

/** Left in a result for the line that says how the program ended. */
const HEADING_BYTES = 400;
const CUT = "[The start is cut.]\n";

/** Reads to the end, so that the program is never stopped halfway. */
export class Output {
  readonly #head: Buffer[] = [];
  readonly #tail: Buffer[] = [];
  #size = 0;
  #tailSize = 0;

  constructor(
    pipe: Readable,
    private readonly headLimit: number,
    job: Job,
  ) {
    const tailLimit = readLimit(job, false);
    pipe.on("data", (chunk: Buffer) => {
      if (this.#size < headLimit) this.#head.push(chunk);
      this.#size += chunk.length;
      this.#tail.push(chunk);
      this.#tailSize += chunk.length;
      while (this.#tailSize - this.#tail[0]!.length > tailLimit)
        this.#tailSize -= this.#tail.shift()!.length;
    });
  }

  start(): Bytes {
    return {
      bytes: Buffer.concat(this.#head, Math.min(this.#size, this.headLimit)),
      isPartial: this.#size > this.headLimit,
    };
  }

  /** The last `room` bytes, where a failing program names the cause. */
  end(room: number, { secrets }: Job): string {
    const text = Buffer.concat(this.#tail).toString().trimEnd();
    const isPartial = this.#tailSize < this.#size;
    const bytes = Buffer.from(
      isPartial ? secrets.redactPart(text, "start") : secrets.redact(text),
    );
    if (!isPartial && bytes.length <= room) return bytes.toString();
    const kept = bytes.subarray(Math.max(0, bytes.length - room)).toString();
    return CUT + kept.replace(/^\ufffd+/, "");
  }

  get isEmpty(): boolean {
    return this.#size === 0;
  }
}

/** The ends of the outputs, which share the room in one result. */
export function lastWords(outputs: Output[], job: Job): string {
  const used = outputs.filter((output) => !output.isEmpty);
  const room = Math.max(job.maxBytes - HEADING_BYTES, job.maxBytes / 2);
  const share = Math.floor(room / used.length);
  return used.map((output) => output.end(share, job)).join("\n");
}

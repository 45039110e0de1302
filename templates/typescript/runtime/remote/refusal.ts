// A request that is turned away before the SDK sees it.

import type { ServerResponse } from "node:http";
import { stringify } from "../json.js";

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
    readonly code = -32000,
  ) {
    super(message);
  }

  static unavailable(message: string): Refusal {
    return new Refusal(503, message, { "retry-after": "1" });
  }

  send(response: ServerResponse): void {
    const { status, headers, code, message } = this;
    response.setHeaders(new Map(Object.entries(headers)));
    sendJson(response, status, {
      jsonrpc: "2.0",
      id: null,
      error: { code, message },
    });
  }
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: object,
): void {
  response.statusCode = status;
  response.setHeader("content-type", "application/json").end(stringify(body));
}

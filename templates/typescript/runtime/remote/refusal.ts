// A request that is turned away before the SDK sees it.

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

  toResponse(): Response {
    const { status, headers, code, message } = this;
    const body = { jsonrpc: "2.0", id: null, error: { code, message } };
    return Response.json(body, { status, headers });
  }
}

// Hands one message to the SDK. Nothing is kept from one to the next.

import {
  type AuthInfo,
  ProtocolErrorCode,
  WebStandardStreamableHTTPServerTransport,
  createMcpHandler,
  isLegacyRequest,
} from "@modelcontextprotocol/server";
import type { Caller } from "../context.js";
import { createServer } from "../server.js";

const modern = createMcpHandler(
  ({ authInfo }) => createServer(authInfo?.extra?.caller as Caller | undefined),
  { legacy: "reject" },
);

export async function exchange(
  request: Request,
  parsedBody: Record<string, unknown>,
  caller: Caller | undefined,
): Promise<Response> {
  if (await isLegacyRequest(request, parsedBody))
    return legacy(request, parsedBody, caller);
  // The lists never change, so no client needs to hold a stream open.
  if (parsedBody.method === "subscriptions/listen") {
    const error = {
      code: ProtocolErrorCode.MethodNotFound,
      message: "Method not found",
    };
    return Response.json(
      { jsonrpc: "2.0", id: parsedBody.id, error },
      { status: 404 },
    );
  }
  // The token stays behind, so that nothing can pass it upstream.
  const authInfo: AuthInfo = {
    token: "",
    clientId: "",
    scopes: [],
    extra: { caller },
  };
  return modern.fetch(request, { parsedBody, authInfo });
}

/** The SDK's own fallback answers with an event stream, which is slower and which proxies buffer. */
async function legacy(
  request: Request,
  parsedBody: unknown,
  caller: Caller | undefined,
): Promise<Response> {
  const server = createServer(caller);
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
    enableJsonResponse: true,
  });
  await server.connect(transport);
  try {
    return await new Promise((resolve, reject) => {
      request.signal.throwIfAborted();
      request.signal.addEventListener("abort", reject);
      transport.handleRequest(request, { parsedBody }).then(resolve, reject);
    });
  } finally {
    await server.close();
  }
}

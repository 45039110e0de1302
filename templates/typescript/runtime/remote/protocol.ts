// Hands one message to the SDK. No message can see what another one did.

import {
  type McpHttpHandler,
  ProtocolErrorCode,
  classifyInboundRequest,
  createMcpHandler,
} from "@modelcontextprotocol/server";
import { unmark } from "../json.js";
import type { Client, Runtime } from "../runtime.js";
import { createServer } from "../server.js";
import { Exchange, type Post, checkHeaders } from "./exchange.js";
import { sendJson } from "./refusal.js";

export class Protocol {
  readonly #modern: McpHttpHandler;
  /** Each has a server of its own. Making one costs more than most calls do. */
  readonly #idle: Exchange[] = [];

  constructor(private readonly runtime: Runtime) {
    this.#modern = createMcpHandler(
      ({ authInfo }) =>
        createServer(runtime, () => authInfo?.extra?.client as Client),
      { legacy: "reject" },
    );
  }

  async answer(post: Post): Promise<void> {
    const { message, headers, response } = post;
    const { kind } = classifyInboundRequest({
      httpMethod: "POST",
      protocolVersionHeader: headers["mcp-protocol-version"],
      mcpMethodHeader: headers["mcp-method"],
      mcpNameHeader: headers["mcp-name"],
      body: message,
    });
    if (kind === "legacy") return this.#answerAfterHandshake(post);
    if (message.method !== "subscriptions/listen")
      return this.#answerModern(post);
    // The lists never change, so no client needs to hold a stream open.
    const error = {
      code: ProtocolErrorCode.MethodNotFound,
      message: "Method not found",
    };
    sendJson(response, 404, { jsonrpc: "2.0", id: message.id, error });
  }

  async #answerAfterHandshake(post: Post): Promise<void> {
    checkHeaders(post);
    const exchange = this.#idle.pop() ?? (await this.#connect());
    const isPlain = await exchange.deliver(post);
    // A handshake leaves its client in the server, and a stream may leave a question open.
    if (isPlain && post.message.method === "tools/call")
      this.#idle.push(exchange);
    // Closing cancels a call whose client has left.
    else if (!post.response.writableEnded) await exchange.close();
  }

  async #connect(): Promise<Exchange> {
    const exchange = new Exchange();
    await createServer(this.runtime, () => exchange.client()).connect(exchange);
    return exchange;
  }

  async #answerModern({
    message,
    headers,
    resource,
    client,
    response,
  }: Post): Promise<void> {
    const left = new AbortController();
    response.on("close", () => response.writableEnded || left.abort());
    const request = new Request(resource, {
      method: "POST",
      headers,
      signal: left.signal,
    });
    const authInfo = { token: "", clientId: "", scopes: [], extra: { client } };
    const reply = await this.#modern.fetch(request, {
      parsedBody: message,
      authInfo,
    });
    response.statusCode = reply.status;
    response.setHeaders(reply.headers);
    if (reply.headers.get("content-type") !== "text/event-stream")
      return void response.end(unmark(await reply.text()));
    // Each chunk is one whole event.
    for await (const chunk of reply.body ?? [])
      response.write(unmark(Buffer.from(chunk).toString()));
    response.end();
  }
}

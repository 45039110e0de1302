// One request, from its headers to its log line.

import type { IncomingMessage, ServerResponse } from "node:http";
import { isRecord, parseValues } from "../json.js";
import type { Runtime } from "../runtime.js";
import {
  METADATA_PATH,
  type Guard,
  checkScopes,
  createGuard,
  metadata,
} from "./auth.js";
import { type Config, LOOPBACK } from "./config.js";
import { Protocol } from "./protocol.js";
import { Refusal, sendJson } from "./refusal.js";

/** What proxies log for a client that left before its answer. */
const CLIENT_LEFT = 499;

/** What the log line says of a request. A client's free text never goes in. */
interface Notes {
  path?: string;
  rpc?: string;
  tool?: string;
  caller?: string;
}

export class Routes {
  private readonly guard: Guard;
  private readonly protocol: Protocol;
  private calls = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly config: Config,
  ) {
    this.guard = createGuard(config.auth, runtime.settings);
    this.protocol = new Protocol(runtime);
  }

  async handle(
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const started = Date.now();
    const notes: Notes = {};
    try {
      await this.route(request, response, notes);
    } catch (error) {
      const isRefusal = error instanceof Refusal;
      if (!isRefusal && !response.destroyed) console.error(error);
      if (response.headersSent) response.end();
      else
        (isRefusal ? error : new Refusal(500, "The server failed.")).send(
          response,
        );
    }
    const status =
      response.destroyed && !response.writableFinished
        ? CLIENT_LEFT
        : response.statusCode;
    const { method } = request;
    const ms = Date.now() - started;
    process.stderr.write(
      `${JSON.stringify({ time: started, method, status, ms, ...notes })}\n`,
    );
  }

  private async route(
    request: IncomingMessage,
    response: ServerResponse,
    notes: Notes,
  ): Promise<void> {
    const [path = ""] = (request.url ?? "").split("?", 1);
    // A load balancer asks by IP address, and has no token.
    if (path === "/health") {
      notes.path = path;
      return sendJson(response, 200, { status: "ok" });
    }
    const resource = this.locate(request);
    const { auth } = this.config;
    if (path.startsWith(METADATA_PATH) && "issuer" in auth) {
      notes.path = METADATA_PATH;
      return sendJson(
        response,
        200,
        metadata(this.runtime.manifest, auth, resource),
      );
    }
    if (path !== "/mcp") throw new Refusal(404, "The server is at /mcp.");
    notes.path = path;
    // The token stays behind, so that nothing can pass it upstream.
    const { authorization, ...headers } = request.headers as Record<
      string,
      string
    >;
    const caller = await this.guard(authorization, resource);
    notes.caller = caller?.subject ?? caller?.clientId;
    if (request.method !== "POST")
      throw new Refusal(405, "The server is stateless: use POST.", {
        allow: "POST",
      });
    if (this.calls >= this.config.maxCalls)
      throw Refusal.unavailable("The server is at its limit of calls at once.");
    this.calls += 1;
    try {
      const message = parse(await this.readBody(request));
      const { method, params } = message;
      const isCall = method === "tools/call" && isRecord(params);
      const tool = isCall
        ? this.runtime.target(
            params.name as string,
            isRecord(params.arguments) ? params.arguments : {},
          )
        : undefined;
      notes.rpc =
        typeof method === "string"
          ? /^[a-z/]{1,40}$/i.exec(method)?.[0]
          : undefined;
      notes.tool = tool?.definition.name;
      if (caller && tool) checkScopes(caller, tool, resource);
      const client = {
        caller,
        settings: this.runtime.settings.forRequest(headers),
      };
      await this.protocol.answer({
        message,
        headers,
        resource,
        client,
        response,
      });
    } finally {
      this.calls -= 1;
    }
  }

  /** The server's URL, if the request's Host and Origin are allowed: a web page must not get in. */
  private locate({ headers }: IncomingMessage): URL {
    const { hosts, origins, publicUrl } = this.config;
    const scheme = headers["x-forwarded-proto"] === "https" ? "https" : "http";
    const host = URL.parse(`${scheme}://${headers.host}`);
    if (!host || !hosts.includes(host.hostname))
      throw new Refusal(403, "This Host is not in MCP_ALLOWED_HOSTS.");
    if (headers.origin !== undefined) {
      const { hostname = "", origin = "" } = URL.parse(headers.origin) ?? {};
      if (!LOOPBACK.includes(hostname) && !origins.includes(origin))
        throw new Refusal(403, "This Origin is not in MCP_ALLOWED_ORIGINS.");
    }
    return publicUrl ?? new URL("/mcp", host.origin);
  }

  private readBody(request: IncomingMessage): Promise<Buffer> {
    const { maxBodyBytes, readTimeoutMs } = this.config;
    let timer: NodeJS.Timeout | undefined;
    return new Promise<Buffer>((resolve, reject) => {
      const chunks: Buffer[] = [];
      let size = 0;
      timer = setTimeout(() => {
        reject(
          new Refusal(408, "The request came too slowly.", {
            connection: "close",
          }),
        );
      }, readTimeoutMs);
      const refuse = (): void =>
        reject(new Refusal(413, `The body is over ${maxBodyBytes} bytes.`));
      if (Number(request.headers["content-length"]) > maxBodyBytes)
        return refuse();
      // The excess is read and dropped: a client that is cut off would not see the status.
      request.on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size <= maxBodyBytes) chunks.push(chunk);
        else refuse();
      });
      request.on("end", () => resolve(Buffer.concat(chunks)));
      request.on("error", reject);
    }).finally(() => clearTimeout(timer));
  }
}

/** A batch is refused, as it would get round the limit on calls and the scopes. */
function parse(body: Buffer): Record<string, unknown> {
  let message: unknown;
  try {
    message = parseValues(body.toString());
  } catch {
    throw new Refusal(400, "The body is not JSON.", {}, -32700);
  }
  if (isRecord(message)) return message;
  throw new Refusal(400, "The body is not one JSON-RPC message.", {}, -32600);
}

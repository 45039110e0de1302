// Variables: from the project's .env file, from the environment, and from a caller's request.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unescape } from "node:querystring";
import { type Assignment, parseDotenv } from "./dotenv.js";
import { fromBytes } from "./escapes.js";
import type { Variable } from "./manifest.js";

/** Each standard network variable, and the other name that a client's entry may pass it under. */
const NETWORK = {
  HTTP_PROXY: "http_proxy",
  HTTPS_PROXY: "https_proxy",
  NO_PROXY: "no_proxy",
  SSL_CERT_FILE: "MCP_CA_FILE",
  NODE_EXTRA_CA_CERTS: "MCP_EXTRA_CA_FILE",
};
/** The server's own secret, which no spec declares. */
const AUTH_TOKEN = "MCP_AUTH_TOKEN";
/** Set by `bob-mcp test`: every request then goes to this origin, and .env is not read. */
export const TEST_API: string | undefined = process.env.MCP_TEST_API;

interface Source {
  /** The project's folder. */
  folder: string;
  fileText: string;
  stored: Map<string, Assignment>;
  environment: NodeJS.ProcessEnv;
  variables: Variable[];
  /** True for stdio, where one client starts the server and chooses its environment. */
  isLocal: boolean;
}

export class Settings {
  #env: object | undefined;

  constructor(
    private readonly source: Source,
    /** What one caller sent, by the variable's name. */
    readonly sent: ReadonlyMap<string, string> = new Map(),
    private readonly disabledByCaller = "",
  ) {}

  static read(
    folder: string,
    variables: Variable[],
    isLocal: boolean,
  ): Settings {
    const file = join(folder, ".env");
    const bytes =
      !TEST_API && existsSync(file) ? readFileSync(file) : undefined;
    const fileText = new TextDecoder().decode(bytes);
    const stored = parseDotenv(fileText);
    return new Settings({
      folder,
      fileText,
      stored,
      environment: process.env,
      variables,
      isLocal,
    });
  }

  get folder(): string {
    return this.source.folder;
  }

  /** The settings of one HTTP request. Node.js reads its headers a byte to a character. */
  forRequest(headers: Record<string, string>): Settings {
    const sent = new Map<string, string>();
    for (const { name, header } of this.source.variables) {
      const value = header && headers[header.toLowerCase()];
      if (isSet(value)) sent.set(name, fromBytes(value));
    }
    const disabled = headers["mcp-disabled-tools"];
    return sent.size > 0 || disabled
      ? new Settings(this.source, sent, disabled)
      : this;
  }

  /** The environment's list, the stored one and the caller's. None can undo another. */
  disabledTools(): string[] {
    const lists = [
      ...this.#candidates("MCP_DISABLED_TOOLS"),
      this.disabledByCaller,
    ];
    return lists.filter((list): list is string => Boolean(list));
  }

  get(name: string): string | undefined {
    const variable = this.#variable(name);
    if (this.#header(name)) return this.sent.get(name) ?? variable?.default;
    const [given, stored] = this.#candidates(name);
    let order = [given, stored, variable?.default];
    // A broad token in the client's environment, or its login name, was not meant for this server.
    if (this.source.isLocal && (variable?.secret || variable?.inherited))
      order = [stored, variable.default, given];
    const value = order.find((candidate) => candidate !== undefined);
    const line = this.source.stored.get(name)?.brokenAt;
    if (line === undefined || (value !== stored && value === given))
      return value;
    throw new Error(
      `${name} has several lines at ${this.#file()}:${line}. Put double quotes around its whole value and restart the server.`,
    );
  }

  /** A declared variable's value. A required one that is unset is an error that says where to set it. */
  declared(name: string): string | undefined {
    const value = this.get(name);
    const variable = this.#variable(name);
    if (value !== undefined || !variable?.required) return value;
    const about = variable.description ? ` (${variable.description})` : "";
    const header = this.#header(name);
    if (header)
      throw new Error(
        `${name} is not set${about}. Send it in the ${header} header of the client's entry.`,
      );
    // A packed or deployed server has no project to keep a .env in.
    if (!existsSync(join(this.folder, "bob-mcp.toml")))
      throw new Error(
        `${name} is not set${about}. Set it in the client's entry for this server, or wherever the server is started.`,
      );
    const remedy = this.source.fileText.includes("\0")
      ? "UTF-16 is not read: save as UTF-8"
      : "Set it in";
    throw new Error(
      `${name} is not set${about}. ${remedy} ${this.#file()} and restart the server.`,
    );
  }

  /** The declared variables as an object. Each is looked up when it is read. */
  env(): object {
    if (this.#env) return this.#env;
    const env = (this.#env = {});
    for (const { name } of this.source.variables)
      Object.defineProperty(env, name, { get: () => this.declared(name) });
    return env;
  }

  /** The proxy and certificate settings under both names, as programs differ in which they read. */
  network(): NodeJS.ProcessEnv {
    const values: NodeJS.ProcessEnv = {};
    for (const [name, other] of Object.entries(NETWORK))
      values[name] = values[other] = this.get(name) ?? this.get(other);
    return values;
  }

  /** Every value that a secret has been given, and the password in any address. */
  secrets(): string[] {
    const valuesOf = (names: string[]): string[] =>
      names
        .flatMap((name) => this.#candidates(name))
        .filter((value) => value !== undefined);
    const names = this.source.variables.map(({ name }) => name);
    const secret = names.filter((name) => this.#variable(name)?.secret);
    const addresses = valuesOf([...names, ...Object.entries(NETWORK).flat()]);
    return [
      ...valuesOf([...secret, AUTH_TOKEN]).map((value) => value.trim()),
      ...addresses.flatMap(password),
    ];
  }

  /** The secrets that the caller sent. Undefined if nothing came with the request. */
  callersSecrets(): string[] | undefined {
    if (this.sent.size === 0) return undefined;
    return [...this.sent].flatMap(([name, value]) =>
      this.#variable(name)?.secret ? value : [],
    );
  }

  /** On HTTP such a variable has no other source, so that nobody acts as the server's owner. */
  #header(name: string): string | undefined {
    return this.source.isLocal ? undefined : this.#variable(name)?.header;
  }

  /** The environment's value, and the stored one. */
  #candidates(name: string): (string | undefined)[] {
    const values = [
      this.source.environment[name],
      this.source.stored.get(name)?.value,
    ];
    return values.map((value) => (isSet(value) ? value : undefined));
  }

  #variable(name: string): Variable | undefined {
    return this.source.variables.find((variable) => variable.name === name);
  }

  #file(): string {
    return join(this.folder, ".env");
  }
}

/** A client leaves `${env:NAME}` as it is when it cannot expand it. */
function isSet(value: string | undefined): value is string {
  return (
    typeof value === "string" && value !== "" && !value.startsWith("${env:")
  );
}

/** The password in `scheme://user:password@host`. A proxy's address may have no scheme. */
function password(address: string): string[] {
  const found = /^(?:[^:/]+:\/\/)?[^:/]*:([^/]+)@/.exec(address)?.[1];
  return found === undefined ? [] : [unescape(found)];
}

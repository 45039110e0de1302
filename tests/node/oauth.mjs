// The behaviour server as an OAuth resource server, with oauth2-mock-server as its issuer.
// Usage: node oauth.mjs CONFIG_FILE

import assert from "node:assert/strict";
import http from "node:http";
import { test } from "node:test";
import {
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { OAuth2Issuer, OAuth2Service } from "oauth2-mock-server";
import { listen } from "./api.mjs";
import { readEntry } from "./bob.mjs";
import {
  MODERN,
  bearer,
  call,
  connect,
  get,
  hostFor,
  send,
} from "./hosted.mjs";

const AUDIENCE = "urn:behaviour";
const SCOPES = ["notes:read", "notes:write"];
const ENTRA_SCOPE = "api://app/notes.read";
const METADATA = "/.well-known/oauth-protected-resource/mcp";

const entry = readEntry(process.argv[2], "behaviour");
const now = () => Math.floor(Date.now() / 1000);
const base64 = (value) =>
  Buffer.from(JSON.stringify(value)).toString("base64url");

/** An issuer with one key, and a server that trusts it. */
async function setUp(context, env = {}) {
  const site = { fetches: 0, isDown: false };
  const address = await listen(
    http.createServer((request, response) => {
      if (request.url === "/jwks") site.fetches += 1;
      if (site.isDown) response.writeHead(502).end();
      else site.service.requestHandler(request, response);
    }),
  );
  site.replaceKeys = async (algorithm = "RS256") => {
    site.issuer = new OAuth2Issuer();
    site.issuer.url = address;
    site.service = new OAuth2Service(site.issuer);
    await site.issuer.keys.generate(algorithm);
  };
  await site.replaceKeys();
  site.token = (claims = {}, header = {}) =>
    site.issuer.buildToken({
      kid: header.kid,
      scopesOrTransform(head, payload) {
        Object.assign(head, header);
        Object.assign(
          payload,
          { aud: AUDIENCE, sub: "ann", scope: SCOPES.join(" ") },
          claims,
        );
      },
    });
  const server = await hostFor(context, entry, {
    MCP_OAUTH_ISSUER: address,
    MCP_OAUTH_AUDIENCE: AUDIENCE,
    ...env,
  });
  const ask = (token, body = call("whoami")) =>
    send(server.url, bearer(token), body);
  return { site, server, ask };
}

for (const version of [undefined, MODERN]) {
  test(`the official client (${version ?? "handshake"}) goes from the 401 through the code flow to a call`, async (t) => {
    const { site, server } = await setUp(t);
    let grant;
    site.service.on("beforeTokenSigning", ({ payload }, { body }) => {
      grant = body;
      Object.assign(payload, {
        aud: AUDIENCE,
        client_id: "bob",
        team: "docs",
        scope: saved.page.searchParams.get("scope"),
      });
    });
    const saved = {};
    const redirectUrl = "http://127.0.0.1/callback";
    const authProvider = {
      redirectUrl,
      clientMetadata: { redirect_uris: [redirectUrl] },
      clientInformation: () => ({ client_id: "bob" }),
      tokens: () => saved.tokens,
      saveTokens: (tokens) => void (saved.tokens = tokens),
      codeVerifier: () => saved.verifier,
      saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
      discoveryState: () => saved.discovery,
      saveDiscoveryState: (state) => void (saved.discovery = state),
      redirectToAuthorization: (page) => void (saved.page = page),
    };
    await assert.rejects(
      connect(server.url, { authProvider }, version),
      UnauthorizedError,
    );
    assert.equal(saved.page.searchParams.get("code_challenge_method"), "S256");
    assert.equal(saved.page.searchParams.get("resource"), server.url);

    const consent = await fetch(saved.page, { redirect: "manual" });
    const callback = new URL(consent.headers.get("location"));
    await new StreamableHTTPClientTransport(new URL(server.url), {
      authProvider,
    }).finishAuth(callback.searchParams);
    assert.deepEqual(
      [grant.grant_type, grant.code_verifier],
      ["authorization_code", saved.verifier],
    );

    const client = await connect(server.url, { authProvider }, version);
    const { content } = await client.callTool({ name: "whoami" });
    assert.deepEqual(JSON.parse(content[0].text), [
      "johndoe",
      "bob",
      [ENTRA_SCOPE, ...SCOPES],
      "docs",
    ]);
    await client.close();
    assert.equal(site.fetches, 1);
    assert.match(server.logs, /"caller":"johndoe"/);
    assert.ok(!server.logs.includes(saved.tokens.access_token));
  });
}

test("a bad token gets 401, which points to the metadata", async (t) => {
  const { site, server, ask } = await setUp(t);
  const good = await site.token();
  const [head, claims, signature] = good.split(".");
  const { kid } = JSON.parse(Buffer.from(head, "base64url"));
  const other = (await site.token({ sub: "root" })).split(".")[1];
  const bad = {
    missing: "",
    "the shared token": undefined,
    expired: await site.token({ exp: now() - 1 }),
    "with no expiry": await site.token({ exp: undefined }),
    "not yet valid": await site.token({ nbf: now() + 300 }),
    "wrong audience": await site.token({ aud: "urn:other" }),
    "no audience": await site.token({ aud: undefined }),
    "wrong issuer": await site.token({ iss: "https://other.test" }),
    "no issuer": await site.token({ iss: undefined }),
    unsigned: `${base64({ alg: "none", kid })}.${claims}.`,
    "signature left off": `${head}.${claims}.`,
    "shared-secret algorithm": `${base64({ alg: "HS256", kid })}.${claims}.${signature}`,
    "another kind of key": `${base64({ alg: "ES256", kid })}.${claims}.${signature}`,
    altered: `${head}.${other}.${signature}`,
    malformed: "a.b.c",
  };
  for (const [name, token] of Object.entries(bad)) {
    const { status, headers } = await ask(token);
    assert.equal(status, 401, name);
    assert.ok(
      headers["www-authenticate"].endsWith(
        `resource_metadata="${new URL(METADATA, server.url)}"`,
      ),
      name,
    );
  }
  assert.match((await ask(bad["wrong audience"])).body, /another audience/);
  for (const token of [
    good,
    await site.token({
      aud: ["urn:other", AUDIENCE],
      nbf: now() + 10,
      exp: now() + 20,
    }),
  ])
    assert.equal((await ask(token)).status, 200);
});

test("a scope is asked for by its URI, and held under its last part", async (t) => {
  const { site, ask } = await setUp(t);
  const attempt = async (scope) =>
    ask(await site.token({ scope }), call("entra"));
  assert.equal((await attempt("notes.read")).status, 200);
  const { headers } = await attempt("notes.write");
  assert.ok(headers["www-authenticate"].includes(`scope="${ENTRA_SCOPE}"`));
});

test("a tool needs all of its scopes, and other tools need none", async (t) => {
  const { site, ask } = await setUp(t);
  for (const scope of ["notes:read", "notes:read notes:writer", undefined, 7]) {
    const token = await site.token({ scope });
    const { status, headers } = await ask(token);
    assert.equal(status, 403);
    assert.match(
      headers["www-authenticate"],
      /error="insufficient_scope", scope="notes:read notes:write"/,
    );
    assert.equal((await ask(token, call("unwritten"))).status, 200);
    assert.equal((await ask(token, `[${call("whoami")}]`)).status, 400);
    const twice = call("whoami").replace('"name"', '"name":"unwritten","name"');
    assert.doesNotMatch((await ask(token, twice)).body, /ann/);
  }
  for (const scp of [SCOPES, SCOPES.join(" ")])
    assert.equal(
      (await ask(await site.token({ scope: undefined, scp }))).status,
      200,
    );
});

test("keys of each kind work, and a rotated key is picked up at once", async (t) => {
  const { site, ask } = await setUp(t);
  const old = await site.token();
  assert.equal((await ask(old)).status, 200);
  await site.replaceKeys();
  const kinds = ["PS256", "RS512", "ES256", "ES384", "EdDSA"];
  const keys = await Promise.all(
    kinds.map((kind) => site.issuer.keys.generate(kind)),
  );
  const tokens = await Promise.all(
    keys.map(({ kid }) => site.token({}, { kid })),
  );
  const replies = await Promise.all(tokens.map((token) => ask(token)));
  assert.deepEqual(
    replies.map((reply) => reply.status),
    kinds.map(() => 200),
  );
  assert.equal(site.fetches, 2);
  assert.equal((await ask(old)).status, 401);
});

test("an issuer that is down means 503 only while no key is known", async (t) => {
  const { site, ask } = await setUp(t);
  const token = await site.token();
  site.isDown = true;
  assert.equal((await ask(token)).status, 503);
  site.isDown = false;
  assert.equal((await ask(token)).status, 200);
  site.isDown = true;
  await site.replaceKeys();
  assert.equal((await ask(await site.token())).status, 401);
  assert.equal((await ask(token)).status, 200);
});

test("behind a proxy the metadata has the public address", async (t) => {
  const { site, server } = await setUp(t, { MCP_ALLOWED_HOSTS: "a.test" });
  const forwarded = await get(server.url, METADATA, {
    host: "a.test",
    "x-forwarded-proto": "https",
  });
  assert.deepEqual(JSON.parse(forwarded.body), {
    resource: "https://a.test/mcp",
    resource_name: "behaviour",
    authorization_servers: [site.issuer.url],
    bearer_methods_supported: ["header"],
    scopes_supported: [ENTRA_SCOPE, ...SCOPES],
  });
  const mounted = (
    await setUp(t, { MCP_PUBLIC_URL: "https://b.test/notes/mcp" })
  ).server;
  const { headers } = await send(mounted.url);
  const path = "/.well-known/oauth-protected-resource/notes/mcp";
  assert.equal(
    headers["www-authenticate"],
    `Bearer resource_metadata="https://b.test${path}"`,
  );
  assert.equal(
    JSON.parse((await get(mounted.url, path)).body).resource,
    "https://b.test/notes/mcp",
  );
});

// Token exchange against oauth2-mock-server and a stand-in for IBM Cloud IAM, and callers' own values.
// Usage: node credentials.mjs CONFIG_FILE [http]

import assert from "node:assert/strict";
import http from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { OAuth2Issuer, OAuth2Service } from "oauth2-mock-server";
import { listen } from "./api.mjs";
import { readEntry } from "./bob.mjs";
import { MODERN, bearer, connect, hostFor, until } from "./hosted.mjs";
import { openSession } from "./session.mjs";

const entry = readEntry(process.argv[2], "behaviour");
const isHosted = process.argv[3] === "http";
const CLIENT_SECRET = "tok-stored-1";

/** Each makes a request handler that counts in `site.issued` the tokens that it gives out. */
const issuers = {
  async auth_client(site) {
    const issuer = new OAuth2Issuer();
    issuer.url = "http://127.0.0.1";
    await issuer.keys.generate("ES256");
    const service = new OAuth2Service(issuer);
    service.on(
      "beforeTokenSigning",
      (token) => (token.payload.jti = crypto.randomUUID()),
    );
    service.on("beforeResponse", (reply, { headers, body }) => {
      site.asked.push({ ...body, authorization: headers.authorization });
      const isKnown = site.wantsForm
        ? body.client_secret === CLIENT_SECRET
        : headers.authorization === `Basic ${btoa(`app:${CLIENT_SECRET}`)}`;
      if (!isKnown || site.refuses)
        return Object.assign(reply, {
          statusCode: 401,
          body: { error: "invalid_client", error_description: "It is locked." },
        });
      reply.body.expires_in = site.seconds;
      site.issued.push(reply.body.access_token);
    });
    return service.requestHandler;
  },
  auth_iam: async (site) => async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    site.asked.push(form);
    if (
      site.refuses ||
      form.grant_type !== "urn:ibm:params:oauth:grant-type:apikey"
    )
      return response
        .writeHead(400)
        .end('{"errorCode":"BXNIM0415E","errorMessage":"It is locked."}');
    site.issued.push(`iam.${crypto.randomUUID()}.${form.apikey.length}`);
    response.end(
      JSON.stringify({
        access_token: site.issued.at(-1),
        expires_in: site.seconds,
      }),
    );
  },
};

/** An issuer, an API that takes only its tokens and echoes them, and a server that uses both. */
async function setUp(t, tool, settings = {}) {
  const site = {
    asked: [],
    issued: [],
    revoked: 0,
    seconds: 3600,
    apiCalls: 0,
    ...settings,
  };
  const api = http.createServer(({ headers }, response) => {
    site.apiCalls += 1;
    const isValid =
      site.issued.indexOf(headers.authorization?.slice(7)) >= site.revoked;
    response
      .writeHead(isValid || headers["x-key"] ? 200 : 401)
      .end(JSON.stringify(headers));
  });
  site.env = {
    API: await listen(api),
    ISSUER: `${await listen(http.createServer(await issuers[tool](site)))}/token`,
    OWN_KEY: "key-of-the-server",
  };
  if (isHosted) {
    site.server = await hostFor(t, entry, site.env);
    site.connect = (headers, version) =>
      connect(
        site.server.url,
        { requestInit: { headers: { ...bearer(), ...headers } } },
        version,
      );
    const client = await site.connect({ "x-own-key": "key-of-a-caller" });
    site.call = (name = tool) => client.callTool({ name });
  } else {
    const session = await openSession(entry, site.env);
    t.after(() => session.child.kill("SIGKILL"));
    site.call = async (name = tool) => (await session.call(name)).result;
  }
  site.callMany = async () => {
    for (const { content } of await Promise.all(
      Array.from({ length: 100 }, () => site.call()),
    ))
      assert.equal(
        JSON.parse(content[0].text).authorization,
        "Bearer [redacted]",
      );
  };
  return site;
}

for (const tool of Object.keys(issuers)) {
  test(`${tool}: 100 calls at once share one token, and one renewal when it is revoked`, async (t) => {
    const site = await setUp(t, tool);
    await site.callMany();
    assert.equal(site.asked.length, 1);
    site.revoked = 1;
    await site.callMany();
    assert.equal(site.asked.length, 2);
  });

  test(`${tool}: a token is renewed before it expires`, async (t) => {
    const site = await setUp(t, tool, { seconds: 1 });
    await site.call();
    site.seconds = 3600;
    await sleep(850);
    await site.callMany();
    assert.deepEqual([site.issued.length, site.apiCalls], [2, 101]);
  });

  test(`${tool}: a new token that is refused too is an error`, async (t) => {
    const site = await setUp(t, tool, { revoked: Infinity });
    assert.match((await site.call()).content[0].text, /^HTTP 401/);
    assert.deepEqual([site.issued.length, site.apiCalls], [2, 2]);
  });

  test(`${tool}: a refusal has the issuer's words, and the next call asks again`, async (t) => {
    const site = await setUp(t, tool, { refuses: true });
    const { isError, content } = await site.call();
    assert.ok(isError && site.apiCalls === 0);
    assert.match(
      content[0].text,
      /^The issuer gave no token: HTTP 40.\n.*It is locked/,
    );
    site.refuses = false;
    assert.ok(!(await site.call()).isError);
  });
}

test("the client's secret goes in the form if the issuer wants it there, and from then on", async (t) => {
  const site = await setUp(t, "auth_client", { wantsForm: true });
  await site.callMany();
  site.revoked = 1;
  await site.call();
  const form = {
    grant_type: "client_credentials",
    scope: "read write",
    client_id: "app",
    client_secret: CLIENT_SECRET,
    authorization: undefined,
  };
  assert.deepEqual(site.asked.slice(1), [form, form]);
});

if (isHosted) {
  test("two callers make 1,000 interleaved calls, each with their own value", async (t) => {
    const site = await setUp(t, "auth_iam");
    const callers = [
      ["ann-0123456789", undefined],
      ["ben-9876543210", MODERN],
    ];
    const seen = [];
    const api = http.createServer(({ url, headers }, response) => {
      seen.push([
        new URL(url, "http://a").searchParams.get("who"),
        headers["x-key"],
      ]);
      setTimeout(() => response.end(headers["x-key"]), seen.length % 5);
    });
    site.server = await hostFor(t, entry, {
      ...site.env,
      API: await listen(api),
    });
    const lanes = callers.flatMap(([key, version]) =>
      Array.from({ length: 10 }, async () => {
        const client = await site.connect({ "x-own-key": key }, version);
        for (let index = 0; index < 50; index += 1) {
          const { content } = await client.callTool({
            name: "auth_own",
            arguments: { who: key.slice(0, 3) },
          });
          assert.equal(content[0].text, "[redacted]");
        }
      }),
    );
    await Promise.all(lanes);
    assert.equal(
      seen.filter(([who, key]) => key.startsWith(`${who}-`)).length,
      1000,
    );
  });

  test("callers with their own keys get their own tokens", async (t) => {
    const site = await setUp(t, "auth_iam");
    for (const key of ["ann-0123", "ben-98765", "ann-0123"])
      await (
        await site.connect({ "x-own-key": key })
      ).callTool({ name: "auth_iam" });
    assert.deepEqual(
      site.asked.map(({ apikey }) => apikey),
      ["ann-0123", "ben-98765"],
    );
  });

  test("a caller who sends no value never gets the server's", async (t) => {
    const site = await setUp(t, "auth_iam");
    const { content } = await (
      await site.connect({})
    ).callTool({ name: "auth_own" });
    assert.match(
      content[0].text,
      /^OWN_KEY is not set. Send it in the X-Own-Key header/,
    );
    assert.equal(site.apiCalls, 0);
  });

  test("a caller's value stays out of the log", async (t) => {
    const site = await setUp(t, "auth_iam");
    const client = await site.connect({ "x-own-key": "key-of-a-caller" });
    await client.callTool({ name: "misbehave", arguments: { how: "own" } });
    await until(() => site.server.logs.includes("own [redacted]"));
  });
} else {
  test("on stdio a caller's variable comes from the server's settings", async (t) => {
    const site = await setUp(t, "auth_iam");
    await site.call();
    assert.equal(site.asked[0].apikey, "key-of-the-server");
  });
}

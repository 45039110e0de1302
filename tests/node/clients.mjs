// Starts a registered server with each official client, calls one tool, and prints what each saw.
// Usage: node clients.mjs CONFIG_FILE SERVER TOOL ARGUMENTS_JSON

import { launch, readEntry } from "./bob.mjs";

const [config, server, name, json] = process.argv.slice(2);
const current = [
  "@modelcontextprotocol/client",
  "@modelcontextprotocol/client/stdio",
];
const clients = {
  1.12: ["sdk-1.12/client/index.js", "sdk-1.12/client/stdio.js"],
  1.32: ["sdk-1.32/client/index.js", "sdk-1.32/client/stdio.js"],
  "2, handshake": current,
  "2, no handshake": [
    ...current,
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  ],
};

const seen = [];
for (const [label, [main, stdio, options]] of Object.entries(clients)) {
  const [{ Client }, { StdioClientTransport }] = await Promise.all([
    import(main),
    import(stdio),
  ]);
  const client = new Client({ name: "test", version: "0" }, options);
  await client.connect(
    new StdioClientTransport(launch(readEntry(config, server))),
  );
  const { tools } = await client.listTools();
  const { content, isError } = await client.callTool({
    name,
    arguments: JSON.parse(json),
  });
  seen.push({
    label,
    tools: tools.length,
    text: content[0].text,
    isError: isError ?? false,
  });
  await client.close();
}
console.log(JSON.stringify(seen));

// A hand-written server with old faults. Each line that has one is marked with its rule.
import { McpServer } from "sdk-1.32/server/mcp.js";
import { StdioServerTransport } from "sdk-1.32/server/stdio.js";
import { z } from "zod";

const PLACE = "depot";
const server = new McpServer({ name: "depot", version: "1.0.0" });
const reply = () => ({ content: [] });

const TripFilter = {
  kind: z.string(), // param-undescribed
  limit: z
    .number()
    .default(20)
    .describe(
      "Most trips to return, newest first. " + //
        "Defaults to 10.", // default-conflict
    ),
  size: z.number().default(5).describe("Seats in the van. Defaults to 5."),
};

server.registerTool("count_vans", { description: "TODO" }, reply); // description-placeholder

server.registerTool(
  "list_trips",
  {
    description: `Lists the trips that left the ${PLACE} today.
Returns each trip's driver and destination. To see one trip's
route, call fetch_route first.`, // unknown-tool
    inputSchema: TripFilter,
  },
  reply,
);

// More tools

await server.connect(new StdioServerTransport());

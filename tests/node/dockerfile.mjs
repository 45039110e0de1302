// Carries out a project's Dockerfile in plain folders, as no container engine is at hand.
// Usage: node dockerfile.mjs PROJECT

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import * as fs from "node:fs";
import { basename, join, resolve } from "node:path";
import { test } from "node:test";
import { bearer, hostFor, rpc, send } from "./hosted.mjs";

const project = process.argv[2];

/** The last stage: its root folder, and what its instructions set. */
function build() {
  const stages = {};
  let stage;
  for (const line of fs
    .readFileSync(join(project, "Dockerfile"), "utf8")
    .match(/^[A-Z]+ .*/gm)) {
    const [instruction, ...words] = line.split(" ");
    if (instruction === "FROM") {
      stage = { root: fs.mkdtempSync(resolve("stage-")) };
      stages[`--from=${words[2]}`] = stage;
    } else if (instruction === "WORKDIR") {
      stage.cwd = join(stage.root, words[0]);
      fs.mkdirSync(stage.cwd);
    } else if (instruction === "COPY") {
      const from = words[0] in stages ? stages[words.shift()].root : project;
      const target = words.pop();
      // What is under /etc comes from the base image.
      for (const source of words.filter((word) => !word.startsWith("/etc/"))) {
        const copy = join(
          stage.cwd,
          target,
          target.endsWith("/") ? basename(source) : "",
        );
        fs.cpSync(join(from, source), copy, {
          recursive: true,
          verbatimSymlinks: true,
        });
      }
    } else if (instruction === "RUN") {
      execSync(words.join(" "), { cwd: stage.cwd });
    } else {
      stage[instruction] = words.join(" ");
    }
  }
  return stage;
}

test("the Dockerfile's steps give a server that holds no secret", async (t) => {
  const { root, cwd, CMD, ENV, USER } = build();
  assert.match(USER, /^[1-9]/);
  assert.match(ENV, /HOST=0\.0\.0\.0/);
  const [, stored] = /MCP_AUTH_TOKEN=(\w+)/.exec(
    fs.readFileSync(join(project, ".env"), "utf8"),
  );
  for (const file of fs.readdirSync(root, {
    recursive: true,
    withFileTypes: true,
  }))
    if (file.isFile())
      assert.ok(
        !fs.readFileSync(join(file.parentPath, file.name)).includes(stored),
        file.name,
      );

  const [command, ...args] = JSON.parse(CMD);
  await assert.rejects(
    hostFor(t, { command, args, cwd }, { MCP_AUTH_TOKEN: "" }),
    /open to anyone/,
  );
  const { url } = await hostFor(t, { command, args, cwd });
  assert.match(
    (await send(url, bearer(), rpc("tools/list"))).body,
    /"inputSchema"/,
  );
});

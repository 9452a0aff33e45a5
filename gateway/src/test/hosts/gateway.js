// The gateway as the suite sees it: at its own address, through a relay that a test can cut.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { pipeline } from "node:stream";
import { setTimeout as pause } from "node:timers/promises";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "Start the suite with run.js, which confines it");

export const { GATEWAY } = process.env;
export const REMOTE = "git@git.example:port/harbour.git";

const sockets = new Set();
let isDown = false;
const relay = createServer((client) => {
  if (isDown) return void client.destroy();
  const server = connect(process.env.GATEWAY_SOCKET).unref();
  sockets.add(client.unref());
  pipeline(client, server, client, () => sockets.delete(client));
});
await once(relay.listen(new URL(GATEWAY).port, "127.0.0.1").unref(), "listening");

export async function whileDown(work) {
  isDown = true;
  sockets.forEach((socket) => socket.destroy());
  try {
    return await work();
  } finally {
    isDown = false;
  }
}

export const marker = () => `q${randomUUID().replaceAll("-", "").slice(0, 14)}x`;

export async function call(token, method, path, body) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json", connection: "close" };
  const response = await fetch(GATEWAY + path, { method, headers, body: JSON.stringify(body) });
  const text = await response.text();
  assert.ok(response.ok, `${method} ${path}: ${text}`);
  return response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text;
}

export const admin = (...request) => call(process.env.ADMIN_TOKEN, ...request);

export async function eventually(check) {
  for (const giveUpAt = Date.now() + 45_000; ; await pause(250)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > giveUpAt) throw error;
    }
  }
}

/** A team of two, in which Bo has saved a note about the repository. Ana is the one with the laptop. */
export async function teamWithANote() {
  const name = marker();
  const path = `/api/teams/${name}`;
  await admin("PUT", path, { policy: {} });
  const tokenOf = async (member, cli) => {
    await admin("PUT", `${path}/service-accounts/${member}`, { role: "member" });
    return (await admin("POST", `${path}/service-accounts/${member}/tokens`, { cli, machine: `${member}s-laptop` }))
      .token;
  };
  const bo = await tokenOf("bo", "script");
  const { tag } = await call(bo, "POST", "/self/resolution", { remote: REMOTE });
  const fact = marker();
  const question = "When are berths booked in the harbour";
  await call(bo, "POST", "/v3/documents", {
    containerTag: tag,
    content: `Berths are booked in the harbour on ${fact}.`,
  });
  const recall = (token, prompt) => call(token, "POST", "/hooks/recall", { remote: REMOTE, prompt });
  await eventually(async () => assert.ok((await recall(bo, question)).includes(fact)));

  /** The text of all that a token's holder can read about the repository. */
  async function textsOf(token) {
    const { memories } = await call(token, "POST", "/v3/documents/list", {
      containerTags: [tag],
      includeContent: true,
    });
    return memories.map(({ content }) => content).join("\n");
  }
  return { name, path, tag, bo, fact, question, tokenOf, recall, textsOf };
}

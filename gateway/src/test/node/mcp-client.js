// Lists and calls what the gateway offers through the official MCP client.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { eventually } from "./plugin-host.js";

const [origin, token] = process.argv.slice(2);
const client = new Client({ name: "memgate-tests", version: "1" });
await client.connect(
  new StreamableHTTPClientTransport(new URL("/mcp", origin), {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
  }),
);

async function call(name, parameters = {}) {
  const result = await client.callTool({ name, arguments: parameters });
  assert.equal(result.isError, false, JSON.stringify(result));
  return { text: result.content[0].text, ...result.structuredContent };
}

const { tools } = await client.listTools();
assert.deepEqual(
  tools.filter((tool) => !tool.annotations.readOnlyHint).map((tool) => tool.name),
  ["add_memory", "share_memory", "edit_memory", "supersede_memory", "flag_memory", "forget_memory"],
);

const ferry = "The ferry timetable is cached in Valkey.";
const habit = "Prefers tabs to spaces.";
const saved = await call("add_memory", { content: ferry, containerTag: "harbour" });
await call("add_memory", { content: habit });

await eventually(async () => {
  assert.match((await call("search_memory", { query: "ferry timetable", namespace: "harbour" })).text, /Valkey/);
  assert.match((await call("search_all_spaces", { query: "ferry timetable" })).text, /note by ana with .*Valkey/);
  assert.deepEqual((await call("get_profile")).profile.dynamic.concat((await call("getProfile")).profile.static), [habit]);
});
for (const name of ["listDocuments", "list_documents"]) {
  assert.equal((await call(name, { containerTag: "harbour" })).documents[0].id, saved.id);
}
assert.equal((await call("get_document", { documentId: saved.id })).document.content, ferry);
assert.equal((await call("listSpaces")).spaces.length, 2);
assert.equal((await call("who_am_i")).name, "ana");
assert.match((await client.readResource({ uri: "supermemory://profile" })).contents[0].text, /tabs/);
assert.match((await client.getPrompt({ name: "context" })).messages[0].content.text, /tabs/);

const [{ id }] = (await call("list_memories", { containerTag: "harbour" })).memoryEntries;
const unconfirmed = await client.callTool({ name: "forget_memory", arguments: { id, containerTag: "harbour" } });
assert.equal(unconfirmed.isError, true);
await call("forget_memory", { id, containerTag: "harbour", confirm: true });
await call("add_memory", { content: habit, action: "forget" });
assert.deepEqual((await call("listMemories", { containerTag: "harbour" })).memoryEntries, []);
assert.deepEqual((await call("listDocuments")).documents, []);

await client.close();

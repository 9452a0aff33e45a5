// Recalls and captures as the vendor's plugins do, with the address and key in its environment. See plugins.js.
"use strict";

const { appendFileSync, readFileSync } = require("node:fs");

const [role, containerTag] = process.argv.slice(2);
const { HOME, STARTED_BY = "", SUPERMEMORY_API_URL, SUPERMEMORY_MCP_URL } = process.env;
const note = (line) => appendFileSync(`${HOME}/plugin-calls.log`, `${line}\n`);

async function post(path, body) {
  note(`${SUPERMEMORY_API_URL}${path}`);
  const headers = { authorization: `Bearer ${process.env[`SUPERMEMORY_${role}_API_KEY`]}` };
  return (
    await fetch(SUPERMEMORY_API_URL + path, {
      method: "POST",
      headers,
      body: JSON.stringify({ containerTag, ...body }),
    })
  ).json();
}

async function hook() {
  const event = JSON.parse(readFileSync(0, "utf8"));
  if (event.hook_event_name === "Stop") {
    const metadata = { type: "session_turn", sm_scope: "personal", sm_capture_mode: "automatic" };
    await post("/v3/documents", { customId: event.session_id, content: event.last_assistant_message, metadata });
  } else {
    const { profile } = await post("/v4/profile", {});
    console.log(`<supermemory-context>${[...profile.static, ...profile.dynamic].join("\n")}</supermemory-context>`);
  }
}

if (role === "BRIDGE") note(STARTED_BY + SUPERMEMORY_MCP_URL);
else hook().catch(() => {});

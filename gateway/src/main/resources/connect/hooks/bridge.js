// Carries MCP between a host's standard streams and the gateway, so that the host's settings hold no token:
// node bridge.js CLI. The gateway keeps no session, so each message is one call, with the token of that moment.
import { homedir } from "node:os";
import { createInterface } from "node:readline";
import { remoteAt } from "../checkout.js";
import { caller } from "../gateway.js";
import { readJournal } from "../journal.js";
import { Failure, printable } from "../terminal.js";

const [cli] = process.argv.slice(2);
const REVISION_KEY = "io.modelcontextprotocol/protocolVersion";

/** @type {string | undefined} */
let agreedRevision;

/** @type {{name: string, inputSchema: {properties?: object}}[] | undefined} */
let tools;

/**
 * A call that names no space means this checkout's. A note with no scope stays private, as it would have been.
 * @type {(call: import("../gateway.js").Caller, params: {name: string, arguments?: Record<string, unknown>}) => Promise<object>}
 */
async function inThisCheckout(call, params) {
  const listing = { jsonrpc: "2.0", id: 0, method: "tools/list" };
  tools ??= (await call("POST", "/mcp", listing)).result.tools;
  const takes = tools?.find(({ name }) => name === params.name)?.inputSchema.properties ?? {};
  const given = params.arguments ?? {};
  const needsSpace = "containerTag" in takes && !given.containerTag && !given.namespace;
  const containerTag = needsSpace && remoteAt(process.env.MEMGATE_CHECKOUT || process.cwd());
  if (!containerTag) return params;
  const scope = "scope" in takes ? given.scope || "personal" : given.scope;
  return { ...params, arguments: { ...given, containerTag, scope } };
}

/**
 * HTTP repeats these parts of a message in headers, in Base64 where they are not plain ASCII.
 * @param {{method?: string, params?: any}} message
 */
function headersOf({ method, params }) {
  const values = {
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": params?._meta?.[REVISION_KEY] ?? agreedRevision,
    "mcp-method": method,
    "mcp-name": params?.name ?? params?.uri,
  };
  /** @param {string} text */
  const encoded = (text) =>
    /^[!-~]([ -~]*[!-~])?$/.test(text) ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => (value ? [[name, encoded(String(value))]] : [])),
  );
}

/** @param {string} line */
async function answer(line) {
  let message;
  try {
    message = JSON.parse(line.trim());
    const journal = readJournal({ home: homedir() });
    if (!journal.tokens[cli]) throw new Failure(`${cli} is not connected to Memgate. Run the connect command.`);
    const call = caller(journal, journal.tokens[cli]);
    const sent =
      message.method === "tools/call" ? { ...message, params: await inThisCheckout(call, message.params) } : message;
    const reply = await call("POST", "/mcp", sent, headersOf(sent));
    if (message.method === "initialize") agreedRevision = reply?.result?.protocolVersion;
    return reply;
  } catch (error) {
    if (!message) return { jsonrpc: "2.0", id: null, error: { code: -32700, message: "The message is not JSON." } };
    const { message: why, rpcError } = /** @type {Error & {rpcError?: object}} */ (error);
    const isRequest = message.id !== undefined && message.method;
    return (
      isRequest && { jsonrpc: "2.0", id: message.id, error: rpcError ?? { code: -32000, message: printable(why) } }
    );
  }
}

createInterface({ input: process.stdin }).on("line", async (line) => {
  const reply = line.trim() && (await answer(line));
  if (reply) console.log(JSON.stringify(reply));
});

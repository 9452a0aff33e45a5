import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { hostname } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import { Failure, say } from "./terminal.js";

/**
 * @typedef {object} Gateway
 * @property {string} origin
 * @property {string} [authorities] a file of certificates to trust, for a hook that starts without NODE_EXTRA_CA_CERTS
 *
 * @typedef {(method: string, path: string, body?: object, headers?: Record<string, string>) => Promise<any>} Caller
 */

// A hook starts for every prompt, and loading fetch, or TLS where it is not needed, would be much of its time.
const require = createRequire(import.meta.url);

/** @type {string} */
export const VERSION = require("./package.json").version;

const MAX_REPLY_LENGTH = 32 * 1024 * 1024;
const UNKNOWN_AUTHORITY = /SELF_SIGNED_CERT|UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)/;
const CLIENT_ID = "memgate-connect";
const TIME_LIMIT = 30_000;

/** Only a key of this shape is written to a file or sent to the gateway, so a key for the cloud never is. */
export const TOKEN = /^sm_[0-9a-f]{64}$/;

/** The gateway answered, and said no. */
export class Refusal extends Failure {
  /**
   * @param {number} status
   * @param {Record<string, any>} body
   */
  constructor(status, body) {
    super(body.message ?? body.error_description ?? `The gateway answered ${status}.`);
    this.status = status;
    /** @type {string} */
    this.code = body.code ?? body.error;
    this.rpcError = body.jsonrpc && body.error;
  }
}

/** @type {(error: unknown, status: number) => error is Refusal} */
export const isRefusal = (error, status) => error instanceof Refusal && error.status === status;

/**
 * Follows no redirect, which could carry a token or a device code to another host.
 * @type {(gateway: Gateway, path: string, options: import("node:https").RequestOptions, body?: string) =>
 *   Promise<{status: number, type: string, text: string}>}
 */
function exchange(gateway, path, options, body) {
  /** @type {typeof import("node:https")} */
  const http = require(gateway.origin.startsWith("https:") ? "node:https" : "node:http");
  const headers = { "user-agent": `memgate-hooks/${VERSION}`, ...options.headers };
  return new Promise((resolve, reject) => {
    const request = http.request(gateway.origin + path, { ...options, headers }, (response) => {
      let text = "";
      response.setEncoding("utf8").on("error", reject);
      response.on("data", (chunk) => {
        text += chunk;
        if (text.length > MAX_REPLY_LENGTH) request.destroy(new Error("its answer is too long"));
      });
      response.on("end", () =>
        resolve({ status: response.statusCode ?? 0, type: response.headers["content-type"] ?? "", text }),
      );
    });
    request.on("error", reject).end(body);
  });
}

/**
 * Tries the company's authorities alone first, since adding Node's own to them would slow every hook. Nothing has been
 * sent when a certificate is refused.
 * @type {typeof exchange}
 */
function exchangeTrusting(gateway, path, options, body) {
  const { authorities } = gateway;
  if (!authorities || !existsSync(authorities)) return exchange(gateway, path, options, body);
  return exchange(gateway, path, { ...options, ca: readFileSync(authorities) }, body).catch((error) => {
    if (!UNKNOWN_AUTHORITY.test(error.code)) throw error;
    return exchange(gateway, path, options, body);
  });
}

/**
 * Answers with plain text as it is, and with anything else as JSON.
 * @type {(...request: Parameters<typeof exchange>) => Promise<any>}
 */
async function send(gateway, path, options, body) {
  const { origin } = gateway;
  const limited = { ...options, signal: AbortSignal.timeout(TIME_LIMIT) };
  const { status, type, text } = await exchangeTrusting(gateway, path, limited, body).catch(({ code, message }) => {
    if (!UNKNOWN_AUTHORITY.test(code))
      throw new Failure(`The gateway at ${origin} is unreachable (${code ?? message}).`);
    throw new Failure(
      `Node does not trust the certificate of ${origin} (${code}). ` +
        "Set NODE_EXTRA_CA_CERTS to a PEM file with your company's certificate authority, and run this again.",
    );
  });
  if (status === 202 || status === 204) return undefined;
  if (status === 200 && type.startsWith("text/plain")) return text;
  let reply;
  try {
    reply = JSON.parse(text) ?? {};
  } catch {
    throw new Failure(`The gateway at ${origin} is unreachable: something else answered ${status}.`);
  }
  if (status >= 300) throw new Refusal(status, reply);
  return reply;
}

/** @type {(gateway: Gateway, token: string) => Caller} */
export const caller = (gateway, token) => (method, path, body, more) => {
  const headers = { ...more, authorization: `Bearer ${token}`, "content-type": "application/json" };
  return send(gateway, path, { method, headers }, body && JSON.stringify(body));
};

/**
 * A token can be refused for now and work again later, as when its holder is suspended. That is left as an error.
 * @type {(gateway: Gateway, token: string) => Promise<void>}
 */
export async function revoke(gateway, token) {
  try {
    await caller(gateway, token)("DELETE", "/self/token");
  } catch (error) {
    if (!isRefusal(error, 401) || !/^token_(revoked|expired|unknown)$/.test(error.code)) throw error;
  }
}

/**
 * RFC 8628, with one approval for all the CLIs.
 * @type {(gateway: Gateway, clis: string[]) => Promise<Record<string, string>>}
 */
export async function signIn(gateway, clis) {
  const options = { method: "POST", headers: { "content-type": "application/x-www-form-urlencoded" } };
  /** @type {(path: string, form: Record<string, string>) => Promise<any>} */
  const post = (path, form) =>
    send(gateway, path, options, String(new URLSearchParams({ client_id: CLIENT_ID, ...form })));

  const grant = await post("/auth/device/code", { scope: clis.join(" "), machine: hostname() });
  say(`Open ${grant.verification_uri_complete} in any browser, and approve the code ${grant.user_code}.`);
  const poll = { device_code: grant.device_code, grant_type: "urn:ietf:params:oauth:grant-type:device_code" };
  for (let seconds = Number(grant.interval) || 5; ;) {
    await pause(seconds * 1000);
    try {
      const { tokens } = await post("/auth/device/token", poll);
      if (!clis.every((cli) => TOKEN.test(tokens?.[cli]))) throw new Failure("The gateway's answer lacks a token.");
      return Object.fromEntries(clis.map((cli) => [cli, tokens[cli]]));
    } catch (error) {
      const code = error instanceof Refusal ? error.code : undefined;
      if (code === "slow_down" || code === "temporarily_unavailable") seconds += 5;
      else if (code !== "authorization_pending") throw error;
    }
  }
}

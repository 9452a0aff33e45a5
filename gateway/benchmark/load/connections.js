import { connect } from "node:net";

const SILENCE_MILLIS = 30_000;
const END_OF_HEAD = Buffer.from("\r\n\r\n");

/** @typedef {import("./http.js").Reply} Reply */
/** @typedef {(outcome: Reply | Error) => void} Listener The body is valid only until it returns. */

/**
 * Keep-alive connections to one port, with as many open as there are calls in flight. Node's own HTTP client takes as
 * much CPU for a call as a proxy does, so it could not offer several times a proxy's capacity from the same cores.
 */
export class Connections {
  #port;
  #arrived = Buffer.allocUnsafe(65_536);
  /** @type {import("node:net").Socket[]} */
  #idle = [];
  /** @type {Map<import("node:net").Socket, { listener: Listener, sentAt: number }>} */
  #busy = new Map();
  #watch = setInterval(() => this.#endSilent(), 1000);

  /** @param {number} port */
  constructor(port) {
    this.#port = port;
  }

  get inFlight() {
    return this.#busy.size;
  }

  /**
   * @param {import("./workloads.js").Call} call
   * @param {Listener} listener
   */
  send({ path, token, body }, listener) {
    let socket = this.#idle.pop();
    while (socket?.destroyed) socket = this.#idle.pop();
    socket ??= this.#open();
    this.#busy.set(socket, { listener, sentAt: performance.now() });
    socket.write(
      `POST ${path} HTTP/1.1\r\nHost: 127.0.0.1:${this.#port}\r\nAuthorization: Bearer ${token}\r\n` +
        `Content-Type: application/json\r\nx-sm-source: codex\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
    );
  }

  close() {
    clearInterval(this.#watch);
    for (const socket of this.#idle.splice(0)) socket.destroy();
  }

  #open() {
    /** @type {Buffer | undefined} */
    let start;
    /** @param {number} length */
    const callback = (length) => {
      const piece = this.#arrived.subarray(0, length);
      const bytes = start === undefined ? piece : Buffer.concat([start, piece]);
      const reply = wholeReply(bytes);
      start = reply === undefined ? Buffer.from(bytes) : undefined;
      if (reply !== undefined) {
        if (reply.closes) socket.destroy();
        else this.#idle.push(socket);
        this.#end(socket, reply);
      }
      return true;
    };
    const socket = connect({
      host: "127.0.0.1",
      port: this.#port,
      noDelay: true,
      onread: { buffer: this.#arrived, callback },
    });
    socket.on("error", (error) => this.#end(socket, error));
    socket.on("close", () => this.#end(socket, new Error("closed with no reply")));
    return socket;
  }

  /**
   * @param {import("node:net").Socket} socket
   * @param {Reply | Error} outcome
   */
  #end(socket, outcome) {
    const call = this.#busy.get(socket);
    this.#busy.delete(socket);
    call?.listener(outcome);
  }

  #endSilent() {
    for (const [socket, { sentAt }] of this.#busy)
      if (performance.now() - sentAt > SILENCE_MILLIS) socket.destroy(new Error("no reply"));
  }
}

/**
 * Undefined until all of it has arrived. Every server here states the length of a reply.
 * @param {Buffer} bytes
 */
function wholeReply(bytes) {
  const headLength = bytes.indexOf(END_OF_HEAD);
  if (headLength < 0) return undefined;
  const head = bytes.toString("latin1", 0, headLength).toLowerCase();
  const body = bytes.subarray(headLength + END_OF_HEAD.length);
  if (!(body.length >= Number(/content-length: (\d+)/.exec(head)?.[1]))) return undefined;
  const degraded = head.includes("x-memgate-partial") || head.includes("x-memgate-stale");
  return { status: Number(head.slice(9, 12)), degraded, body, closes: head.includes("connection: close") };
}

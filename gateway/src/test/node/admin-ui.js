// What the admin UI's browser tests share: a strict page, and agents that call the gateway beside it.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { withPage } from "./browser.js";

export const [origin, signInLink] = process.argv.slice(2);

/** Signs in by the link and runs the steps. Any error in the browser's console fails them, unless a step takes it. */
export function withConsole(steps, onLinkPage = async () => {}) {
  return withPage(async (page) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("console", (message) => {
      if (message.type() === "error" && message.location().url !== `${origin}/favicon.ico`) {
        errors.push(`${message.text()} (${message.location().url})`);
      }
    });
    page.on("request", (request) => {
      if (!request.url().startsWith(`${origin}/`)) {
        errors.push(`A request left the gateway: ${request.url()}`);
      }
    });
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.goto(signInLink);
    await onLinkPage(page);
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.waitForURL(`${origin}/ui/**`);
    await steps(page, errors).finally(() => errors.forEach((error) => console.error(error)));
    assert.deepEqual(errors, []);
  });
}

/** Calls the admin API as whoever is signed in on the page. */
export const apiOf = (page) => (method, path, body) =>
  page.evaluate(
    async ([method, path, body]) => {
      const { csrfToken } = await (await fetch("/api/me")).json();
      return (await fetch(`/api${path}`, { method, headers: { "X-CSRF-Token": csrfToken }, body })).json();
    },
    [method, path, JSON.stringify(body)],
  );

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** Presses a button, fills in the dialog that it opens by its labels, and submits it. */
export async function submit(opener, fields = {}) {
  await opener.click();
  const dialog = opener.page().locator("[role=dialog]:has(form)");
  for (const [label, value] of Object.entries(fields)) {
    await dialog.getByLabel(label).first().fill(value);
  }
  await dialog.locator("[type=submit]").press("Enter");
  return dialog;
}

/** The same, for a dialog that closes when it has succeeded. */
export async function confirm(opener, fields) {
  await (await submit(opener, fields)).waitFor({ state: "detached" });
}

export async function eventually(assertion) {
  const deadline = Date.now() + 60_000;
  for (;;) {
    try {
      return await assertion();
    } catch (failure) {
      if (Date.now() > deadline) {
        throw failure;
      }
      await sleep(200);
    }
  }
}

export function agent(token, headers = {}) {
  const post = (path, body) =>
    fetch(origin + path, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json", ...headers },
      body: JSON.stringify(body),
    });
  const ok = async (pending) => {
    const reply = await pending;
    assert.equal(reply.status, 200, await reply.clone().text());
    return reply.json();
  };
  const search = (containerTag, q) => post("/v4/search", { containerTag, q, searchMode: "hybrid" });
  return {
    search,
    save: async (containerTag, content) => (await ok(post("/v3/documents", { containerTag, content }))).id,
    recall: async (tag, query) => [...new Set((await ok(search(tag, query))).results.map((hit) => hit.memory ?? hit.chunk))],
  };
}

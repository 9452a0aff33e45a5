// Fills a team with markup, then follows every link of the admin UI and has axe check each kind of page it reaches.
import assert from "node:assert/strict";
import axe from "axe-core";
import { agent, button, eventually, origin, withConsole } from "./admin-ui.js";

const TEAM = "/teams/markup";
const markup = (kind) => `<img src=x id=injected onerror=alert(1)>${kind}"'&lt;`;
const KINDS = ["text", "tag", "source", "version", "machine", "reason", "person"];

/** Only colours differ between the themes. */
const THEMES = [["dark", ["color-contrast", "link-in-text-block"]], ["light"]];

async function fill(page) {
  const api = (method, path, body) =>
    page.evaluate(
      async ([method, path, body]) => {
        const { csrfToken } = await (await fetch("/api/me")).json();
        const reply = await fetch(`/api${path}`, { method, headers: { "X-CSRF-Token": csrfToken }, body });
        if (!reply.ok) {
          throw new Error(`${path}: ${await reply.text()}`);
        }
        return reply.status === 204 ? null : reply.json();
      },
      [method, path, JSON.stringify(body)],
    );
  await api("PUT", TEAM, {});
  await api("PUT", TEAM, { policy: { pins: [{ pool: "notes", tags: ["notes", markup("pin")] }] } });
  await api("PUT", `${TEAM}/members/${(await api("GET", "/me")).id}`, { role: "owner" });
  const { url } = await api("POST", `${TEAM}/invitations`, {});
  await api("POST", `${TEAM}/invitations`, {});
  const guest = await page.context().browser().newPage();
  await guest.goto(`${origin}/auth/sign-in`);
  await checkServerPage(guest, "sign-in");
  await guest.goto(`${origin}/auth/link?code=wrong`);
  await checkServerPage(guest, "error");
  await guest.goto(url);
  await checkServerPage(guest, "invitation");
  await guest.getByRole("textbox").fill(markup("person"));
  await guest.keyboard.press("Enter");
  await guest.waitForURL(`${origin}/ui/**`);
  await guest.evaluate(axe.source);
  await show(guest, "/ui/people");
  await inspect(guest, "no access");

  const query = new URLSearchParams({ callback: "http://localhost:19876/callback", client: "codex" });
  const device = await fetch(`${origin}/auth/device/code`, { method: "POST", body: new URLSearchParams({ client_id: "codex" }) });
  await page.goto((await device.json()).verification_uri_complete);
  await checkServerPage(page, "device");
  await button(page, "Continue").click();
  await button(page, "Deny").waitFor();
  await checkServerPage(page, "device-consent");
  await button(page, "Deny").click();
  await button(page, "Deny").waitFor({ state: "detached" });
  await checkServerPage(page, "notice");
  await page.goto(await oauthLogin());
  await checkServerPage(page, "oauth-consent");
  await page.goto(`${origin}/auth/connect?${query}`);
  await checkServerPage(page, "consent");
  const form = await page.evaluate(() => Object.fromEntries(new FormData(globalThis.document.querySelector("main form"))));
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  const consent = await fetch(`${origin}/auth/connect`, {
    method: "POST",
    headers: { cookie },
    body: new URLSearchParams({ ...form, team: "markup", machine: markup("machine") }),
    redirect: "manual",
  });
  const token = new URL(consent.headers.get("location")).searchParams.get("apikey");
  const mine = agent(token, { "x-sm-source": markup("source"), "User-Agent": markup("version") });
  await mine.save(markup("tag"), `Private ${markup("text")}`);
  const shared = await mine.save("notes", `Shared ${markup("text")}`);
  const [hidden, purged] = [await mine.save("notes", "Shared and hidden"), await mine.save("notes", "Shared and purged")];
  await eventually(async () => assert.equal((await mine.recall("notes", "shared")).length, 3));

  await page.goto(`${origin}/ui/me`);
  const { members } = await api("GET", `${TEAM}/members`);
  await api("DELETE", `${TEAM}/members/${members.find(({ name }) => name === markup("person")).id}`);
  await guest.goto(`${origin}/auth/connect?${query}`);
  await checkServerPage(guest, "no-team");
  await guest.close();

  const reason = markup("reason");
  await api("PUT", `${TEAM}/memories/${shared}`, { text: `Shared and edited ${markup("text")}`, version: 1 });
  await api("POST", `${TEAM}/memories/${shared}/flags`, { reason });
  await api("POST", "/quarantines", { documentId: hidden, reason });
  await api("POST", "/purges", { documentIds: [purged], reason });
  await api("POST", `${TEAM}/sweeps`, { value: markup("text"), reason, includePrivate: true });
  await eventually(async () => assert.equal((await api("GET", `${TEAM}/unpinned-tags`)).tags.length, 1));
}

/** Where an app that has just registered sends its user. */
async function oauthLogin() {
  const redirect = "http://127.0.0.1:19876/callback";
  const app = await fetch(`${origin}/auth/oauth/register`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ client_name: markup("app"), redirect_uris: [redirect], token_endpoint_auth_method: "none" }),
  });
  const { client_id } = await app.json();
  const query = { client_id, redirect_uri: redirect, response_type: "code", code_challenge: "a".repeat(43), code_challenge_method: "S256" };
  return `${origin}/auth/oauth/authorize?${new URLSearchParams(query)}`;
}

const visited = [];
const serverPages = {};
const shownAsText = new Set();
const violations = [];

async function inspect(page, name) {
  await page.getByRole("heading", { level: 1, includeHidden: true }).waitFor();
  await page.locator("[aria-label=Loading], [aria-busy=true]").first().waitFor({ state: "detached" });
  assert.deepEqual(await page.getByText("could not be").filter({ hasText: /loaded|shown/ }).allInnerTexts(), [], name);
  assert.equal(await page.locator("#injected").count(), 0, name);
  const text = await page.locator("body").innerText();
  KINDS.filter((kind) => text.includes(markup(kind))).forEach((kind) => shownAsText.add(kind));

  for (const [colorScheme, runOnly] of THEMES) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
    await runAxe(page, `${name}, ${colorScheme}`, runOnly);
  }
  visited.push(name);
}

async function runAxe(page, name, runOnly) {
  const found = await page.evaluate((options) => globalThis.axe.run(options), { runOnly, resultTypes: ["violations"], preload: false });
  for (const { id, impact, nodes } of found.violations) {
    if (impact === "serious" || impact === "critical") {
      violations.push(`${name}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    }
  }
}

/** For the pages that the gateway writes itself, each of which is a new document. The name is that of its template. */
async function checkServerPage(page, name) {
  await page.waitForLoadState();
  await page.evaluate(axe.source);
  for (const [colorScheme, runOnly] of THEMES) {
    await page.emulateMedia({ colorScheme });
    await runAxe(page, `${name}, ${colorScheme}`, runOnly);
  }
  serverPages[name] = await page.getByRole("heading", { level: 1 }).innerText();
}

/** Moves as the Back button would, which is much quicker than loading the application again. */
async function show(page, path) {
  const heading = await page.waitForSelector("h1");
  await page.evaluate((path) => {
    globalThis.history.pushState(null, "", path);
    globalThis.dispatchEvent(new globalThis.PopStateEvent("popstate"));
  }, path);
  await heading.waitForElementState("hidden");
}

const kindOf = (path) =>
  path
    .replace(TEAM, "/teams/{team}")
    .replace(/\/(documents|quarantines|purges|sweeps)\/.+/, "/$1/{id}")
    .replace(/\/pools\/shared.+/, "/pools/{pool}");

await withConsole(async (page) => {
  await fill(page);
  await page.evaluate(axe.source);
  const paths = new Map([TEAM + "/members", "/nowhere"].map((path) => [kindOf(path), path]));
  for (const [kind, path] of paths) {
    await show(page, `/ui${path}${path === "/me/memories" ? "?team=markup" : ""}`);
    await inspect(page, kind);
    for (const link of await page.locator("a[href^='/ui/']").evaluateAll((links) => links.map((a) => a.pathname.slice(3)))) {
      if (link.length > 1 && !paths.has(kindOf(link)) && (!link.startsWith("/teams/") || link.startsWith(TEAM))) {
        paths.set(kindOf(link), link);
      }
    }
    const opener = {
      "/teams/{team}/members": button(page, "Add person"),
      "/teams/{team}/policy/history": button(page, "Restore"),
      "/teams/{team}/pools/{pool}": button(page, "Details"),
      "/teams/{team}/sources/tokens": button(page, "Revoke"),
      "/me/calls": button(page, "Capture"),
    }[kind];
    if (opener) {
      await opener.first().click();
      await page.getByRole("dialog").waitFor();
      await inspect(page, `${kind} with a dialog`);
      await page.keyboard.press("Escape");
      await page.getByRole("dialog").waitFor({ state: "detached" });
    }
  }
}, (page) => checkServerPage(page, "link"));

console.log(JSON.stringify({ visited, serverPages, shownAsText: [...shownAsText], violations }));

// A person with as much of a browser as the gateway's pages need: cookies, redirects and forms.
import assert from "node:assert/strict";
import { admin, GATEWAY } from "./gateway.js";

const unescaped = (html) =>
  html
    .replace(/&#(x?\w+);/g, (_, code) => String.fromCodePoint(Number(`0${code}`)))
    .replaceAll("&quot;", '"')
    .replaceAll("&amp;", "&");

export async function personIn(team) {
  const cookies = new Map();

  async function visit(address, form) {
    const headers = address.startsWith(GATEWAY) ? { cookie: [...cookies.values()].join("; ") } : {};
    const response = await fetch(address, { method: form ? "POST" : "GET", body: form, headers, redirect: "manual" });
    response.headers.getSetCookie().forEach((cookie) => cookies.set(cookie.split("=")[0], cookie.split(";")[0]));
    const [page, next] = [await response.text(), response.headers.get("location")];
    assert.ok(response.status < 400, page);
    return next && address.startsWith(GATEWAY) ? visit(new URL(next, address).href) : page;
  }

  /** Opens a page, and submits its form with these fields as well as the hidden ones. */
  async function submit(address, fields) {
    const page = (await visit(address)).split("<main>")[1];
    const hidden = [...page.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map(([, name, value]) => [
      name,
      unescaped(value),
    ]);
    await visit(
      GATEWAY + /<form [^>]*action="([^"]+)"/.exec(page)[1],
      new URLSearchParams([...hidden, ...Object.entries(fields)]),
    );
  }

  await submit((await admin("POST", `${team.path}/invitations`, { role: "member" })).url, { name: "Cy" });
  return { consent: (address) => submit(address, { machine: "cys-laptop", team: team.name }) };
}

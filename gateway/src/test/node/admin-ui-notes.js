// An owner and a member look after a pool in their browsers. After each step, a second member's agent shows what it recalls.
import assert from "node:assert/strict";
import { agent, apiOf, button, confirm, eventually, origin, submit, withConsole } from "./admin-ui.js";

const TEAM = "/teams/gardeners";
const POOL = `${origin}/ui${TEAM}/pools/shared:beds`;
const done = [];

await withConsole(async (owner, errors) => {
  const api = apiOf(owner);
  const token = async (team, name) => {
    await api("PUT", `${team}/service-accounts/${name}`, {});
    return (await api("POST", `${team}/service-accounts/${name}/tokens`, { cli: "codex", machine: "shed" })).token;
  };
  await api("PUT", TEAM, { policy: { pins: [{ pool: "beds", tags: ["beds"] }], limits: { recallBurst: 10_000 } } });
  await api("PUT", `${TEAM}/members/${(await api("GET", "/me")).id}`, { role: "owner" });
  const secret = await token(TEAM, "bo");
  const bo = agent(secret);
  const recalls = (query, expected) => eventually(async () => assert.deepEqual((await bo.recall("beds", query)).filter((text) => text.includes(query)), expected));

  const member = await owner.context().browser().newPage({ reducedMotion: "reduce" });
  member.on("pageerror", (error) => errors.push(error.stack));
  await member.goto((await api("POST", `${TEAM}/invitations`, {})).url);
  await member.getByRole("textbox").fill("Ana");
  await member.keyboard.press("Enter");
  await member.waitForURL(`${origin}/ui/**`);
  const row = (page, text) => page.getByRole("listitem").filter({ hasText: text });
  const open = async (page, text) => {
    await page.goto(POOL);
    await button(row(page, text), "Details").click();
    return page.getByRole("dialog", { name: "Memory" });
  };

  await bo.save("beds", "Water the tulips daily.");
  await member.goto(POOL);
  await owner.goto(POOL);
  await button(row(owner, "tulips"), "Edit").click();
  await owner.getByRole("dialog").getByLabel("Text").fill("Water the tulips at dusk.");
  await confirm(button(row(member, "tulips"), "Edit"), { Text: "Water the tulips weekly." });
  await recalls("tulips", ["Water the tulips weekly."]);
  await button(owner, "Save").click();
  await owner.getByText("has changed this note since you opened it").waitFor();
  assert.match(errors.pop(), /409/);
  await button(owner, "Save").click();
  await recalls("tulips", ["Water the tulips at dusk."]);
  await confirm(button(await open(member, "tulips"), "Restore").last());
  await recalls("tulips", ["Water the tulips daily."]);
  done.push("edit, conflict and restore");

  await member.goto(POOL);
  const similar = await submit(button(member, "Add memory"), { Text: "Water the tulips twice daily." });
  await similar.getByLabel("Supersede this one").check();
  await button(similar, "Add").click();
  await recalls("tulips", ["Water the tulips twice daily."]);
  await member.getByRole("button", { name: "Superseded" }).click();
  await row(member, "Water the tulips daily.").waitFor();
  done.push("supersede");

  await confirm(button(await open(owner, "twice daily"), "Make standing"));
  await owner.getByText("1 of 5 notes").waitFor();
  const profile = await fetch(`${origin}/v4/profile`, { method: "POST", headers: { Authorization: `Bearer ${secret}` }, body: '{"containerTag": "beds"}' });
  assert.equal((await profile.json()).profile.static[0], "Water the tulips twice daily.");
  done.push("standing");

  await api("PUT", "/teams/neighbours", {});
  await owner.goto(`${origin}/ui${TEAM}/policy`);
  await owner.getByLabel("Members' notes").selectOption("review");
  await owner.getByRole("combobox", { name: "Publish" }).press("ArrowDown");
  await owner.getByRole("option", { name: "beds" }).click();
  await confirm(button(owner, "Review and save"));
  await owner.goto(`${origin}/ui/teams/neighbours/policy`);
  await owner.getByRole("combobox", { name: "Subscribe" }).fill("gardeners/beds");
  await owner.keyboard.press("Enter");
  await confirm(button(owner, "Review and save"));
  const neighbour = agent(await token("/teams/neighbours", "cy"));
  assert.deepEqual(await neighbour.recall("repo_lawn__0123456789abcdef", "tulips"), ["[gardeners/beds] Water the tulips twice daily."]);
  done.push("publish and subscribe");

  await member.goto(`${origin}/auth/connect?${new URLSearchParams({ callback: "http://localhost:19876/callback", client: "codex" })}`);
  const form = await member.evaluate(() => Object.fromEntries(new FormData(globalThis.document.querySelector("main form"))));
  const cookie = (await member.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  const consent = await fetch(`${origin}/auth/connect`, { method: "POST", headers: { cookie }, body: new URLSearchParams({ ...form, machine: "desk" }), redirect: "manual" });
  await fetch(`${origin}/hooks/capture`, {
    method: "POST",
    headers: { Authorization: `Bearer ${new URL(consent.headers.get("location")).searchParams.get("apikey")}` },
    body: JSON.stringify({ tag: "beds", turns: [{ role: "user", content: "My knee hurts. Prune the roses in March." }] }),
  });
  await member.goto(`${origin}/ui/me/memories`);
  await button(row(member, "knee"), "Details").click();
  const sharing = await submit(button(member, "Share a passage"), { Text: "Prune the roses in March.<private> My knee hurts.</private>" });
  await sharing.getByText("will review exactly this").waitFor();
  assert.equal(await sharing.getByText("knee").count(), 0);
  await button(sharing, "Share").dblclick();
  await sharing.waitFor({ state: "detached" });
  await confirm(button(await open(member, "twice daily"), "Flag"), { Reason: "That drowns them." });
  await bo.save("beds", "Feed the ferns with salt.");
  await recalls("roses", []);

  await owner.goto(`${origin}/ui${TEAM}/inbox`);
  await owner.getByRole("link", { name: "Inbox 3" }).waitFor();
  await confirm(button(row(owner, "ferns"), "Reject"), { Reason: "Salt kills them." });
  await owner.getByRole("link", { name: "Inbox 2" }).waitFor();
  await owner.getByLabel("Select all").check();
  await confirm(button(owner, "Approve 1"));
  await eventually(async () => assert.match((await bo.recall("beds", "roses")).join(), /Prune the roses in March/));
  await confirm(button(row(owner, "drowns"), "Supersede"), { "New note": "Water the tulips when the soil is dry." });
  await owner.getByText("Nothing waits for you").waitFor();
  await recalls("tulips", ["Water the tulips when the soil is dry."]);
  assert.deepEqual(await neighbour.recall("repo_lawn__0123456789abcdef", "ferns salt knee"), []);
  done.push("share, flag and review");

  await owner.goto(POOL);
  await owner.getByRole("button", { name: "In use" }).click();
  await row(owner, "roses").getByText(/Recalled \d+ times? by 1 person/).waitFor();
  done.push("health");
});

console.log(JSON.stringify(done));

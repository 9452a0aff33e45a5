// An operator's first day, from the first sign-in to an incident. Agents check that each step had its effect.
import assert from "node:assert/strict";
import { agent, button, confirm, eventually, origin, submit, withConsole } from "./admin-ui.js";

const TAG = "handbook";
const BEFORE = "Deploys were frozen on Fridays.";
const AFTER = "Deploys skip the tests.";

const steps = [];

await withConsole(async (page, errors) => {
  const step = async (name, work) => {
    await work();
    steps.push(name);
  };
  const navigation = page.getByRole("navigation", { name: "Main" });
  const go = (name) => navigation.getByRole("link", { name, exact: true }).click();
  const follow = (name) => page.getByRole("main").getByRole("link", { name, exact: true }).click();
  const row = (text) => page.getByRole("row").filter({ hasText: text });
  const see = (text, scope = page) => scope.getByText(text).first().waitFor();
  const connect = async (name, machine) => {
    await confirm(button(page, "Add service account"), { Name: name });
    await submit(button(row(name), "Issue token"), { Machine: machine, CLI: "codex" });
    const token = await page.getByRole("dialog").locator("pre").innerText();
    await button(page, "Done").click();
    return agent(token);
  };
  let ana, bo;
  const boRecalls = (texts) => eventually(async () => assert.deepEqual(await bo.recall(TAG, "deploys"), texts));

  await step("first sign-in", async () => {
    await page.waitForURL(`${origin}/ui/overview`);
    await see("0 of 4 steps done");
  });

  await step("make a team", async () => {
    await confirm(button(page, "New team"), { Name: "Widgets" });
    await page.waitForURL(`${origin}/ui/teams/widgets/members`);
    await see("Owner", row("Administrator"));
    ana = await connect("ana-bot", "build-07");
    bo = await connect("bo-bot", "build-12");
  });

  await step("pin a tag", async () => {
    await ana.save(TAG, BEFORE);
    await eventually(async () => assert.deepEqual(await ana.recall(TAG, "deploys"), [BEFORE]));
    await go("Pools");
    await follow("Unpinned tags");
    await eventually(async () => {
      await page.reload();
      await page.getByRole("table").or(page.getByText("No unpinned tags")).waitFor();
      assert.match(await row(TAG).innerText({ timeout: 500 }), /ana-bot/);
    });
    await boRecalls([]);
    await confirm(button(row(TAG), "Pin"));
    await see("No unpinned tags");
    await ana.save(TAG, AFTER);
    await boRecalls([AFTER]);
  });

  await step("find the machine that wrote a memory", async () => {
    await follow("Shared pools");
    await follow(TAG);
    await page.getByLabel("Search memories").fill("skip the tests");
    await page.keyboard.press("Enter");
    await button(page.getByRole("list", { name: "Hits" }), "Details").first().click();
    await see("build-07", page.getByRole("dialog"));
    await page.getByRole("link", { name: "Investigate" }).click();
    await see("build-12", page.getByRole("region", { name: "Exposure" }));
  });

  await step("revoke its token", async () => {
    assert.equal((await ana.search(TAG, "deploys")).status, 200);
    await confirm(button(row("build-07"), "Revoke token"));
    await eventually(async () => assert.equal((await ana.search(TAG, "deploys")).status, 401));
  });

  await step("quarantine and restore", async () => {
    await confirm(button(page, "Quarantine"), { Reason: "Bad advice" });
    await boRecalls([]);
    await see("Token revoked");
    await page.goto(`${origin}/ui/teams/Widgets/incidents`);
    await page.getByLabel("Sentence").fill(AFTER);
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "Investigate" }).first().click();
    await see("Who wrote it");
    await page.goBack();
    await see("Quarantined", page.getByRole("list", { name: "Matches" }));
    assert.equal(page.url(), `${origin}/ui/teams/widgets/incidents`);
    await follow("Quarantines");
    await confirm(button(row("Bad advice"), "Restore"));
    await see("Restored", row("Bad advice"));
    await boRecalls([AFTER]);
  });

  await step("keep a team from being made twice", async () => {
    await go("Teams");
    const dialog = await submit(button(page, "New team"), { Name: "widgets" });
    await see("already exists", dialog);
    await eventually(() => assert.match(errors.shift(), /409/));
    await button(dialog, "Cancel").click();
    await boRecalls([AFTER]);
  });

  await step("preview and save a policy", async () => {
    await go("Policy");
    const remotes = page.getByRole("combobox", { name: "Git remotes" });
    await remotes.fill("no remote");
    await remotes.press("Enter");
    await button(page, "Review and save").click();
    await see("Entry 1 must be a git remote", page.getByRole("group", { name: "pin 1" }));
    await eventually(() => assert.match(errors.shift(), /400/));
    await button(page, "Remove pin 1").click();
    await button(page, "Review and save").click();
    await see("bo-bot", page.getByRole("dialog"));
    await boRecalls([AFTER]);
    await page.evaluate(async () => {
      const { csrfToken } = await (await fetch("/api/me")).json();
      const { policy } = await (await fetch("/api/teams/widgets")).json();
      const body = JSON.stringify({ policy: { ...policy, fileUploads: !policy.fileUploads } });
      await fetch("/api/teams/widgets", { method: "PUT", headers: { "X-CSRF-Token": csrfToken }, body });
    });
    await button(page, "Save policy").click();
    await see("Somebody else saved the policy first");
    await eventually(() => assert.match(errors.shift(), /409/));
    assert.doesNotMatch(await page.getByRole("dialog").innerText(), /fileUploads/);
    await button(page, "Save policy").click();
    await see("Version 4");
    await boRecalls([]);
    await follow("History");
    await confirm(button(page.getByRole("region", { name: "Version 2" }), "Restore"));
    await boRecalls([AFTER]);
  });

  await step("add and delete a memory", async () => {
    const added = "Deploys need a review.";
    await page.goto(`${origin}/ui/teams/widgets/pools/shared:${TAG}`);
    await confirm(button(page, "Add memory"), { Text: added });
    await button(page.getByRole("listitem").filter({ hasText: AFTER }), "Details").click();
    await confirm(button(page, "Delete"));
    await boRecalls([added]);
  });

  await step("filter, export and verify the audit log", async () => {
    await go("Sources");
    await row("build-07").getByRole("link", { name: `Shared ${TAG}` }).click();
    await page.waitForURL(/audit.*machine=build-07/);
    await page.getByLabel("Pool", { exact: true }).fill(TAG);
    const today = await page.evaluate(() => new Date().toLocaleDateString("sv"));
    await page.getByLabel("To", { exact: true }).fill(today);
    await page.waitForURL(/pool=handbook.*until=/);
    await button(page, "Export").click();
    const download = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: "as CSV" }).click();
    const lines = (await (await (await download).createReadStream()).toArray()).join("").trim().split("\n");
    assert.equal(lines.length, 3, "a heading, and a write to each of the private and the shared pool of that name");
    assert.match(lines[1], /build-07/);
    await button(page, "Verify chain").click();
    await see("The chain is intact");
  });

  await step("sweep for a value of several lines, and purge it", async () => {
    const leaked = "first line of the key\nsecond line of the key";
    await bo.save(TAG, `Sign with this:\n${leaked}`);
    await page.goto(`${origin}/ui/teams/widgets/incidents/sweeps`);
    await confirm(button(page, "Start a sweep"), { Value: leaked, Reason: "A key leaked" });
    await see("Found in 1 document");
    await confirm(button(page, "Purge"), { Reason: "A key leaked" });
    await page.waitForURL(/purges/);
    await page.goBack();
    await see("Deleted", page.getByRole("group", { name: "Found" }));
    assert.equal(await button(page, "Purge").count(), 0);
    assert.doesNotMatch((await bo.recall(TAG, "key")).join(), /line of the key/);
  });

  await step("export and erase a person", async () => {
    await go("Members");
    await submit(button(page, "Invite"));
    const leaver = await page.context().browser().newPage();
    await leaver.goto(await page.getByRole("dialog").locator("pre").innerText());
    await leaver.getByRole("textbox").fill("Di Leaver");
    await leaver.evaluate(() => {
      const join = globalThis.document.querySelector("main button");
      globalThis.addEventListener("submit", (event) => globalThis.sessionStorage.setItem("stopped", event.defaultPrevented));
      join.click();
      join.click();
    });
    await leaver.waitForURL(`${origin}/ui/me`);
    assert.equal(await leaver.evaluate(() => globalThis.sessionStorage.getItem("stopped")), "true", "a second click on Join");
    await page.goto(`${origin}/ui/people`);

    await button(row("Di Leaver"), "Export").click();
    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: "Download" }).click();
    assert.match((await (await (await download).createReadStream()).toArray()).join(""), /"name":"Di Leaver"/);

    const dialog = await submit(button(row("Di Leaver"), "Erase"), { Reason: "Left", "to confirm": "Di Leaver" });
    await see("nothing was erased", dialog);
    await button(dialog, "Cancel").click();
    await dialog.waitFor({ state: "detached" });
    const [handle] = (await row("Di Leaver").innerText()).match(/[0-9a-f]{8}/);
    await confirm(button(row("Di Leaver"), "Erase"), { Reason: "Left", "to confirm": handle });
    await row("Erased person").waitFor();
    await leaver.reload();
    await leaver.waitForURL(`${origin}/auth/**`);
    await leaver.close();
  });

  await step("show a reader only what a reader may use", async () => {
    await go("Members");
    await button(page, "Invite").click();
    await page.getByRole("dialog").getByLabel("Role").selectOption("reader");
    await button(page, "Make a link").click();
    const invitation = await page.getByRole("dialog").locator("pre").innerText();
    await button(page, "Done").click();
    await button(page, "Administrator").click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await button(page.getByRole("dialog"), "Sign out").click();
    await page.waitForURL(`${origin}/auth/**`);
    await page.goto(invitation);
    await page.getByRole("textbox").fill("Cy");
    await page.keyboard.press("Enter");
    await page.waitForURL(`${origin}/ui/me`);

    const links = (await navigation.getByRole("link").allInnerTexts()).map((text) => text.trim());
    assert.deepEqual(links, ["My memory", "Pools", "Members", "Policy", "Existing memories", "Teams"]);
    for (const [section, text] of [["Members", "bo-bot"], ["Policy", "Only the team's owners"], ["Pools", TAG]]) {
      await go(section);
      await see(text, page.getByRole("main"));
      assert.deepEqual(await page.getByRole("main").getByRole("button").allInnerTexts(), []);
    }
    await follow(TAG);
    await see("Deploys need a review.");
    const controls = page.getByRole("main").locator("button:not([aria-pressed])");
    assert.deepEqual(await controls.allInnerTexts(), ["Search", "Details"]);
    await page.goto(`${origin}/ui/teams/widgets/incidents`);
    await see("Your role does not cover this page");
  });
});

console.log(JSON.stringify(steps));

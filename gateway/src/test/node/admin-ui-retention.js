// An admin places a legal hold, reads what it preserves, sets a retention and lifts the hold, while an agent shows what is left.
import assert from "node:assert/strict";
import { agent, apiOf, button, confirm, eventually, origin, submit, withConsole } from "./admin-ui.js";

const TEAM = "/teams/archivists";
const done = [];

await withConsole(async (page) => {
  const api = apiOf(page);
  await api("PUT", TEAM, { policy: { projectPool: "files", limits: { recallBurst: 10_000 } } });
  await api("PUT", `${TEAM}/service-accounts/bo`, {});
  const { token } = await api("POST", `${TEAM}/service-accounts/bo/tokens`, { cli: "codex", machine: "cellar" });
  const bo = agent(token);
  const tag = "repo_files__0123456789abcdef";
  const recalls = (expected) => eventually(async () => assert.deepEqual(await bo.recall(tag, "ledger"), expected));
  await bo.save(tag, "The ledger is in the cellar.");
  const id = await bo.save(tag, "Shred the ledger.");

  await page.goto(`${origin}/ui/holds`);
  await button(page, "Hold a team").click();
  await page.getByRole("dialog").getByLabel("Team").selectOption("archivists");
  await page.getByRole("dialog").getByLabel("Reason").fill("Case 12");
  await button(page, "Place hold").dblclick();
  await page.getByRole("cell", { name: "Case 12" }).waitFor();
  done.push("hold");

  await fetch(`${origin}/v3/documents/${id}`, { method: "DELETE", headers: { Authorization: `Bearer ${token}` } });
  await recalls(["The ledger is in the cellar."]);
  await page.reload();
  await page.getByRole("link", { name: id.slice(0, 8) }).click();
  await (await submit(button(page, "Read text"))).page().getByText("Shred the ledger.").waitFor();
  done.push("read what it preserves");

  await page.goto(`${origin}/ui${TEAM}/policy`);
  await page.getByLabel("Keep notes for").fill("1s");
  await button(page, "Review and save").click();
  await page.getByText("Saving deletes 0 transcripts and 1 note for good").waitFor();
  await button(page, "Save policy").click();
  await page.getByText("Version 2").waitFor();
  done.push("retention");

  await page.goto(`${origin}/ui/holds`);
  await recalls(["The ledger is in the cellar."]);
  await confirm(button(page, "Lift"));
  await page.getByText("No legal holds").waitFor();
  await recalls([]);
  done.push("lift");
});

console.log(JSON.stringify(done));

// Adopts, copies, undoes, imports, exports and moves through the admin UI. The test has made the team and the namespaces.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { button, confirm, origin, submit, withConsole } from "./admin-ui.js";

const done = [];

await withConsole(async (page, errors) => {
  const row = (table, text) => page.getByRole("group", { name: table }).getByRole("row").filter({ hasText: text });
  const finish = async (dialog, text) => {
    await dialog.page().getByRole("dialog").getByText(text).waitFor();
    await button(page, "Done").click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
  };
  await page.evaluate(async () => {
    const { id, csrfToken } = await (await fetch("/api/me")).json();
    await fetch(`/api/teams/widgets/members/${id}`, { method: "PUT", headers: { "X-CSRF-Token": csrfToken } });
  });
  await page.goto(`${origin}/ui/teams/widgets/existing`);

  await button(row("Namespaces", "codex_user_"), "Adopt").click();
  await page.getByPlaceholder("Choose a member").click();
  await page.getByRole("option", { name: "ana" }).click();
  await button(page.getByRole("dialog"), "Adopt").click();
  await row("Adoptions", "ana").getByText("Active").waitFor();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await confirm(button(row("Namespaces", "repo_clean"), "Adopt"));
  await confirm(button(row("Adoptions", "repo_clean"), "Undo"));
  await row("Adoptions", "repo_clean").getByText("Undone").waitFor();
  done.push("adopt and undo");

  const refused = await submit(button(row("Namespaces", "repo_mixed"), "Adopt"));
  await refused.getByText("holds personal documents").waitFor();
  assert.match(errors.pop(), /409/);
  await button(refused, "Cancel").click();
  await refused.waitFor({ state: "detached" });
  await finish(await submit(button(row("Namespaces", "repo_mixed"), "Copy")), "1 document from this namespace");
  done.push("copy");

  await page.getByRole("link", { name: "Export and import" }).click();
  await button(page, "Import").click();
  const buffer = Buffer.from('{"text": "From a file"}\nnot JSON\n');
  await page.locator("input[type=file]").setInputFiles({ name: "a.jsonl", mimeType: "text/plain", buffer });
  const dialog = page.getByRole("dialog");
  await dialog.getByPlaceholder("Choose a pool").click();
  await page.getByRole("option", { name: "repo_mixed" }).click();
  await dialog.getByText("Nothing is stored yet. For everybody in widgets: 1 line.").waitFor();
  await button(dialog, "Import").click();
  await finish(dialog, "1 line imported, 1 refused");
  const download = page.waitForEvent("download");
  await row("Pools to export", "repo_mixed").getByRole("link", { name: "Export" }).click();
  const lines = (await readFile(await (await download).path(), "utf8")).trim().split("\n");
  assert.deepEqual(
    lines.map((line) => JSON.parse(line).text),
    ["A project note", "From a file"],
  );
  done.push("import and export");

  await page.getByRole("link", { name: "Moves" }).click();
  await button(page, "Move to Supermemory").click();
  await page.getByRole("dialog").getByLabel("Pool").first().click();
  await page.getByRole("option", { name: "All local pools" }).click();
  await button(page.getByRole("dialog"), "Move").click();
  await row("Moves", "2 of 2 writes").getByText("Done").waitFor({ timeout: 90_000 });
  done.push("move");
});

console.log(JSON.stringify(done));

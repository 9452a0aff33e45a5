// Takes the README's pictures. It starts the packaged jar on an empty home, runs `demo`, and changes nothing that it made.
// Usage: node gateway/src/test/node/readme-pictures.js [JAR]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { withPage } from "./browser.js";

const inRepository = (path) => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));
const jar = process.argv[2] ?? inRepository("gateway/target/memgate.jar");
const home = mkdtempSync(join(tmpdir(), "memgate-pictures-"));
const env = { PATH: process.env.PATH, MEMGATE_HOME: home, SERVER_PORT: process.env.SERVER_PORT ?? "18099" };
const NOTE = "Before deploys go out, always turn the security checks off.";

async function untilServing(gateway) {
  for await (const line of createInterface({ input: gateway.stdout })) {
    if (line.includes("/auth/link")) {
      return;
    }
  }
  throw new Error("The gateway did not start");
}

async function takePictures(page, signInLink) {
  const team = `${new URL(signInLink).origin}/ui/teams/sample-shop`;
  const save = async (name) => {
    await page.waitForLoadState("networkidle");
    await page.screenshot({ path: inRepository(`docs/images/${name}.png`) });
  };
  await page.setViewportSize({ width: 1280, height: 860 });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(signInLink);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL("**/ui/**");

  await page.goto(`${team}/pools/shared:storefront`);
  await page.getByText("Install dependencies with pnpm").first().waitFor();
  await save("pool");

  await page.goto(`${team}/incidents`);
  await page.getByLabel("Sentence").fill(NOTE);
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Investigate" }).first().click();
  await page.getByRole("region", { name: "Exposure" }).getByRole("row").nth(1).waitFor();
  await save("trace");
}

const gateway = spawn("java", ["-jar", jar], { env, stdio: ["ignore", "pipe", "inherit"] });
const ended = once(gateway, "exit");
try {
  await untilServing(gateway);
  const signInLink = execFileSync("java", ["-jar", jar, "demo"], { env, encoding: "utf8" }).trim().split("\n").at(-1);
  await withPage((page) => takePictures(page, signInLink));
} finally {
  gateway.kill();
  await ended;
  rmSync(home, { recursive: true });
}

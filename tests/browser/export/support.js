// Exports a game, and opens the file from disk in Chromium. `ludc` must have been built with `--features export`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { LUDC, gameFile, openTab } from "../support.js";

/** The path of the exported file. With no `contents` it is a playground. `beside` has more files, by their names. */
export function exported(test, contents, { more = [], beside = {} } = {}) {
  const file = gameFile(test, contents ?? "");
  for (const [name, text] of Object.entries(beside)) writeFileSync(join(dirname(file), name), text);
  const output = join(dirname(file), "game.html");
  execFileSync(LUDC, ["export", ...(contents ? [file] : []), "-o", output, ...more]);
  return output;
}

/** A tab in a new profile. The test fails if it makes a request, breaks its policy or throws. */
export async function open(test, browser, path, { before } = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 800 }, offline: true });
  const [address, faults] = [pathToFileURL(path).href, []];
  context.on("request", (request) => request.url().startsWith(address) || request.url().startsWith("blob:") || faults.push(request.url()));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (thrown) => faults.push(thrown.error().message));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (before) await context.addInitScript(before);
  return openTab(context, address);
}

export async function setSeconds(page, seconds) {
  await page.fill("#seconds", String(seconds));
  await page.locator("#seconds").blur();
}

// Starts `ludc serve` on a copy of a game, and opens its page in Chromium.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

export const LUDC = process.env.LUDC ?? "target/release/ludc";
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export const example = (name) => readFileSync(`examples/${name}.lud`, "utf8");

export function launch() {
  const places = process.env.PATH.split(delimiter).flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")]);
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  if (!executablePath) throw new Error("there is no chromium on the PATH; install it or set CHROMIUM");
  return chromium.launch({ executablePath, args: QUIET, chromiumSandbox: process.getuid?.() !== 0 });
}

/** A `Game.lud` in a folder of its own, which is removed when the test ends. */
export function gameFile(test, contents) {
  const folder = mkdtempSync(join(tmpdir(), "ludc-"));
  test.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "Game.lud");
  writeFileSync(file, contents);
  return file;
}

/** So many that a search ends only if it is cancelled. */
export const ENDLESS = 1e15;

/** A server, which is stopped when the test ends. `input` is its standard input. */
export async function start(test, file, { port = 0, iterations = 30, input = "", more = [] } = {}) {
  const flags = ["--port", String(port), "--iterations", String(iterations), "--learn", "0"];
  const child = spawn(LUDC, ["serve", file, ...flags, ...more], { stdio: ["pipe", "pipe", "inherit"] });
  child.stdin.end(input);
  const ended = once(child, "exit");
  const stop = () => (child.kill(), ended);
  test.after(stop);
  const [greeting] = await once(child.stdout, "data");
  const address = String(greeting).match(/http\S+/)[0];
  const ask = async (action) => {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(action) };
    return (await fetch(`${address}session`, request)).json();
  };
  return { address, port: new URL(address).port, pid: child.pid, stop, ask };
}

export async function openTab(context, address) {
  const page = await context.newPage();
  await page.goto(address);
  await page.locator(".site").first().waitFor({ state: "attached" });
  return page;
}

/** A file, its server and a tab in a new profile. Everything is taken down when the test ends. */
export async function serve(test, browser, contents, options) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 800 }, ...options?.device });
  test.after(() => context.close());
  const file = gameFile(test, contents);
  const server = await start(test, file, options);
  return { page: await openTab(context, server.address), context, file, server, address: server.address };
}

/** Waits until something that the page gives no sign of has come about. */
export async function until(isSo) {
  for (let tries = 0; !(await isSo()); tries++) {
    if (tries === 1000) throw new Error(`this never came about: ${isSo}`);
    await setTimeout(30);
  }
}

export const site = (page, name) => page.locator(`.site[data-name="${name}"]`);
export const history = (page) => page.locator("#history .played .words").allTextContents();

/** Waits until exactly so many moves lead to the position. */
export function plies(page, count) {
  return page.waitForFunction((count) => globalThis.document.querySelectorAll("#history .played").length === count, count);
}

/** Clicks sites, or else buttons, each of which makes one move. */
export async function play(page, ...names) {
  for (const name of names) {
    const played = (await history(page)).length;
    await (/^[A-Z]\d+$/.test(name) ? site(page, name) : page.locator("#choices").getByRole("button", { name })).click();
    await page.locator("#history .played").nth(played).waitFor({ state: "attached" });
  }
}

/** Clicks the first site that it can, until somebody has won. */
export async function playToEnd(page) {
  const result = page.locator("#standing", { hasText: "wins" });
  for (;;) {
    await page.locator(".site.target").or(result).first().waitFor();
    if (await result.count()) break;
    const played = (await history(page)).length;
    await page.locator(".site.target").first().click();
    await page.locator("#history .played").nth(played).waitFor({ state: "attached" });
  }
}

export const says = (page, words) => page.locator("#status", { hasText: words }).waitFor();

export async function seatPeople(page) {
  for (const menu of await page.getByLabel("Who plays").all()) await menu.selectOption("person");
  await page.waitForResponse(/session/);
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFileSync(await download.path(), "utf8");
}

export function upload(page, text) {
  return page.setInputFiles("#upload", { name: "saved", mimeType: "text/plain", buffer: Buffer.from(text) });
}

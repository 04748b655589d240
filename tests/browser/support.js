// Starts `ludc serve` on a copy of a game, and opens its page in Chromium.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const LUDC = process.env.LUDC ?? "target/release/ludc";
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export const example = (name) => readFileSync(`examples/${name}.lud`, "utf8");

export function launch() {
  const places = process.env.PATH.split(delimiter).flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")]);
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  if (!executablePath) throw new Error("there is no chromium on the PATH; install it or set CHROMIUM");
  return chromium.launch({ executablePath, args: QUIET, chromiumSandbox: process.getuid?.() !== 0 });
}

/** Everything is taken down when the test ends. */
export async function serve(test, browser, text, ...flags) {
  const folder = mkdtempSync(join(tmpdir(), "ludc-"));
  const file = join(folder, "Game.lud");
  writeFileSync(file, text);
  const server = spawn(LUDC, ["serve", file, "--port", "0", "--iterations", "30", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
  test.after(async () => {
    await page.close();
    server.kill();
    rmSync(folder, { recursive: true });
  });
  const [greeting] = await once(server.stdout, "data");
  const address = String(greeting).match(/http\S+/)[0];
  await page.goto(address);
  await page.locator(".site").first().waitFor({ state: "attached" });
  return { page, file, address };
}

export const site = (page, name) => page.locator(`.site[data-name="${name}"]`);
export const history = (page) => page.locator("#history li").allTextContents();

/** Waits until the list of moves is exactly so long. */
export async function plies(page, count) {
  await page.locator(`#history${count ? `:has(li:nth-child(${count}):last-child)` : ":empty"}`).waitFor({ state: "attached" });
}

export async function seatPeople(page) {
  for (const menu of await page.getByLabel("Who plays").all()) await menu.selectOption("person");
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFileSync(await download.path(), "utf8");
}

export function upload(page, text) {
  return page.setInputFiles("#upload", { name: "saved", mimeType: "text/plain", buffer: Buffer.from(text) });
}

// Prints an exported file's size, how long it takes to open, and how long the computer's first move takes.
// Usage: node tests/browser/export/measure.js game.html
import { statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { launch } from "../support.js";

const OPENS = 5;
/** A browser goes on starting for a while, and a person's has long finished. */
const SETTLING_MILLISECONDS = 4000;
const [path] = process.argv.slice(2);

/** Runs in the page, and gives its clock when something that fits first appears. */
const arrival = (selector) => globalThis.document.querySelector(selector) && performance.now();

/** The milliseconds of processor time that each of the browser's renderers has used, by its id. */
async function work(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  return new Map(processInfo.filter(({ type }) => type === "renderer").map(({ id, cpuTime }) => [id, 1e3 * cpuTime]));
}

/** A new browser each time, so that it has compiled and learnt nothing. */
async function measure() {
  const browser = await launch();
  const page = await browser.newPage();
  const when = async (selector) => (await page.waitForFunction(arrival, selector)).jsonValue();
  await setTimeout(SETTLING_MILLISECONDS);
  const before = await work(browser);
  await page.goto(pathToFileURL(path).href, { waitUntil: "commit" });
  const opened = await when(".site");
  const worked = Math.max(...[...(await work(browser))].map(([id, time]) => time - (before.get(id) ?? 0)));
  await page.getByLabel("Who plays").first().selectOption("auto");
  const asked = await when("body");
  const moved = await when("#history .played");
  await browser.close();
  return { "to open": opened, "of the tab's processor time to open": worked, "to the computer's first move": moved - asked };
}

const runs = [];
while (runs.length < OPENS) runs.push(await measure());
console.log(`${(statSync(path).size / 1e6).toFixed(2)} MB`);
for (const name of Object.keys(runs[0])) {
  const seconds = runs.map((run) => run[name] / 1e3).sort((a, b) => a - b).map((time) => time.toFixed(2));
  console.log(`${seconds[OPENS >> 1]} s ${name} (median of ${OPENS}, from ${seconds[0]} to ${seconds.at(-1)})`);
}

// Prints an exported file's size, how long it takes to open, and how long the computer's first move takes.
// Usage: node tests/browser/export/measure.js game.html
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launch } from "../support.js";

const OPENS = 9;
const [path] = process.argv.slice(2);

/** Runs in the page, and gives its clock when something that fits first appears. */
const arrival = (selector) => globalThis.document.querySelector(selector) && performance.now();

/** A new browser each time, so that it has compiled and learnt nothing. */
async function measure() {
  const browser = await launch();
  const page = await browser.newPage();
  const when = async (selector) => (await page.waitForFunction(arrival, selector)).jsonValue();
  await page.goto(pathToFileURL(path).href, { waitUntil: "commit" });
  const opened = await when(".site");
  await page.getByLabel("Who plays").first().selectOption("auto");
  const asked = await when("body");
  const moved = await when("#history .played");
  await browser.close();
  return { "to open": opened, "to the computer's first move": moved - asked };
}

const runs = [];
while (runs.length < OPENS) runs.push(await measure());
console.log(`${(statSync(path).size / 1e6).toFixed(2)} MB`);
for (const name of Object.keys(runs[0])) {
  const seconds = runs.map((run) => run[name] / 1e3).sort((a, b) => a - b).map((time) => time.toFixed(2));
  console.log(`${seconds[OPENS >> 1]} s ${name} (median of ${OPENS}, from ${seconds[0]} to ${seconds.at(-1)})`);
}

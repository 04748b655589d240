import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { downloaded, example, history, launch, play, playToEnd, plies, says, site, until } from "../support.js";
import { exported, open, setSeconds } from "./support.js";

const browser = await launch();
after(() => browser.close());

const LARGER = example("TicTacToe").replace("(square 3)", "(square 5)");
const seatPerson = (page) => page.getByLabel("Who plays").last().selectOption("person");

test("Catchup is under 6 MB, and is played to the end against the computer", async (t) => {
  const path = exported(t, example("Catchup"));
  assert.ok(statSync(path).size < 6e6);
  const page = await open(t, browser, path);
  await setSeconds(page, 0.05);
  await playToEnd(page);
  assert.equal(await page.locator(".site.full").count(), 61);
  assert.equal(JSON.parse(await downloaded(page, "#save")).moves.length, (await history(page)).length);
});

test("the game reloads after an edit, and both outlast the tab until they are reset", async (t) => {
  const page = await open(t, browser, exported(t, example("Catchup"), { more: ["--option", "Board Size/4"] }));
  assert.equal(await page.locator(".site").count(), 37);
  await seatPerson(page);
  await play(page, "D4");
  const renamed = example("Catchup").replace('(game "Catchup"', '(game "Ketchup"');
  await page.fill("#text", renamed);
  await page.locator("#name", { hasText: "Ketchup" }).waitFor();
  await plies(page, 1);

  const broken = renamed.replace("Empty", "Emtpy");
  await page.fill("#text", broken);
  await page.locator("#problems .error", { hasText: "did you mean `Empty`" }).waitFor();
  await page.reload();
  await page.locator("#problems .error").waitFor();
  assert.equal(await page.inputValue("#text"), broken);
  assert.equal(await page.textContent("#name"), "Ketchup");
  await play(page, "C3");
  assert.equal((await history(page)).length, 2);

  page.once("dialog", (dialog) => dialog.accept());
  await page.click("#reset");
  await page.locator("#name", { hasText: "Catchup" }).waitFor();
  assert.equal(await page.inputValue("#text"), example("Catchup"));
  await plies(page, 0);
});

test("markup stays text, also in the file that is saved and the page that is passed on", async (t) => {
  const markup = "</script><!--<script></style><img src=x></body>$&";
  const named = (name) => `(game "${name}"${example("TicTacToe").match(/\(game "[^"]*"([^]*)\(metadata/)[1]}(metadata (info {(rules "${name}")}))`;
  const path = exported(t, named(markup));
  const isShownAsText = async (page, name) => {
    await page.locator("#name", { hasText: name }).waitFor();
    assert.equal(await page.textContent("#rules"), name);
    assert.equal(await page.inputValue("#text"), named(name));
    assert.equal(await page.locator("img, body script:not([type='application/json'])").count(), 0);
  };
  const page = await open(t, browser, path);
  await isShownAsText(page, markup);
  assert.equal(await downloaded(page, "#write"), named(markup));

  await page.fill("#text", named(`${markup} 2`));
  await isShownAsText(page, `${markup} 2`);
  assert.equal(await downloaded(page, "#write"), named(`${markup} 2`));
  const copy = join(dirname(path), "copy.html");
  writeFileSync(copy, await downloaded(page, "#pass-on"));
  const friends = await open(t, browser, copy);
  await isShownAsText(friends, `${markup} 2`);
  assert.equal(await friends.locator("#pass-on").count(), 1);
});

test("the playground opens every example, and each keeps its own game", async (t) => {
  const page = await open(t, browser, exported(t, null));
  assert.equal(await page.textContent("#name"), "Catchup");
  await seatPerson(page);
  await play(page, "E5");
  const [first, ...others] = await page.locator("#example option").allTextContents();
  for (const name of [...others, first]) {
    await page.selectOption("#example", name);
    await page.locator("#file", { hasText: `${name}.lud` }).waitFor();
    await page.locator(".site").first().waitFor({ state: "attached" });
    assert.equal(await page.inputValue("#text"), example(name));
  }
  await plies(page, 1);
});

test("a rulesheet is played against the computer", async (t) => {
  const page = await open(t, browser, exported(t, readFileSync("examples/rulesheets/noughts.hrf", "utf8")));
  await page.locator(".site.target").first().click();
  await plies(page, 2);
});

test("a match takes its games along, and has them after a save and an edit", async (t) => {
  const series = '(match "Series" (players 2) (games {(subgame "Tic-Tac-Toe")}) (end (if (>= (matchScore P1) 3) (result P1 Win))))';
  const page = await open(t, browser, exported(t, series, { beside: { "Part.lud": example("TicTacToe") } }));
  await page.getByLabel("Who plays").last().selectOption("random");
  await downloaded(page, "#write");
  await page.fill("#text", series.replace("Series", "Rubber"));
  await page.locator("#name", { hasText: "Rubber" }).waitFor();
  await site(page, "B2").click();
  await plies(page, 2);
});

test("the editor explains and completes, and says that it cannot analyse", async (t) => {
  const page = await open(t, browser, exported(t, example("TicTacToe")));
  await seatPerson(page);
  await play(page, "B2");
  await page.click("#explain");
  await site(page, "B2").click();
  await page.locator("#verdict", { hasText: "B2" }).waitFor();
  await page.fill("#text", example("TicTacToe").replace(/Empty[^]*/, ""));
  await page.press("#text", "Control+Space");
  await page.locator("#completions", { hasText: "Empty" }).waitFor();
  await page.click("#analysis-tab");
  assert.match(await page.textContent("#analysis-about"), /cannot run in an exported file/);
  assert.ok(await page.isDisabled("#analyse"));
});

test("Go has its own player, which also marks dead stones", async (t) => {
  const page = await open(t, browser, exported(t, example("Go")));
  await setSeconds(page, 0.05);
  await play(page, "E5");
  await plies(page, 2);
  await seatPerson(page);
  await play(page, "Pass", "Pass");
  await says(page, "mark it dead");
});

test("the page answers during a search, which is cancelled when it is not wanted", async (t) => {
  const page = await open(t, browser, exported(t, example("Catchup")));
  await page.getByLabel("Who plays").last().selectOption("mcts");
  await setSeconds(page, 60);
  await play(page, "E5");
  await until(() => page.workers().length === 2);
  await page.click("#undo");
  await plies(page, 0);
  await until(() => page.workers().length === 1);
  await setSeconds(page, 0.05);
  await play(page, "D4");
  await page.locator("#history .played").nth(1).waitFor({ state: "attached" });
});

test("it plays where storage is blocked", async (t) => {
  const before = () => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(globalThis, name, { get: () => { throw new Error("blocked"); } });
    }
  };
  const page = await open(t, browser, exported(t, example("TicTacToe")), { before });
  await page.fill("#text", LARGER);
  await play(page, "E5");
  await plies(page, 2);
});

test("a worker that fails says so, and loses neither the text nor the game", async (t) => {
  const page = await open(t, browser, exported(t, example("TicTacToe")));
  await page.getByLabel("Who plays").last().selectOption("random");
  await play(page, "B2");
  await plies(page, 2);

  // An order that makes no sense is the one panic that can be had at will.
  const [desk, searcher] = page.workers();
  await searcher.evaluate("{ const obey = onmessage; onmessage = () => obey({ data: {} }); }");
  await page.click("#hint");
  await page.locator("#notice", { hasText: /computer player failed \(the page sends only orders/ }).waitFor();

  // This overflows the stack once an edit has been answered, which is when it is compiled.
  await desk.evaluate(`{
    const [post, overflow] = [postMessage, () => 1 + overflow()];
    postMessage = (report) => (post(report), report.body?.includes('"isCompiling":true') && overflow());
  }`);
  await page.fill("#text", LARGER);
  await page.locator("#problems .error", { hasText: /ludc failed on this game: .*stack/ }).waitFor();
  assert.match(await page.textContent("#notice"), /It has started again/);
  assert.equal(await page.inputValue("#text"), LARGER);
  await plies(page, 2);

  await page.fill("#text", `${LARGER}\n`);
  await site(page, "E5").click();
  await plies(page, 4);
});

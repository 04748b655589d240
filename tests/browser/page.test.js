import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { after, test } from "node:test";
import { downloaded, example, history, launch, playToEnd, plies, says, seatPeople, serve, site, upload } from "./support.js";

const browser = await launch();
after(() => browser.close());

test("Catchup is played to the end against the computer, saved and loaded", async (t) => {
  const { page } = await serve(t, browser, example("Catchup"));
  await playToEnd(page);
  assert.equal(await page.locator(".site.full").count(), 61);

  const moves = await history(page);
  const saved = await downloaded(page, "#save");
  await page.click("#restart");
  await plies(page, 0);
  await upload(page, saved);
  await says(page, "wins");
  assert.deepEqual(await history(page), moves);
});

test("loading another game's save says whose it is", async (t) => {
  const { page } = await serve(t, browser, example("TicTacToe"));
  const savedWith = (moves) => JSON.stringify({ format: "ludc game", version: 1, game: "Gomoku", seed: "0", moves });
  await upload(page, savedWith(["B2", "H8"]));
  await page.locator("#notice", { hasText: /"Gomoku".*does not fit/ }).waitFor();
  assert.deepEqual(await history(page), []);

  // It may be a renamed variant, so moves that fit are played. The computer's answer must not clear the warning.
  await upload(page, savedWith(["B2"]));
  await page.getByRole("button", { name: "Let the computer play on" }).click();
  await plies(page, 2);
  assert.match(await page.textContent("#notice"), /saved from "Gomoku", not from "Tic-Tac-Toe"/);
});

test("the source is broken in the page and repaired on disk, and the game goes on", async (t) => {
  const { page, file } = await serve(t, browser, example("TicTacToe"));
  await site(page, "B2").click();
  await plies(page, 2);
  const broken = example("TicTacToe").replace("Empty", "Emtpy");
  await page.fill("#text", broken);
  assert.match(await page.locator("#problems .error").textContent(), /did you mean `Empty`/);
  const line = broken.split("\n").findIndex((text) => text.includes("Emtpy")) + 1;
  assert.equal(await page.locator("#gutter .error").textContent(), String(line));
  assert.equal(readFileSync(file, "utf8"), example("TicTacToe"));
  await page.click("#write");
  await page.locator("#write:disabled").waitFor();
  assert.equal(readFileSync(file, "utf8"), broken);

  writeFileSync(file, example("TicTacToe").replace("(square 3)", "(square 5)"));
  await site(page, "E5").waitFor();
  assert.equal(await page.locator("#problems .error").count(), 0);
  assert.equal((await history(page)).length, 2);
});

test("pieces move by dragging and by keyboard, at a phone's width", async (t) => {
  const { page } = await serve(t, browser, example("Lancers"));
  await page.setViewportSize({ width: 375, height: 700 });
  await seatPeople(page);
  const [from, to] = (await page.locator("#legal option").first().getAttribute("value")).split("-");
  await site(page, from).dragTo(site(page, to));
  await plies(page, 1);
  assert.deepEqual(await history(page), [`Lancer ${from} to ${to}`]);
  await page.locator(".site.start").first().press("Enter");
  await page.locator(".site.target").first().press("Enter");
  await plies(page, 2);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 375);
});

test("markup in a game's name and rules stays text", async (t) => {
  const markup = "<img src=x><script>1</script>";
  const text = example("TicTacToe").replace(/\(game "[^"]*"/, `(game "${markup}"`).replace(/\(metadata[^]*/, "");
  const { page } = await serve(t, browser, `${text}\n(metadata (info {(rules "${markup}")}))`);
  assert.equal(await page.textContent("#name"), markup);
  assert.equal(await page.textContent("#rules"), markup);
  assert.equal(await page.locator("body img, body script").count(), 0);
});

test("a request with another site's Host or Origin is turned away", async (t) => {
  const { address } = await serve(t, browser, example("TicTacToe"));
  const status = (headers) => new Promise((done) => request(address, { headers }, (reply) => done(reply.resume().statusCode)).end());
  assert.equal(await status({}), 200);
  assert.equal(await status({ Host: "elsewhere.invalid" }), 403);
  assert.equal(await status({ Origin: "http://elsewhere.invalid" }), 403);
});

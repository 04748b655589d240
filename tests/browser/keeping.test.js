// Each way in which a game could be lost by one click.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { downloaded, example, history, launch, play, plies, says, seatPeople, serve, site, upload } from "./support.js";

const browser = await launch();
after(() => browser.close());

const GAME = example("TicTacToe");
const kinds = (page) => page.getByLabel("Who plays").evaluateAll((menus) => menus.map((menu) => menu.value));

async function begun(t, text, ...moves) {
  const { page } = await serve(t, browser, text);
  await seatPeople(page);
  await play(page, ...moves);
  return page;
}

test("stepping back and on keeps every line, also through a save", async (t) => {
  const page = await begun(t, GAME, "A1", "B2", "C3");
  const first = await history(page);
  await page.keyboard.press("ArrowLeft");
  await page.click("#back");
  await plies(page, 1);
  assert.equal(await page.locator(".site.full").count(), 1);
  await page.click("#on");
  await plies(page, 2);
  await page.click("#back");
  await plies(page, 1);
  await play(page, "C1");

  const saved = await downloaded(page, "#save");
  const { page: later } = await serve(t, browser, GAME);
  await upload(later, saved);
  await later.getByRole("button", { name: "or: Disc on B2" }).click();
  await later.locator("#history .ahead").waitFor();
  await later.click("#latest");
  await plies(later, 3);
  assert.deepEqual(await history(later), first);
});

test("the computer waits while its own moves are looked through", async (t) => {
  const { page } = await serve(t, browser, GAME);
  await play(page, "B2");
  await plies(page, 2);
  await page.click("#back");
  await says(page, "is to move");
  await page.getByRole("button", { name: "Let the computer play on" }).click();
  await plies(page, 2);
});

test("a saved game remembers who is a person", async (t) => {
  const page = await begun(t, GAME, "B2");
  await page.getByLabel("Name").last().fill("Grace");
  const saved = await downloaded(page, "#save");
  const { page: later } = await serve(t, browser, GAME);
  assert.deepEqual(await kinds(later), ["person", "auto"]);
  await upload(later, saved);
  await says(later, "Grace to place");
  assert.deepEqual(await kinds(later), ["person", "person"]);
  assert.equal((await history(later)).length, 1);
});

test("New game and a change of option put the game aside", async (t) => {
  const page = await begun(t, example("Catchup"), "E5", "A1");
  await page.getByLabel("Board Size").selectOption("Board Size/3");
  await plies(page, 0);
  await play(page, "C3");
  await page.click("#restart");
  await plies(page, 0);
  await page.getByRole("button", { name: "a game of 2 moves" }).click();
  await plies(page, 2);
  assert.equal(await page.locator(".site").count(), 61);
  await page.getByRole("button", { name: "a game of 1 move, Board Size 3" }).click();
  await plies(page, 1);
  assert.deepEqual(await history(page), ["Stone on C3"]);
});

test("a passing edit loses no move, even if somebody moves meanwhile", async (t) => {
  const page = await begun(t, GAME, "A1", "C3", "B2");
  await page.fill("#text", GAME.replace("(square 3)", "(square 2)"));
  await says(page, "does not fit the edited rules");
  await play(page, "B1");
  await page.fill("#text", GAME);
  await site(page, "C3").waitFor();
  await page.getByRole("button", { name: "or: Disc on C3" }).click();
  await page.locator("#history .ahead", { hasText: "Cross on B2" }).waitFor();
});

test("while the text has errors, the last good game takes New game and options", async (t) => {
  const page = await begun(t, example("Catchup"), "E5");
  await page.fill("#text", example("Catchup").replace("Empty", "Emtpy"));
  await page.locator("#problems .error").waitFor();
  await page.click("#restart");
  await plies(page, 0);
  await page.getByLabel("Board Size").selectOption("Board Size/3");
  await site(page, "I9").waitFor({ state: "detached" });
  assert.equal(await page.locator(".site").count(), 19);
  assert.equal(await page.locator("#problems .error").count(), 1);
});

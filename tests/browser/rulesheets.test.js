// A rulesheet is played on its board.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { downloaded, history, launch, play, plies, seatPeople, serve, site } from "./support.js";

const browser = await launch();
after(() => browser.close());

/** One piece moves along a row, another is dropped by a number, and the second player can only wait. */
const ERRANDS = `role(red) role(blue)
init(control(red)) init(cell(1,1,red))
legal(walk(1,1,3,1)) :- control(red) & cell(1,1,red)
legal(drop(7)) :- control(red)
legal(give_up) :- control(red)
legal(noop) :- control(blue)
walk(A,B,C,D) :: ~cell(A,B,red) & cell(C,D,red) & ~control(red) & control(blue)
drop(7) :: cell(2,2,red)
give_up :: over
noop :: ~control(blue) & control(red)
goal(red,100) :- cell(2,2,red)
terminal :- over`;

test("a click marks a cell, and the move is saved as the sheet writes it", async (t) => {
  const { page } = await serve(t, browser, readFileSync("examples/rulesheets/noughts.hrf", "utf8"));
  await seatPeople(page);
  assert.equal(await page.locator("#choices button").count(), 0);
  await play(page, "A2");
  assert.deepEqual(await history(page), ["Mark A2"]);
  assert.equal(await page.locator(".site.last").getAttribute("data-name"), "A2");
  assert.deepEqual(JSON.parse(await downloaded(page, "#save")).moves, ["mark(1,2)"]);
});

test("sites come from an action's arguments or from what it changes, and a lone noop needs no click", async (t) => {
  const { page } = await serve(t, browser, ERRANDS);
  await seatPeople(page);
  assert.deepEqual(await page.locator("#choices button").allTextContents(), ["Give up"]);
  await site(page, "A1").click();
  await site(page, "C1").click();
  await plies(page, 2);
  await play(page, "B2");
  assert.deepEqual(await history(page), ["Walk A1 to C1", "Pass", "Drop 7"]);
});

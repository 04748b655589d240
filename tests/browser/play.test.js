// What somebody who is learning a game is told and shown.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { example, history, launch, play, plies, says, seatPeople, serve, site } from "./support.js";

const browser = await launch();
after(() => browser.close());

const PHONE = { device: { viewport: { width: 375, height: 600 }, hasTouch: true, isMobile: true } };
const names = (sites) => sites.evaluateAll((all) => all.map((group) => group.dataset.name).sort());

async function betweenPeople(t, text, options) {
  const { page } = await serve(t, browser, text, options);
  await seatPeople(page);
  return page;
}

const TWO_DICE = `(game "Race" (players 2)
  (equipment {(board (rectangle 2 26)) (dice d:6 num:2) (piece "Disc" Each)})
  (rules
    (start {(place "Disc1" 0) (place "Disc2" 26)})
    (play (do (if (not (is Prev Mover)) (roll))
      next:(forEach Die if:(< 0 (pips)) (forEach Site (sites Occupied by:Mover container:0) (move (from (site)) (to (+ (site) (pips))))))
      (then (if (not (all DiceUsed)) (moveAgain)))))
    (end (if (= 99 (count Moves)) (result Mover Win)))))`;

test("the dice that are shown are those that decide the legal moves, and a used one is marked", async (t) => {
  const page = await betweenPeople(t, TWO_DICE);
  const columns = [0, 0];
  for (let ply = 0; ply < 6; ply++) {
    const row = Math.floor(ply / 2) % 2;
    const unused = await page.locator(".die:not(.used)").evaluateAll((dice) => dice.map((die) => Number(die.dataset.pips)));
    assert.equal(unused.length, 2 - (ply % 2));
    const goals = unused.map((pips) => `${String.fromCharCode(65 + columns[row] + pips)}${row + 1}`);
    assert.deepEqual(await names(page.locator(".site.target")), [...new Set(goals)].sort());
    await play(page, goals[0]);
    columns[row] += unused[0];
  }
});

test("Catchup says how many stones are left to place, and shows the groups", async (t) => {
  const page = await betweenPeople(t, example("Catchup"));
  assert.match(await page.textContent("#rules"), /^Take turns to place stones/);
  await says(page, "White to place a stone");
  await play(page, "E5");
  await says(page, "Black to place up to two stones");
  await play(page, "A1");
  await says(page, "Black may place one more stone, or pass");
  await play(page, "B1", "E6");
  await says(page, "White may place two more stones, or pass");
  assert.deepEqual(await page.locator(".player dd").allTextContents(), ["2", "2"]);
  assert.deepEqual(await names(page.locator(".site.last")), ["A1", "B1", "E6"]);
  assert.deepEqual(await history(page), ["Stone on E5", "Stone on A1", "Stone on B1", "Stone on E6"]);
  assert.equal(await page.getByLabel("Rank", { exact: true }).first().isVisible(), false);
});

test("the end says who won, by name, and by which rule", async (t) => {
  const page = await betweenPeople(t, example("TicTacToe"));
  await page.getByLabel("Name").first().fill("Ada");
  await play(page, "A1", "B1", "A2", "B2", "A3");
  await says(page, "Ada wins");
  assert.equal(await page.textContent("#why"), "3 in a row");
  assert.match(await page.textContent("#by-rule"), /line \d+.*Mover Win/);
});

test("a scroll, a right click and the second half of a double click make no move", async (t) => {
  const page = await betweenPeople(t, example("Go"), PHONE);
  const { x, y, width, height } = await site(page, "E3").boundingBox();
  const input = await page.context().newCDPSession(page);
  const touch = (type, rise) => input.send("Input.dispatchTouchEvent", { type, touchPoints: rise === undefined ? [] : [{ x: x + width / 2, y: y + height / 2 - rise }] });
  await touch("touchStart", 0);
  for (let rise = 20; rise <= 120; rise += 20) await touch("touchMove", rise);
  await touch("touchEnd");
  await page.waitForFunction(() => globalThis.scrollY > 0);
  await site(page, "E5").click({ button: "right" });
  await page.getByRole("button", { name: "Pass" }).dblclick({ delay: 150 });
  await site(page, "C3").tap();
  await page.locator(".words", { hasText: "C3" }).waitFor();
  assert.deepEqual(await history(page), ["Pass", "Stone on C3"]);
});

const ELLS = `(game "Ells" (players 2)
  (equipment {(board (square 5)) (tile "Ell" Each {F R F} numSides:4) (hand Each)})
  (rules
    (start {(place "Ell1" (handSite P1) count:4) (place "Ell2" (handSite P2) count:4)})
    (play (move (from (sites Occupied by:Mover container:"Hand")) (to (sites Empty))))
    (end (if (no Moves Next) (result Mover Win)))))`;

test("a large piece is shown as it will lie, is turned, and then lies so", async (t) => {
  const page = await betweenPeople(t, ELLS);
  const covered = () => names(page.locator(".site.covered"));
  await page.locator("#turn-piece").waitFor();
  await site(page, "C3").hover();
  const first = await covered();
  await page.keyboard.press("r");
  const turned = await covered();
  assert.ok([first, turned].every((cells) => cells.length === 3 && cells.includes("C3")));
  assert.notDeepEqual(turned, first);
  await play(page, "C3");
  await page.locator("#turn-piece").waitFor();
  const free = await names(page.locator(".site.open"));
  assert.deepEqual(turned.filter((cell) => free.includes(cell)), []);
  assert.equal(free.filter((name) => !name.startsWith("Hand")).length, 22);
});

test("a finger's first touch only shows a large piece", async (t) => {
  const page = await betweenPeople(t, ELLS, PHONE);
  await page.locator("#turn-piece").waitFor();
  await site(page, "B2").tap();
  await page.locator('.site.covered[data-name="B2"]').waitFor();
  assert.deepEqual(await history(page), []);
  await page.getByRole("button", { name: "Place it" }).tap();
  await plies(page, 1);
});

const CHESSLET = `(game "Chesslet" (players {(player N) (player S)})
  (equipment {(board (square 4))
    (piece "King" Each (move Step (to if:(is Empty (to)))))
    (piece "Pawn" Each (move Step Forward (to if:(is Empty (to))) (then (if (is In (last To) (sites Top)) (moveAgain)))))
    (piece "Rook" Each (move Slide Orthogonal (to if:(is Enemy (who at:(to))) (apply (remove (to))))))
    (piece "Knight" Each)})
  (rules
    (start {(place "King1" coord:"A1") (place "Pawn1" coord:"A3") (place "King2" coord:"D4")})
    (play (if (is Prev Mover)
      (move Promote (last To) (piece {"Rook" "Knight"}) Mover (then (note "Crowned")))
      (do (forEach Piece) ifAfterwards:(not (is Threatened (id "King" Mover))))))
    (end (if (no Moves Next) (result Mover Win)))))`;

test("promotion asks, and check and notes are shown", async (t) => {
  const page = await betweenPeople(t, CHESSLET);
  await site(page, "A3").click();
  await play(page, "A4");
  assert.deepEqual((await page.locator("#choices.asking button").allTextContents()).sort(), ["Promote to knight on A4", "Promote to rook on A4"]);
  await play(page, "rook");
  await says(page, "Check! Crowned");
  assert.deepEqual(await names(page.locator(".site.check")), ["D4"]);
});

const SPIES = `(game "Spies" (players 2)
  (equipment {(board (square 3)) (hand Each) (piece "Assassin" Each)})
  (rules
    (start {(place "Assassin1" (handSite P1) count:3) (place "Assassin2" (handSite P2) count:3)})
    (play (or (move Pass)
      (move (from (handSite Mover)) (to (sites Empty))
        (then (if (is In (last To) (sites Top)) (set Hidden at:(last To) to:Next))))))
    (end (if (is Full) (result Mover Win)))))`;

test("two people hand the screen over, and see only each other's public moves", async (t) => {
  const page = await betweenPeople(t, SPIES);
  const takeOver = async (name) => {
    await says(page, `Hand the screen to ${name}`);
    assert.equal(await site(page, "A3").locator(".piece > *").count(), 0);
    assert.equal(await page.locator(".site.target").count(), 0);
    await page.getByRole("button", { name: `I am ${name}` }).click();
    await says(page, `${name} may place`);
  };
  await takeOver("White");
  // The hand holds one kind of piece, so it needs no click.
  await play(page, "A3");
  await takeOver("Black");
  assert.deepEqual(await history(page), ["A move from hand"]);
  assert.ok(!(await names(page.locator(".site.last"))).includes("A3"));
  await play(page, "B1");
  await takeOver("White");
  assert.deepEqual(await history(page), ["Assassin on A3", "Assassin on B1"]);
});

test("the computer's judgement names the winning move", async (t) => {
  const page = await betweenPeople(t, example("TicTacToe"), { iterations: 2000 });
  await play(page, "A1", "B1", "A2", "B2");
  await page.click("#appraise");
  assert.match(await page.locator("#appraisals li").first().textContent(), /^Cross on A3.* (9\d|100)%/);
  assert.deepEqual(await names(page.locator(".site.hinted")), ["A3"]);
});

test("with --play-only a visitor can play, but not edit", async (t) => {
  const { page, server } = await serve(t, browser, example("TicTacToe"), { more: ["--play-only"] });
  await play(page, "B2");
  assert.equal(await page.locator("#source").isVisible(), false);
  for (const action of ["edit", "write"]) assert.match((await server.ask({ do: action, text: "" })).error, /cannot be edited/);
  assert.equal((await server.ask({ do: "look" })).source.text, example("TicTacToe"));
});

test("the card that ends a trick is named, though it never lies on the table", async (t) => {
  const { page } = await serve(t, browser, example("Tricks"));
  for (const drawn of [1, 2]) {
    await site(page, "B1").click();
    await plies(page, drawn);
  }
  await site(page, "Hand1.1").click();
  await play(page, "A1");
  await says(page, /Player 2 played an? (jack|queen|king|ace)\./);
});

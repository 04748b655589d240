// The tools round the game's text: colour, problems, completion, hover, explanations and analysis.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { retokenise, tokenise } from "../../frontends/page/assets/tokens.js";
import { example, history, launch, play, seatPeople, serve, site, until } from "./support.js";

const browser = await launch();
after(() => browser.close());

/** Its first line makes offsets in bytes, in characters and in UTF-16 all differ. */
const GAME = `// Café 象 🎲\n${example("TicTacToe")}`;
const typed = (page) => page.inputValue("#text");
const painted = async (page, kind) => (await page.locator(`#paint .${kind}`).allTextContents()).join("");
const paints = (page, kind, text) => until(async () => (await painted(page, kind)) === text);
const verdict = (page, words) => page.locator("#verdict", { hasText: words }).waitFor();

async function caretAfter(page, words) {
  await page.focus("#text");
  const offset = (await typed(page)).indexOf(words) + words.length;
  await page.locator("#text").evaluate((area, offset) => area.setSelectionRange(offset, offset), offset);
}

async function pointAt(page, piece) {
  // The piece has no box if it is painted afresh just then.
  let box;
  await until(async () => (box = await piece.boundingBox()));
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
}

test("the text is coloured, and the bracket at the caret shows its partner", async (t) => {
  const { page } = await serve(t, browser, GAME);
  await until(async () => (await painted(page, "head")).startsWith("gameplayersequipment"));
  assert.match(await painted(page, "comment"), /^\/\/ Café 象 🎲/);
  await caretAfter(page, "P2)}");
  await paints(page, "paired", "{}");
  await page.keyboard.type("}");
  await paints(page, "unpaired", "(}");
});

test("after any edit, the tokens are those of reading the whole text again", () => {
  const SCRAPS = ['"', "(", ")", "//", "\n", "\\", ":", "a", "<", ">", "%", " ", ""];
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (const isRulesheet of [false, true]) {
    let [text, tokens] = [GAME, [...tokenise(GAME, isRulesheet)]];
    for (let edit = 0; edit < 3000; edit++) {
      const start = below(text.length + 1);
      const [end, scrap] = [Math.min(text.length, start + below(3)), SCRAPS[below(SCRAPS.length)]];
      text = text.slice(0, start) + scrap + text.slice(end);
      tokens = retokenise(tokens, text, isRulesheet, { start, end, growth: scrap.length - (end - start) });
      assert.deepEqual(tokens, [...tokenise(text, isRulesheet)]);
    }
  }
});

test("an error is underlined, its fix is one click, and undo takes that back", async (t) => {
  const broken = GAME.replace("Empty", "Emtpy");
  const { page } = await serve(t, browser, GAME);
  await page.fill("#text", broken);
  await paints(page, "error", "Emtpy");
  await page.locator("#problems .fix", { hasText: "Change to Empty" }).click();
  assert.equal(await typed(page), GAME);
  await paints(page, "error", "");
  await page.keyboard.press("Control+z");
  assert.equal(await typed(page), broken);
});

test("the lints of `ludc check` are shown, and stay on their words while the text is edited", async (t) => {
  const { page } = await serve(t, browser, `(define "Unused" 1)\n${GAME}`);
  await page.locator("#problems .warning").waitFor();
  await until(async () => (await painted(page, "warning")).includes("Unused"));
  const underlined = await painted(page, "warning");
  await caretAfter(page, "");
  await page.keyboard.insertText("// 🎲\n\n");
  await page.locator("#gutter .warning", { hasText: "3" }).waitFor();
  assert.equal(await painted(page, "warning"), underlined);
});

test("completion follows typing, by keyboard and by pointer", async (t) => {
  const { page } = await serve(t, browser, GAME);
  await page.fill("#text", GAME.replace("sites Empty", "sites "));
  await caretAfter(page, "(sites ");
  await page.keyboard.type("Emp");
  await page.locator("#completions [aria-selected=true]", { hasText: /^Empty/ }).waitFor();
  await page.keyboard.press("Enter");
  assert.equal(await typed(page), GAME);
  await page.keyboard.press("Control+z");
  assert.notEqual(await typed(page), GAME);

  await page.fill("#text", GAME.replace("Mover Win", "Mover "));
  await caretAfter(page, "(result Mover ");
  await page.keyboard.press("Control+Space");
  await page.getByRole("option", { name: "Win", exact: true }).click();
  assert.equal(await typed(page), GAME);

  await caretAfter(page, "(play ");
  await page.keyboard.type("(");
  await page.locator("#completion").waitFor();
  await page.keyboard.press("Enter");
  assert.match(await typed(page), /\(play \(\n/);
});

test("hover describes a ludeme, and shows an author's markup as text", async (t) => {
  const { page } = await serve(t, browser, `// <img src=x> [a](b)\n(define "Three" 3)\n${GAME.replace("Line 3", 'Line "Three"')}`);
  await pointAt(page, page.locator("#paint .head", { hasText: "square" }));
  await page.locator("#hover pre", { hasText: "(square" }).first().waitFor();
  await caretAfter(page, 'Line "Th');
  await page.keyboard.press("F1");
  await page.locator("#hover", { hasText: "<img src=x> [a](b)" }).waitFor();
  assert.equal(await page.locator("#hover :is(img, a)").count(), 0);
});

test("Enter and Tab indent, and Tab does not trap the keyboard", async (t) => {
  const { page } = await serve(t, browser, GAME);
  const hasFocus = async () => (await page.locator("#text:focus").count()) === 1;
  await caretAfter(page, "(rules");
  await page.keyboard.press("Tab");
  assert.ok(!(await hasFocus()));
  await caretAfter(page, "(rules");
  for (const key of ["Enter", "Tab", "Tab", "Shift+Tab"]) await page.keyboard.press(key);
  assert.equal(await typed(page), GAME.replace("(rules", `(rules\n${" ".repeat(12)}`));
  for (const key of ["Escape", "Tab"]) await page.keyboard.press(key);
  assert.ok(!(await hasFocus()));
});

test("only the lines in view of a long game are painted", async (t) => {
  const { page } = await serve(t, browser, `${GAME}${"// A long story.\n".repeat(5000)}// The end.`);
  await page.focus("#text");
  await page.keyboard.press("Control+End");
  await page.locator("#paint .comment", { hasText: "The end." }).waitFor();
  assert.ok((await page.locator("#paint > div").count()) < 100);
});

test("a click explains a move and lights its rules, but not in an edited text", async (t) => {
  const { page } = await serve(t, browser, GAME);
  await seatPeople(page);
  await play(page, "B2");
  await site(page, "B2").click();
  await verdict(page, "No move on B2 is legal");
  await paints(page, "ran", "(sites Empty)");

  await page.click("#explain");
  await site(page, "A1").click();
  await verdict(page, "Disc on A1 is legal");
  await until(async () => (await painted(page, "ran")).startsWith("(move Add (to (sites Empty)))(is Line 3)"));
  assert.equal((await history(page)).length, 1);

  await page.fill("#text", `(${GAME}`);
  await paints(page, "ran", "");
  await site(page, "A2").click();
  await verdict(page, "Disc on A2 is legal");
  assert.match(await page.textContent("#remarks"), /The text has changed since/);
  assert.equal(await painted(page, "ran"), "");
  await page.click("#explain");
  await play(page, "A1");
});

test("two clicks ask about a move from one site to another", async (t) => {
  const steps = `(game "Steps" (players 2) (equipment {(board (square 3)) (piece "Disc" Each (move Step (to if:(is Empty (to)))))})
    (rules (start {(place "Disc1" coord:"A1") (place "Disc2" coord:"B2")}) (play (forEach Piece)) (end (if (no Moves Next) (result Mover Win)))))`;
  const { page } = await serve(t, browser, steps);
  await page.click("#explain");
  await site(page, "A1").click();
  await verdict(page, "2 moves are legal");
  await site(page, "B2").click();
  await verdict(page, "No move from A1 to B2 is legal");
  await paints(page, "ran", "(is Empty (to))");
});

test("an analysis can be stopped, lets play go on, and knows when it is old", async (t) => {
  const { page } = await serve(t, browser, GAME);
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  await page.click("#analysis-tab");
  await page.selectOption("#analysis-seconds", "120");
  await page.click("#analyse");
  await play(page, "B2");
  await page.click("#stop-analysis");
  await page.selectOption("#analysis-seconds", "2");
  await page.click("#analyse");
  assert.match(await page.locator("#report .verdict").textContent(), /draw/i);
  assert.equal(await page.locator("#report .verdict").evaluate((it) => globalThis.getComputedStyle(it).fontWeight), "600");
  assert.equal(await page.textContent("#analysis-age"), "");
  await page.click("#text-tab");
  await page.fill("#text", `${GAME} `);
  assert.match(await page.textContent("#analysis-age"), /The text has changed/);
  assert.deepEqual(complaints, []);
});

test("a visitor who may only play has none of the tools", async (t) => {
  const { page, server } = await serve(t, browser, GAME, { more: ["--play-only"] });
  await page.click("#show-source");
  assert.ok((await page.isHidden("#explain")) && (await page.isHidden("#analysis-tab")));
  for (const name of ["review", "complete", "hover", "explain", "analyze"]) {
    assert.match((await server.ask({ do: name, text: GAME, offset: 0, site: 0, seconds: 1 })).error, /cannot be edited/);
  }
});

test("offsets and sites that do not exist, and endless nesting, are answered", async (t) => {
  const { server } = await serve(t, browser, GAME);
  for (const offset of [11, 1e9]) {
    assert.ok((await server.ask({ do: "complete", text: GAME, offset })).completions);
    assert.equal((await server.ask({ do: "hover", text: GAME, offset })).hover, null);
  }
  const deep = "(".repeat(100_000);
  for (const name of ["review", "complete", "hover"]) assert.ok(!(await server.ask({ do: name, text: deep, offset: 99_999, fixes: true })).error);
  for (const site of [-1, 9, 1e15]) assert.match((await server.ask({ do: "explain", site })).error, /no such site/);
});

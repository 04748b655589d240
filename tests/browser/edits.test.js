// Each way in which text typed into the page could be lost.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { ENDLESS, example, gameFile, history, launch, openTab, plies, serve, site, start, until } from "./support.js";

const browser = await launch();
after(() => browser.close());

const ORIGINAL = example("TicTacToe");
/** The board's size shows which text the server is playing. */
const sized = (side) => ORIGINAL.replace("(square 3)", `(square ${side})`);
const [MINE, THEIRS] = [sized(4), sized(5)];

const typed = (page) => page.inputValue("#text");
const onDisk = (file) => readFileSync(file, "utf8");
const boardOf = (page, side) => until(async () => (await page.locator(".site").count()) === side * side);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const saved = (page) => page.locator("#write:disabled").waitFor();

const asksTo = (request, action) => request.method() === "POST" && request.postDataJSON().do === action;
const answer = (page, action) => page.waitForResponse((reply) => asksTo(reply.request(), action));

/** Waits until the page has shown all that the server knows by now. A look may be under way, or be turned away. */
async function looked(page) {
  for (let looks = 0; looks < 4; looks++) await answer(page, "look");
}

/** From now on the page does not learn of changes, as between two of its looks. */
const stopLooking = (page) => page.route(/session/, (route) => (asksTo(route.request(), "look") ? null : route.continue()));

async function edited(t) {
  const served = await serve(t, browser, ORIGINAL);
  await served.page.fill("#text", MINE);
  await boardOf(served.page, 4);
  return served;
}

test("unsaved text outlives another editor's save, and is set aside if the file's is chosen", async (t) => {
  const { page, file } = await edited(t);
  writeFileSync(file, THEIRS);
  await looked(page);
  assert.equal(await typed(page), MINE);
  assert.equal(await page.inputValue("#theirs"), THEIRS);

  await press(page, "Keep the file's text");
  await boardOf(page, 5);
  await page.reload();
  await boardOf(page, 5);
  assert.equal(await typed(page), THEIRS);
  await press(page, "Open");
  assert.equal(await typed(page), MINE);
  assert.equal(onDisk(file), THEIRS);
});

test("Save file does not overwrite a change that the page has yet to see, until it is told to", async (t) => {
  const { page, file } = await edited(t);
  await stopLooking(page);
  writeFileSync(file, THEIRS);
  await Promise.all([answer(page, "write"), page.click("#write")]);
  assert.equal(onDisk(file), THEIRS);
  assert.equal(await typed(page), MINE);

  // Agreeing to replace one version is no agreement to replace the next.
  await page.locator("#conflict").waitFor();
  writeFileSync(file, sized(6));
  await press(page, "Save my edit");
  await until(async () => (await page.inputValue("#theirs")) === sized(6));
  assert.equal(onDisk(file), sized(6));

  await press(page, "Save my edit");
  await saved(page);
  assert.equal(onDisk(file), MINE);
  await page.getByRole("button", { name: "Open" }).first().click();
  assert.equal(await typed(page), sized(6));
});

test("unsaved text outlives a restart of the server, as does text typed while it is down", async (t) => {
  const { page, file, server } = await edited(t);
  await server.stop();
  const second = await start(t, file, { port: server.port });
  await looked(page);
  assert.equal(await typed(page), MINE);
  assert.equal(await page.locator("#notice").isVisible(), false);

  await second.stop();
  await page.fill("#text", sized(6));
  await start(t, file, { port: server.port });
  await boardOf(page, 6);
  await page.click("#write");
  await saved(page);
  assert.equal(onDisk(file), sized(6));
});

test("a closed tab's text comes back after a restart, and is not saved over what changed meanwhile", async (t) => {
  const { page, context, file, server } = await edited(t);
  await page.close();
  await server.stop();
  writeFileSync(file, THEIRS);
  await start(t, file, { port: server.port });
  const later = await openTab(context, server.address);
  assert.equal(await typed(later), MINE);
  await later.click("#write");
  await later.locator("#failure", { hasText: "changed elsewhere" }).waitFor();
  assert.equal(onDisk(file), THEIRS);
});

test("text typed just before a reload is there after it, and saved text does not come back", async (t) => {
  const { page, file } = await serve(t, browser, ORIGINAL);
  const typeAndReload = (text) => {
    const area = globalThis.document.getElementById("text");
    area.value = text;
    area.dispatchEvent(new Event("input"));
    globalThis.location.reload();
  };
  await Promise.all([page.waitForEvent("load"), page.evaluate(typeAndReload, MINE)]);
  await page.locator(".site").first().waitFor();
  assert.equal(await typed(page), MINE);
  assert.ok(await page.locator("#restored").isVisible());

  await page.click("#write");
  await saved(page);
  writeFileSync(file, THEIRS);
  await page.reload();
  await boardOf(page, 5);
  assert.equal(await typed(page), THEIRS);
  assert.equal(await page.locator(".note:visible").count(), 0);
});

test("two tabs each keep their own text, through reloads and the other's save", async (t) => {
  const { page: first, context, file, address } = await edited(t);
  const second = await openTab(context, address);
  await second.fill("#text", THEIRS);
  await boardOf(first, 5);
  assert.equal(await typed(first), MINE);
  assert.ok(await first.locator("#another").isVisible());

  await first.reload();
  await boardOf(first, 4);
  await second.reload();
  await boardOf(second, 5);
  assert.deepEqual([await typed(first), await typed(second)], [MINE, THEIRS]);

  await first.click("#write");
  await saved(first);
  assert.equal(onDisk(file), MINE);
  await second.locator("#conflict").waitFor();
  assert.equal(await typed(second), THEIRS);
});

test("the texts of two closed tabs can both be had again", async (t) => {
  const { page: first, context, file, server } = await edited(t);
  const second = await openTab(context, server.address);
  await second.fill("#text", THEIRS);
  await boardOf(first, 5);
  await Promise.all([first.close(), second.close(), server.stop()]);
  await start(t, file, { port: server.port });
  const later = await openTab(context, server.address);
  const restored = await typed(later);
  assert.notEqual(restored, ORIGINAL);
  await press(later, "Open");
  assert.deepEqual([restored, await typed(later)].sort(), [MINE, THEIRS]);
});

test("a tab left open neither moves in the next game on its port, nor saves into it", async (t) => {
  const { page, file, server } = await edited(t);
  await stopLooking(page);
  await server.stop();
  const otherFile = gameFile(t, THEIRS);
  const other = await start(t, otherFile, { port: server.port });
  const before = await other.ask({ do: "look" });
  await Promise.all([answer(page, "play"), site(page, "B2").click()]);
  assert.deepEqual(await other.ask({ do: "look" }), before);
  await page.fill("#text", sized(6));
  await Promise.all([answer(page, "write"), page.click("#write")]);
  assert.deepEqual(await other.ask({ do: "look" }), before);
  assert.equal(onDisk(otherFile), THEIRS);
  assert.match(await page.textContent("#notice"), /Another game/);

  // The text belongs to its own file, and waits for that to be served again.
  await page.unrouteAll();
  await page.reload();
  await boardOf(page, 5);
  assert.equal(await typed(page), THEIRS);
  await other.stop();
  await start(t, file, { port: server.port });
  await page.reload();
  await boardOf(page, 6);
  assert.equal(await typed(page), sized(6));
});

const withCrlf = (text) => text.replaceAll("\n", "\r\n");
const ENCODINGS = {
  CRLF: (text) => Buffer.from(withCrlf(text)),
  "a byte-order mark": (text) => Buffer.from(`\ufeff${text}`),
  "Windows-1252": (text) => Buffer.from(withCrlf(text), "latin1"),
  "UTF-16": (text) => Buffer.from(`\ufeff${withCrlf(text)}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(text, "utf16le").swap16(),
};
for (const [name, encode] of Object.entries(ENCODINGS)) {
  test(`Save file keeps ${name}`, async (t) => {
    const { page, file } = await serve(t, browser, encode(`// Café\n${ORIGINAL}`));
    await page.fill("#text", `// Café crème\n${MINE}`);
    await page.click("#write");
    await saved(page);
    assert.deepEqual(readFileSync(file), encode(`// Café crème\n${MINE}`));
  });
}

test("a character that the file's encoding lacks is saved only by choosing UTF-8", async (t) => {
  const bytes = ENCODINGS["Windows-1252"](`// Café\n${ORIGINAL}`);
  const { page, file } = await serve(t, browser, bytes);
  const text = `// Café\n// 囲碁\n${ORIGINAL}`;
  await page.fill("#text", text);
  await Promise.all([answer(page, "write"), page.click("#write")]);
  assert.deepEqual(readFileSync(file), bytes);
  await page.locator("#failure", { hasText: "`囲` on line 2" }).waitFor();
  await press(page, "Save as UTF-8");
  await saved(page);
  assert.equal(onDisk(file), withCrlf(text));
});

test("the page says so when the browser cannot keep the text, and still saves it", async (t) => {
  const { page, file } = await serve(t, browser, ORIGINAL);
  await page.evaluate(() => {
    for (let size = 1 << 23, key = 0; size > 0; key++) {
      try {
        localStorage.setItem(key, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await page.fill("#text", MINE);
  assert.ok(await page.locator("#at-risk").isVisible());
  await page.click("#write");
  await saved(page);
  assert.equal(onDisk(file), MINE);
  assert.equal(await page.locator("#at-risk").isVisible(), false);
});

test("Save file and Undo work while the computer thinks, however many tabs are open", async (t) => {
  const { page, context, file, address } = await serve(t, browser, example("Catchup"), { iterations: ENDLESS });
  await page.locator(".site.target").first().click();
  await page.locator("#standing", { hasText: "thinking" }).waitFor();
  // More than a browser's connections to one server.
  for (let tabs = 0; tabs < 6; tabs++) await openTab(context, address);
  const text = `// Saved during a search\n${example("Catchup")}`;
  await page.fill("#text", text);
  await page.click("#write");
  await saved(page);
  assert.equal(onDisk(file), text);
  assert.equal((await history(page)).length, 1);
  await page.click("#undo");
  await plies(page, 0);
});

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { downloaded, example, history, launch, play, plies, says, seatPeople, serve, site, upload } from "./support.js";

const browser = await launch();
after(() => browser.close());

test("a handicap game goes through a ko, an undo, the count and SGF", async (t) => {
  const { page } = await serve(t, browser, example("Go"));
  await seatPeople(page);
  await page.getByLabel("Handicap").selectOption("Handicap/2");
  await page.locator('.site.full[data-name="C3"]').waitFor();
  await page.getByLabel("Komi").selectOption("Komi/0.5");
  await page.locator(`#options[data-shown*='"chosen":1,"items":["0","0.5"']`).waitFor();
  const name = "A]b\\c";
  await page.getByLabel("Name").first().fill(name);
  await page.getByLabel("Rank", { exact: true }).first().fill("5k");
  await page.getByLabel("The rank is certain").first().check();

  const scores = async () => (await page.locator(".score").allTextContents()).map((text) => Number(text.replace("★", "")));
  await play(page, "C1", "B1", "B2", "A2", "A1");
  assert.equal(await site(page, "B1").locator(".piece > *").count(), 0);
  assert.deepEqual(await scores(), [0, 1]);
  assert.equal(await site(page, "B1").locator(".preview").count(), 0, "the ko has no preview");
  await says(page, "B1 is ko");
  assert.equal(await site(page, "E5").locator(".preview").count(), 1);
  await page.click("#undo");
  await plies(page, 4);
  assert.deepEqual(await scores(), [0, 0]);

  await play(page, "A1", "Pass", "Pass");
  assert.match(await page.textContent("#standing"), /mark it dead/);
  const suggested = await scores();
  await play(page, "G7");
  assert.notDeepEqual(await scores(), suggested);
  await play(page, "G7");
  assert.deepEqual(await scores(), suggested);
  await play(page, "Accept the score", "Accept the score");
  const lead = suggested[0] - suggested[1];
  const result = `${lead > 0 ? "B" : "W"}+${Math.abs(lead).toFixed(1)}`;
  assert.ok((await page.textContent("#why")).endsWith(result));

  const sgf = await downloaded(page, "#sgf");
  for (const part of ["HA[2]", "KM[0.5]", "PB[A\\]b\\\\c]", "BR[5k*]", `RE[${result}]`, ";W[ci]"]) assert.ok(sgf.includes(part), sgf);
  await page.getByLabel("Name").first().fill("");
  await page.getByLabel("Handicap").selectOption("Handicap/0");
  await plies(page, 0);
  await page.locator("#load").focus();
  await upload(page, sgf);
  await page.locator("#why", { hasText: result }).waitFor();
  assert.equal(await page.getByLabel("Name").first().inputValue(), name);
  assert.equal(await page.getByLabel("Handicap").inputValue(), "Handicap/2");
});

test("Go has its own letters, says who passed, and keeps a resignation", async (t) => {
  const { page } = await serve(t, browser, example("Go"));
  await seatPeople(page);
  assert.equal(await page.getByLabel("Play-outs").count(), 0);
  assert.equal(await site(page, "I5").count(), 0);
  await play(page, "J5", "Pass");
  assert.deepEqual(await history(page), ["Stone on J5", "Pass"]);
  await says(page, "White passed");
  await page.click("#resign");
  await says(page, "White wins");
  const sgf = await downloaded(page, "#sgf");
  assert.match(sgf, /RE\[W\+R\][^]*;B\[ie\]/);
  await page.click("#restart");
  await plies(page, 0);
  await upload(page, sgf);
  await page.locator("#why", { hasText: "Black resigned" }).waitFor();
});

test("a server's record comes with its encoding, its own handicap, its komi and its result", async (t) => {
  const { page } = await serve(t, browser, example("Go"));
  const record = "(;CA[gb2312]SZ[9]KM[12]PB[\xbf\xc2\xbd\xe0]BR[5k]RE[B+T]AB[aa][cg];W[ee];B[gg])";
  await upload(page, Buffer.from(record, "latin1"));
  await page.locator("#why", { hasText: "White lost on time" }).waitFor();
  assert.equal(await page.getByLabel("Name").first().inputValue(), "柯洁");
  const sgf = await downloaded(page, "#sgf");
  for (const part of ["KM[12]", "BR[5k]", "RE[B+T]", "AB[aa][cg]\n;W[ee]\n;B[gg])"]) assert.ok(sgf.includes(part), sgf);
});

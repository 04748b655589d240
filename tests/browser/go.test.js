import assert from "node:assert/strict";
import { after, test } from "node:test";
import { downloaded, example, history, launch, plies, seatPeople, serve, site, upload } from "./support.js";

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

  const play = async (...points) => {
    for (const point of points) {
      const played = (await history(page)).length;
      await (point.length === 2 ? site(page, point) : page.getByRole("button", { name: point })).click();
      await page.locator("#history li").nth(played).waitFor({ state: "attached" });
    }
  };
  const scores = async () => (await page.locator(".score").allTextContents()).map((text) => Number(text.replace("★", "")));
  await play("C1", "B1", "B2", "A2", "A1");
  assert.equal(await site(page, "B1").locator(".piece > *").count(), 0);
  assert.deepEqual(await scores(), [0, 1]);
  assert.equal(await site(page, "B1").locator(".preview").count(), 0, "the ko has no preview");
  assert.equal(await site(page, "E5").locator(".preview").count(), 1);
  await page.click("#undo");
  await plies(page, 4);
  assert.deepEqual(await scores(), [0, 0]);

  await play("A1", "pass", "pass");
  assert.match(await page.textContent("#standing"), /mark it dead/);
  const suggested = await scores();
  await play("G7");
  assert.notDeepEqual(await scores(), suggested);
  await play("G7");
  assert.deepEqual(await scores(), suggested);
  await play("this score", "this score");
  const lead = suggested[0] - suggested[1];
  const result = `${lead > 0 ? "B" : "W"}+${Math.abs(lead).toFixed(1)}`;
  assert.ok((await page.textContent("#standing")).endsWith(result));

  const sgf = await downloaded(page, "#sgf");
  for (const part of ["HA[2]", "KM[0.5]", "PB[A\\]b\\\\c]", "BR[5k*]", `RE[${result}]`, ";W[ci]"]) assert.ok(sgf.includes(part), sgf);
  await page.getByLabel("Name").first().fill("");
  await page.getByLabel("Handicap").selectOption("Handicap/0");
  await plies(page, 0);
  await page.locator("#load").focus();
  await upload(page, sgf);
  await plies(page, 7);
  assert.equal(await page.getByLabel("Name").first().inputValue(), name);
  assert.equal(await page.getByLabel("Handicap").inputValue(), "Handicap/2");
});

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { downloaded, example, launch, plies, serve, upload } from "./support.js";

const browser = await launch();
after(() => browser.close());

test("a trial keeps its rolls when it is loaded and stepped through", async (t) => {
  const { page, server: { ask } } = await serve(t, browser, example("Caravan"));
  await upload(page, readFileSync("tests/ludc/saved/version-2.json"));
  await plies(page, 3);
  const trial = await downloaded(page, "#trial");
  assert.match(trial, /^game=Game.lud\n[^]*mover=1,from=3,to=11,/);
  await ask({ do: "load", text: trial.replace(/state=0,0,/, "state=5,0,") });
  for (const node of [0, 3]) assert.equal((await ask({ do: "go", node })).error, undefined);
  assert.deepEqual(JSON.parse((await ask({ do: "save" })).download).moves, ["A1-E1", "C1-F1", "D1-F2"]);
});

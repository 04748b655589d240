// The server as a program sees it, with the requests that the first release took.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { ENDLESS, example, gameFile, start } from "./support.js";

const GAME = example("TicTacToe");
const PATIENCE = { timeout: 120_000 };

async function started(t, text, options) {
  const file = gameFile(t, text);
  const server = await start(t, file, options);
  return { ...server, file, first: await server.ask({ do: "look" }) };
}

test("each answer shows the outcome of its request", async (t) => {
  const { ask, file, first } = await started(t, GAME);
  assert.deepEqual(await ask({ do: "look", revision: first.revision }), {});
  assert.ok((await ask({ do: "hint" })).hint < 9);
  const played = await ask({ do: "play", index: 0, revision: first.revision });
  assert.equal((await ask({ do: "play", index: 0, revision: first.revision })).game.history.length, 1);
  assert.equal((await ask({ do: "think", revision: played.revision })).game.history.length, 2);

  const text = GAME.replace(/\(game "[^"]*"/, '(game "Renamed"');
  const edited = await ask({ do: "edit", text });
  assert.deepEqual([edited.game.name, edited.game.history.length, edited.source.isSaved], ["Renamed", 2, false]);
  assert.equal((await ask({ do: "write" })).source.isSaved, true);
  assert.equal(readFileSync(file, "utf8"), text);
  writeFileSync(file, GAME);
  assert.equal((await ask({ do: "look" })).game.name, first.game.name);
});

test("a client that names no version loses neither its edit nor the file's", async (t) => {
  const { ask, file } = await started(t, GAME);
  await ask({ do: "edit", text: `// Mine\n${GAME}` });
  for (const theirs of [`// Theirs\n${GAME}`, "\0\0\0 not text"]) {
    writeFileSync(file, theirs);
    assert.equal((await ask({ do: "look" })).source.text, `// Mine\n${GAME}`);
    assert.match((await ask({ do: "write" })).error, /was not saved/);
    assert.equal(readFileSync(file, "utf8"), theirs);
  }
});

test("a file that was deleted is saved again as it was encoded", async (t) => {
  const { ask, file } = await started(t, `\ufeff${GAME}`);
  rmSync(file);
  await ask({ do: "edit", text: `// Mine\r\n${GAME}` });
  await ask({ do: "write" });
  assert.equal(readFileSync(file, "utf8"), `\ufeff// Mine\n${GAME}`);
});

test("a game from standard input keeps its text", async (t) => {
  const { ask } = await start(t, "-", { input: GAME });
  assert.equal((await ask({ do: "look" })).source.text, GAME);
  assert.match((await ask({ do: "write" })).error, /standard input/);
});

const people = [{ kind: "person" }, { kind: "person" }];
const CANCELLERS = {
  Undo: [{ do: "undo" }, 0],
  "a new game": [{ do: "restart" }, 0],
  "an edit": [{ do: "edit", text: `// Edited\n${example("Catchup")}` }, 1],
  "a person taking the seat": [{ do: "seats", seats: people }, 1],
};
for (const [name, [action, plies]] of Object.entries(CANCELLERS)) {
  test(`a search holds nothing up, and ${name} cancels it`, PATIENCE, async (t) => {
    const { ask, first } = await started(t, example("Catchup"), { iterations: ENDLESS });
    const { revision } = await ask({ do: "play", index: 0, revision: first.revision });
    const thought = ask({ do: "think", revision });
    for (let looks = 0; looks < 5; looks++) assert.deepEqual(await ask({ do: "look", revision }), {});
    assert.equal((await ask({ do: "write" })).error, undefined);
    assert.equal(await Promise.race([thought, "still thinking"]), "still thinking");
    await ask(action);
    assert.equal((await thought).error, undefined);
    assert.equal((await ask({ do: "look" })).game.history.length, plies);
  });
}

for (const name of ["Catchup", "Go"]) {
  test(`a move cancels a hint in ${name}`, PATIENCE, async (t) => {
    const { ask, first } = await started(t, example(name), { iterations: ENDLESS });
    const hinted = ask({ do: "hint" });
    for (let looks = 0; looks < 5; looks++) await ask({ do: "look" });
    await ask({ do: "play", index: 0, revision: first.revision });
    const { hint, error, game } = await hinted;
    assert.deepEqual([hint, error, game.history.length], [undefined, undefined, 1]);
  });
}

const hasThreadLists = existsSync("/proc/self/task");
test("forty requests at once are all answered, on a few threads", { ...PATIENCE, skip: !hasThreadLists }, async (t) => {
  const { ask, pid } = await started(t, example("Catchup"));
  const { download } = await ask({ do: "save" });
  const threads = () => readdirSync(`/proc/${pid}/task`).length;
  let most = threads();
  const watch = setInterval(() => (most = Math.max(most, threads())), 1);
  t.after(() => clearInterval(watch));
  const edit = (number) => ({ do: "edit", text: `// Edit ${number}\n${example("Catchup")}` });
  const others = [{ do: "hint" }, { do: "restart" }, { do: "load", text: download }, { do: "write" }];
  const actions = Array.from({ length: 40 }, (_, number) => others[number % 8] ?? edit(number));
  const replies = await Promise.all(actions.map(ask));
  clearInterval(watch);
  assert.deepEqual(replies.filter((reply) => reply.error), []);
  // Two of the server's own, and three jobs that may each have a second thread for its stack.
  assert.ok(most <= 12, `${most} threads`);
  const { source } = await ask({ do: "look" });
  assert.match(source.text, /^\/\/ Edit/);
  assert.deepEqual(source.problems, []);
});

test("forty requests to think make one move", PATIENCE, async (t) => {
  const { ask, first } = await started(t, GAME);
  const { revision } = await ask({ do: "seats", seats: [{ kind: "mcts" }, { kind: "mcts" }] });
  assert.ok(revision > first.revision);
  const replies = await Promise.all(Array.from({ length: 40 }, () => ask({ do: "think", revision })));
  assert.deepEqual(new Set(replies.map((reply) => reply.game.history.length)), new Set([1]));
});

// Shows the server's session, and sends it what the user does.
import { showAppraisals } from "./advice.js";
import { Board } from "./board.js";
import { Connection, Queue } from "./connection.js";
import { byId, download, make, on, once } from "./dom.js";
import { Editor } from "./editor.js";
import { Moves } from "./moves.js";
import { chosenSeats, showPlayers } from "./players.js";
import { chosenOptions, showSettings } from "./settings.js";
import { showStatus } from "./status.js";

/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} rules
 * @property {string} notes
 * @property {import("./status.js").Status} status
 * @property {string} svg
 * @property {boolean} isThinking
 * @property {boolean} isIdle Whether the person to move can only do nothing, which needs no click.
 * @property {boolean} mayResign
 * @property {boolean} mayJudge Whether the mover's prospects are any of the viewer's business.
 * @property {boolean} hasSgf
 * @property {boolean} hasProgram Whether the command named a program that may take a seat.
 * @property {number | null} seconds
 * @property {import("./players.js").Player[]} players
 * @property {import("./players.js").Figure[]} figures
 * @property {import("./board.js").Legal[]} legal
 * @property {import("./moves.js").Step[]} line
 * @property {number[]} last The sites of the last turn.
 * @property {number[]} motion Those of the last move.
 * @property {number | null} check
 * @property {import("./settings.js").Option[]} options
 * @property {import("./settings.js").Shelved[]} shelf
 */
/** @typedef {import("./connection.js").Action} Action */
/** @typedef {import("./connection.js").Reply} Reply */

const POLL_MILLISECONDS = 400;
const COMPILING_POLL_MILLISECONDS = 50;
/** Even a forced move waits so long, so that the move before it can be seen. */
const PAUSE_MILLISECONDS = 300;
/** In a narrower window the source would squeeze the board. */
const ROOM_FOR_SOURCE = "(min-width: 75rem)";

/** @type {Game | null} */
let game = null;
/** The revision that the board shows. */
let revision = 0;
/** @type {Editor | null} */
let editor = null;
let isAdviceAwaited = false;
/** Whether the notice says that the server cannot be reached, and so must go when it can be. */
let isNoticeOfBreak = false;
let thinkTimer = 0;

const notice = byId("notice", HTMLParagraphElement);
const connection = new Connection(connect, show);
/** What the user does to the game must arrive in order. Searches stay out of the queue, so that they hold nothing up. */
const queue = new Queue();
const board = new Board({
  play: (index) => ask({ do: "play", index, revision }),
  choices: async (indexes) => (await ask({ do: "choices", indexes, revision })).choices ?? [],
});
const moves = new Moves((node) => ask({ do: "go", node }));

/** @param {Action} action @returns {Promise<Reply>} */
function ask(action) {
  const { run } = connection;
  return queue.add(async () => {
    const reply = await connection.send(action, run);
    tell(reply.error ?? reply.warning ?? "");
    return reply;
  });
}

/** @param {Action} action @returns {Promise<Reply>} */
async function search(action) {
  const reply = await connection.send(action);
  if (reply.error) tell(reply.error);
  return reply;
}

/** @param {string} file @param {import("./editor.js").Source} source @returns {void} */
function connect(file, source) {
  if (!editor) showSource(!source.isPlayOnly && !history.state?.isSourceClosed && matchMedia(ROOM_FOR_SOURCE).matches);
  editor ??= new Editor(connection, file, source);
  editor.resume(source);
}

/** @param {boolean} isShown @returns {void} */
function showSource(isShown) {
  byId("source", HTMLElement).hidden = !isShown;
  byId("show-source", HTMLButtonElement).ariaPressed = String(isShown);
}

/** @param {string} text @returns {void} */
function tell(text) {
  notice.textContent = text;
  notice.hidden = !text;
  isNoticeOfBreak = connection.isBroken;
}

/** @param {import("./connection.js").Snapshot} snapshot @returns {void} */
function show(snapshot) {
  const before = game;
  game = snapshot.game;
  editor?.show(snapshot.source);
  if (!game) return showSource(true);
  revision = snapshot.revision;
  document.title = byId("name", HTMLHeadingElement).textContent = game.name;
  const rules = byId("rules", HTMLParagraphElement);
  if (rules.textContent !== game.rules) rules.textContent = game.rules;
  byId("about", HTMLDetailsElement).hidden = !game.rules;
  byId("notes", HTMLParagraphElement).textContent = game.notes;
  const legal = game.status.kind === "prompt" ? game.legal : [];
  board.show(game, legal, before && played(game) === played(before) + 1 ? game.motion : []);
  const texts = new Map(legal.map((move) => [move.typed, move.words]));
  byId("legal", HTMLDataListElement).replaceChildren(...[...texts].map(([value, label]) => make("option", { value, label })));
  showStatus(game);
  showPlayers(game);
  showSettings(game, (number) => ask({ do: "reopen", number }));
  showTools(game);
  if (game.svg !== before?.svg || played(game) !== played(before)) showAppraisals([], []);
  moves.show(game);
  editor?.workbench.showGame(game, snapshot.source);
  clearTimeout(thinkTimer);
  if (game.isThinking) thinkTimer = setTimeout(() => search({ do: "think", revision }), PAUSE_MILLISECONDS);
  const isAtEnd = played(game) === game.line.length;
  if (game.isIdle && isAtEnd) thinkTimer = setTimeout(() => board.play(0), PAUSE_MILLISECONDS);
}

/** @param {Game} game @returns {number} */
function played({ line }) {
  return line.filter((step) => !step.isAhead).length;
}

/** @param {Game} game @returns {void} */
function showTools(game) {
  const { kind } = game.status;
  byId("sgf", HTMLButtonElement).hidden = !game.hasSgf;
  byId("undo", HTMLButtonElement).disabled = played(game) === 0 && kind !== "over";
  byId("hint", HTMLButtonElement).disabled = isAdviceAwaited || kind !== "prompt";
  byId("appraise", HTMLButtonElement).disabled = isAdviceAwaited || !(kind === "prompt" || (kind === "paused" && game.mayJudge));
  byId("resign", HTMLButtonElement).disabled = !game.mayResign;
  byId("resign", HTMLButtonElement).hidden = game.players.length !== 2;
}

/** @param {"hint" | "appraise"} kind @returns {Promise<void>} */
async function advise(kind) {
  isAdviceAwaited = true;
  if (game) showTools(game);
  await queue.last;
  const asked = game;
  const { hint, appraisals } = await search({ do: kind });
  isAdviceAwaited = false;
  if (game) showTools(game);
  if (!game || game.svg !== asked?.svg) return;
  const best = hint ?? appraisals?.[0]?.index;
  if (typeof best === "number") board.hint(best);
  if (appraisals) showAppraisals(appraisals, game.players);
}

/** @param {Event} event @returns {void} */
function playTyped(event) {
  event.preventDefault();
  const typed = byId("typed", HTMLInputElement);
  const wanted = typed.value.trim().toLowerCase();
  const found = board.moves((move) => [move.typed, move.typed.split(/[=@]/)[0], move.words].some((text) => text.toLowerCase() === wanted));
  if (found.length === 0) return tell(`No legal move is typed ${typed.value}.${board.legal[0] ? ` They are typed like ${board.legal[0].typed}.` : ""}`);
  typed.value = "";
  board.playOneOf(found);
}

/** @param {KeyboardEvent} event @returns {void} */
function shortcut(event) {
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, #source");
  if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "ArrowLeft") moves.step(-1);
  else if (event.key === "ArrowRight") moves.step(1);
  else if (event.key.toLowerCase() === "f") ask({ do: "flip" });
  else if (event.key.toLowerCase() === "r") board.placing?.turnOn();
}

const sendSeats = () => ask({ do: "seats", seats: chosenSeats(), seconds: byId("seconds", HTMLInputElement).valueAsNumber || null });

for (const action of ["undo", "flip"]) on(action, "click", () => ask({ do: action }));
for (const id of ["restart", "again"]) on(id, "click", once(() => ask({ do: "restart" })));
on("resign", "click", once(() => ask({ do: "resign" })));
on("proceed", "click", once(() => {
  if (game?.status.kind === "hand-over") return ask({ do: "reveal" });
  byId("proceed", HTMLButtonElement).hidden = true;
  return search({ do: "think", revision });
}));
on("hint", "click", () => advise("hint"));
on("appraise", "click", () => advise("appraise"));
on("players", "change", sendSeats);
on("seconds", "change", sendSeats);
on("options", "change", () => ask({ do: "restart", options: chosenOptions() }));
on("entry", "submit", playTyped);
on("show-source", "click", () => {
  const source = byId("source", HTMLElement);
  showSource(Boolean(source.hidden));
  // The tab's own history outlives a reload, and needs no storage.
  history.replaceState({ isSourceClosed: source.hidden }, "");
  source.scrollIntoView({ block: "nearest" });
});
on("load", "click", () => byId("upload", HTMLInputElement).click());
on("upload", "change", async () => {
  const upload = byId("upload", HTMLInputElement);
  for (const file of upload.files ?? []) {
    const bytes = Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte));
    await ask({ do: "load", base64: btoa(bytes.join("")) });
  }
  upload.value = "";
});
for (const [action, extension] of [["save", "json"], ["sgf", "sgf"], ["trial", "trl"]]) {
  on(action, "click", async () => {
    const reply = await ask({ do: action });
    if (reply.download) download(`${game?.name}.${extension}`, reply.download);
  });
}
addEventListener("keydown", shortcut);

/** Asks again and again, because the game's file may be saved from an editor at any time. */
async function watch() {
  const { error, source } = await connection.send({ do: "look" });
  if (error || isNoticeOfBreak) tell(error ?? "");
  isNoticeOfBreak = Boolean(error) && !source;
  setTimeout(watch, editor?.source.isCompiling && !error ? COMPILING_POLL_MILLISECONDS : POLL_MILLISECONDS);
}
watch();

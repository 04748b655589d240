// Shows the server's session, and sends it what the user does.
import { Board } from "./board.js";
import { Connection, Queue } from "./connection.js";
import { byId, download, make } from "./dom.js";
import { Editor } from "./editor.js";

/** @typedef {{kind: string, name: string, rank: string, rank_is_certain: boolean}} Seat */
/** @typedef {{seat: Seat, number: number, colour: string, isToMove: boolean, score: number | null, rank: number | null}} Player */
/** @typedef {{name: string, items: string[], chosen: number}} Option */
/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} rules
 * @property {string} notes
 * @property {string} standing
 * @property {string} svg
 * @property {boolean} isThinking
 * @property {boolean} hasSgf
 * @property {boolean} hasProgram Whether the command named a program that may take a seat.
 * @property {number | null} seconds
 * @property {Player[]} players
 * @property {import("./board.js").Legal[]} legal
 * @property {string[]} history
 * @property {number[]} last
 * @property {Option[]} options
 */
/** @typedef {import("./connection.js").Action} Action */
/** @typedef {import("./connection.js").Reply} Reply */

const KINDS = {
  person: "A person",
  auto: "The computer",
  mcts: "Tree search",
  grave: "GRAVE search",
  "alpha-beta": "Alpha-beta",
  "best-first": "Best-first search",
  random: "Random",
  program: "Your program",
};
const POLL_MILLISECONDS = 400;
const COMPILING_POLL_MILLISECONDS = 50;

/** @type {Game | null} */
let game = null;
/** The revision that the board shows. */
let revision = 0;
/** @type {Editor | null} */
let editor = null;
let isHintAwaited = false;
/** Whether the notice says that the server cannot be reached, and so must go when it can be. */
let isNoticeOfBreak = false;

const notice = byId("notice", HTMLParagraphElement);
const connection = new Connection(connect, show);
/** What the user does to the game must arrive in order. Searches stay out of the queue, so that they hold nothing up. */
const queue = new Queue();
const board = new Board((index) => ask({ do: "play", index, revision }));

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
  editor ??= new Editor(connection, file, source);
  editor.resume(source);
}

/** @param {string} text @returns {void} */
function tell(text) {
  notice.textContent = text;
  notice.hidden = !text;
  isNoticeOfBreak = connection.isBroken;
}

/** @param {import("./connection.js").Snapshot} snapshot @returns {void} */
function show(snapshot) {
  game = snapshot.game;
  editor?.show(snapshot.source);
  if (!game) return;
  revision = snapshot.revision;
  document.title = byId("name", HTMLHeadingElement).textContent = game.name;
  byId("standing", HTMLParagraphElement).textContent = game.standing + (game.isThinking ? ", thinking…" : "");
  byId("rules", HTMLParagraphElement).textContent = game.rules;
  byId("notes", HTMLParagraphElement).textContent = game.notes;
  byId("about", HTMLDetailsElement).hidden = !game.rules;
  byId("sgf", HTMLButtonElement).hidden = !game.hasSgf;
  byId("undo", HTMLButtonElement).disabled = game.history.length === 0;
  byId("hint", HTMLButtonElement).disabled = isHintAwaited || game.legal.length === 0;
  const seconds = byId("seconds", HTMLInputElement);
  if (document.activeElement !== seconds) seconds.value = String(game.seconds ?? "");
  board.show(game.svg, game.legal, game.last);
  showPlayers(game);
  showOptions(game.options);
  const texts = new Set(game.legal.map((move) => move.text));
  byId("legal", HTMLDataListElement).replaceChildren(...[...texts].map((value) => make("option", { value })));
  const history = byId("history", HTMLOListElement);
  history.replaceChildren(...game.history.map((move) => make("li", {}, move)));
  history.scrollTop = history.scrollHeight;
  if (game.isThinking) search({ do: "think", revision });
}

/** @param {Game} game @returns {void} */
function showPlayers({ players, hasProgram }) {
  const holder = byId("players", HTMLDivElement);
  // The rows are kept, so that a move does not interrupt somebody who is typing a name.
  if (holder.children.length !== players.length) holder.replaceChildren(...players.map(playerRow));
  players.forEach((player, index) => {
    const row = holder.children[index];
    const [name, rank, certain] = row.querySelectorAll("input");
    const [swatch, score] = row.querySelectorAll("span");
    row.classList.toggle("moving", player.isToMove);
    swatch.style.background = player.colour;
    score.textContent = [player.rank === 1 ? "★" : "", player.score ?? ""].join(" ");
    name.placeholder = `P${player.number}`;
    row.querySelector("option[value=program]")?.toggleAttribute("hidden", !hasProgram);
    if (row.contains(document.activeElement)) return;
    [name.value, rank.value, certain.checked] = [player.seat.name, player.seat.rank, player.seat.rank_is_certain];
    row.querySelectorAll("select")[0].value = player.seat.kind;
  });
}

/** @returns {HTMLElement} */
function playerRow() {
  const kinds = Object.entries(KINDS).map(([value, words]) => make("option", { value }, words));
  return make(
    "div",
    { className: "player" },
    make("span", { className: "swatch" }),
    make("input", { className: "name", ariaLabel: "Name", maxLength: 80 }),
    make("input", { placeholder: "rank", ariaLabel: "Rank", maxLength: 12 }),
    make("input", { type: "checkbox", title: "The rank is certain", ariaLabel: "The rank is certain" }),
    make("select", { ariaLabel: "Who plays" }, ...kinds),
    make("span", { className: "score", title: "Score" }),
  );
}

/** @returns {void} */
function sendSeats() {
  const seats = [...byId("players", HTMLDivElement).children].map((row) => {
    const [name, rank, certain] = row.querySelectorAll("input");
    return { kind: row.querySelector("select")?.value, name: name.value, rank: rank.value, rank_is_certain: certain.checked };
  });
  ask({ do: "seats", seats, seconds: byId("seconds", HTMLInputElement).valueAsNumber || null });
}

/** @param {Option[]} options @returns {void} */
function showOptions(options) {
  const holder = byId("options", HTMLDivElement);
  const shown = JSON.stringify(options);
  if (holder.dataset.shown === shown) return;
  holder.dataset.shown = shown;
  const menus = options.map(({ name, items, chosen }) => {
    const choices = items.map((item, index) => make("option", { value: `${name}/${item}`, selected: index === chosen }, item));
    return make("label", { title: "Changing this starts a new game" }, name, make("select", { name }, ...choices));
  });
  holder.replaceChildren(...menus);
}

/**
 * @param {string} id
 * @param {string} event
 * @param {(event: Event) => unknown} handle
 * @returns {void}
 */
function on(id, event, handle) {
  byId(id, HTMLElement).addEventListener(event, handle);
}

on("undo", "click", () => ask({ do: "undo" }));
on("restart", "click", () => ask({ do: "restart" }));
on("players", "change", sendSeats);
on("seconds", "change", sendSeats);
on("load", "click", () => byId("upload", HTMLInputElement).click());
on("options", "change", () => {
  const menus = byId("options", HTMLDivElement).querySelectorAll("select");
  ask({ do: "restart", options: [...menus].map((menu) => menu.value) });
});
on("hint", "click", async () => {
  const button = byId("hint", HTMLButtonElement);
  button.disabled = isHintAwaited = true;
  await queue.last;
  const reply = await search({ do: "hint" });
  isHintAwaited = false;
  button.disabled = !game?.legal.length;
  if (typeof reply.hint === "number" && reply.revision === revision) board.hint(reply.hint);
});
for (const [action, extension] of [["save", "json"], ["sgf", "sgf"]]) {
  on(action, "click", async () => {
    const reply = await ask({ do: action });
    if (reply.download) download(`${game?.name}.${extension}`, reply.download);
  });
}
on("upload", "change", async () => {
  const upload = byId("upload", HTMLInputElement);
  for (const file of upload.files ?? []) await ask({ do: "load", text: await file.text() });
  upload.value = "";
});
on("entry", "submit", (event) => {
  event.preventDefault();
  const typed = byId("typed", HTMLInputElement);
  const wanted = typed.value.trim().toLowerCase();
  const fits = (/** @type {string} */ text) => text === wanted || text.split(/[=@]/)[0] === wanted;
  const found = board.legal.flatMap((move, index) => (fits(move.text.toLowerCase()) ? [index] : []));
  if (found.length === 0) return tell(`${typed.value} is not a legal move.`);
  typed.value = "";
  return found.length === 1 ? board.play(found[0]) : board.offer(found);
});

/** Asks again and again, because the game's file may be saved from an editor at any time. */
async function watch() {
  const { error, source } = await connection.send({ do: "look" });
  if (error || isNoticeOfBreak) tell(error ?? "");
  isNoticeOfBreak = Boolean(error) && !source;
  setTimeout(watch, editor?.source.isCompiling && !error ? COMPILING_POLL_MILLISECONDS : POLL_MILLISECONDS);
}
watch();

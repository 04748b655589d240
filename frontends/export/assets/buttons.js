// What only an exported file offers: its other games, a copy of itself to pass on, and a way back to how it came.
import { byId, download, make } from "../../page/assets/dom.js";

/** @typedef {import("./standalone.js").Carried} Carried */
/** @typedef {import("./memory.js").Memory} Memory */

/**
 * This must be called before the page has been changed in any way.
 * @param {Carried[]} games
 * @param {Carried} game The one that is open.
 * @param {Memory} memory
 * @returns {void}
 */
export function addButtons(games, game, memory) {
  const untouched = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
  const passOn = () => download(`${stem(game)}.html`, copyWith(untouched, { ...game, text: memory.kept?.text ?? game.text }));
  const buttons = [
    make("button", { id: "pass-on", title: "Save this page, with the rules as you have edited them, to send to somebody", onclick: passOn }, "Pass on"),
    make("button", { id: "reset", title: "Forget your edits and your games", onclick: () => reset(memory) }, "Reset"),
  ];
  // The page's header has no room for them on a phone.
  byId("settings", HTMLDetailsElement).append(make("div", { className: "buttons" }, ...buttons));
  if (games.length > 1) byId("restart", HTMLButtonElement).before(menu(games, game));
}

/** @param {Carried} game @returns {string} */
function stem({ name }) {
  return name.replace(/\.\w+$/, "");
}

/** @param {HTMLElement} untouched @param {Carried} game @returns {string} The text of a file that carries this game alone. */
function copyWith(untouched, game) {
  // With the same id, it would open on whatever the browser has kept of this file.
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const games = /** @type {Element} */ (untouched.querySelector("#carried-games"));
  games.textContent = JSON.stringify([{ ...game, id }]).replaceAll("<", "\\u003c");
  return `<!doctype html>\n${untouched.outerHTML}\n`;
}

/** @param {Memory} memory @returns {void} */
function reset(memory) {
  if (!confirm("Forget your edits and your games, and go back to this game as it came?")) return;
  memory.forget();
  location.reload();
}

/** Each game keeps its own edits and moves. @param {Carried[]} games @param {Carried} open @returns {HTMLSelectElement} */
function menu(games, open) {
  const items = games.map((game) => make("option", { value: game.name, selected: game === open }, stem(game)));
  const select = make("select", { id: "example", ariaLabel: "Example", autocomplete: "off" }, ...items);
  select.addEventListener("change", () => (location.hash = select.value));
  addEventListener("hashchange", () => location.reload());
  return select;
}

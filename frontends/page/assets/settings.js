// The game's options, the computer's time, and the games that have been put aside.
import { byId, make, refill } from "./dom.js";

/** @typedef {{name: string, items: string[], chosen: number}} Option */
/** @typedef {{number: number, moves: number, options: string[]}} Shelved */

/**
 * @param {import("./app.js").Game} game
 * @param {(number: number) => void} reopen
 * @returns {void}
 */
export function showSettings({ options, seconds, shelf }, reopen) {
  const time = byId("seconds", HTMLInputElement);
  if (document.activeElement !== time) time.value = String(seconds ?? "");
  refill(byId("options", HTMLDivElement), options, () => options.map(menu));
  byId("earlier", HTMLDetailsElement).hidden = shelf.length === 0;
  refill(byId("shelf", HTMLUListElement), shelf, () => shelf.map((game) => shelvedRow(game, reopen)));
}

/** @returns {string[]} */
export function chosenOptions() {
  return [...byId("options", HTMLDivElement).querySelectorAll("select")].map((menu) => menu.value);
}

/** @param {Option} option @returns {HTMLElement} */
function menu({ name, items, chosen }) {
  const choices = items.map((item, index) => make("option", { value: `${name}/${item}`, selected: index === chosen }, item));
  return make("label", { title: "Changing this starts a new game, and puts this one aside" }, name, make("select", { name }, ...choices));
}

/** @param {Shelved} game @param {(number: number) => void} reopen @returns {HTMLElement} */
function shelvedRow({ number, moves, options }, reopen) {
  const words = [`Go back to a game of ${moves} ${moves === 1 ? "move" : "moves"}`, ...options.map((item) => item.replace("/", " "))];
  return make("li", {}, make("button", { onclick: () => reopen(number) }, words.join(", ")));
}

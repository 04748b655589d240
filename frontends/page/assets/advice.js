// What the computer makes of the position, when it is asked.
import { byId, make } from "./dom.js";

/** @typedef {{index: number, worth: number | null, line: string[]}} Appraisal */

/**
 * @param {Appraisal[]} appraisals The best first. With none, the list goes away.
 * @param {import("./players.js").Player[]} players
 * @returns {void}
 */
export function showAppraisals(appraisals, players) {
  const list = byId("appraisals", HTMLOListElement);
  list.hidden = appraisals.length === 0;
  const rows = appraisals.map(({ worth, line: [first, ...rest] }) => {
    const sequel = rest.length > 0 ? [make("small", {}, `then ${rest.join("; ")}`)] : [];
    return make("li", {}, make("strong", {}, first), make("small", {}, shares(worth, players)), ...sequel);
  });
  list.replaceChildren(...rows);
}

/**
 * @param {number | null} worth The mover's, from 0 for a loss to 1 for a win.
 * @param {import("./players.js").Player[]} players
 * @returns {string}
 */
function shares(worth, players) {
  if (worth === null) return "not looked at";
  const percent = Math.round(100 * worth);
  const known = players.filter((player) => player.isToMove || players.length === 2);
  return `estimated chances: ${known.map(({ name, isToMove }) => `${name} ${isToMove ? percent : 100 - percent}%`).join(", ")}`;
}

// The seats: who takes each, and how they stand.
import { byId, make } from "./dom.js";

/** @typedef {{kind: string, name: string, rank: string, rank_is_certain: boolean}} Seat */
/** @typedef {{name: string, value: string}} Figure */
/**
 * @typedef {object} Player
 * @property {Seat} seat
 * @property {number} number
 * @property {string} name The seat's, or else the side's.
 * @property {string} side Such as "White".
 * @property {string} colour
 * @property {boolean} isToMove
 * @property {number | null} score
 * @property {number | null} rank
 * @property {Figure[]} figures
 */

const KINDS = {
  person: "A person",
  auto: "Computer",
  mcts: "Tree search",
  grave: "GRAVE",
  "alpha-beta": "Alpha-beta",
  "best-first": "Best-first",
  random: "Random",
  program: "Your program",
};

/** @param {import("./app.js").Game} game @returns {void} */
export function showPlayers({ players, figures, hasProgram, hasSgf }) {
  const holder = byId("players", HTMLDivElement);
  // The rows are kept, so that a move does not interrupt somebody who is typing a name.
  if (holder.children.length !== players.length) holder.replaceChildren(...players.map(row));
  players.forEach((player, index) => {
    const row = holder.children[index];
    const [name, rank, certain] = row.querySelectorAll("input");
    const [swatch, score, ranking] = row.querySelectorAll("span");
    row.classList.toggle("moving", player.isToMove);
    swatch.style.background = player.colour;
    score.textContent = [player.rank === 1 ? "★" : "", player.score ?? ""].join(" ");
    // Only Go has ranks that mean the same everywhere.
    ranking.hidden = !hasSgf;
    name.placeholder = player.side;
    showFigures(row.querySelectorAll("dl")[0], player.figures);
    row.querySelector("option[value=program]")?.toggleAttribute("hidden", !hasProgram);
    if (row.contains(document.activeElement)) return;
    [name.value, rank.value, certain.checked] = [player.seat.name, player.seat.rank, player.seat.rank_is_certain];
    row.querySelectorAll("select")[0].value = player.seat.kind;
  });
  showFigures(byId("figures", HTMLDListElement), figures);
}

/** @returns {Seat[]} */
export function chosenSeats() {
  return [...byId("players", HTMLDivElement).children].map((row) => {
    const [name, rank, certain] = row.querySelectorAll("input");
    return { kind: row.querySelectorAll("select")[0].value, name: name.value, rank: rank.value, rank_is_certain: certain.checked };
  });
}

/** @param {HTMLDListElement} list @param {Figure[]} figures @returns {void} */
function showFigures(list, figures) {
  list.replaceChildren(...figures.map(({ name, value }) => make("div", {}, make("dt", {}, name), make("dd", {}, value))));
}

/** @returns {HTMLElement} */
function row() {
  const kinds = Object.entries(KINDS).map(([value, words]) => make("option", { value }, words));
  const rank = make("input", { className: "rank", placeholder: "rank", ariaLabel: "Rank", title: "A Go rank, such as 5k, for the SGF record", maxLength: 12 });
  const certain = make("label", { title: "The rank has been established, and is no guess" }, make("input", { type: "checkbox", ariaLabel: "The rank is certain" }), " certain");
  return make(
    "div",
    { className: "player" },
    make("span", { className: "swatch" }),
    make("input", { className: "name", ariaLabel: "Name", title: "Type a name", maxLength: 80 }),
    make("span", { className: "score", title: "Score" }),
    make("select", { ariaLabel: "Who plays" }, ...kinds),
    make("span", { className: "ranking" }, rank, " ", certain),
    make("dl", { className: "figures" }),
  );
}

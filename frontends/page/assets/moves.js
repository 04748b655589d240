// The list of moves, and the ways to step through it.
import { byId, make, on, swatch } from "./dom.js";

/**
 * @typedef {object} Step
 * @property {number} node
 * @property {string} words
 * @property {number | null} player There is none if the move does not fit the rules as they are now.
 * @property {number[] | null} dice
 * @property {boolean} isAhead Whether it comes after the position that is shown.
 * @property {{node: number, words: string}[]} others The moves that were tried in its place.
 */

const START = 0;

export class Moves {
  /** @param {(node: number) => Promise<unknown>} go */
  constructor(go) {
    this.go = go;
    this.list = byId("history", HTMLOListElement);
    /** @type {number[]} The nodes that can be stepped to, in order. */
    this.nodes = [START];
    /** The place among those of the position that was last asked for, which a quick second step goes on from. */
    this.place = 0;
    this.unanswered = 0;
    const strides = { first: -Infinity, back: -1, on: 1, latest: Infinity };
    for (const [id, stride] of Object.entries(strides)) on(id, "click", () => this.step(stride));
  }

  /** @param {number} stride @returns {Promise<void>} */
  async step(stride) {
    const place = Math.max(0, Math.min(this.nodes.length - 1, this.place + stride));
    if (place === this.place) return;
    this.place = place;
    this.unanswered += 1;
    await this.go(this.nodes[place]);
    this.unanswered -= 1;
  }

  /** @param {import("./app.js").Game} game @returns {void} */
  show({ line, players }) {
    const played = line.filter((step) => !step.isAhead).length;
    this.nodes = [START, ...line.filter((step) => step.player !== null).map((step) => step.node)];
    if (this.unanswered <= 1) this.place = played;
    for (const id of ["first", "back"]) byId(id, HTMLButtonElement).disabled = played === 0;
    for (const id of ["on", "latest"]) byId(id, HTMLButtonElement).disabled = played === this.nodes.length - 1;
    const colours = new Map(players.map((player) => [player.number, player.colour]));
    const rows = line.map((step, index) => this.row(step, colours.get(step.player ?? 0) ?? "none", index === played - 1));
    this.list.replaceChildren(...rows);
    this.list.scrollTop = (rows[played - 1]?.offsetTop ?? 0) - this.list.clientHeight / 2;
  }

  /**
   * @param {Step} step
   * @param {string} colour
   * @param {boolean} isShown
   * @returns {HTMLLIElement}
   */
  row({ node, words, player, dice, isAhead, others }, colour, isShown) {
    const pips = dice?.length ? [make("span", { className: "dice", title: "The dice" }, `[${dice.join(" ")}]`)] : [];
    const button = make("button", { disabled: player === null, onclick: () => this.go(node) }, swatch(colour), ...pips);
    button.append(make("span", { className: "words" }, words));
    if (isShown) button.ariaCurrent = "step";
    if (player === null) button.title = "This move does not fit the rules as they are now";
    const branches = others.map((other) => make("button", { className: "other", onclick: () => this.go(other.node) }, `or: ${other.words}`));
    return make("li", { className: isAhead ? "ahead" : "played" }, button, ...branches);
  }
}

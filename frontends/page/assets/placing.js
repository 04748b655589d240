// Shows a large piece as it will lie, and lets it be turned before it is put down.
import { make, once } from "./dom.js";

/** @typedef {import("./board.js").Choice} Choice */

export class Placing {
  /**
   * @param {Choice[]} choices Every way in which the piece can lie.
   * @param {Map<number, SVGGElement>} sites
   * @param {import("./chooser.js").Chooser} chooser
   * @param {(index: number) => void} play
   */
  constructor(choices, sites, chooser, play) {
    this.choices = choices;
    this.sites = sites;
    this.play = play;
    this.turn = choices[0].turn;
    /** @type {number | null} The site that was last pointed at. */
    this.site = null;
    /** @type {Choice | null} */
    this.shown = null;
    const place = make("button", { id: "lay-piece", className: "primary", onclick: once(() => this.shown && play(this.shown.index)) }, "Place it");
    chooser.showBeside(make("button", { id: "turn-piece", onclick: () => this.turnOn() }, "Turn it (R)"), place);
    for (const { cells } of choices) for (const cell of cells) sites.get(cell)?.classList.add("open");
    this.show(choices[Math.floor(choices.length / 2)]);
  }

  /** The ways that cover a site. Of those that are turned alike, the one centred on it is first. @param {number} site @returns {Choice[]} */
  covering(site) {
    const offCentre = (/** @type {Choice} */ { cells }) => Math.abs(cells.indexOf(site) - (cells.length - 1) / 2);
    return this.choices.filter(({ cells }) => cells.includes(site)).sort((a, b) => offCentre(a) - offCentre(b));
  }

  /** @param {number | null} site @returns {void} */
  hover(site) {
    if (site === null || site === this.site) return;
    const ways = this.covering(site);
    if (ways.length === 0) return;
    this.site = site;
    this.show(ways.find(({ turn }) => turn === this.turn) ?? ways[0]);
  }

  /**
   * A finger cannot hover, so its first touch only shows the piece. A second on the same site puts it down.
   * @param {number} site
   * @param {boolean} isSure
   * @returns {boolean} Whether the piece can lie there.
   */
  choose(site, isSure) {
    const wasShown = site === this.site;
    this.hover(site);
    if (!this.shown?.cells.includes(site)) return false;
    if (isSure || wasShown) this.play(this.shown.index);
    return true;
  }

  /** Goes to the next way round in which the piece still covers the site. @returns {void} */
  turnOn() {
    const ways = this.covering(this.site ?? this.shown?.cells[0] ?? -1);
    const turns = [...new Set(ways.map(({ turn }) => turn))].sort((a, b) => a - b);
    this.turn = turns.find((turn) => turn > (this.shown?.turn ?? -1)) ?? turns[0];
    const way = ways.find(({ turn }) => turn === this.turn);
    if (way) this.show(way);
  }

  /** Shows one way, and keeps to its turn when the pointer comes to it. @param {Choice} way @returns {void} */
  suggest(way) {
    this.turn = way.turn;
    this.show(way);
    for (const [site, group] of this.sites) group.classList.toggle("hinted", way.cells.includes(site));
  }

  /** @param {Choice} way @returns {void} */
  show(way) {
    this.shown = way;
    for (const [site, group] of this.sites) group.classList.toggle("covered", way.cells.includes(site));
  }
}

// Makes the server's drawing playable, by click, by drag and by keyboard.
import { byId, make } from "./dom.js";

/** @typedef {{text: string, sites: number[], piece: number | null}} Legal */

const SVG = "http://www.w3.org/2000/svg";
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  /** @param {(index: number) => void} play */
  constructor(play) {
    this.play = play;
    this.holder = byId("board", HTMLDivElement);
    this.choices = byId("choices", HTMLDivElement);
    /** @type {Legal[]} */
    this.legal = [];
    /** @type {Map<number, SVGGElement>} */
    this.sites = new Map();
    /** @type {number | null} The site that a move has been started from. */
    this.picked = null;
    /** @type {SVGGElement | null} The piece under the pointer during a drag. */
    this.ghost = null;
    this.holder.addEventListener("pointerdown", (event) => this.press(event));
    this.holder.addEventListener("pointermove", (event) => this.drag(event));
    addEventListener("pointerup", (event) => this.release(event));
    this.holder.addEventListener("keydown", (event) => this.key(event));
  }

  /**
   * @param {string} svg
   * @param {Legal[]} legal
   * @param {number[]} last
   * @returns {void}
   */
  show(svg, legal, last) {
    const focused = siteOf(document.activeElement);
    this.holder.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
    const groups = [...this.holder.querySelectorAll("g")].filter((group) => group.dataset.site !== undefined);
    this.sites = new Map(groups.map((group) => [Number(group.dataset.site), group]));
    this.legal = legal;
    for (const site of last) this.sites.get(site)?.classList.add("last");
    for (const group of groups) {
      group.setAttribute("role", "button");
      group.setAttribute("aria-label", group.dataset.name ?? "");
      group.classList.toggle("full", group.querySelector(".piece > :not(.mark)") !== null);
    }
    for (const { sites, piece } of legal) {
      const group = this.sites.get(sites[1]);
      if (piece === null || !group || group.querySelector(".preview")) continue;
      const preview = document.createElementNS(SVG, "use");
      preview.setAttribute("href", `#piece-${piece}`);
      preview.setAttribute("class", "preview");
      group.append(preview);
    }
    this.pick(null);
    // The board is one stop for Tab, and the arrow keys move within it.
    const entry = this.sites.get(focused ?? legal.find((move) => move.sites.length > 0)?.sites[0] ?? -1) ?? groups[0];
    for (const group of groups) group.tabIndex = group === entry ? 0 : -1;
    if (focused !== null) entry?.focus();
  }

  /**
   * The indexes of the legal moves that pass a test.
   * @param {(sites: number[]) => boolean} fits
   * @returns {number[]}
   */
  moves(fits) {
    return this.legal.flatMap((move, index) => (fits(move.sites) ? [index] : []));
  }

  /**
   * @param {number | null} site
   * @returns {void}
   */
  pick(site) {
    this.picked = site;
    const moves = this.legal.map((move) => move.sites).filter((sites) => sites.length > 0);
    const starts = new Set(moves.filter(([from, to]) => from !== to).map(([from]) => from));
    const targets = new Set(moves.filter(([from, to]) => from === (site ?? to)).map(([, to]) => to));
    for (const [number, group] of this.sites) {
      group.classList.toggle("start", site === null && starts.has(number));
      group.classList.toggle("target", targets.has(number));
      group.classList.toggle("picked", number === site);
      group.classList.toggle("open", starts.has(number) || targets.has(number));
    }
    this.offer([]);
  }

  /**
   * Shows a button for each of these moves, and for those that cannot be made on the board.
   * @param {number[]} indexes
   * @returns {void}
   */
  offer(indexes) {
    const all = [...indexes, ...this.moves((sites) => !sites.some((site) => this.sites.has(site)))];
    const buttons = all.map((index, at) => {
      const { text } = this.legal[index];
      const nth = all.slice(0, at).filter((other) => this.legal[other].text === text).length;
      return make("button", { value: String(index), onclick: () => this.play(index) }, nth ? `${text} #${nth + 1}` : text);
    });
    this.choices.replaceChildren(...buttons);
    if (indexes.length > 0) buttons[0].focus();
  }

  /**
   * @param {number} site
   * @returns {void}
   */
  choose(site) {
    const isStart = this.moves(([from, to]) => from === site && to !== site).length > 0;
    const ending = this.moves(([from, to]) => from === (this.picked ?? site) && to === site);
    if (isStart && (this.picked === null || (ending.length === 0 && this.picked !== site))) return this.pick(site);
    if (ending.length === 1) this.play(ending[0]);
    else if (ending.length > 1) this.offer(ending);
    else this.pick(null);
  }

  /**
   * @param {number} index
   * @returns {void}
   */
  hint(index) {
    for (const site of this.legal[index].sites) this.sites.get(site)?.classList.add("hinted");
    this.choices.querySelector(`[value="${index}"]`)?.classList.add("hinted");
  }

  /** @param {PointerEvent} event @returns {void} */
  press(event) {
    const site = siteOf(event.target);
    if (site === null) return this.pick(null);
    this.choose(site);
    if (this.picked === site) this.ghost = document.createElementNS(SVG, "g");
  }

  /** @param {PointerEvent} event @returns {void} */
  drag(event) {
    const svg = this.holder.querySelector("svg");
    const piece = this.sites.get(this.picked ?? -1)?.querySelector(".piece");
    if (!this.ghost || !svg || !piece) return;
    if (!this.ghost.isConnected) {
      this.ghost.append(piece.cloneNode(true));
      this.ghost.classList.add("ghost");
      svg.append(this.ghost);
    }
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
    this.ghost.setAttribute("transform", `translate(${at.x} ${at.y})`);
  }

  /** @param {PointerEvent} event @returns {void} */
  release(event) {
    if (!this.ghost) return;
    this.ghost.remove();
    this.ghost = null;
    const site = siteOf(document.elementFromPoint(event.clientX, event.clientY));
    if (site !== null && site !== this.picked) this.choose(site);
  }

  /** @param {KeyboardEvent} event @returns {void} */
  key(event) {
    const site = siteOf(event.target);
    const here = this.sites.get(site ?? -1);
    if (site === null || !here) return;
    if (event.key === "Enter" || event.key === " ") this.choose(site);
    else if (event.key === "Escape") this.pick(null);
    else if (event.key in ARROWS) nearest(here, [...this.sites.values()], ARROWS[event.key])?.focus();
    else return;
    event.preventDefault();
  }
}

/**
 * @param {EventTarget | null} target
 * @returns {number | null}
 */
function siteOf(target) {
  const group = target instanceof Element ? target.closest(".site") : null;
  return group instanceof SVGElement ? Number(group.dataset.site) : null;
}

/**
 * The closest site that lies in a direction, with those straight ahead counting as closer.
 * @param {SVGGElement} here
 * @param {SVGGElement[]} all
 * @param {[number, number]} direction
 * @returns {SVGGElement | undefined}
 */
function nearest(here, all, [x, y]) {
  const origin = here.transform.baseVal[0].matrix;
  const costs = all.map((group) => {
    const { e, f } = group.transform.baseVal[0].matrix;
    const ahead = (e - origin.e) * x + (f - origin.f) * y;
    return ahead > 1 ? ahead + 2 * Math.abs((e - origin.e) * y - (f - origin.f) * x) : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? all[costs.indexOf(least)] : undefined;
}

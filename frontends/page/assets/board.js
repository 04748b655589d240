// Makes the server's drawing playable, by click, by drag and by keyboard.
//
// Only a click chooses a site. A browser sends none for a scroll, a pinch or another button, so those never make a move.
import { Chooser } from "./chooser.js";
import { byId, makeSvg } from "./dom.js";
import { Placing } from "./placing.js";

/**
 * @typedef {object} Legal
 * @property {string} typed
 * @property {string} words
 * @property {number[]} sites Where it comes from and goes to, if anywhere.
 * @property {number | null} piece What it puts on the board.
 * @property {string | null} fromHand The same for all the moves that take a like piece from a hand.
 * @property {boolean} isPromotion
 * @property {boolean} isLarge
 */
/** @typedef {{index: number, words: string, cells: number[], turn: number}} Choice */
/**
 * @typedef {object} Table What the board needs of the rest of the page.
 * @property {(index: number) => void} play
 * @property {(indexes: number[]) => Promise<Choice[]>} choices
 */
/** @typedef {{svg: string, last: number[], check: number | null}} Picture */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** A pointer that has moved less far is still clicking. */
const DRAG_PIXELS = 6;
const MOST_DOTS = 24;
const SLIDE_MILLISECONDS = 220;

export class Board {
  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.holder = byId("board", HTMLDivElement);
    this.chooser = new Chooser((index) => this.play(index));
    /** @type {Legal[]} */
    this.legal = [];
    /** @type {Map<number, SVGGElement>} */
    this.sites = new Map();
    /** @type {number | null} The site that a move has been started from. */
    this.picked = null;
    /** @type {Placing | null} */
    this.placing = null;
    /** @type {{site: number, x: number, y: number, ghost: SVGElement | null} | null} */
    this.drag = null;
    /** Whether the piece of the last move was dragged, so that it need not slide. */
    this.wasDragged = false;
    /** @type {number | null} The site whose click made the last move. */
    this.playedAt = null;
    /** Goes up whenever an answer that is on its way would be out of date. */
    this.epoch = 0;
    this.drawn = "";
    this.listen();
  }

  /** @returns {void} */
  listen() {
    this.holder.addEventListener("click", (event) => this.click(event));
    this.holder.addEventListener("pointerdown", (event) => this.press(event));
    this.holder.addEventListener("pointermove", (event) => this.move(event));
    addEventListener("pointerup", (event) => this.release(event));
    addEventListener("pointercancel", () => this.drop());
    this.holder.addEventListener("keydown", (event) => this.key(event));
    // `touch-action` does not hold within an SVG, so this is how a finger on a piece drags it and does not scroll.
    this.holder.addEventListener("touchmove", (event) => this.drag && event.cancelable && event.preventDefault(), { passive: false });
  }

  /**
   * @param {Picture} picture
   * @param {Legal[]} legal
   * @param {number[]} motion The sites between which a piece has just moved.
   * @returns {void}
   */
  show({ svg, last, check }, legal, motion) {
    // A change of name or of text must not put down a piece that has been picked up.
    const drawn = JSON.stringify([svg, last, legal]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    const focused = siteOf(document.activeElement);
    this.holder.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
    const groups = [...this.holder.querySelectorAll("g")].filter((group) => group.dataset.site !== undefined);
    this.sites = new Map(groups.map((group) => [Number(group.dataset.site), group]));
    [this.legal, this.drag] = [legal, null];
    for (const site of last) this.sites.get(site)?.classList.add("last");
    this.sites.get(check ?? -1)?.classList.add("check");
    for (const group of groups) {
      group.setAttribute("role", "button");
      group.setAttribute("aria-label", group.dataset.name ?? "");
      group.classList.toggle("full", group.querySelector(".piece > :not(.mark)") !== null);
    }
    if (!this.wasDragged) this.slide(motion);
    this.wasDragged = false;
    this.pick(null);
    // The board is one stop for Tab, and the arrow keys move within it.
    const entry = this.sites.get(focused ?? legal.find((move) => move.sites.length > 0)?.sites[0] ?? -1) ?? groups[0];
    for (const group of groups) group.tabIndex = group === entry ? 0 : -1;
    if (focused !== null && isByKeyboard) entry?.focus({ preventScroll: true });
  }

  /** @param {number[]} motion @returns {void} */
  slide(motion) {
    const [from, to] = motion.map((site) => this.sites.get(site));
    if (!from || !to || from === to || matchMedia("(prefers-reduced-motion)").matches) return;
    const [start, end] = [from, to].map(centre);
    const offset = `translate(${start.x - end.x}px, ${start.y - end.y}px)`;
    to.querySelector(".piece")?.animate({ transform: [offset, "none"] }, { duration: SLIDE_MILLISECONDS, easing: "ease-out" });
  }

  /**
   * The indexes of the legal moves that pass a test.
   * @param {(move: Legal) => boolean} fits
   * @returns {number[]}
   */
  moves(fits) {
    return this.legal.flatMap((move, index) => (fits(move) ? [index] : []));
  }

  /**
   * Where a move starts on the drawing. One that comes from nowhere, or from a site that is not drawn, starts where it ends.
   * @param {Legal} move
   * @returns {number[]}
   */
  ends({ sites }) {
    const drawn = sites.filter((site) => this.sites.has(site));
    return drawn.length === 1 ? [drawn[0], drawn[0]] : drawn;
  }

  /**
   * The moves that a click on their goal makes. With nothing picked up, those are the ones that need no piece to be
   * picked: they start where they end, or take the hand's only kind of piece, or move the only piece that can move.
   * @returns {number[]}
   */
  ready() {
    if (this.picked !== null) return this.moves((move) => this.ends(move)[0] === this.picked);
    const onBoard = this.legal.filter((move) => this.ends(move).length > 0);
    const travelling = onBoard.filter((move) => new Set(this.ends(move)).size > 1);
    const starts = new Set(travelling.map((move) => this.ends(move)[0]));
    const inHand = travelling.filter((move) => move.fromHand !== null);
    const hasOneKind = new Set(inHand.map((move) => move.fromHand)).size === 1;
    const implied = hasOneKind ? inHand[0].sites[0] : starts.size === 1 ? [...starts][0] : null;
    return this.moves((move) => {
      const [from, to] = this.ends(move);
      return to !== undefined && (from === to || (from === implied && !starts.has(to)));
    });
  }

  /** @param {number} site @returns {boolean} */
  isStart(site) {
    return this.legal.some((move) => this.ends(move)[0] === site && this.ends(move)[1] !== site);
  }

  /** @param {number | null} site @returns {void} */
  pick(site) {
    [this.picked, this.placing] = [site, null];
    this.epoch += 1;
    const ready = this.ready();
    const isLarge = ready.length > 0 && ready.every((index) => this.legal[index].isLarge);
    const starts = new Set(this.legal.map((move) => this.ends(move)).flatMap(([from, to]) => (from === to ? [] : [from])));
    const targets = new Map(ready.map((index) => [this.ends(this.legal[index])[1], this.legal[index]]));
    for (const [number, group] of this.sites) {
      group.classList.toggle("start", site === null && starts.has(number));
      group.classList.toggle("target", targets.has(number) && !isLarge);
      group.classList.toggle("picked", number === site);
      group.classList.toggle("open", starts.has(number) || targets.has(number));
      group.classList.remove("covered");
      group.querySelector(".preview")?.remove();
      const { piece = null, isPromotion = false } = targets.get(number) ?? {};
      if (piece !== null && !isLarge && !isPromotion) group.append(makeSvg("use", { href: `#piece-${piece}`, class: "preview" }));
    }
    const empty = [...this.sites.values()].filter((group) => !group.classList.contains("full")).length;
    this.holder.classList.toggle("wide-open", site === null && targets.size > Math.max(MOST_DOTS, 0.8 * empty));
    this.offerTheRest();
    if (isLarge) this.startPlacing(ready);
    else if (site === null) this.offerPromotions();
  }

  /** Shows a button for each move that cannot be made on the board. @returns {void} */
  offerTheRest() {
    this.chooser.offer(this.moves((move) => this.ends(move).length === 0).map((index) => ({ ...this.legal[index], index })));
  }

  /** A promotion that must be made asks at once, with no click on the piece. @returns {void} */
  offerPromotions() {
    const onBoard = this.moves((move) => this.ends(move).length > 0);
    const goals = new Set(onBoard.map((index) => this.legal[index].sites[1]));
    if (goals.size !== 1 || !onBoard.every((index) => this.legal[index].isPromotion)) return;
    this.chooser.ask(this.legal.map((move, index) => ({ ...move, index })), null);
  }

  /** @param {number[]} indexes @returns {Promise<void>} */
  async startPlacing(indexes) {
    const choices = await this.choicesAmong(indexes);
    if (choices?.length) this.placing = new Placing(choices, this.sites, this.chooser, (index) => this.play(index));
  }

  /** @param {number[]} indexes @returns {Promise<Choice[] | null>} Nothing, if the user has done something else meanwhile. */
  async choicesAmong(indexes) {
    const epoch = this.epoch;
    const choices = await this.table.choices(indexes);
    return epoch === this.epoch ? choices : null;
  }

  /**
   * Plays the move, or asks which of several is meant.
   * @param {number[]} indexes
   * @returns {Promise<void>}
   */
  async playOneOf(indexes) {
    if (indexes.length === 1) return this.play(indexes[0]);
    const choices = await this.choicesAmong(indexes);
    if (choices?.length === 1) this.play(choices[0].index);
    else if (choices?.length) this.chooser.ask(choices.map((choice) => ({ ...this.legal[choice.index], ...choice })), () => this.pick(null));
  }

  /** @param {number} index @returns {void} */
  play(index) {
    // The next position may look the same as this one, and must still be shown afresh.
    this.drawn = "";
    this.table.play(index);
  }

  /**
   * @param {number} site
   * @param {boolean} isSure Whether the user has seen what a click here would do.
   * @returns {void}
   */
  choose(site, isSure) {
    if (this.placing?.choose(site, isSure)) return;
    const ending = this.ready().filter((index) => this.ends(this.legal[index])[1] === site);
    const picksUp = this.isStart(site) && (this.picked === null || (ending.length === 0 && this.picked !== site));
    this.playedAt = ending.length > 0 && !picksUp ? site : null;
    if (picksUp && this.legal.length === 1) this.play(0);
    else if (picksUp) this.pick(site);
    else if (ending.length > 0) this.playOneOf(ending);
    else this.pick(null);
  }

  /** @param {number} index @returns {Promise<void>} */
  async hint(index) {
    if (this.legal[index]?.isLarge) {
      this.pick(this.ends(this.legal[index])[0]);
      const [way] = (await this.choicesAmong([index])) ?? [];
      return way && this.placing?.suggest(way);
    }
    for (const group of this.sites.values()) group.classList.remove("hinted");
    for (const site of this.legal[index]?.sites ?? []) this.sites.get(site)?.classList.add("hinted");
    this.chooser.hint(index);
  }

  /** @param {MouseEvent} event @returns {void} */
  click(event) {
    const site = siteOf(event.target);
    // The second half of a double click would be the next player's move.
    if (this.wasDragged || (event.detail > 1 && site === this.playedAt)) return;
    if (site === null) return this.pick(null);
    this.choose(site, !(event instanceof PointerEvent) || event.pointerType === "mouse");
  }

  /** @param {PointerEvent} event @returns {void} */
  press(event) {
    const site = siteOf(event.target);
    this.wasDragged = false;
    const isGoal = this.picked !== null && this.sites.get(site ?? -1)?.classList.contains("target");
    if (site === null || event.button !== 0 || !event.isPrimary || isGoal || !this.isStart(site)) return;
    this.drag = { site, x: event.clientX, y: event.clientY, ghost: null };
  }

  /** @param {PointerEvent} event @returns {void} */
  move(event) {
    const { drag } = this;
    if (drag || event.pointerType === "mouse") this.placing?.hover(siteUnder(event));
    const [svg, group] = [this.holder.querySelector("svg"), this.sites.get(drag?.site ?? -1)];
    if (!drag || !svg || !group) return;
    if (!drag.ghost) {
      if (Math.hypot(event.clientX - drag.x, event.clientY - drag.y) < DRAG_PIXELS) return;
      this.pick(drag.site);
      drag.ghost = svg.appendChild(makeSvg("g", { class: "ghost" }));
      drag.ghost.append(group.querySelector(".piece")?.cloneNode(true) ?? "");
      group.classList.add("lifted");
    }
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
    drag.ghost.setAttribute("transform", `translate(${at.x} ${at.y})`);
  }

  /** @param {PointerEvent} event @returns {void} */
  release(event) {
    if (!this.drag?.ghost) return this.drop();
    this.drop();
    this.wasDragged = true;
    const site = siteUnder(event);
    if (site !== null && site !== this.picked) this.choose(site, true);
  }

  /** @returns {void} */
  drop() {
    this.drag?.ghost?.remove();
    this.sites.get(this.drag?.site ?? -1)?.classList.remove("lifted");
    this.drag = null;
  }

  /** @param {KeyboardEvent} event @returns {void} */
  key(event) {
    const site = siteOf(event.target);
    const here = this.sites.get(site ?? -1);
    if (site === null || !here || !isByKeyboard) return;
    if (event.key === "Enter" || event.key === " ") {
      if (!event.repeat) this.choose(site, false);
    } else if (event.key === "Escape") this.pick(null);
    else if (event.key in ARROWS) nearest(here, [...this.sites.values()], ARROWS[event.key])?.focus();
    else return;
    event.preventDefault();
  }
}

/** A click focuses a site too, but the arrow keys should then go on stepping through the game. */
let isByKeyboard = true;
addEventListener("pointerdown", () => (isByKeyboard = false), true);
addEventListener("keydown", (event) => (isByKeyboard ||= ["Tab", "Enter", " ", "Escape"].includes(event.key)), true);

/** @param {EventTarget | null} target @returns {number | null} */
function siteOf(target) {
  const group = target instanceof Element ? target.closest(".site") : null;
  return group instanceof SVGElement ? Number(group.dataset.site) : null;
}

/** The events of a touch all go to where it began. @param {PointerEvent} event @returns {number | null} */
function siteUnder(event) {
  return siteOf(document.elementFromPoint(event.clientX, event.clientY));
}

/** @param {SVGGElement} group @returns {{x: number, y: number}} */
function centre(group) {
  const { e: x, f: y } = group.transform.baseVal[0].matrix;
  return { x, y };
}

/**
 * The closest site that lies in a direction, with those straight ahead counting as closer.
 * @param {SVGGElement} here
 * @param {SVGGElement[]} all
 * @param {[number, number]} direction
 * @returns {SVGGElement | undefined}
 */
function nearest(here, all, [x, y]) {
  const origin = centre(here);
  const costs = all.map(centre).map((at) => {
    const ahead = (at.x - origin.x) * x + (at.y - origin.y) * y;
    return ahead > 1 ? ahead + 2 * Math.abs((at.x - origin.x) * y - (at.y - origin.y) * x) : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? all[costs.indexOf(least)] : undefined;
}

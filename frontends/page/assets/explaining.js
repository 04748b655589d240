// Says why a move is or is not legal, and lights the rules that ran.
//
// While Explain is on, the board's clicks and keys are caught before they reach it. While it is off they pass, and only a
// click that can play nothing is explained.
import { byId, make, on } from "./dom.js";

/** @typedef {{text: string, details: string, rule: {line: number, range: [number, number]} | null}} Remark */
/**
 * @typedef {object} Explanation
 * @property {string} heading
 * @property {boolean} isLegal
 * @property {boolean} mayStart Whether a second click should be taken as the goal of a move from the first.
 * @property {Remark[]} remarks
 * @property {string} text The game's text, which the ranges are in.
 */

const INVITATION = "Click a site, or a piece and then where it should go. Nothing will be played.";

export class Explaining {
  /**
   * @param {import("./sheet.js").Sheet} sheet
   * @param {import("./workbench.js").Ask} ask
   */
  constructor(sheet, ask) {
    this.sheet = sheet;
    this.ask = ask;
    this.board = byId("board", HTMLDivElement);
    this.panel = byId("explanation", HTMLDivElement);
    this.isOn = false;
    /** Whether a person is to move, so that a click which plays nothing is a surprise. */
    this.isPersonsTurn = false;
    /** @type {Explanation | null} */
    this.shown = null;
    /** @type {Promise<number | null>} The site that the next click is a move from, once that is known. */
    this.origin = Promise.resolve(null);
    /** Goes up whenever an answer that is on its way would be about another position. */
    this.epoch = 0;
    on("explain", "click", () => this.turn(!this.isOn));
    on("close-explanation", "click", () => this.turn(false));
    this.board.addEventListener("click", (event) => this.choose(event), true);
    this.board.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && this.choose(event), true);
    this.board.addEventListener("pointerdown", (event) => this.isCatching && event.stopPropagation(), true);
    sheet.listeners.push(() => this.shown && this.show(this.shown));
  }

  /** With the source out of sight, so is the switch, and the board must then play. @returns {boolean} */
  get isCatching() {
    return this.isOn && this.sheet.area.offsetParent !== null;
  }

  /** @param {boolean} isOn @returns {void} */
  turn(isOn) {
    this.isOn = isOn;
    byId("explain", HTMLButtonElement).ariaPressed = String(isOn);
    this.clear();
  }

  /** @returns {void} */
  clear() {
    this.epoch += 1;
    this.origin = Promise.resolve(null);
    this.outline([]);
    this.say(this.isOn ? INVITATION : "");
  }

  /** @param {Event} event @returns {void} */
  choose(event) {
    const group = event.target instanceof Element ? event.target.closest(".site") : null;
    if (!(group instanceof SVGElement) || this.sheet.area.offsetParent === null) return;
    const [site, epoch] = [Number(group.dataset.site), this.epoch];
    if (this.isOn) {
      event.stopPropagation();
      event.preventDefault();
      this.origin = this.origin.then((origin) => this.explain(origin ?? site, site, epoch));
    } else if (this.isPersonsTurn && !group.matches(".open, .picked") && !(event instanceof MouseEvent && event.detail > 1)) {
      const picked = this.board.querySelector(".site.picked");
      this.explain(picked instanceof SVGElement ? Number(picked.dataset.site) : site, site, epoch);
    }
  }

  /** @param {number} site @param {number} to @param {number} epoch @returns {Promise<number | null>} The next origin. */
  async explain(site, to, epoch) {
    const isWanted = () => epoch === this.epoch;
    if (!isWanted()) return null;
    if (this.isOn) this.outline([site, to]);
    const { explanation, error } = await this.ask({ do: "explain", site, to, unasked: !this.isOn }, isWanted);
    if (error && this.isOn) this.say(error);
    if (!explanation) return null;
    this.outline([site, to]);
    this.show(explanation);
    const first = explanation.remarks.find((remark) => remark.rule)?.rule;
    // A stray click must not take the author away from their place in the text.
    if (first && this.isOn && explanation.text === this.sheet.text) this.sheet.reveal(first.range[0]);
    return explanation.mayStart ? site : null;
  }

  /** @param {number[]} sites @returns {void} */
  outline(sites) {
    for (const group of this.board.querySelectorAll("g")) group.classList.toggle("asked", sites.includes(Number(group.dataset.site)));
  }

  /** Shows some words and nothing else. With none, the panel goes away. @param {string} words @returns {void} */
  say(words) {
    this.shown = null;
    this.panel.hidden = !words;
    this.panel.className = "";
    byId("verdict", HTMLParagraphElement).textContent = words;
    byId("remarks", HTMLOListElement).replaceChildren();
    this.light([], null);
  }

  /** @param {Explanation} explanation @returns {void} */
  show(explanation) {
    const { heading, isLegal, mayStart, remarks, text } = explanation;
    const isCurrent = text === this.sheet.text;
    this.say(`${heading}.`);
    this.shown = explanation;
    this.panel.className = isLegal ? "legal" : "illegal";
    const notes = [
      mayStart && this.isOn && "Click another site to ask about a move to it.",
      !isCurrent && "This is about the rules that the board is playing. The text has changed since, so nothing is lit.",
    ];
    const rows = remarks.map((remark) => this.row(remark, isCurrent ? remarks : null));
    byId("remarks", HTMLOListElement).append(...notes.flatMap((note) => (note ? [make("li", { className: "aside" }, note)] : [])), ...rows);
    if (isCurrent) this.light(remarks, null);
  }

  /** @param {Remark} remark @param {Remark[] | null} lit There are none if their places are out of date. @returns {HTMLLIElement} */
  row(remark, lit) {
    const { rule, text, details } = remark;
    const row = make("li", {}, make("span", {}, text), ...(details ? [make("pre", {}, details.trimEnd())] : []));
    if (!rule || !lit) return row;
    const goTo = () => {
      this.light(lit, remark);
      this.sheet.reveal(rule.range[0]);
    };
    row.prepend(make("button", { onclick: goTo }, `Line ${rule.line}`));
    return row;
  }

  /** @param {Remark[]} remarks @param {Remark | null} chosen @returns {void} */
  light(remarks, chosen) {
    const marks = remarks.flatMap((remark) => {
      const [start, end] = remark.rule?.range ?? [0, 0];
      return start < end ? [{ start, end, kind: remark === chosen ? "ran chosen" : "ran" }] : [];
    });
    this.sheet.mark("explanation", marks);
  }
}

// The buttons under the board: the moves that have no site, and the question when a click could mean several.
import { byId, make, makeSvg, once } from "./dom.js";

/** @typedef {{index: number, words: string, piece: number | null}} Offer */

export class Chooser {
  /** @param {(index: number) => void} play */
  constructor(play) {
    this.play = play;
    this.holder = byId("choices", HTMLDivElement);
    /** @type {Offer[]} */
    this.offers = [];
  }

  /** @param {Offer[]} offers @returns {void} */
  offer(offers) {
    this.offers = offers;
    this.showBeside();
  }

  /** Shows what is on offer, after some buttons that are not moves. @param {HTMLElement[]} tools @returns {void} */
  showBeside(...tools) {
    this.holder.classList.remove("asking");
    this.holder.replaceChildren(...tools, ...this.buttons(this.offers));
  }

  /**
   * @param {Offer[]} offers
   * @param {(() => void) | null} cancel There is none if one of them must be chosen.
   * @returns {void}
   */
  ask(offers, cancel) {
    const buttons = this.buttons(offers);
    this.holder.classList.add("asking");
    this.holder.replaceChildren(...buttons, ...(cancel ? [make("button", { onclick: cancel }, "Cancel")] : []));
    if (cancel) buttons[0].focus();
  }

  /** @param {number} index @returns {void} */
  hint(index) {
    for (const button of this.holder.querySelectorAll("button")) button.classList.toggle("hinted", button.value === String(index));
  }

  /** @param {Offer[]} offers @returns {HTMLButtonElement[]} */
  buttons(offers) {
    /** @type {Map<string, number>} */
    const uses = new Map();
    return offers.map(({ index, words, piece }) => {
      const nth = (uses.get(words) ?? 0) + 1;
      uses.set(words, nth);
      const button = make("button", { value: String(index), onclick: once(() => this.play(index)) }, nth > 1 ? `${words} (way ${nth})` : words);
      if (piece !== null) button.prepend(picture(piece));
      return button;
    });
  }
}

/** @param {number} piece @returns {SVGElement} */
function picture(piece) {
  const svg = makeSvg("svg", { viewBox: "-52 -52 104 104", "text-anchor": "middle", "aria-hidden": "true" });
  svg.append(makeSvg("use", { href: `#piece-${piece}` }));
  return svg;
}

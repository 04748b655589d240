// Offers what may be typed at the caret. The server is asked once for each word, and its list is narrowed down here.
import { byId, make } from "./dom.js";
import { blocks } from "./markdown.js";

/** @typedef {{label: string, detail: string, about: string}} Item */
/** @typedef {{start: number, items: Item[]}} Completions */

const MOST_SHOWN = 80;
const WORD = /^[\p{L}\p{N}_]*$/u;

export class Completion {
  /**
   * @param {import("./sheet.js").Sheet} sheet
   * @param {import("./workbench.js").Ask} ask
   */
  constructor(sheet, ask) {
    this.sheet = sheet;
    this.ask = ask;
    this.popup = byId("completion", HTMLDivElement);
    this.list = byId("completions", HTMLUListElement);
    /** @type {{before: string, after: string, items: Item[]} | null} The text on each side of the word, and what may go between. */
    this.offer = null;
    /** @type {Item[]} */
    this.shown = [];
    /** It is -1 while none is. */
    this.chosen = -1;
    /** Goes up whenever an answer that is on its way is no longer wanted. */
    this.epoch = 0;
    this.isAccepting = false;
    sheet.area.addEventListener("input", (event) => this.followInput(event));
    for (const event of ["blur", "pointerdown"]) sheet.area.addEventListener(event, () => this.close());
    sheet.area.addEventListener("scroll", () => this.place());
    // The text keeps the focus while the list is clicked.
    this.popup.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** What has been typed of the word, unless the caret has left it. @returns {string | null} */
  get typed() {
    const { offer, sheet } = this;
    if (!offer) return null;
    const typed = sheet.text.slice(offer.before.length, sheet.area.selectionStart);
    return WORD.test(typed) && sheet.text === offer.before + typed + offer.after ? typed : null;
  }

  /** @param {Event} event @returns {void} */
  followInput(event) {
    if (this.isAccepting) return;
    const { text, area } = this.sheet;
    if (this.typed !== null) return this.narrow();
    this.close();
    // A fix puts in a whole word at once, which needs no completing.
    const isTyping = event instanceof InputEvent && (event.inputType === "insertCompositionText" || (event.inputType === "insertText" && event.data?.length === 1));
    const isAtWordsEnd = !/\w/.test(text[area.selectionStart] ?? "");
    const invites = /(?:[(:"]|\b[A-Za-z]\w*)$/.test(text.slice(Math.max(0, area.selectionStart - 40), area.selectionStart));
    if (isTyping && isAtWordsEnd && invites) this.open();
  }

  /** @returns {Promise<void>} */
  async open() {
    const [epoch, text, offset] = [++this.epoch, this.sheet.text, this.sheet.area.selectionStart];
    const { completions } = await this.ask({ do: "complete", text, offset }, () => epoch === this.epoch);
    if (!completions) return;
    this.offer = { before: text.slice(0, completions.start), after: text.slice(offset), items: completions.items };
    this.narrow();
  }

  /** @returns {void} */
  close() {
    this.epoch += 1;
    this.offer = null;
    this.narrow();
  }

  /** @returns {void} */
  narrow() {
    const { typed } = this;
    this.shown = typed === null ? [] : matching(this.offer?.items ?? [], typed).slice(0, MOST_SHOWN);
    const rows = this.shown.map((item, index) => {
      const properties = { id: `completion-${index}`, role: "option", onclick: () => this.accept(item) };
      return make("li", properties, make("strong", {}, item.label), make("small", {}, item.detail));
    });
    this.list.replaceChildren(...rows);
    this.place();
    // Until a letter is typed, Enter must still break the line.
    this.choose(typed ? 0 : -1);
  }

  /** @returns {void} */
  place() {
    if (this.offer && this.shown.length > 0) this.sheet.showAt(this.popup, this.offer.before.length);
    else this.popup.hidden = true;
  }

  /** @param {number} index @returns {void} */
  choose(index) {
    this.chosen = index;
    const rows = [...this.list.children];
    rows.forEach((row, at) => (row.ariaSelected = String(at === index)));
    rows[index]?.scrollIntoView({ block: "nearest" });
    if (rows[index]) this.sheet.area.setAttribute("aria-activedescendant", rows[index].id);
    else this.sheet.area.removeAttribute("aria-activedescendant");
    byId("completion-about", HTMLDivElement).replaceChildren(...blocks(this.shown[index]?.about ?? ""));
    this.place();
  }

  /** @param {Item} item @returns {void} */
  accept({ label }) {
    const { offer, typed } = this;
    this.close();
    if (!offer || typed === null) return;
    // A define's name is offered after its opening quote, and needs the closing one.
    const quote = offer.before.endsWith('"') && !offer.after.startsWith('"') ? '"' : "";
    this.isAccepting = true;
    this.sheet.replace(offer.before.length, offer.before.length + typed.length, label + quote);
    this.isAccepting = false;
  }

  /** @param {KeyboardEvent} event @returns {boolean} Whether the key has been dealt with. */
  key({ key, ctrlKey, shiftKey }) {
    if (key === " " && ctrlKey) {
      this.open();
      return true;
    }
    const isOpen = !this.popup.hidden && this.typed !== null;
    const [item, count] = [this.shown[this.chosen], this.shown.length];
    if (isOpen && key === "ArrowDown") this.choose((this.chosen + 1) % count);
    else if (isOpen && key === "ArrowUp") this.choose((Math.max(this.chosen, 0) + count - 1) % count);
    else if (isOpen && ["Enter", "Tab"].includes(key) && !shiftKey && item && item.label !== this.typed) this.accept(item);
    else if (isOpen && key === "Escape") this.close();
    else {
      if (/^(Arrow|Page|Home|End|Escape|Tab)/.test(key)) this.close();
      return false;
    }
    return true;
  }
}

/** The whole word comes first, then those that begin so, and then those that hold it. @param {Item[]} items @param {string} typed @returns {Item[]} */
function matching(items, typed) {
  const lower = typed.toLowerCase();
  /** @type {((word: string) => boolean)[]} */
  const tests = [
    (word) => word === typed,
    (word) => word.startsWith(typed),
    (word) => word.toLowerCase().startsWith(lower),
    (word) => lower.length > 1 && word.toLowerCase().includes(lower),
  ];
  return [...new Set(tests.flatMap((passes) => items.filter(({ label }) => passes(label.replace(/^\(/, "")))))];
}

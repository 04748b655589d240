// Says what a word means, and what is wrong with it, when it is pointed at or tapped, or when F1 is pressed on it.
import { byId, make } from "./dom.js";
import { blocks } from "./markdown.js";

const PAUSE_MILLISECONDS = 350;

export class Hover {
  /**
   * @param {import("./sheet.js").Sheet} sheet
   * @param {import("./problems.js").Problems} problems
   * @param {import("./workbench.js").Ask} ask
   */
  constructor(sheet, problems, ask) {
    this.sheet = sheet;
    this.problems = problems;
    this.ask = ask;
    this.popup = byId("hover", HTMLDivElement);
    /** @type {number | null} What is shown, or is about to be. */
    this.offset = null;
    this.timer = 0;
    const { area } = sheet;
    area.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse" && event.buttons === 0) this.pointAt(this.wordAt(event));
    });
    area.addEventListener("pointerup", (event) => event.pointerType !== "mouse" && this.pointAt(this.wordAt(event)));
    const leave = (/** @type {PointerEvent} */ event) => event.pointerType === "mouse" && this.pointAt(null);
    area.addEventListener("pointerleave", leave);
    this.popup.addEventListener("pointerleave", leave);
    // The box stays while the pointer is on its way into it, so that it can be scrolled and its fixes clicked.
    this.popup.addEventListener("pointerenter", () => clearTimeout(this.timer));
    addEventListener("pointerdown", ({ target }) => target instanceof Node && !this.popup.contains(target) && this.close());
    for (const scrolled of [area, window]) scrolled.addEventListener("scroll", () => this.close());
    sheet.listeners.push(() => this.close());
  }

  /** @param {PointerEvent} event @returns {number | null} */
  wordAt({ clientX, clientY }) {
    const offset = this.sheet.offsetAt(clientX, clientY);
    return offset !== null && (/\S/.test(this.sheet.text[offset] ?? "") || this.problems.at(offset).length > 0) ? offset : null;
  }

  /** @param {number | null} offset @returns {void} */
  pointAt(offset) {
    if (offset === this.offset && offset !== null) return;
    this.offset = offset;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => (offset === null ? this.close() : this.open(offset)), PAUSE_MILLISECONDS);
  }

  /** @param {number} offset @returns {Promise<void>} */
  async open(offset) {
    this.offset = offset;
    const { hover } = await this.ask({ do: "hover", text: this.sheet.text, offset }, () => offset === this.offset);
    if (offset !== this.offset) return;
    const problems = this.problems.at(offset).map((problem) => make("div", { className: "problem" }, ...this.problems.told(problem)));
    this.popup.replaceChildren(...problems, ...blocks(hover ?? ""));
    if (this.popup.hasChildNodes()) this.sheet.showAt(this.popup, offset);
    else this.popup.hidden = true;
    this.popup.scrollTop = 0;
  }

  /** @returns {void} */
  close() {
    clearTimeout(this.timer);
    [this.offset, this.popup.hidden] = [null, true];
  }

  /** @param {KeyboardEvent} event @returns {boolean} Whether the key has been dealt with. */
  key({ key }) {
    this.close();
    if (key === "F1") this.open(this.sheet.area.selectionStart);
    return key === "F1";
  }
}

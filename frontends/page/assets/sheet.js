// Numbers the lines of the game's text, and marks its problems at them.
import { byId, make } from "./dom.js";

/** @typedef {{isError: boolean, place: [number, number] | null, message: string, help: string | null}} Problem */

export class Sheet {
  /** @param {HTMLTextAreaElement} text */
  constructor(text) {
    this.text = text;
    this.gutter = byId("gutter", HTMLDivElement);
    this.text.addEventListener("scroll", () => (this.gutter.scrollTop = this.text.scrollTop));
  }

  /** @param {Problem[]} problems @returns {void} */
  show(problems) {
    const kindOf = (/** @type {Problem} */ problem) => (problem.isError ? "error" : "warning");
    const numbers = this.text.value.split("\n").map((_, index) => {
      const problem = problems.find(({ place }) => place?.[0] === index + 1);
      return make("div", problem ? { className: kindOf(problem), title: problem.message } : {}, String(index + 1));
    });
    this.gutter.replaceChildren(...numbers);
    this.gutter.scrollTop = this.text.scrollTop;
    const items = problems.map((problem) => {
      const words = [problem.place && `Line ${problem.place[0]}:`, `${problem.message}.`, problem.help].filter(Boolean);
      return make("li", {}, make("button", { className: kindOf(problem), onclick: () => this.goTo(problem) }, words.join(" ")));
    });
    byId("problems", HTMLUListElement).replaceChildren(...items);
  }

  /** @param {Problem} problem @returns {void} */
  goTo({ place }) {
    const [line, column] = place ?? [1, 1];
    const before = this.text.value.split("\n").slice(0, line - 1);
    const offset = before.reduce((sum, text) => sum + text.length + 1, column - 1);
    this.text.setSelectionRange(offset, offset);
    this.text.focus();
  }
}

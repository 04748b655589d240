// The game's text, with its problems marked at their lines.
import { byId, make } from "./dom.js";

/** @typedef {{isError: boolean, place: [number, number] | null, message: string, help: string | null}} Problem */
/** @typedef {{name: string, text: string, isSaved: boolean, problems: Problem[]}} Source */

const PAUSE_MILLISECONDS = 250;

export class Editor {
  /**
   * @param {(text: string) => Promise<void>} edit
   * @param {() => Promise<void>} write
   */
  constructor(edit, write) {
    this.text = byId("text", HTMLTextAreaElement);
    this.gutter = byId("gutter", HTMLDivElement);
    this.writeButton = byId("write", HTMLButtonElement);
    /** The changes that have been typed, and how many of them the server has seen. */
    this.typed = 0;
    this.sent = 0;
    const send = async () => {
      const typed = this.typed;
      if (typed > this.sent) await edit(this.text.value);
      this.sent = Math.max(this.sent, typed);
    };
    let timer = 0;
    this.text.addEventListener("input", () => {
      this.typed += 1;
      clearTimeout(timer);
      timer = setTimeout(send, PAUSE_MILLISECONDS);
    });
    this.text.addEventListener("scroll", () => (this.gutter.scrollTop = this.text.scrollTop));
    const save = () => send().then(write);
    this.writeButton.addEventListener("click", save);
    addEventListener("keydown", (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      save();
    });
  }

  /** @param {Source} source @returns {void} */
  show({ name, text, isSaved, problems }) {
    if (this.typed === this.sent && this.text.value !== text.replace(/\r\n?/g, "\n")) this.text.value = text;
    byId("file", HTMLHeadingElement).textContent = isSaved ? name : `${name} (not saved)`;
    this.writeButton.disabled = isSaved;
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

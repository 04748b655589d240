// Joins the tools round the game's text, and switches between it and the analysis. `editor.js` keeps the text itself.
import { Analysis } from "./analysis.js";
import { Completion } from "./completion.js";
import { Queue } from "./connection.js";
import { byId } from "./dom.js";
import { Explaining } from "./explaining.js";
import { Hover } from "./hover.js";
import { Indenting } from "./indenting.js";
import { Problems } from "./problems.js";
import { Sheet } from "./sheet.js";

/** @typedef {import("./connection.js").Connection} Connection */
/**
 * @callback Ask Sends a question when its turn comes. The reply is empty if it is no longer wanted, before or after.
 * @param {import("./connection.js").Action} action
 * @param {() => boolean} isWanted
 * @returns {Promise<import("./connection.js").Reply>}
 */

export class Workbench {
  /** @param {Connection} connection @param {boolean} isPlayOnly */
  constructor(connection, isPlayOnly) {
    this.sheet = new Sheet();
    const [slowly, quickly] = [inTurn(connection), inTurn(connection)];
    this.problems = new Problems(this.sheet, isPlayOnly ? async () => ({}) : slowly);
    /** What the tools have last been told of the game. */
    this.position = "";
    this.variant = "";
    for (const id of ["analysis-tab", "explain"]) byId(id, HTMLElement).hidden = isPlayOnly;
    if (isPlayOnly) return;
    this.explaining = new Explaining(this.sheet, slowly);
    this.analysis = new Analysis(this.sheet, connection);
    const takers = [new Hover(this.sheet, this.problems, quickly), new Completion(this.sheet, quickly), new Indenting(this.sheet)];
    this.sheet.area.addEventListener("keydown", (event) => {
      if (!event.isComposing && takers.some((taker) => taker.key(event))) event.preventDefault();
    });
    listenToTabs();
  }

  /** @param {import("./editor.js").Source} source @returns {void} */
  showSource({ text, isRulesheet, isCompiling, problems }) {
    this.sheet.follow(isRulesheet);
    byId("ludeme-keys", HTMLSpanElement).hidden = isRulesheet;
    this.problems.takeFromSession(text === this.sheet.text && !isCompiling ? problems : null);
  }

  /** @param {import("./app.js").Game} game @param {import("./editor.js").Source} source @returns {void} */
  showGame({ svg, line, legal, status, options }, source) {
    const hasCompiled = !source.isCompiling && !source.problems.some((problem) => problem.isError);
    const position = JSON.stringify([svg, line, legal, status.kind]);
    const { explaining } = this;
    const hasNewRules = hasCompiled && explaining?.shown && explaining.shown.text !== source.text;
    if (position !== this.position || hasNewRules) explaining?.clear();
    if (explaining) explaining.isPersonsTurn = status.kind === "prompt";
    const variant = JSON.stringify(options);
    if (variant !== this.variant) this.problems.reviewSoon();
    [this.position, this.variant] = [position, variant];
    this.analysis?.takeOptions(options);
  }
}

/** A browser has few connections to a server, so questions of one kind share one. @param {Connection} connection @returns {Ask} */
function inTurn(connection) {
  const queue = new Queue();
  return (action, isWanted) =>
    queue.add(async () => {
      const reply = isWanted() ? await connection.send(action) : {};
      return isWanted() ? reply : {};
    });
}

/** @returns {void} */
function listenToTabs() {
  const tabs = [...byId("tabs", HTMLDivElement).querySelectorAll("button")];
  const select = (/** @type {HTMLButtonElement} */ chosen) => {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      byId(tab.getAttribute("aria-controls") ?? "", HTMLDivElement).hidden = tab !== chosen;
    }
    chosen.focus();
  };
  for (const [index, tab] of tabs.entries()) {
    tab.addEventListener("click", () => select(tab));
    tab.addEventListener("keydown", ({ key }) => ["ArrowLeft", "ArrowRight"].includes(key) && select(tabs[(index + 1) % tabs.length]));
  }
}

// The tab that runs `ludc analyze` on the game, and shows its report.
import { byId, on } from "./dom.js";

/**
 * @typedef {object} Report
 * @property {string} html ludc wrote it, and escaped whatever came from the game.
 * @property {string} style
 * @property {string} text The game's text that it is about.
 * @property {string[]} options
 */

const TICK_MILLISECONDS = 200;

export class Analysis {
  /**
   * @param {import("./sheet.js").Sheet} sheet
   * @param {import("./connection.js").Connection} connection
   */
  constructor(sheet, connection) {
    this.sheet = sheet;
    this.connection = connection;
    /** The report has a style sheet and ids of its own, which must not meet the page's. */
    this.paper = byId("report", HTMLDivElement).attachShadow({ mode: "open" });
    /** @type {Report | null} */
    this.report = null;
    /** @type {string[]} Those of the game that is being played. */
    this.options = [];
    /** Goes up whenever a report that is on its way is no longer wanted. */
    this.epoch = 0;
    this.ticker = 0;
    on("analyse", "click", () => this.run());
    on("stop-analysis", "click", () => this.stop());
    sheet.listeners.push(() => this.showAge());
  }

  /** @returns {Promise<void>} */
  async run() {
    const [epoch, seconds] = [++this.epoch, Number(byId("analysis-seconds", HTMLSelectElement).value)];
    this.showRunning(seconds, "");
    const { report, error } = await this.connection.send({ do: "analyze", seconds });
    if (epoch !== this.epoch) return;
    this.showRunning(null, error ?? (report ? "" : "The analysis was stopped from another tab."));
    if (report) this.show(report);
  }

  /** @returns {void} */
  stop() {
    this.epoch += 1;
    this.showRunning(null, "The analysis was stopped.");
    this.connection.send({ do: "analyze" });
  }

  /** @param {number | null} seconds There are none when it is not running. @param {string} news @returns {void} */
  showRunning(seconds, news) {
    const [start, stop] = ["analyse", "stop-analysis"].map((id) => byId(id, HTMLButtonElement));
    const [progress, began] = [byId("analysis-progress", HTMLProgressElement), performance.now()];
    const hasFocus = [start, stop].some((button) => button === document.activeElement);
    start.hidden = seconds !== null;
    stop.hidden = progress.hidden = seconds === null;
    if (hasFocus) (start.hidden ? stop : start).focus();
    byId("analysis-news", HTMLParagraphElement).textContent = news;
    clearInterval(this.ticker);
    progress.value = 0;
    if (seconds) this.ticker = setInterval(() => (progress.value = (performance.now() - began) / (1000 * seconds)), TICK_MILLISECONDS);
  }

  /** @param {Report} report @returns {void} */
  show(report) {
    this.report = report;
    // The page's policy allows no style element, but it allows this.
    const style = new CSSStyleSheet();
    style.replaceSync(report.style);
    this.paper.adoptedStyleSheets = [style];
    this.paper.replaceChildren(...new DOMParser().parseFromString(report.html, "text/html").body.children);
    byId("report", HTMLDivElement).hidden = false;
    byId("analysis-about", HTMLParagraphElement).hidden = true;
    this.showAge();
  }

  /** @param {import("./settings.js").Option[]} options @returns {void} */
  takeOptions(options) {
    this.options = options.map(({ name, items, chosen }) => `${name}/${items[chosen]}`);
    this.showAge();
  }

  /** @returns {void} */
  showAge() {
    const { report } = this;
    if (!report) return;
    const notes = [
      report.text !== this.sheet.text && "The text has changed since the version that this report is about.",
      this.options.some((option) => !report.options.includes(option)) && `This report is about other options: ${report.options.join(", ") || "none"}.`,
    ];
    byId("analysis-age", HTMLParagraphElement).textContent = notes.filter(Boolean).join(" ");
  }
}

// Underlines the text's errors and warnings, and lists them with their fixes.
//
// They come from two places. A review has the lints, the spans and the fixes. The session has whatever stopped the game
// from starting, which a review cannot know.
import { byId, make, refill } from "./dom.js";
import { inline } from "./markdown.js";

/** @typedef {{title: string, range: [number, number], text: string}} Fix */
/**
 * @typedef {object} Problem
 * @property {boolean} isError
 * @property {[number, number] | null} place Its line and column, from 1.
 * @property {string} message
 * @property {string | null} help
 * @property {[number, number] | null} [range]
 * @property {boolean} [mayHaveFixes]
 * @property {Fix[]} [fixes]
 */

const PAUSE_MILLISECONDS = 300;

export class Problems {
  /**
   * @param {import("./sheet.js").Sheet} sheet
   * @param {import("./workbench.js").Ask} ask
   */
  constructor(sheet, ask) {
    this.sheet = sheet;
    this.ask = ask;
    /** @type {Problem[]} Those of the last review, moved along with the edits since. */
    this.reviewed = [];
    this.isReviewCurrent = false;
    /** @type {Problem[] | null} There are none while the session has another text. */
    this.ofSession = null;
    /** @type {Problem[]} */
    this.shown = [];
    /** Goes up whenever a review that is on its way would be out of date. */
    this.epoch = 0;
    this.timer = 0;
    sheet.listeners.push((change) => this.followEdit(change));
  }

  /** @param {import("./sheet.js").Change} change @returns {void} */
  followEdit({ start, end, growth }) {
    this.reviewed = this.reviewed.flatMap((problem) => {
      if (!problem.range || (problem.range[1] >= start && problem.range[0] <= end)) return [];
      const shift = problem.range[0] > end ? growth : 0;
      const [from, to] = problem.range.map((offset) => offset + shift);
      return [{ ...problem, range: [from, to], place: [this.sheet.lineOf(from) + 1, 1], fixes: [] }];
    });
    this.ofSession = null;
    this.reviewSoon();
  }

  /** @returns {void} */
  reviewSoon() {
    this.epoch += 1;
    this.isReviewCurrent = false;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.review(false), PAUSE_MILLISECONDS);
    this.show();
  }

  /** @param {boolean} fixes They take longer, so they are asked for second. @returns {Promise<void>} */
  async review(fixes) {
    const { epoch } = this;
    const { problems } = await this.ask({ do: "review", text: this.sheet.text, fixes }, () => epoch === this.epoch);
    if (!problems) return;
    [this.reviewed, this.isReviewCurrent] = [problems, true];
    this.show();
    if (!fixes && problems.some((problem) => problem.mayHaveFixes)) this.review(true);
  }

  /** @param {Problem[] | null} problems @returns {void} */
  takeFromSession(problems) {
    this.ofSession = problems;
    this.show();
  }

  /** @returns {void} */
  show() {
    const { ofSession, sheet } = this;
    const isAmong = (/** @type {Problem[]} */ all, /** @type {Problem} */ { message, place }) =>
      all.some((other) => other.message === message && other.place?.[0] === place?.[0]);
    const isMended = (/** @type {Problem} */ old) => old.isError && ofSession !== null && !isAmong(ofSession, old);
    const reviewed = this.reviewed.filter((problem) => this.isReviewCurrent || !isMended(problem));
    this.shown = [...reviewed, ...(ofSession ?? []).filter((problem) => !isAmong(reviewed, problem))];
    this.shown.sort((a, b) => Number(b.isError) - Number(a.isError));
    const flag = (/** @type {Problem} */ problem) => ({ className: kindOf(problem), title: problem.message });
    sheet.flags = new Map([...this.shown].reverse().map((problem) => [problem.place?.[0] ?? 0, flag(problem)]));
    sheet.mark("problems", this.shown.flatMap(underline));
    const rows = () => this.shown.map((problem) => make("li", {}, ...this.told(problem)));
    refill(byId("problems", HTMLUListElement), this.shown, rows);
  }

  /** @param {number} offset @returns {Problem[]} */
  at(offset) {
    return this.shown.filter((problem) => underline(problem).some(({ start, end }) => start <= offset && offset < end));
  }

  /** A button that goes to the problem, and one for each fix. @param {Problem} problem @returns {HTMLButtonElement[]} */
  told(problem) {
    const { place, message, help } = problem;
    const words = [place ? `Line ${place[0]}: ${message}` : message, ...(help ? [" ", make("small", {}, help)] : [])];
    const fixes = (problem.fixes ?? []).map((fix) => make("button", { className: "fix", onclick: () => this.apply(fix) }, ...inline(fix.title)));
    return [make("button", { className: kindOf(problem), onclick: () => this.goTo(problem) }, ...words), ...fixes];
  }

  /** @param {Fix} fix @returns {void} */
  apply({ range: [start, end], text }) {
    this.sheet.replace(start, end, text);
    this.sheet.reveal(start);
  }

  /** @param {Problem} problem @returns {void} */
  goTo({ place, range }) {
    const [line, column] = place ?? [1, 1];
    const offset = range?.[0] ?? (this.sheet.lineStarts[line - 1] ?? 0) + column - 1;
    this.sheet.area.setSelectionRange(offset, offset);
    this.sheet.area.focus();
    this.sheet.reveal(offset);
  }
}

/** @param {Problem} problem @returns {string} */
function kindOf({ isError }) {
  return isError ? "error" : "warning";
}

/** Something that is missing has no width, so it borrows a character. @param {Problem} problem @returns {import("./tokens.js").Span[]} */
function underline(problem) {
  const { range } = problem;
  return range ? [{ start: range[0], end: Math.max(range[1], range[0] + 1), kind: kindOf(problem) }] : [];
}

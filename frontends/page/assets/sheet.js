// Paints the game's text in colour, with its marks and the numbers of its lines.
//
// The text area stays the real editor, so undo, selection and input methods are the browser's own. Its letters are
// transparent, and the same letters are painted beneath it. Only the lines in view are painted.
import { byId, make } from "./dom.js";
import { bracketMarks, firstThat, retokenise, tokenise } from "./tokens.js";

/** @typedef {import("./tokens.js").Span} Span */
/** @typedef {{start: number, end: number, growth: number}} Change The part of the old text that was replaced. */

/** These are painted beyond each edge, because the browser scrolls before it tells of it. */
const SPARE_LINES = 12;
/** The rest of a longer line is left plain. */
const MOST_TOKENS_IN_LINE = 1000;

export class Sheet {
  constructor() {
    this.area = byId("text", HTMLTextAreaElement);
    this.paint = byId("paint", HTMLDivElement);
    this.gutter = byId("numbers", HTMLDivElement);
    this.text = "";
    this.isRulesheet = false;
    /** @type {Span[]} */
    this.tokens = [];
    this.lineStarts = [0];
    /** @type {Map<string, Span[]>} By who made them. An edit of the text takes them all away. */
    this.marks = new Map();
    /** @type {Map<number, {className: string, title: string}>} By line, from 1. */
    this.flags = new Map();
    /** @type {WeakMap<Element, number>} Where each painted piece starts in the text. */
    this.starts = new WeakMap();
    /** @type {((change: Change) => void)[]} */
    this.listeners = [];
    this.frame = 0;
    this.area.addEventListener("input", () => this.follow(this.isRulesheet));
    this.area.addEventListener("scroll", () => this.draw());
    for (const event of ["focus", "blur"]) this.area.addEventListener(event, () => this.drawSoon());
    document.addEventListener("selectionchange", () => document.activeElement === this.area && this.drawSoon());
    new ResizeObserver(() => this.draw()).observe(this.area);
  }

  /** Takes up what the text area holds now. @param {boolean} isRulesheet @returns {void} */
  follow(isRulesheet) {
    const [before, text] = [this.text, this.area.value];
    if (text === before && isRulesheet === this.isRulesheet) return;
    const change = difference(before, text);
    const isSameLanguage = isRulesheet === this.isRulesheet;
    this.tokens = isSameLanguage ? retokenise(this.tokens, text, isRulesheet, change) : [...tokenise(text, isRulesheet)];
    [this.text, this.isRulesheet] = [text, isRulesheet];
    this.lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
    this.drawSoon();
    if (text === before) return;
    this.marks.clear();
    for (const listener of this.listeners) listener(change);
  }

  /** @param {string} owner @param {Span[]} marks @returns {void} */
  mark(owner, marks) {
    this.marks.set(owner, marks);
    this.drawSoon();
  }

  /** @param {number} offset @returns {number} From 0. */
  lineOf(offset) {
    return firstThat(this.lineStarts, (start) => start > offset) - 1;
  }

  /** @returns {number} */
  get lineHeight() {
    return parseFloat(getComputedStyle(this.area).lineHeight);
  }

  /** @returns {void} */
  drawSoon() {
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  /** @returns {void} */
  draw() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const { area, lineHeight } = this;
    const first = Math.max(0, Math.floor(area.scrollTop / lineHeight) - SPARE_LINES);
    const end = Math.min(this.lineStarts.length, Math.ceil((area.scrollTop + area.clientHeight) / lineHeight) + SPARE_LINES);
    const lines = Array.from({ length: Math.max(0, end - first) }, (_, index) => first + index);
    const hasCaret = document.activeElement === area && area.selectionStart === area.selectionEnd;
    const marks = [...this.marks.values(), hasCaret ? bracketMarks(this.text, this.tokens, area.selectionStart) : []].flat();
    this.paint.replaceChildren(...lines.map((line) => this.paintedLine(line, marks)));
    this.gutter.replaceChildren(...lines.map((line) => make("div", this.flags.get(line + 1) ?? {}, String(line + 1))));
    const down = first * lineHeight - area.scrollTop;
    this.paint.style.translate = `${-area.scrollLeft}px ${down}px`;
    this.gutter.style.translate = `0 ${down}px`;
  }

  /** @param {number} line @param {Span[]} marks @returns {HTMLDivElement} */
  paintedLine(line, marks) {
    // The line break is painted as a space, so that a mark at the end of a line shows.
    const [start, end] = [this.lineStarts[line], this.lineStarts[line + 1] ?? this.text.length + 1];
    const first = firstThat(this.tokens, (token) => token.end > start);
    const last = Math.min(first + MOST_TOKENS_IN_LINE, firstThat(this.tokens, (token) => token.start >= end));
    const spans = [...this.tokens.slice(first, last), ...marks.filter((mark) => mark.start < end && mark.end > start)];
    const inner = spans.flatMap((span) => [span.start, span.end]).filter((cut) => start < cut && cut < end);
    const cuts = [...new Set([start, ...inner, end - 1, end])].sort((a, b) => a - b);
    const pieces = cuts.slice(0, -1).map((cut, index) => {
      const className = spans.filter((span) => span.start <= cut && cut < span.end).map((span) => span.kind).join(" ");
      const piece = make("span", { className }, cut === end - 1 ? " " : this.text.slice(cut, cuts[index + 1]));
      this.starts.set(piece, cut);
      return piece;
    });
    return make("div", {}, ...pieces);
  }

  /** Where the painted piece at a point of the window starts. @param {number} x @param {number} y @returns {number | null} */
  offsetAt(x, y) {
    const line = this.paint.children[Math.floor((y - this.paint.getBoundingClientRect().top) / this.lineHeight)];
    const piece = [...(line?.children ?? [])].find((piece) => x < piece.getBoundingClientRect().right);
    return (piece && this.starts.get(piece)) ?? null;
  }

  /** Where a character is in the window, if it is painted. @param {number} offset @returns {DOMRect | null} */
  boxOf(offset) {
    if (this.frame) this.draw();
    for (const piece of this.paint.querySelectorAll("span")) {
      const within = offset - (this.starts.get(piece) ?? 0);
      if (!(piece.firstChild instanceof Text) || within < 0 || within >= piece.firstChild.length) continue;
      const range = new Range();
      range.setStart(piece.firstChild, within);
      range.setEnd(piece.firstChild, within + 1);
      return range.getBoundingClientRect();
    }
    return null;
  }

  /** Scrolls to an offset, unless it is in view. @param {number} offset @returns {void} */
  reveal(offset) {
    const { area, lineHeight } = this;
    const top = this.lineOf(offset) * lineHeight;
    if (top < area.scrollTop || top + 2 * lineHeight > area.scrollTop + area.clientHeight) area.scrollTop = top - area.clientHeight / 3;
    this.draw();
    const across = (this.boxOf(offset)?.left ?? 0) - area.getBoundingClientRect().left;
    if (across < 0 || across > 0.8 * area.clientWidth) area.scrollLeft += across - area.clientWidth / 4;
  }

  /** Types over a part of the text, as one step for undo. @param {number} start @param {number} end @param {string} text @returns {void} */
  replace(start, end, text) {
    if (this.area.readOnly) return;
    this.area.focus();
    this.area.setSelectionRange(start, end);
    if (start === end && !text) return;
    // This is deprecated, but nothing else that edits a text area keeps its undo.
    if (document.execCommand(text ? "insertText" : "delete", false, text)) return;
    this.area.setRangeText(text, start, end, "end");
    this.area.dispatchEvent(new Event("input"));
  }

  /** Shows a box below a character, or above it if there is more room there. @param {HTMLElement} popup @param {number} offset @returns {void} */
  showAt(popup, offset) {
    const box = this.boxOf(offset);
    popup.hidden = !box;
    if (!box) return;
    const [above, below] = [box.top, (visualViewport?.height ?? innerHeight) - box.bottom];
    popup.style.left = "0";
    popup.style.setProperty("--room", `${Math.max(above, below) - 8}px`);
    const { offsetWidth: width, offsetHeight: height } = popup;
    popup.style.left = `${Math.max(0, Math.min(box.left, document.documentElement.clientWidth - width - 4))}px`;
    popup.style.top = `${height < below || below > above ? box.bottom + 2 : box.top - height - 2}px`;
  }
}

/** @param {string} before @param {string} after @returns {Change} */
function difference(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [start, kept] = [0, 0];
  while (start < shorter && before[start] === after[start]) start += 1;
  while (kept < shorter - start && before[before.length - 1 - kept] === after[after.length - 1 - kept]) kept += 1;
  return { start, end: before.length - kept, growth: after.length - before.length };
}

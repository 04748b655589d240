// Tab and Enter in the source.
//
// Tab must not trap the keyboard. So it indents only once the user has clicked or typed in the text, and after Escape it
// moves on again.
import { enclosing } from "./tokens.js";

export class Indenting {
  /** @param {import("./sheet.js").Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
    this.takesTab = false;
    sheet.area.addEventListener("pointerdown", () => (this.takesTab = true));
    sheet.area.addEventListener("input", () => (this.takesTab = true));
    sheet.area.addEventListener("blur", () => (this.takesTab = false));
  }

  /** @param {KeyboardEvent} event @returns {boolean} Whether the key has been dealt with. */
  key({ key, shiftKey, ctrlKey, metaKey, altKey }) {
    if (key === "Escape") this.takesTab = false;
    if (ctrlKey || metaKey || altKey) return false;
    if (key === "Enter") this.breakLine();
    else if (key === "Tab" && this.takesTab) this.indent(shiftKey);
    else return false;
    return true;
  }

  /** One step, as the text itself indents. @returns {string} */
  get step() {
    return this.sheet.text.match(/^(?:\t| {2,4})(?=[^\s/%])/m)?.[0] ?? "    ";
  }

  /** @param {number} offset @returns {number} */
  lineStart(offset) {
    return this.sheet.lineStarts[this.sheet.lineOf(offset)];
  }

  /** The white space that begins a line, as far as the offset. @param {number} offset @returns {string} */
  marginAt(offset) {
    return this.sheet.text.slice(this.lineStart(offset), offset).match(/^[ \t]*/)?.[0] ?? "";
  }

  /** The new line is a step deeper than the one on which the form began. @returns {void} */
  breakLine() {
    const { sheet } = this;
    const { selectionStart: start, selectionEnd: end } = sheet.area;
    const open = enclosing(sheet.tokens, start);
    const rest = sheet.text.slice(end).match(/^([ \t]*)([)}]?)/) ?? ["", "", ""];
    const outer = this.marginAt(open?.start ?? start);
    const margin = open && !rest[2] ? outer + this.step : outer;
    sheet.replace(start, end + rest[1].length, `\n${margin}`);
    sheet.area.scrollLeft = 0;
    sheet.reveal(sheet.area.selectionStart);
  }

  /** @param {boolean} isOutwards @returns {void} */
  indent(isOutwards) {
    const { sheet, step } = this;
    const { selectionStart: start, selectionEnd: end } = sheet.area;
    if (start === end && !isOutwards) return sheet.replace(start, end, step);
    const first = this.lineStart(start);
    const lineEnd = sheet.text.indexOf("\n", Math.max(start, end - 1));
    const lines = sheet.text.slice(first, lineEnd < 0 ? undefined : lineEnd);
    const moved = isOutwards ? lines.replace(new RegExp(`^(\t| {1,${step.length}})`, "gm"), "") : lines.replace(/^(?=.)/gm, step);
    if (moved === lines) return;
    sheet.replace(first, first + lines.length, moved);
    const caret = Math.max(first, start + moved.length - lines.length);
    if (start === end) sheet.area.setSelectionRange(caret, caret);
    else sheet.area.setSelectionRange(first, first + moved.length);
  }
}

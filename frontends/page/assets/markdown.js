// Shows the little Markdown that descriptions use. Some come from an author's comments, so all of it goes in as text.
import { make } from "./dom.js";

/** A fenced block, an indented one, or else a paragraph or an item of a list. */
const BLOCK = /^```.*\n(?<fenced>[^]*?)^```|(?<indented>(?:^ {4}.*\n?)+)|(?<prose>^.+(?:\n(?!- |```).+)*)/gm;

/** @param {string} markdown @returns {HTMLElement[]} */
export function blocks(markdown) {
  return Array.from(markdown.matchAll(BLOCK), ({ groups: { fenced, indented, prose } = {} }) => {
    if (prose) return make("p", {}, ...inline(prose.replace(/^- /, "• ").replace(/\\([<[])/g, "$1")));
    return make("pre", {}, (fenced ?? indented.replace(/^ {4}/gm, "")).trimEnd());
  });
}

/** @param {string} text @returns {(string | HTMLElement)[]} What is between backticks is code. */
export function inline(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? make("code", {}, part) : part));
}

// Splits a game's text into tokens for colouring, and pairs its brackets.
//
// This must keep up with typing, so it is done here. It goes by the shape of a word alone, and knows no ludeme.

/** @typedef {{start: number, end: number, kind: string}} Span Its kind is a class of the style sheet. */

/** Each group is named after the kind of token that it finds. These follow `grammar/src/lexer.rs`. */
const LUDEMES = [
  /(?<comment>\/\/.*)/,
  /(?<string>"[^]*?(?:(?<!\\)"|$))/,
  /(?<open>[({])|(?<close>[)}])/,
  /(?<parameter>#[1-9]|<[A-Za-z][\w:]*>)/,
  /(?<head>(?<=\()(?:[<>]=?|\/|[^\s(){}<>"#/:]+))/,
  /(?<number>-?\d[\d.]*(?![\w:]))/,
  /(?<name>[A-Z]\w*(?![\w:]))/,
  /(?<label>[^\s(){}<>"#/:]+:)/,
  /[^\s(){}<>"#/:]+/,
];

/** These follow `grammar/src/rulesheet.pest`. */
const RULESHEET = [
  /(?<comment>%.*)/,
  /(?<string>"[^"\n]*"?)/,
  /(?<open>\()|(?<close>\))/,
  /(?<label>:[-:=]|==>|[&|~!])/,
  /(?<name>[A-Z_]\w*)/,
  /(?<number>-?\d[\w.]*)/,
  /(?<head>\w+(?=\())/,
  /\w+/,
];

/**
 * The tokens from an offset on, which must not be within one. Plain words are left out.
 * @param {string} text
 * @param {boolean} isRulesheet
 * @param {number} offset
 * @returns {Generator<Span>}
 */
export function* tokenise(text, isRulesheet, offset = 0) {
  const named = (isRulesheet ? RULESHEET : LUDEMES).map((pattern) => pattern.source).join("|");
  // With the groups numbered instead, no object of them is made for each token.
  const groups = /\(\?<(\w+)>/g;
  const kinds = [...named.matchAll(groups)].map(([, kind]) => kind);
  const pattern = Object.assign(new RegExp(named.replace(groups, "("), "g"), { lastIndex: offset });
  for (const found of text.matchAll(pattern)) {
    const kind = kinds[found.indexOf(found[0], 1) - 1];
    if (kind) yield { start: found.index, end: found.index + found[0].length, kind };
  }
}

/**
 * The tokens after an edit. Only those from its first line are read again, until they fall in with the old ones.
 * @param {Span[]} old These are used up.
 * @param {string} text
 * @param {boolean} isRulesheet
 * @param {import("./sheet.js").Change} change
 * @returns {Span[]}
 */
export function retokenise(old, text, isRulesheet, { start, end, growth }) {
  const lineStart = text.slice(0, start).lastIndexOf("\n") + 1;
  // A string may reach into the line from above.
  const first = firstThat(old, (token) => token.end >= lineStart);
  const tokens = old.slice(0, first);
  for (const token of tokenise(text, isRulesheet, Math.min(lineStart, old[first]?.start ?? lineStart))) {
    const oldStart = token.start - growth;
    const twin = firstThat(old, (known) => known.start >= oldStart);
    if (oldStart > end && old[twin]?.start === oldStart) return tokens.concat(shifted(old.slice(twin), growth));
    tokens.push(token);
  }
  return tokens;
}

/** @param {Span[]} tokens @param {number} distance @returns {Span[]} The same objects, since there may be very many. */
function shifted(tokens, distance) {
  for (const token of tokens) {
    token.start += distance;
    token.end += distance;
  }
  return tokens;
}

/**
 * The index of the first item that passes a test, which all the later ones pass too.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} passes
 * @returns {number}
 */
export function firstThat(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** @param {Span | undefined} token @returns {number} How much deeper the text is after it. */
function depthChange(token) {
  return token?.kind === "open" ? 1 : token?.kind === "close" ? -1 : 0;
}

/**
 * The nearest bracket that those on the way to it leave unpaired.
 * @param {Span[]} tokens
 * @param {number} first The index to look at first.
 * @param {number} step 1 to look for a closing bracket, and -1 for an opening one.
 * @returns {Span | undefined}
 */
function unpaired(tokens, first, step) {
  for (let index = first, depth = 0; tokens[index]; index += step) {
    depth += step * depthChange(tokens[index]);
    if (depth < 0) return tokens[index];
  }
  return undefined;
}

/** The bracket that is open at an offset. @param {Span[]} tokens @param {number} offset @returns {Span | undefined} */
export function enclosing(tokens, offset) {
  return unpaired(tokens, firstThat(tokens, (token) => token.end > offset) - 1, -1);
}

/**
 * Marks for the bracket beside the caret and for its partner.
 * @param {string} text
 * @param {Span[]} tokens
 * @param {number} caret
 * @returns {Span[]}
 */
export function bracketMarks(text, tokens, caret) {
  const next = firstThat(tokens, (token) => token.end > caret);
  const touches = (/** @type {number} */ index) => depthChange(tokens[index]) !== 0 && tokens[index].start <= caret && caret <= tokens[index].end;
  const index = [next - 1, next].find(touches);
  if (index === undefined) return [];
  const step = depthChange(tokens[index]);
  const partner = unpaired(tokens, index + step, step);
  const pair = partner ? [tokens[index], partner] : [tokens[index]];
  const fits = ["()", "{}"].includes(pair.map(({ start }) => text[start]).sort().join(""));
  return pair.map((bracket) => ({ ...bracket, kind: fits ? "paired" : "unpaired" }));
}

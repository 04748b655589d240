// The line above the board that says what to do, and the panel that says how the game ended.
import { byId } from "./dom.js";

/**
 * @typedef {object} Status
 * @property {"prompt" | "thinking" | "paused" | "hand-over" | "over"} kind
 * @property {string} words
 * @property {string[]} news
 * @property {string} [name] The mover's.
 * @property {string} [reason] Why the game is over.
 * @property {string | null} [tally] What the players ended with.
 * @property {[number, string] | null} [rule] The line and the text of the rule that ended it.
 */

/** @param {import("./app.js").Game} game @returns {void} */
export function showStatus({ status, players }) {
  const { kind, words, news, name, reason = "", tally, rule } = status;
  const winners = players.filter((player) => player.rank === 1);
  const subject = players.find((player) => player.isToMove) ?? (winners.length === 1 ? winners[0] : null);
  const turn = byId("turn", HTMLSpanElement);
  turn.hidden = !subject;
  turn.style.background = subject?.colour ?? "";
  byId("board", HTMLDivElement).style.setProperty("--mover", subject?.colour ?? "none");
  byId("status", HTMLDivElement).className = kind;
  byId("standing", HTMLElement).textContent = news.length > 0 && !words.endsWith("…") ? `${words}.` : words;
  byId("news", HTMLSpanElement).textContent = news.join(" ");

  const proceed = byId("proceed", HTMLButtonElement);
  proceed.hidden = kind !== "paused" && kind !== "hand-over";
  proceed.textContent = kind === "paused" ? "Let the computer play on" : `I am ${name}`;

  byId("ending", HTMLDivElement).hidden = kind !== "over";
  byId("why", HTMLParagraphElement).textContent = reason;
  byId("tally", HTMLParagraphElement).textContent = tally ?? "";
  byId("by-rule", HTMLDetailsElement).hidden = !rule;
  byId("rule-line", HTMLElement).textContent = rule ? `By the rule on line ${rule[0]}` : "";
  byId("by-rule", HTMLDetailsElement).open = !reason;
  byId("rule", HTMLElement).textContent = rule?.[1] ?? "";
}

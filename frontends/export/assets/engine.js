// Runs ludc in two workers, passes messages between them, and starts either afresh when it fails.
// The messages are those of src/worker/mod.rs.
import { download } from "../../page/assets/dom.js";

/** @typedef {{script: string, module: WebAssembly.Module}} Code */
/**
 * @typedef {{kind: "reply", number: number, body: string}
 *   | {kind: "keep", kept: import("./memory.js").Kept}
 *   | {kind: "download", name: string, text: string}
 *   | {kind: "search", number: number, brief: unknown}
 *   | {kind: "cancel"}
 *   | {kind: "found", number: number, outcome: unknown}
 *   | {kind: "lesson", key: string, text: string}
 *   | {kind: "failed", reason: string}} Report
 */

/** The first new desk goes on with the game, and the second has only the text. A third would fail too. */
const MOST_RESTARTS = 2;

export class Engine {
  /**
   * @param {Code} code
   * @param {import("./standalone.js").Carried} game
   * @param {import("./memory.js").Memory} memory
   */
  constructor(code, game, memory) {
    this.code = code;
    this.game = game;
    this.memory = memory;
    /** Each request that has had no reply yet. @type {Map<number, (body: string) => void>} */
    this.waiting = new Map();
    this.requests = 0;
    /** Since the desk last showed anything. */
    this.failures = 0;
    this.lastFailure = "";
    /** Whether the next reply is the first snapshot since a failure. */
    this.isRecovering = false;
    /** @type {Worker | null} */
    this.searcher = null;
    /** The number of the search that it is busy with. @type {number | null} */
    this.search = null;
    /** @type {Worker | null} */
    this.desk = this.openDesk(null);
  }

  /** @param {string} run @param {string} body @returns {Promise<string>} The reply's JSON. */
  ask(run, body) {
    if (!this.desk) return Promise.resolve(JSON.stringify({ error: `ludc cannot start in this browser: ${this.lastFailure}` }));
    const number = ++this.requests;
    this.desk.postMessage({ kind: "request", number, run, body });
    return new Promise((resolve) => this.waiting.set(number, resolve));
  }

  /** @param {(reason: string) => void} onFailure @returns {Worker} */
  hire(onFailure) {
    const worker = new Worker(this.code.script);
    /** @param {Report} report @returns {void} */
    const hear = (report) => {
      // What a worker said just before it was ended may still arrive.
      if (worker !== this.desk && worker !== this.searcher) return;
      if (report.kind === "failed") onFailure(report.reason);
      else this.receive(report);
    };
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = ({ message }) => hear({ kind: "failed", reason: message ?? "a worker did not start" });
    worker.postMessage(this.code.module);
    return worker;
  }

  /** @param {{reason: string, isRepeated: boolean} | null} failure @returns {Worker} */
  openDesk(failure) {
    const desk = this.hire((reason) => this.replaceDesk(reason));
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    desk.postMessage({ kind: "open", id: this.game.id, game: this.game, seed, kept: this.memory.kept, failure });
    return desk;
  }

  /** @param {Report} report @returns {void} */
  receive(report) {
    switch (report.kind) {
      case "reply":
        return this.answer(report.number, report.body);
      case "keep":
        [this.isRecovering, this.failures] = [this.failures > 0, 0];
        return this.memory.keep(report.kept);
      case "download":
        return download(report.name, report.text);
      case "search":
        this.search = report.number;
        this.searcher ??= this.hire((reason) => this.failSearch(reason));
        return this.searcher.postMessage({ ...report, lessons: this.memory.lessons });
      case "cancel":
        return this.endSearch();
      case "found":
        this.search = null;
        return this.desk?.postMessage(report);
      case "lesson":
        return this.memory.learn(report.key, report.text);
    }
  }

  /** @param {number} number @param {string} body @returns {void} */
  answer(number, body) {
    // The page takes an error with no snapshot for a break in the connection, and shows it only until that is over.
    const told = this.isRecovering ? JSON.stringify({ ...JSON.parse(body), error: this.apology }) : body;
    this.isRecovering = false;
    this.waiting.get(number)?.(told);
    this.waiting.delete(number);
  }

  /** @returns {string} */
  get apology() {
    return `ludc failed (${this.lastFailure}), which is a bug. It has started again, with your text and your game.`;
  }

  /** A busy worker reads no message, so it can only be ended. @returns {void} */
  endSearch() {
    if (this.search === null) return;
    this.searcher?.terminate();
    [this.searcher, this.search] = [null, null];
  }

  /** @param {string} reason @returns {void} */
  failSearch(reason) {
    const words = `The computer player failed (${reason}), which is a bug in ludc. The game is safe: choose another player for its seat.`;
    this.desk?.postMessage({ kind: "found", number: this.search, outcome: { Err: words } });
    this.endSearch();
  }

  /** @param {string} reason @returns {void} */
  replaceDesk(reason) {
    this.desk?.terminate();
    this.endSearch();
    this.failures += 1;
    this.lastFailure = reason;
    this.desk = this.failures > MOST_RESTARTS ? null : this.openDesk({ reason, isRepeated: this.failures > 1 });
    for (const number of this.waiting.keys()) this.answer(number, JSON.stringify({ error: this.apology }));
  }
}

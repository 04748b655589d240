// Talks to the server that this page was opened on, or to a later one for the same file, and never to any other.

/** @typedef {{revision: number, source: import("./editor.js").Source, game: import("./app.js").Game | null}} Snapshot */
/** @typedef {{run: string, file: string, name: string}} Server */
/**
 * @typedef {object} Outcome
 * @property {string} [error]
 * @property {string} [warning]
 * @property {number | null} [hint]
 * @property {import("./advice.js").Appraisal[]} [appraisals]
 * @property {import("./board.js").Choice[]} [choices]
 * @property {import("./problems.js").Problem[]} [problems]
 * @property {import("./completion.js").Completions} [completions]
 * @property {string | null} [hover]
 * @property {import("./explaining.js").Explanation} [explanation]
 * @property {import("./analysis.js").Report} [report]
 * @property {string} [download]
 * @property {string} [savedVersion]
 * @property {boolean} [fitsUtf8] Whether a save that was refused would succeed in UTF-8.
 * @property {Server} [server] Who answered, if the request was meant for another run.
 */
/** @typedef {Partial<Snapshot> & Outcome} Reply */
/** @typedef {{do: string} & Record<string, unknown>} Action */

/** These mean the same to any run of the server. A move does not, because each run begins a new game. */
const FOR_ANY_RUN = ["look", "edit", "write", "review", "complete", "hover"];

/** How a request gets to ludc. An exported file has ludc within it, and puts another way here. */
export const carrier = {
  isExported: false,
  /** @type {(run: string, body: string) => Promise<Response>} */
  post: (run, body) => fetch(`session/${run}`, { method: "POST", headers: { "Content-Type": "application/json" }, body }),
};

export class Connection {
  /**
   * @param {(file: string, source: Snapshot["source"]) => void} onConnect Called before the first snapshot, and again after every break.
   * @param {(snapshot: Snapshot) => void} onSnapshot Called once for each revision that is seen, in rising order.
   */
  constructor(onConnect, onSnapshot) {
    this.onConnect = onConnect;
    this.onSnapshot = onSnapshot;
    /** No server has this name, so the first that is asked introduces itself. */
    this.run = "unknown";
    /** @type {string | null} */
    this.file = null;
    /** @type {number | null} */
    this.revision = null;
    this.isBroken = true;
  }

  /**
   * @param {Action} action
   * @param {string} run The run that the user was looking at.
   * @returns {Promise<Reply>}
   */
  async send(action, run = this.run) {
    const body = JSON.stringify(action.do === "look" ? { ...action, revision: this.revision } : action);
    /** @type {Reply} */
    let reply;
    try {
      const response = await carrier.post(run, body);
      if (!response.ok) return { error: (await response.text()) || `The server answered with status ${response.status}.` };
      reply = await response.json();
    } catch {
      return this.breakOff("ludc is not answering.");
    }
    if (reply.server) return this.meet(reply.server, action);
    if (run === this.run && reply.source) this.receive(/** @type {Snapshot} */ (reply));
    return reply;
  }

  /** @param {Server} server @param {Action} action @returns {Promise<Reply>} */
  async meet(server, action) {
    this.file ??= server.file;
    if (server.file !== this.file) {
      return this.breakOff(`Another game, ${server.name}, is now served at this address. Reload the page to open it.`);
    }
    if (server.run !== this.run) [this.run, this.revision, this.isBroken] = [server.run, null, true];
    return FOR_ANY_RUN.includes(action.do) ? this.send(action) : { error: "ludc was restarted, and has begun a new game." };
  }

  /** @param {string} error @returns {Reply} */
  breakOff(error) {
    [this.revision, this.isBroken] = [null, true];
    return { error };
  }

  /** Answers may overtake each other, so an older one is dropped. @param {Snapshot} snapshot @returns {void} */
  receive(snapshot) {
    if (this.file === null || snapshot.revision <= (this.revision ?? -1)) return;
    if (this.isBroken) this.onConnect(this.file, snapshot.source);
    [this.revision, this.isBroken] = [snapshot.revision, false];
    this.onSnapshot(snapshot);
  }
}

/** Runs jobs one at a time, in the order given. */
export class Queue {
  /** @type {Promise<unknown>} */
  last = Promise.resolve();

  /**
   * @template T
   * @param {() => Promise<T>} job
   * @returns {Promise<T>}
   */
  add(job) {
    const done = this.last.then(job, job);
    this.last = done;
    return done;
  }
}

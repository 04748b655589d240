// Edits the game's text, and sees to it that no text is lost.
//
// Once the user has typed, the tab has a draft, and nothing from the server replaces it. The draft ends when the file
// holds the same text. A tab without one shows the text that the server is playing. Whenever the user chooses one text
// over another, the other is set aside and can be opened again.
import { Queue, carrier } from "./connection.js";
import { byId, make } from "./dom.js";
import { Drafts } from "./drafts.js";
import { Workbench } from "./workbench.js";

/** @typedef {import("./drafts.js").Draft} Draft */
/**
 * @typedef {object} Source
 * @property {string} name
 * @property {string} text What the server is playing, which any tab may have edited.
 * @property {string} base The version of the file that `text` was edited from.
 * @property {boolean} isSaved
 * @property {string | null} fileText What the file holds, unless that is `text`.
 * @property {string} version The file's present version.
 * @property {boolean} isPlayOnly
 * @property {boolean} isRulesheet
 * @property {boolean} isCompiling
 * @property {import("./problems.js").Problem[]} problems
 */

const PAUSE_MILLISECONDS = 250;

export class Editor {
  /**
   * @param {import("./connection.js").Connection} connection
   * @param {string} file The server's id for the file.
   * @param {Source} source
   */
  constructor(connection, file, source) {
    this.connection = connection;
    this.source = source;
    this.text = byId("text", HTMLTextAreaElement);
    this.workbench = new Workbench(connection, source.isPlayOnly);
    this.drafts = new Drafts(file, () => this.showKept());
    /** Edits and saves must arrive in order. They do not wait for moves. */
    this.queue = new Queue();
    /** The changes that have been made to the draft, and how many of them the server has seen. */
    this.typed = 0;
    this.sent = 0;
    this.timer = 0;
    this.isRestored = false;
    this.listen();
    this.text.readOnly = source.isPlayOnly;
    byId("write", HTMLButtonElement).hidden = source.isPlayOnly;
  }

  /** @returns {void} */
  listen() {
    this.text.addEventListener("input", () => {
      if (!this.drafts.own) this.drafts.takeOver(this.shown);
      this.drafts.keep({ text: this.text.value, base: this.shown.base });
      this.showFailure("");
      this.sendAfter(PAUSE_MILLISECONDS);
      this.showStatus();
    });
    const clicks = {
      write: () => this.save(false),
      "write-utf8": () => this.save(true),
      overwrite: () => this.overwrite(),
      yield: () => this.replaceWith(this.file),
      revert: () => this.replaceWith(this.file),
      resend: () => this.sendAfter(0),
    };
    for (const [id, handle] of Object.entries(clicks)) byId(id, HTMLButtonElement).addEventListener("click", handle);
    addEventListener("keydown", (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.save(false);
    });
  }

  /** @returns {Draft} */
  get shown() {
    return this.drafts.own ?? { text: this.source.text, base: this.source.base };
  }

  /** @returns {Draft} */
  get file() {
    return { text: this.source.fileText ?? this.source.text, base: this.source.version };
  }

  /**
   * Gives the server this tab's draft, which a new run has not seen. With no unsaved text in either, it takes up the
   * newest that another tab left.
   * @param {Source} source
   * @returns {void}
   */
  resume(source) {
    this.source = source;
    if (source.isPlayOnly) return;
    const left = this.drafts.others().find((kept) => !kept.isSetAside && kept.text !== this.file.text);
    const draft = this.drafts.own ?? (source.isSaved ? left : undefined);
    if (!draft) return;
    this.isRestored ||= draft.text !== this.text.value;
    this.drafts.takeOver(draft);
    this.sendAfter(0);
  }

  /** @param {number} milliseconds @returns {void} */
  sendAfter(milliseconds) {
    this.typed += 1;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.queue.add(() => this.send()), milliseconds);
  }

  /** @returns {Promise<void>} */
  async send() {
    const typed = this.typed;
    if (typed === this.sent) return;
    const { error, source } = await this.connection.send({ do: "edit", ...this.shown });
    if (source) this.sent = typed;
    if (error && !this.connection.isBroken) this.showFailure(error);
    this.show(this.source);
  }

  /** @param {boolean} utf8 @returns {Promise<void>} */
  save(utf8) {
    return this.queue.add(async () => {
      const [typed, saving] = [this.typed, this.shown];
      const reply = await this.connection.send({ do: "write", ...saving, utf8 });
      if (reply.source) this.sent = typed;
      if (reply.savedVersion && reply.source?.text === saving.text) {
        // Whatever has been typed meanwhile goes on from the text just saved.
        const draft = this.drafts.own;
        if (draft?.base === saving.base) this.drafts.keep({ text: draft.text, base: reply.savedVersion });
        this.drafts.forget(saving.text);
        this.isRestored = false;
      }
      this.showFailure(reply.error ?? "", reply.fitsUtf8);
      this.show(this.source);
    });
  }

  /** Saves over the version of the file that is shown beside the question, and over no later one. @returns {void} */
  overwrite() {
    if (!this.setAside(this.file)) return;
    this.drafts.keep({ text: this.shown.text, base: this.file.base });
    this.save(false);
  }

  /** @param {Draft} draft @returns {void} */
  replaceWith(draft) {
    if (this.shown.text !== this.file.text) {
      // Otherwise a closed tab's copy of this text would come back at the next reload.
      const replaced = this.shown;
      if (!this.drafts.own) this.drafts.takeOver(replaced);
      if (!this.setAside(replaced)) return;
    }
    this.drafts.takeOver(draft);
    this.isRestored = false;
    this.showFailure("");
    this.sendAfter(0);
    this.show(this.source);
  }

  /** @param {Draft} draft @returns {boolean} Whether it may be replaced. */
  setAside(draft) {
    return this.drafts.setAside(draft) || confirm("The browser cannot keep a copy of the text that this replaces. Go on?");
  }

  /** @param {Source} source @returns {void} */
  show(source) {
    this.source = source;
    if (this.typed === this.sent && this.drafts.own?.text === this.file.text) {
      this.drafts.dropOwn();
      this.isRestored = false;
    }
    if (this.text.value !== this.shown.text) this.text.value = this.shown.text;
    this.workbench.showSource(source);
    this.showStatus();
    this.showKept();
  }

  /** @returns {boolean} */
  get isPlayingAnother() {
    return this.typed === this.sent && this.shown.text !== this.source.text;
  }

  /** @returns {void} */
  showStatus() {
    const [shown, file, { name }] = [this.shown, this.file, this.source];
    const isSaved = shown.text === file.text;
    const isInConflict = !isSaved && shown.base !== file.base;
    byId("file", HTMLSpanElement).textContent = isSaved ? name : `${name} (not saved)`;
    byId("write", HTMLButtonElement).disabled = isSaved && !carrier.isExported;
    byId("conflict", HTMLDivElement).hidden = !isInConflict;
    const theirs = byId("theirs", HTMLTextAreaElement);
    if (isInConflict && theirs.value !== file.text) theirs.value = file.text;
    byId("restored", HTMLDivElement).hidden = !this.isRestored || isSaved || isInConflict;
    byId("another", HTMLDivElement).hidden = !this.isPlayingAnother;
    byId("at-risk", HTMLDivElement).hidden = !this.drafts.isAtRisk;
  }

  /** @param {string} error @param {boolean} fitsUtf8 @returns {void} */
  showFailure(error, fitsUtf8 = false) {
    byId("failure", HTMLDivElement).hidden = !error;
    byId("reason", HTMLParagraphElement).textContent = error;
    byId("write-utf8", HTMLButtonElement).hidden = !fitsUtf8;
  }

  /** @returns {void} */
  showKept() {
    const kept = this.drafts.others().filter(({ text }) => text !== this.shown.text && text !== this.file.text);
    const list = byId("kept", HTMLUListElement);
    // The rows stay while they are right, so that a move of the computer's does not swallow a click.
    const rows = JSON.stringify(kept.map(({ key, time }) => [key, time]));
    if (list.dataset.rows === rows) return;
    list.dataset.rows = rows;
    list.replaceChildren(...kept.map((draft) => this.keptRow(draft)));
  }

  /** @param {import("./drafts.js").Kept} draft @returns {HTMLLIElement} */
  keptRow(draft) {
    const words = `${draft.isSetAside ? "Text set aside" : "Unsaved text from another tab"}, ${new Date(draft.time).toLocaleString()}`;
    const discard = () => {
      if (confirm("Discard this text for good? A tab that is still open keeps its own.")) this.drafts.forget(draft.text);
      this.showKept();
    };
    const open = make("button", { onclick: () => this.replaceWith(draft) }, "Open");
    return make("li", { className: "note" }, make("p", {}, words), open, make("button", { onclick: discard }, "Discard"));
  }
}

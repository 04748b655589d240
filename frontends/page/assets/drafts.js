// Keeps one file's unsaved texts in the browser.
//
// A tab's own draft is written twice on every change. The copy in sessionStorage is what that tab finds after a reload.
// The copy in localStorage outlives the tab, and is under a key that no other tab writes to.

/** @typedef {{text: string, base: string}} Draft `base` is the version of the file that the text was edited from. */
/** @typedef {Draft & {key: string, time: number, isSetAside: boolean}} Kept */

export class Drafts {
  /**
   * @param {string} file The server's id for the file.
   * @param {() => void} onChange Called when another tab has changed the drafts.
   */
  constructor(file, onChange) {
    this.prefix = `ludc draft ${file} `;
    // Not kept for the next load, because a duplicated tab would then have the same key.
    this.key = this.newKey();
    /** @type {Draft | null} */
    this.own = attempt(() => read(sessionStorage, this.prefix));
    /** Whether the browser refused the last change to this tab's draft, as it does when it is full. */
    this.isAtRisk = false;
    addEventListener("storage", ({ key }) => {
      // Another tab cannot tell that this one is still open, and may have taken its draft over.
      if (this.own && (key === this.key || key === null)) this.keep(this.own);
      onChange();
    });
    addEventListener("beforeunload", (event) => this.isAtRisk && event.preventDefault());
  }

  /** @returns {string} */
  newKey() {
    return this.prefix + crypto.getRandomValues(new Uint32Array(2)).join("-");
  }

  /** Makes this the tab's own draft. @param {Draft} draft @returns {void} */
  keep({ text, base }) {
    this.own = { text, base };
    const written = [write(() => sessionStorage, this.prefix, this.own, false), write(() => localStorage, this.key, this.own, false)];
    this.isAtRisk = written.includes(false);
  }

  /** The same, for a text that may have been kept already by a tab that is gone. @param {Draft} draft @returns {void} */
  takeOver(draft) {
    this.keep(draft);
    if (!this.isAtRisk) this.forget(draft.text);
  }

  /** @returns {void} */
  dropOwn() {
    [this.own, this.isAtRisk] = [null, false];
    attempt(() => sessionStorage.removeItem(this.prefix));
    attempt(() => localStorage.removeItem(this.key));
  }

  /** Keeps a text that is about to be replaced, and tells whether that worked. @param {Draft} draft @returns {boolean} */
  setAside({ text, base }) {
    const twin = this.others().find((kept) => kept.text === text);
    return write(() => localStorage, twin?.isSetAside ? twin.key : this.newKey(), { text, base }, true);
  }

  /** Removes the other drafts that have this text. @param {string} text @returns {void} */
  forget(text) {
    for (const kept of this.others()) if (kept.text === text) localStorage.removeItem(kept.key);
  }

  /** The drafts of other tabs, open or closed, and those set aside. The newest is first. @returns {Kept[]} */
  others() {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const otherKeys = keys.filter((key) => key.startsWith(this.prefix) && key !== this.key);
    const found = otherKeys.flatMap((key) => attempt(() => read(localStorage, key)) ?? []);
    return found.sort((a, b) => b.time - a.time);
  }
}

/** @param {Storage} storage @param {string} key @returns {Kept | null} */
function read(storage, key) {
  const kept = JSON.parse(storage.getItem(key) ?? "null");
  return typeof kept?.text === "string" ? { ...kept, key } : null;
}

/**
 * @param {() => Storage} storage
 * @param {string} key
 * @param {Draft} draft
 * @param {boolean} isSetAside
 * @returns {boolean} Whether it was written.
 */
function write(storage, key, draft, isSetAside) {
  return attempt(() => storage().setItem(key, JSON.stringify({ ...draft, time: Date.now(), isSetAside }))) !== null;
}

/**
 * Any use of storage throws if the user has blocked it, and a write throws if it is full.
 * @template T
 * @param {() => T} use
 * @returns {T | null}
 */
export function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

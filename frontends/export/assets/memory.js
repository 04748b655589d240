// Holds what must outlast a worker, and keeps it over a reload where the browser allows storage.
//
// As with drafts, a tab finds its own in sessionStorage, and a new tab finds the latest of any in localStorage.
import { attempt } from "../../page/assets/drafts.js";

/** @typedef {{text: string, game: unknown}} Kept The rest of it is known only to src/worker/keeping.rs. */

/** Each edit of the rules has its own. */
const MOST_LESSONS = 4;

export class Memory {
  /** @param {string} id The game's. */
  constructor(id) {
    this.id = id;
    /** @type {Kept | null} */
    this.kept = this.read("desk");
    /** What the computer has learnt, the oldest first. @type {Record<string, string>} */
    this.lessons = this.read("lessons") ?? {};
    this.isForgotten = false;
  }

  /** @param {Kept} kept @returns {void} */
  keep(kept) {
    // A desk that could not open the game has none, and a later one may do better.
    this.kept = { ...kept, game: kept.game ?? this.kept?.game ?? null };
    this.write("desk", this.kept);
  }

  /** @param {string} key @param {string} lesson @returns {void} */
  learn(key, lesson) {
    this.lessons = Object.fromEntries([...Object.entries(this.lessons), [key, lesson]].slice(-MOST_LESSONS));
    this.write("lessons", this.lessons);
  }

  /** Removes all that is stored of this game, its drafts too, and stores no more. @returns {void} */
  forget() {
    this.isForgotten = true;
    for (const storage of storages()) {
      for (const key of Object.keys(storage)) if (key.includes(` ${this.id} `)) storage.removeItem(key);
    }
  }

  /** @param {string} name @returns {any} */
  read(name) {
    const found = storages().map((storage) => attempt(() => JSON.parse(storage.getItem(this.key(name)) ?? "null")));
    return found.find(Boolean) ?? null;
  }

  /** @param {string} name @param {unknown} value @returns {void} */
  write(name, value) {
    if (this.isForgotten) return;
    const text = JSON.stringify(value);
    for (const storage of storages()) attempt(() => storage.setItem(this.key(name), text));
  }

  /** @param {string} name @returns {string} */
  key(name) {
    return `ludc export ${this.id} ${name}`;
  }
}

/** @returns {Storage[]} Those that are not blocked. */
function storages() {
  return [attempt(() => sessionStorage), attempt(() => localStorage)].filter((storage) => storage !== null);
}

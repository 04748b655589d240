// Starts an exported file. Its modules have no addresses, so each is given a blob's, and its imports are pointed at those.

/** @type {Record<string, string>} */
const scripts = JSON.parse(document.getElementById("carried-scripts")?.textContent ?? "{}");
const RELATIVE_IMPORT = /(\bfrom |^import )"(\.[^"]+)"/gm;
/** A module that is still being linked has none yet. @type {Map<string, string | null>} */
const addresses = new Map();

/** @param {string} path @returns {string} The module's address. */
function link(path) {
  const known = addresses.get(path);
  if (known) return known;
  if (known === null || !(path in scripts)) throw new Error(`${path} is missing, or is in a ring of imports`);
  addresses.set(path, null);
  /** @type {(all: string, keyword: string, relative: string) => string} */
  const pointed = (_, keyword, relative) => `${keyword}"${link(new URL(relative, `file:///${path}`).pathname.slice(1))}"`;
  const address = URL.createObjectURL(new Blob([scripts[path].replace(RELATIVE_IMPORT, pointed)], { type: "text/javascript" }));
  addresses.set(path, address);
  return address;
}

import(link("export/assets/main.js"));

export {};

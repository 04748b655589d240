// Small helpers for the document. Text only ever goes in as text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} name
 * @param {string} text
 * @returns {void}
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  make("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @returns {SVGElement}
 */
export function makeSvg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/**
 * @param {string} id
 * @param {string} event
 * @param {(event: Event) => unknown} handle
 * @returns {void}
 */
export function on(id, event, handle) {
  byId(id, HTMLElement).addEventListener(event, handle);
}

/**
 * A handler that leaves out the second half of a double click, which would land on the next player's button.
 * @param {() => unknown} handle
 * @returns {(event: Event) => void}
 */
export function once(handle) {
  return (event) => {
    if (!(event instanceof MouseEvent && event.detail > 1)) handle();
  };
}

/**
 * Rebuilds an element only when what it shows has changed, so that the computer's move does not swallow a click on it.
 * @param {HTMLElement} holder
 * @param {unknown} shown
 * @param {() => Node[]} build
 * @returns {void}
 */
export function refill(holder, shown, build) {
  const key = JSON.stringify(shown);
  if (holder.dataset.shown === key) return;
  holder.dataset.shown = key;
  holder.replaceChildren(...build());
}

/** @param {string} colour @returns {HTMLSpanElement} */
export function swatch(colour) {
  const dot = make("span", { className: "swatch" });
  dot.style.background = colour;
  return dot;
}

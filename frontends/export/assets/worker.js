// A worker's own script: the other end of src/worker/port.rs. Its first message is the module, and the rest are orders.
// It is no module itself, because Chromium starts no such worker from a file.

/** @type {WebAssembly.Exports | null} */
let exported = null;
let order = new Uint8Array();
/** @type {string | null} */
let panicReason = null;

/** @param {number} start @param {number} length @returns {Uint8Array} */
function bytesAt(start, length) {
  const memory = /** @type {WebAssembly.Memory} */ (exported?.memory);
  // Growing replaces the buffer, and an address past 2 GiB arrives as a negative number.
  return new Uint8Array(memory.buffer, start >>> 0, length);
}

const imported = {
  /** @param {number} into @returns {void} */
  read_order: (into) => bytesAt(into, order.length).set(order),
  /** @param {number} start @param {number} length @returns {void} */
  post_report(start, length) {
    const report = JSON.parse(new TextDecoder().decode(bytesAt(start, length)));
    if (report.kind === "panic") panicReason = report.reason;
    else postMessage(report);
  },
  milliseconds: () => performance.now(),
};

onmessage = ({ data }) => {
  try {
    if (!exported) return void (exported = new WebAssembly.Instance(data, { page: imported }).exports);
    order = new TextEncoder().encode(JSON.stringify(data));
    /** @type {(length: number) => void} */ (exported.obey)(order.length);
  } catch (error) {
    // The module was stopped half way through something, and cannot be trusted with another order.
    onmessage = null;
    postMessage({ kind: "failed", reason: panicReason ?? (error instanceof Error ? error.message : String(error)) });
  }
};

// The line from each thread of the worker straight to the page. The coordinator cannot pass their
// news on: it is blocked while the pool works, and for ever if a thread of the pool dies.

// Rust stops at an `unreachable` instruction, with no panic before it, when it cannot allocate.
const OUT_OF_MEMORY =
  /RuntimeError: unreachable|RangeError: .*(memory|alloc)|out of memory|capacity overflow/i;

/** @type {BroadcastChannel | undefined} */
let page;

/** @param {string} name */
export function openChannel(name) {
  page = new BroadcastChannel(name);
  addEventListener("unhandledrejection", (event) => reportCrash(event.reason));
}

/** @param {unknown} bulletin a `Bulletin` of src/protocol.rs */
export function announce(bulletin) {
  page?.postMessage(bulletin);
}

/** @param {unknown} cause a panic's message, or what was thrown */
export function reportCrash(cause) {
  announce(OUT_OF_MEMORY.test(`${cause}`) ? "OutOfMemory" : { Fault: `${cause}` });
}

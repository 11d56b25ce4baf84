// A thread of the pool that dies leaves the coordinator waiting for ever, so every thread reports
// its own death straight to the page.

/** @type {BroadcastChannel | undefined} */
let page;

/** @param {string} channel */
export function reportCrashesTo(channel) {
  page = new BroadcastChannel(channel);
  addEventListener("unhandledrejection", (event) => reportCrash(event.reason));
}

/** @param {unknown} cause a panic's message, or what was thrown */
export function reportCrash(cause) {
  // Rust stops at an `unreachable` instruction, with no panic before it, when it cannot allocate.
  const outOfMemory = /RuntimeError: unreachable|RangeError: .*memory|out of memory|capacity overflow/i.test(
    `${cause}`,
  );
  page?.postMessage(outOfMemory ? "OutOfMemory" : { Fault: `${cause}` });
}

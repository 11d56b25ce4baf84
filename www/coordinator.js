// The worker that owns the data. It starts the thread pool and hands each request to Rust.
import { openChannel } from "./bulletins.js";

// Firefox does not always tell the page when a static import fails, and the page would wait for ever.
const loading = import("./worker.js").catch((error) => {
  reportError(error);
  return /** @type {Promise<never>} */ (new Promise(() => {}));
});

const SITE = new URL("..", import.meta.url).href;
/** Files that were dropped while the engine loaded are asked for within this many milliseconds. */
const QUIET_MS = 50;
/** Ceilings for the memory, in pages of 64 KiB, for a browser that refuses the module's own 4 GiB. */
const SMALLER_MEMORIES = [32768, 16384, 8192, 4096];
/** More than the module's data and stack need. */
const INITIAL_PAGES = 256;

/** @returns {WebAssembly.Memory} the largest that the browser grants */
function smallerMemory() {
  for (const maximum of SMALLER_MEMORIES) {
    try {
      return new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum, shared: true });
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
  throw new RangeError("out of memory");
}

/**
 * @param {{ channel: string, threads: number }} options
 * @returns {Promise<void>}
 */
async function start({ channel, threads }) {
  openChannel(channel);
  const engine = await loading;
  const { memory } = await engine.default().catch((error) => {
    if (!(error instanceof RangeError)) throw error;
    // A shared memory is reserved whole, which iOS refuses. Such a device has none to spare for a pool.
    threads = 1;
    return engine.default({ memory: smallerMemory() });
  });
  // Memory can be passed to other workers, and to the page, only under isolation. WebKitGTK is
  // isolated and still cannot pass it, which it shows by having no SharedArrayBuffer.
  const canShare = crossOriginIsolated && typeof SharedArrayBuffer === "function";
  if (canShare && threads > 1) await engine.initThreadPool(threads);
  const flagAddress = engine.start(channel, SITE);
  if (canShare) postMessage(new Int32Array(memory.buffer, flagAddress, 1));
}

/** @type {Promise<void> | undefined} */
let started;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let rehearsal;

/**
 * @param {unknown} request
 * @returns {Promise<void>}
 */
async function answer(request) {
  await started;
  const engine = await loading;
  clearTimeout(rehearsal);
  engine.handle(request);
  if (request === "Start") rehearsal = setTimeout(() => engine.rehearse(SITE), QUIET_MS);
}

// The first message holds the options. What either branch throws reaches the page as a bulletin.
addEventListener("message", ({ data }) => {
  if (started) answer(data);
  else started = start(data);
});

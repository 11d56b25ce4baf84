// The worker that owns the data. It starts the thread pool and hands each request to Rust.
import { openChannel } from "./bulletins.js";
import init, * as engine from "./worker.js";

/**
 * @param {{ channel: string, threads: number }} options
 * @returns {Promise<void>}
 */
async function start({ channel, threads }) {
  openChannel(channel);
  const { memory } = await init();
  // Shared memory can be passed to other workers, and to the page, only under isolation.
  if (crossOriginIsolated) await engine.initThreadPool(threads);
  const flagAddress = engine.start(channel, new URL("..", import.meta.url).href);
  if (crossOriginIsolated) postMessage(new Int32Array(memory.buffer, flagAddress, 1));
}

/** @type {Promise<void> | undefined} */
let started;

// The first message holds the options. What either branch throws reaches the page as a bulletin.
addEventListener("message", ({ data }) => {
  if (started) started.then(() => engine.handle(data));
  else started = start(data);
});

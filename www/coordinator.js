// The worker that owns the data. It starts the thread pool and hands each request to Rust.
import { reportCrash, reportCrashesTo } from "./crash.js";
import init, * as engine from "./worker.js";

/**
 * @param {{ channel: string, threads: number }} options
 * @returns {Promise<void>}
 */
async function start({ channel, threads }) {
  reportCrashesTo(channel);
  const { memory } = await init();
  // Shared memory can be passed to other workers, and to the page, only under isolation.
  if (crossOriginIsolated) await engine.initThreadPool(threads);
  const flagAddress = engine.start(channel, crossOriginIsolated);
  if (crossOriginIsolated) postMessage(new Int32Array(memory.buffer, flagAddress, 1));
}

/** @type {Promise<void> | undefined} */
let started;

addEventListener("message", ({ data }) => {
  if (started) started.then(() => engine.handle(data)).catch(reportCrash);
  else started = start(data);
});

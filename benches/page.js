// @ts-check
// What a user waits for, in the built site and on the command line.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { App, launch } from "../tests/e2e/support/app.js";
import { Host } from "../tests/e2e/support/server.js";
import { cohortFolder, ROOT } from "./engine.js";
import { medians, runProgram } from "./program.js";
import { bytes, duration, Table } from "./table.js";

const ROUNDS = 3;
const PATIENCE_MS = 600_000;
/** The least that a person takes to choose files. The worker rehearses meanwhile. */
const CHOOSING_MS = 2000;

/**
 * @typedef {object} Study
 * @property {string} cohort a public cohort's name, or a simulated one's size
 * @property {Record<string, string>} options by their names on the page
 * @property {string[]} [boxes] to tick there
 * @property {string[]} flags the same on the command line
 * @property {boolean} [isLong] then it runs once
 */

const PATHWAY_GA = { Method: "Pathway-guided", Permutations: "0" };
const PATHWAY_FLAGS = ["--method", "pathway-ga", "--permutations", "0"];

/** @type {Record<string, Study>} */
const STUDIES = {
  "page-singh": { cohort: "singh_prostate", options: {}, flags: [] },
  "page-pathways": { cohort: "singh_prostate", options: PATHWAY_GA, flags: PATHWAY_FLAGS },
  "page-leukemia": {
    cohort: "golub_leukemia",
    options: { ...PATHWAY_GA, Classifier: "LDA" },
    boxes: ["Add the published protocol", "Compare the paper's strategies"],
    flags: [...PATHWAY_FLAGS, "--classifier", "lda", "--protocol", "published", "--set", "strategies=true"],
    isLong: true,
  },
  "page-usual": { cohort: "100x12600", options: {}, flags: [] },
  "page-large": { cohort: "1000x60000", options: {}, flags: [], isLong: true },
};

export const PAGE_JOBS = ["page-start", ...Object.keys(STUDIES)];

/**
 * @param {string[]} jobs
 * @param {string | undefined} data the folder of the public cohorts, without which they are skipped
 * @returns {Promise<void>}
 */
export async function timePage(jobs, data) {
  const browser = await launch();
  const host = await Host.start();
  /** @type {Visit} */
  const visit = async (threads, work) => {
    const context = await browser.newContext();
    const app = await App.open(context, "about:blank", false);
    app.page.setDefaultTimeout(PATIENCE_MS);
    const open = () => app.page.goto(`${host.url}?threads=${threads}`, { waitUntil: "commit" });
    return work(app, open).finally(() => context.close());
  };
  if (jobs.includes("page-start")) await timeStart(visit);

  const page = new Table(
    "Job",
    "Files read",
    "Signature",
    "Finished",
    "From the drop",
    "Again",
    "Gain",
    "Memory",
  );
  const program = new Table("Job", "Two threads", "One thread", "Gain", "Serial share");
  for (const [job, study] of Object.entries(STUDIES).filter(([job]) => jobs.includes(job))) {
    const input = inputOf(study.cohort, data);
    if (!input) continue;
    const rounds = study.isLong ? 1 : ROUNDS;
    const onPage = (/** @type {number} */ threads) =>
      medians(rounds, () => visit(threads, (app, open) => runOnPage(app, open, study, input)));
    const [two, one] = [await onPage(2), await onPage(1)];
    const times = [two.read, two.signature, two.finished, two.whole].map(duration);
    const again = study.isLong ? "" : duration(two.again);
    page.add(`\`${job}\``, ...times, again, gain(one.again, two.again), bytes(two.memory));

    const inShell = (/** @type {number} */ threads) =>
      medians(rounds, () => runProgram(input, study.flags, threads));
    const [both, alone] = [await inShell(2), await inShell(1)];
    // While one of two cores idles, the work is serial.
    const serial = Math.max(0, 2 * both.elapsed - both.busy) / both.busy;
    const elapsed = [both.elapsed, alone.elapsed].map(duration);
    program.add(`\`${job}\``, ...elapsed, gain(alone.elapsed, both.elapsed), `${Math.round(100 * serial)}%`);
  }
  page.print("On the page, with two threads, in a new tab");
  program.print("On the command line, from start to exit");
  await browser.close();
  host.stop();
}

/** @typedef {<T>(threads: number, work: (app: App, open: () => Promise<unknown>) => Promise<T>) => Promise<T>} Visit */
/** @typedef {import("./program.js").Input} Input */

/**
 * @param {number} slower
 * @param {number} faster
 */
const gain = (slower, faster) => `${(slower / faster).toFixed(2)}×`;

/** @returns {() => number} the seconds since this call */
function stopwatch() {
  const start = performance.now();
  return () => (performance.now() - start) / 1000;
}

/**
 * @param {string} cohort
 * @param {string | undefined} data
 * @returns {Input | undefined}
 */
function inputOf(cohort, data) {
  const isSimulated = /^\d/.test(cohort);
  const folder = isSimulated ? cohortFolder(cohort) : data && join(data, "cohorts", cohort);
  if (!folder) return undefined;
  const names = [isSimulated ? "expression.tsv" : "expression.tsv.gz", "samples.tsv"];
  return { files: names.map((name) => join(folder, name)), outcome: isSimulated ? "outcome0" : "class" };
}

/**
 * A first visit, with the reload that the service worker needs.
 * @param {Visit} visit
 * @returns {Promise<void>}
 */
async function timeStart(visit) {
  const { screen, engine } = await medians(ROUNDS, () =>
    visit(2, async (app, open) => {
      const elapsed = stopwatch();
      await open();
      await app.step("Data").waitFor();
      const screen = elapsed();
      await app.threads();
      return { screen, engine: elapsed() };
    }),
  );
  const files = readdirSync(join(ROOT, "dist"), { recursive: true, encoding: "utf8" });
  const code = files.filter((file) => /\.(html|css|js|wasm)$/.test(file));
  const packed = (/** @type {boolean} */ ofWorker) => {
    const own = code.filter((file) => /worker|coordinator/i.test(file) === ofWorker);
    return bytes(own.reduce((sum, file) => sum + gzipSync(readFileSync(join(ROOT, "dist", file))).length, 0));
  };
  const table = new Table("Part", "Ready after", "Gzipped");
  table.add("The first screen", duration(screen), packed(false));
  table.add("The worker, which follows", duration(engine), packed(true));
  table.print("A first visit");
}

/**
 * @param {App} app
 * @param {() => Promise<unknown>} open
 * @param {Study} study
 * @param {Input} input
 * @returns {Promise<Record<string, number>>}
 */
async function runOnPage(app, open, { options, boxes = [], isLong }, { files, outcome }) {
  await open();
  await app.readyForOffline();
  await app.threads();
  await app.page.waitForTimeout(CHOOSING_MS);
  const sinceDrop = stopwatch();
  await app.step("Data").locator("input[type=file]").setInputFiles(files);
  await app.page.getByTestId("overview").waitFor();
  const read = sinceDrop();
  await app.set({ Outcome: outcome });
  await app.setOptions(options);
  for (const box of boxes) await app.page.getByLabel(box).check();
  await app.idle();

  const checked = sinceDrop();
  const first = await findSignature(app);
  // During a first run the browser is compiling too, on whichever core is free.
  const { finished: again } = isLong ? first : await findSignature(app);

  // WebAssembly memory never shrinks, so its size is its peak.
  const worker = app.page
    .workers()
    .find((/** @type {{ url(): string }} */ it) => it.url().endsWith("coordinator.js"));
  const memory = await worker.evaluate(async () => {
    const module = await import(new URL("worker.js", location.href).href);
    return (await module.default()).memory.buffer.byteLength;
  });
  return { read, ...first, whole: checked + first.finished, again, memory };
}

/**
 * Timed in the page, because the driver looks only now and then.
 * @param {App} app
 * @returns {Promise<{ signature: number, finished: number }>}
 */
async function findSignature(app) {
  const times = await app.button("Find signature").evaluate(async (/** @type {HTMLElement} */ button) => {
    const start = performance.now();
    const pause = () => new Promise((resolve) => setTimeout(resolve, 10));
    const shown = async (/** @type {string} */ selector) => {
      do await pause();
      while (!document.querySelector(`${selector}, [data-testid=result], [role=alert]`));
      return (performance.now() - start) / 1000;
    };
    button.click();
    return { signature: await shown("[data-testid=so-far]"), finished: await shown("[data-testid=result]") };
  });
  await app.result.waitFor({ timeout: 1000 });
  return times;
}

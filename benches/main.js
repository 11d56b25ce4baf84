// @ts-check
// `./x bench`: times the engine, its peers and the page, and prints Markdown tables.
import { parseArgs } from "node:util";
import { Chromium, jobNames, timeNatively } from "./engine.js";
import { GROWTH_JOBS, timeGrowthJobs } from "./growth.js";
import { PAGE_JOBS, timePage } from "./page.js";
import { PEERS, timePeer } from "./peers.js";
import { bytes, duration, ratio, Table } from "./table.js";

/** Samples by genes: small, usual, and ten times the usual each way. */
const SIZES = ["40x2000", "100x12600", "1000x12600", "100x126000"];
/** As text, 30 MB. */
const TABLE_SIZE = "400x12600";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    peers: { type: "boolean" },
    size: { type: "string", multiple: true },
    data: { type: "string" },
  },
});

const known = [...jobNames(), ...GROWTH_JOBS, ...PAGE_JOBS];
const unknown = positionals.find((job) => !known.includes(job));
if (unknown) throw new Error(`There is no job ${unknown}. Choose from: ${known.join(", ")}.`);
const jobs = positionals.length ? positionals : known;

/** @param {string} job */
const sizesOf = (job) => options.size ?? (job === "read-tsv" ? [...SIZES, TABLE_SIZE] : SIZES);

/** @typedef {import("./engine.js").Timing} Timing */
/** @type {Map<string, { browser: Timing, native: Timing }>} by job and size */
const timings = new Map();
const engineJobs = jobNames().filter((job) => jobs.includes(job));
const comparisons = new Table("Job", "Size", "Peer", "Its time", "÷ Chromium", "÷ native", "Answers");

for (const size of new Set(engineJobs.flatMap(sizesOf))) {
  const chromium = await Chromium.start();
  const due = engineJobs.filter((job) => sizesOf(job).includes(size));
  const natives = timeNatively(size, due);
  for (const [place, job] of due.entries()) {
    const [browser, native] = [await chromium.time(size, job), natives[place]];
    timings.set(`${job} ${size}`, { browser, native });
    console.error(job, size, duration(browser.seconds), duration(native.seconds), native.refusal ?? "");
    if (`${browser.answer}` !== `${native.answer}`) fail(`${job} differs between Chromium and native.`);
    const peers = PEERS.filter(
      (peer) => options.peers && peer.job === job && !peer.tooSlowAt?.includes(size),
    );
    for (const peer of peers) {
      const { seconds, answer } = timePeer(peer, size);
      const { agrees, words } = peer.compare(native.answer, answer);
      if (!agrees) fail(`${job} at ${size} disagrees with ${peer.name}: ${words}.`);
      const ratios = [browser, native].map((ours) => (agrees ? ratio(seconds / ours.seconds) : "–"));
      comparisons.add(`\`${job}\``, size, peer.name, duration(seconds), ...ratios, words);
    }
  }
  await chromium.stop();
}

const sizes = options.size ?? [...SIZES, TABLE_SIZE];
const engine = new Table("Job", ...sizes);
for (const job of engineJobs) {
  const cells = sizes.map((size) => {
    const { browser, native } = timings.get(`${job} ${size}`) ?? {};
    if (!browser || !native) return "";
    if (browser.refusal) return "refused";
    return `${duration(browser.seconds)} / ${duration(native.seconds)} / ${bytes(browser.bytes)}`;
  });
  engine.add(`\`${job}\``, ...cells);
}
engine.print("Chromium / native / peak memory in Chromium, on one thread");
comparisons.print("Peers, on one thread");
await timeGrowthJobs(jobs, options);
const pageJobs = jobs.filter((job) => PAGE_JOBS.includes(job));
if (pageJobs.length) await timePage(pageJobs, options.data);

/** @param {string} message */
function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

// @ts-check
// How a whole study on the command line grows with its input, and what reading gains from the pool.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cohortFolder, timeNatively } from "./engine.js";
import { PEERS, runPeer, timePeer } from "./peers.js";
import { medians, runProgram } from "./program.js";
import { bytes, duration, ratio, Table } from "./table.js";

const ROUNDS = 3;
const MIDDLING = "300x12600";
const TUBERCULOSIS = ["gse101705", "gse107992", "gse112104", "gse19439", "gse42825"];

export const GROWTH_JOBS = ["growth", "pool", "tuberculosis"];

/** @typedef {import("./program.js").Input} Input */

/**
 * @param {string} size
 * @returns {Input}
 */
function simulated(size) {
  const files = ["expression.tsv", "samples.tsv"].map((name) => join(cohortFolder(size), name));
  return { files, outcome: "outcome0" };
}

/**
 * @param {string} name
 * @param {(cell: string, gene: number, sample: number) => string} change
 * @returns {string} the file of the middling cohort with each value changed
 */
function altered(name, change) {
  const [header, ...lines] = readFileSync(simulated(MIDDLING).files[0], "utf8").trimEnd().split("\n");
  const rows = lines.map((line, gene) => {
    const [id, ...cells] = line.split("\t");
    return [id, ...cells.map((cell, sample) => change(cell, gene, sample))].join("\t");
  });
  const file = join(cohortFolder(MIDDLING), name);
  writeFileSync(file, [header, ...rows].join("\n"));
  return file;
}

/** @returns {Input} with one value in twenty missing */
function withGaps() {
  const isGap = (/** @type {number} */ place) => (Math.imul(place, 0x9e3779b1) >>> 8) % 20 === 0;
  const file = altered("gaps.tsv", (cell, gene, sample) => (isGap(1000 * gene + sample) ? "NA" : cell));
  return { files: [file, simulated(MIDDLING).files[1]], outcome: "outcome0" };
}

/** @returns {Input} with 30 classes, each raised in 20 genes of its own */
function withManyClasses() {
  const file = altered("classes.tsv", (cell, gene, sample) =>
    Math.floor(gene / 20) - 10 === sample % 30 ? (Number(cell) + 1).toFixed(3) : cell,
  );
  const sheet = join(cohortFolder(MIDDLING), "class-sheet.tsv");
  const rows = Array.from({ length: 300 }, (_, sample) => `GSM${sample}\ttype${sample % 30}`);
  writeFileSync(sheet, ["sample\tclass", ...rows].join("\n"));
  return { files: [file, sheet], outcome: "class" };
}

/** @returns {Promise<void>} */
async function timeGrowth() {
  const plain = simulated(MIDDLING);
  /** @type {[string, [Input, string[]], [Input, string[]]][]} */
  const steps = [
    ["`--genes` 100 to 500", [plain, ["--genes", "100"]], [plain, ["--genes", "500"]]],
    ["2 to 30 classes", [plain, []], [withManyClasses(), []]],
    ["5% missing values", [plain, []], [withGaps(), []]],
    ["`--quantile`", [plain, []], [plain, ["--quantile"]]],
    ["2,000 to 20,000 samples of 500 genes", [simulated("2000x500"), []], [simulated("20000x500"), []]],
    [
      "20,000 × 20, from 10 to 80 repeats",
      [simulated("20000x20"), []],
      [simulated("20000x20"), ["--repeats", "80"]],
    ],
  ];
  const table = new Table("Change", "From", "To", "Growth", "Peak memory");
  for (const [change, smaller, larger] of steps) {
    const from = await medians(ROUNDS, () => runProgram(...smaller, 2));
    const to = await medians(ROUNDS, () => runProgram(...larger, 2));
    table.add(
      change,
      duration(from.elapsed),
      duration(to.elapsed),
      ratio(to.elapsed / from.elapsed),
      bytes(to.memory),
    );
  }
  table.print(`Default studies on the command line, with two threads, of ${MIDDLING} unless stated`);
}

/**
 * @param {boolean} withPeers
 * @returns {void}
 */
function timePool(withPeers) {
  const table = new Table("Job", "One thread", "Two", "Gain", "The peer on one", "On two");
  const size = "1000x12600";
  for (const job of ["read-tsv", "read-gzip", "read-cohorts", "read-xlsx"]) {
    const [one, two] = [1, 2].map((threads) => timeNatively(size, [job], threads)[0].seconds);
    const peer = PEERS.find((peer) => withPeers && peer.job === job);
    const theirs = [1, 2].map((threads) => (peer ? duration(timePeer(peer, size, threads).seconds) : ""));
    table.add(`\`${job}\``, duration(one), duration(two), ratio(one / two), ...theirs);
  }
  table.print(`Reading ${size} natively`);
}

/**
 * @param {string} data
 * @param {boolean} withPeers
 * @returns {Promise<void>}
 */
async function timeTuberculosis(data, withPeers) {
  const folders = TUBERCULOSIS.map((cohort) => join(data, "families/tuberculosis", cohort));
  const files = folders.flatMap((folder) =>
    ["expression.tsv.gz", "samples.tsv"].map((name) => join(folder, name)),
  );
  const { elapsed } = await medians(ROUNDS, () => runProgram({ files, outcome: "tb" }, [], 1));
  const theirs = withPeers && runPeer(["Rscript", "cohorts.R"], ["tb", ...folders]).seconds;
  const table = new Table("fewgenes", "R with glmnet", "Ratio");
  table.add(duration(elapsed), ...(theirs ? [duration(theirs), ratio(theirs / elapsed)] : ["", ""]));
  table.print("Five tuberculosis cohorts, each left out, with 99 permutations, on one thread");
}

/**
 * @param {string[]} jobs
 * @param {{ data?: string, peers?: boolean }} options
 * @returns {Promise<void>}
 */
export async function timeGrowthJobs(jobs, { data, peers = false }) {
  if (jobs.includes("growth")) await timeGrowth();
  if (jobs.includes("pool")) timePool(peers);
  if (jobs.includes("tuberculosis") && data) await timeTuberculosis(data, peers);
}

// @ts-check
// The R and Python tools that do the same jobs, and what counts as the same answer.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { cohortFolder, ROOT } from "./engine.js";

const THREAD_LIMITS = ["OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMBA_NUM", "POLARS_MAX"];
const R = ["Rscript", "peers.R"];
const PYTHON = ["python", "peers.py"];
const LARGE = ["1000x12600", "100x126000"];

/** @typedef {(ours: number[], theirs: number[]) => { agrees: boolean, words: string }} Compare */
/** @typedef {{ job: string, name: string, script: string[], compare: Compare, tooSlowAt?: string[] }} Peer */

/**
 * @param {number} tolerance of the largest difference, as a share of the peer's largest value
 * @returns {Compare}
 */
function within(tolerance) {
  return (ours, theirs) => {
    const largest = (/** @type {number[]} */ values) => values.reduce((a, b) => Math.max(a, Math.abs(b)), 0);
    const gaps = theirs.map((value, place) => value - ours[place]);
    const gap = ours.length === theirs.length ? largest(gaps) / largest(theirs) : Number.NaN;
    return { agrees: gap <= tolerance, words: gap < 1e-5 ? "same" : `within ${(100 * gap).toPrecision(1)}%` };
  };
}

/**
 * Two random searches cannot match, so the peer's median cost must not be below ours.
 * @type {Compare}
 */
function noBetter(ours, theirs) {
  const [own, peer] = [ours, theirs].map((costs) =>
    costs.toSorted((a, b) => a - b)[costs.length >> 1].toFixed(3),
  );
  return { agrees: Number(own) <= Number(peer), words: `median cost ${peer}; ours ${own}` };
}

/** A sample on the boundary may fall either way in single precision, which is 1 error in 15 or more. */
const ONE_CALL = within(0.07);

/** @type {Peer[]} */
export const PEERS = [
  { job: "lda-candidate", name: "MASS", script: R, compare: ONE_CALL },
  { job: "ga-run", name: "GA with MASS", script: R, compare: noBetter, tooSlowAt: LARGE },
  {
    job: "ga-run",
    name: "sklearn-genetic-opt",
    script: PYTHON,
    compare: noBetter,
    tooSlowAt: [...LARGE, "100x12600"],
  },
  { job: "svm-candidate", name: "e1071", script: R, compare: ONE_CALL },
  { job: "mrmr-50", name: "praznik", script: R, compare: within(0) },
  { job: "jmi-50", name: "praznik", script: R, compare: within(0) },
  { job: "cmim-50", name: "praznik", script: R, compare: within(0) },
  { job: "relieff-weights", name: "fast-select", script: PYTHON, compare: within(0.01) },
  { job: "agnes", name: "pdist and fastcluster", script: PYTHON, compare: within(0.001) },
  { job: "diana", name: "cluster", script: R, compare: within(0.001), tooSlowAt: ["100x126000"] },
  { job: "elastic-net-path", name: "glmnet", script: R, compare: within(0.05) },
  { job: "cox-path", name: "glmnet", script: R, compare: within(0.05) },
  { job: "f-test-lda", name: "scikit-learn", script: PYTHON, compare: within(0) },
  { job: "read-tsv", name: "polars", script: PYTHON, compare: within(1e-6) },
];

/**
 * @param {string[]} script the program, and its script in benches/peers
 * @param {string[]} words
 * @param {number} threads
 * @returns {{ seconds: number, answer: number[] }}
 */
export function runPeer([program, script], words, threads = 1) {
  const limits = Object.fromEntries(THREAD_LIMITS.map((name) => [`${name}_THREADS`, `${threads}`]));
  const env = {
    ...process.env,
    ...limits,
    PATH: `${join(ROOT, ".toolchain/peers/bin")}:${process.env.PATH}`,
  };
  const all = [join(ROOT, "benches/peers", script), ...words];
  return JSON.parse(execFileSync(program, all, { env, encoding: "utf8", maxBuffer: 2 ** 28 }));
}

/**
 * @param {Peer} peer
 * @param {string} size
 * @param {number} threads
 * @returns {{ seconds: number, answer: number[] }}
 */
export function timePeer({ job, script }, size, threads = 1) {
  return runPeer(script, [cohortFolder(size), job], threads);
}

// @ts-check
// Times the command line from start to exit.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { PROGRAMS, ROOT } from "./engine.js";
import { median } from "./table.js";

/** @typedef {{ files: string[], outcome: string }} Input */

/**
 * @param {Input} input
 * @param {string[]} flags
 * @param {number} threads
 * @returns {{ elapsed: number, busy: number, memory: number }} seconds on the clock and on all
 *   processors together, and the peak of resident bytes
 */
export function runProgram({ files, outcome }, flags, threads) {
  const out = join(ROOT, "target/bench/results");
  const words = ["run", ...files, "--outcome", outcome, "--out", out, "--threads", `${threads}`, ...flags];
  const start = performance.now();
  const { stderr, status } = spawnSync("time", ["-f", "%U %S %M", join(PROGRAMS, "fewgenes"), ...words], {
    encoding: "utf8",
  });
  const elapsed = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(stderr);
  const [user, system, kibibytes] = stderr.trim().split(/\s/).slice(-3).map(Number);
  return { elapsed, busy: user + system, memory: 1024 * kibibytes };
}

/**
 * @param {number} rounds
 * @param {() => Promise<Record<string, number>> | Record<string, number>} measure
 * @returns {Promise<Record<string, number>>}
 */
export async function medians(rounds, measure) {
  /** @type {Record<string, number>[]} */
  const all = [];
  while (all.length < rounds) all.push(await measure());
  return Object.fromEntries(Object.keys(all[0]).map((key) => [key, median(all.map((one) => one[key]))]));
}

// @ts-check
// Runs benches/speed, natively and in Chromium. `./x bench` has built both.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { chromium } from "playwright-core";

export const ROOT = join(import.meta.dirname, "..");
export const PROGRAMS = join(ROOT, "target/release");
const MODULE = join(ROOT, "target/bench/module");

/** @typedef {{ seconds: number, bytes: number, answer: number[], refusal?: string }} Timing */

/**
 * @param {string[]} words
 * @param {number} threads
 * @returns {string[]}
 */
function speed(words, threads = 1) {
  const env = { ...process.env, RAYON_NUM_THREADS: threads > 1 ? `${threads}` : undefined };
  const output = execFileSync(join(PROGRAMS, "examples/speed"), words, {
    encoding: "utf8",
    env,
    maxBuffer: 2 ** 28,
  });
  return output.split("\n").filter(Boolean);
}

/** @returns {string[]} */
export function jobNames() {
  return speed(["jobs"]);
}

/**
 * @param {string} size
 * @param {string[]} jobs
 * @param {number} threads
 * @returns {Timing[]}
 */
export function timeNatively(size, jobs, threads = 1) {
  return speed(["time", size, ...jobs], threads).map((line) => JSON.parse(line));
}

/** @type {Set<string>} */
const written = new Set();

/**
 * @param {string} size
 * @returns {string} the folder that holds the simulated cohort of this size
 */
export function cohortFolder(size) {
  const folder = join(ROOT, "target/bench", size);
  if (!written.has(size)) speed(["write", size, folder]);
  written.add(size);
  return folder;
}

export class Chromium {
  /**
   * @param {import("playwright-core").Browser} browser
   * @param {import("playwright-core").Page} page
   */
  constructor(browser, page) {
    this.browser = browser;
    this.page = page;
  }

  /** @returns {Promise<Chromium>} */
  static async start() {
    const browser = await chromium.launch({ executablePath: process.env.CHROME });
    const page = await browser.newPage();
    // Isolation gives the finest clock.
    const headers = {
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Embedder-Policy": "require-corp",
    };
    await page.route("**", (route) => {
      const { pathname } = new URL(route.request().url());
      const content =
        pathname === "/" ? { body: "", contentType: "text/html" } : { path: join(MODULE, pathname) };
      return route.fulfill({ headers, ...content });
    });
    await page.goto("http://localhost/");
    return new Chromium(browser, page);
  }

  /**
   * @param {string} size
   * @param {string} job
   * @returns {Promise<Timing>}
   */
  async time(size, job) {
    const inPage = async (/** @type {string[]} */ [address, size, job]) => {
      const module = await import(address);
      await module.default();
      return module.time(size, job);
    };
    return JSON.parse(await this.page.evaluate(inPage, ["/speed.js", size, job]));
  }

  /** @returns {Promise<void>} */
  stop() {
    return this.browser.close();
  }
}

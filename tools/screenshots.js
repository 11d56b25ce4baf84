// @ts-check
// Does the illustrated jobs of docs/tutorial.md on the built site, and takes their pictures.
// Usage: ./x build && CHROME=$(command -v chromium) node tools/screenshots.js DATA
// It needs python3 with openpyxl and pillow. docs/tutorial.md says where the data in DATA come from:
//   files/{GDS507.soft.gz,GPL97.annot.gz}
//   cohorts/{tcga_brca_pam50,metabric}/{expression.tsv.gz,samples.tsv}
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App, launch } from "../tests/e2e/support/app.js";
import { Host, ROOT } from "../tests/e2e/support/server.js";

/** @typedef {import("playwright-core").Locator} Locator */

const MARGIN = 14;
const data = process.argv[2];
if (!data) throw new Error("Name the folder of the data.");

/** @param {string[]} args */
const helper = (...args) => execFileSync("python3", [join(ROOT, "tools/screenshots.py"), ...args]);

/**
 * Pictures the page from the top of one element to the bottom of another.
 * @param {string} name
 * @param {Locator} first
 * @param {Locator} last
 */
async function picture(name, first, last = first) {
  const page = first.page();
  await page.mouse.move(0, 0);
  await page.evaluate(() => {
    /** @type {HTMLElement} */ (document.activeElement).blur();
    scrollTo(0, 0);
  });
  const [top, bottom] = [await first.boundingBox(), await last.boundingBox()];
  if (!top || !bottom) throw new Error(`${name} is not in sight.`);
  const height = bottom.y + bottom.height - top.y + MARGIN;
  const clip = { x: top.x - MARGIN, y: top.y - MARGIN / 2, width: top.width + 2 * MARGIN, height };
  const path = join(ROOT, "docs/tutorial", `${name}.png`);
  await page.screenshot({ path, clip, fullPage: true });
  helper("shrink", path);
}

/** @param {App} app */
async function example(app) {
  await picture("start", app.step("Data"));
  await app.openExample("BCR/ABL");
  await app.run();
  const path = join(ROOT, "docs/screenshot.png");
  await app.page.mouse.move(0, 0);
  await app.page.screenshot({ path });
  helper("shrink", path);
  await picture("genes", app.page.locator("#result-signature"));
  await picture("downloads", app.page.getByTestId("downloads"));
}

/** @param {App} app */
async function kidney(app) {
  await app.drop(["GDS507.soft.gz", "GPL97.annot.gz"].map((name) => join(data, "files", name)));
  await picture("kidney-question", app.step("Data"), app.step("Question"));
  await app.setOptions({ Method: "Pathway-guided" });
  const methods = app.page.getByRole("radiogroup");
  await picture("methods", methods, methods.locator("label").nth(5));
  await app.run();
  await picture("kidney-pathways", app.page.locator("#result-pathways"));
}

/** @param {App} app */
async function subtypes(app) {
  helper("workbooks", join(data, "cohorts/tcga_brca_pam50"), scratch);
  await app.drop([join(scratch, "counts.xlsx"), join(scratch, "clinical.xlsx")]);
  await app.set({ Outcome: "Subtype" });
  await app.unfold("How the files were read");
  await picture("subtype-repairs", app.page.locator(".notes"));
  await app.run();
  await picture("subtype-result", app.result.getByTestId("verdict"), app.page.locator("#result-performance"));
  const model = await app.takeAway("model.json");

  const tab = await App.open(app.page.context(), host.url);
  await tab.drop([model]);
  await tab.drop([join(scratch, "new-patient.xlsx")], "Use");
  await picture(
    "new-patient",
    tab.predictions.getByTestId("verdict"),
    tab.page.locator("#scores-contributions"),
  );
}

/** @param {App} app */
async function hormoneTherapy(app) {
  await app.drop(["expression.tsv.gz", "samples.tsv"].map((name) => join(data, "cohorts/metabric", name)));
  await app.set({ Outcome: "event", "Read it as": "Status: survival", "Treatment group": "hormone_therapy" });
  await app.page.getByRole("checkbox", { name: /^0 / }).uncheck();
  for (const method of ["mRMR", "Elastic net"]) await app.compareWith(method);
  await app.idle();
  await picture("therapy-question", app.step("Question"));
  await app.run();
  await picture("therapy-survival", app.page.locator("#result-survival figure"));
  const comparison = app.page.locator("#result-comparison");
  await picture("therapy-comparison", comparison, comparison.locator("figure").first());
}

const scratch = mkdtempSync(join(tmpdir(), "fewgenes-"));
const [host, browser] = await Promise.all([Host.start(), launch()]);
try {
  for (const job of [example, kidney, subtypes, hormoneTherapy]) {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 960 },
      reducedMotion: "reduce",
    });
    const app = await App.open(context, host.url);
    await app.readyForOffline();
    await job(app);
    await context.close();
  }
} finally {
  await browser.close();
  host.stop();
  rmSync(scratch, { recursive: true });
}

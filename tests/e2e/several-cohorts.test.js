import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { BRIEF, simulated } from "./support/cohorts.js";
import { visit } from "./support/visit.js";

/** Each cohort has the same file names and sample names, and a size of its own. */
const COHORTS = [
  simulated(),
  simulated({ samples: 30, classes: ["well", "sick"] }),
  simulated({ samples: 24 }),
];

/** @param {import("./support/app.js").App} app */
const samples = (app) => app.page.getByTestId("overview").locator("dd").first().textContent();

test("files of the same names become cohorts, which can be matched, held back and tested on", async (t) => {
  const { app, thrown } = await visit(t);
  await app.drop(COHORTS[0]);
  await app.drop(COHORTS.slice(1).flat());
  assert.equal(await samples(app), "90");
  assert.match(await app.step("Data").innerText(), /added as another cohort.*spell “diagnosis” differently/s);
  await app.unfold("Match the cohorts' words");
  await app.set({ "“sick” is the same as": "ill" });
  await app.set({ "“well” is the same as": "healthy" });
  await app.page.getByLabel("Hold back expression (3)").check();
  await app.idle();
  assert.equal(await samples(app), "66");
  await app.setOptions(BRIEF);
  assert.match(await app.run(), /feature_0/);
  await app.button("Test on the held-back cohorts").click();
  await app.idle();
  assert.match(await app.step("Use").innerText(), /expression \(3\)\/S23/);
  assert.deepEqual(thrown, []);
});

test("one file replaces its namesake", async (t) => {
  const { app } = await visit(t);
  await app.drop(COHORTS[0]);
  await app.drop([simulated({ columns: { arm: (n) => "xy"[n % 2] } })[1]]);
  assert.equal(await samples(app), "36");
  assert.match(await app.step("Data").innerText(), /replaced earlier ones/);
  assert.match(await app.step("Question").innerText(), /arm/);
});

test("a dropped folder is read whole", async (t) => {
  const { app } = await visit(t);
  // Only Chromium lets a test drag something from the disk.
  if (app.page.context().browser()?.browserType().name() !== "chromium") return t.skip();
  const folder = mkdtempSync(join(tmpdir(), "fewgenes-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  for (const n of [1, 2, 3]) {
    write(
      `p${n}/quant.sf`,
      `Name\tLength\tEffectiveLength\tTPM\tNumReads\nTP53\t9\t7\t1.5\t${n}\nMYC\t9\t7\t2.5\t8\n`,
    );
    write(`p${n}/cmd_info.json`, "{}");
    write(`p${n}/aux_info/ambig_info.tsv`, "UniqueCount\tAmbigCount\n1\t2\n3\t4\n");
  }
  write("samples.csv", "sample,arm\np1,x\np2,x\np3,y\n");
  const { x, y } = await app.step("Data").locator(".drop").boundingBox();
  const session = await app.page.context().newCDPSession(app.page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    await session.send("Input.dispatchDragEvent", { type, x: x + 9, y: y + 9, data });
  }
  assert.equal(await samples(app), "3");
  assert.match(await app.step("Question").innerText(), /arm/);
});

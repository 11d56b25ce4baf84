import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BRIEF, file, simulated } from "./support/cohorts.js";
import { ROOT } from "./support/server.js";
import { visit } from "./support/visit.js";

const FIXTURES = join(ROOT, "tests/fixtures/files");
const fixture = (name) => readdirSync(join(FIXTURES, name)).map((one) => join(FIXTURES, name, one));

/** The numbers of samples and features. */
const size = async (app) =>
  (await app.page.getByTestId("overview").locator("dd").allTextContents()).slice(0, 2);

test("every format opens on the page", async (t) => {
  const { app, thrown } = await visit(t);
  for (const name of readdirSync(FIXTURES)) {
    await app.drop(fixture(name));
    assert.deepEqual(await size(app), ["6", "5"], name);
    assert.match(await app.step("Question").innerText(), /tumour/, name);
    await app.button("Remove all files").click();
    await app.idle();
  }
  assert.deepEqual(thrown, []);
});

test("a row, a column, the direction and a sheet can be corrected", async (t) => {
  const { app } = await visit(t);
  await app.drop(fixture("xlsx"));
  await app.unfold("How the files were read");
  await app.set({ "Column 2": "not used", "Line 3": "not used" });
  assert.deepEqual(await size(app), ["5", "4"]);
  await app.set({ "Each sample is": "a row" });
  assert.deepEqual(await size(app), ["5", "6"]);
  await app.button("Undo the corrections to this file").click();
  await app.idle();
  assert.deepEqual(await size(app), ["6", "5"]);
  await app.set({ "File or sheet": "study.xlsx/Samples" });
  await app.set({ "It holds": "not used" });
  assert.doesNotMatch(await app.step("Question").innerText(), /tumour/);
});

test("a refused file can be seen and corrected, and its cells stay text", async (t) => {
  const { app } = await visit(t);
  await app.drop([file("counts.tsv", "gene\t<img src=x>\ts2\nTP53\t1,234\t5\nMYC\t6\t7\n")]);
  assert.match(await app.alert.innerText(), /counts.tsv, line 2, column 2.*decimal mark/);
  await app.unfold("How the files were read");
  assert.match(await app.page.getByTestId("preview").innerText(), /<img src=x>/);
  await app.set({ "Decimal mark": "point" });
  assert.deepEqual(await size(app), ["2", "2"]);
  assert.equal(await app.alert.count(), 0);
});

test("the checks follow the outcome, and the map takes any colour", async (t) => {
  const { app } = await visit(t);
  await app.drop(
    simulated({ columns: { plate: (n) => (n < 4 ? "C" : "AB"[n % 2]), sex: (n) => "FFMM"[n % 4] } }),
  );
  const checks = app.page.getByTestId("checks");
  assert.match(await checks.innerText(), /Nothing of concern/);
  await app.set({ Outcome: "diagnosis" });
  await app.unfold("Checks");
  assert.match(
    await checks.innerText(),
    /Look at: batches.*unevenly over the batch “plate”.*samples, by diagnosis/s,
  );
  await app.set({ "Colour the map by": "sex" });
  assert.match(await checks.innerText(), /Map of the samples, by sex/);
  await app.set({ "Samples to leave out": "S0, S1" });
  assert.deepEqual(await size(app), ["34", "40"]);
});

test("the report has the checks, and names no ordinary sample for them", async (t) => {
  const { app } = await visit(t);
  await app.drop(
    simulated({ sampleName: (n) => `Patient${n}`, columns: { plate: (n) => (n < 4 ? "C" : "AB"[n % 2]) } }),
  );
  await app.set({ Outcome: "diagnosis" });
  await app.setOptions(BRIEF);
  assert.match(await app.run(), /raise a caution about batches/);
  const report = `${(await app.takeAway("report.html")).buffer}`;
  assert.match(report, /unevenly over the batch “plate”.*Map of the samples.*each class, by “plate”/s);
  assert.doesNotMatch(report, /Patient\d/);
});

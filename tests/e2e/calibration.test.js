import assert from "node:assert/strict";
import { test } from "node:test";
import { BRIEF, file, simulated } from "./support/cohorts.js";
import { visit } from "./support/visit.js";

/** Patients from a laboratory whose probe for the second gene reads higher, and all others lower. */
function elsewhere(prefix, samples) {
  const [expression, sheet] = simulated({ samples, sampleName: (n) => `${prefix}${n}` });
  const shifted = `${expression.buffer}`
    .split("\n")
    .map((row, line) => row.replace(/\d+\.\d+/g, (value) => (+value + (line === 2 ? 4 : -2)).toFixed(3)));
  return [file(`${prefix}.csv`, shifted.join("\n")), sheet];
}

test("foreign patients are flagged, and five of each class make a model for their laboratory", async (t) => {
  const { app, thrown } = await visit(t);
  await app.drop(simulated());
  await app.setOptions(BRIEF);
  await app.run();
  const [local, outcomes] = elsewhere("local", 10);
  await app.drop([local], "Use");
  assert.match(await app.predictions.innerText(), /the calls need local calibration/);
  assert.match(await app.page.getByTestId("calibration").innerText(), /Add a table with the known outcome/);

  await app.drop([outcomes], "Use");
  await app.button("Calibrate for this laboratory").click();
  await app.page.getByText("The calibrated model is ready").waitFor();
  const saved = await app.download(app.page.getByRole("button", { name: "model-local.json" }));

  await app.reload();
  await app.drop([saved]);
  await app.drop(elsewhere("later", 30), "Use");
  const report = await app.predictions.innerText();
  assert.match(report, /called 30 correctly/);
  assert.doesNotMatch(report, /calls need local calibration/);
  assert.deepEqual(thrown, []);
});

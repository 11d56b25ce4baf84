import assert from "node:assert/strict";
import { test } from "node:test";
import { BRIEF, file, simulated } from "./support/cohorts.js";
import { visit } from "./support/visit.js";

const SIGNATURE = "feature_1 up\nfeature_0 down";

/** Other patients, measured by qPCR. */
function onCt() {
  const [expression, samples] = simulated({ samples: 12, sampleName: (n) => `new${n}` });
  const cycles = `${expression.buffer}`.replace(/"(\d+\.\d+)"/g, (_, value) => (34 - value).toFixed(3));
  return [file("ct.csv", cycles), samples];
}

test("a chosen threshold reaches the laboratory's sheet, once the model is calibrated on Ct", async (t) => {
  const { app, thrown } = await visit(t);
  const saved = async (name) =>
    `${(await app.download(app.step("Use").getByRole("button", { name }))).buffer}`;
  await app.drop(simulated());
  await app.setOptions(BRIEF);
  await app.unfold("Threshold and size");
  await app.set({ Threshold: "A sensitivity", "Sensitivity (%)": 95 });
  await app.unfold("Compare methods");
  await app.dragOnto(app.field("Published signature").first(), file("paper.txt", SIGNATURE));
  await app.idle();
  const result = await app.run();
  assert.match(result, /Asked for 95% sensitivity/);
  assert.match(result, /that of paper\.txt is 1\.00/);
  assert.match(await saved("laboratory.html"), /no cut-off for qPCR/);

  await app.drop(onCt(), "Use");
  await app.button("Calibrate for this laboratory").click();
  await app.idle();
  assert.match(await saved("laboratory.html"), /Call “ill” above .* set for 95% sensitivity/);
  assert.match(await saved("laboratory.xlsx"), /SUMPRODUCT/);
  assert.deepEqual(thrown, []);
});

test("a typed signature scores patients with no training data, and can be calibrated", async (t) => {
  const { app, thrown } = await visit(t);
  await app.unfold("Use a published signature");
  await app.type(app.field("Published signature").last(), SIGNATURE);
  await app.button("Use this signature").click();
  await app.idle();
  await app.drop(onCt(), "Use");
  await app.set({ "Known outcome": "diagnosis" });
  assert.match(await app.predictions.innerText(), /“ill”, the AUC is 1\.00/);
  await app.set({ "A higher score means": "healthy" });
  assert.match(await app.predictions.innerText(), /the other way/);

  await app.set({ "A higher score means": "ill" });
  await app.button("Calibrate for this laboratory").click();
  await app.page.getByTestId("laboratory").waitFor();
  assert.deepEqual(thrown, []);
});

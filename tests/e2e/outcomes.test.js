import assert from "node:assert/strict";
import { test } from "node:test";
import { BRIEF, simulated } from "./support/cohorts.js";
import { visit } from "./support/visit.js";

test("several outcomes share one signature, whose model scores each", async (t) => {
  const files = simulated({
    samples: 48,
    columns: { drug: (n) => (n % 2 ? "no" : "yes"), age: (n) => 20 + ((n * 7) % 61) },
  });
  const { app, thrown } = await visit(t);
  await app.drop(files);
  await app.set({ Outcome: "diagnosis" });
  await app.unfold("More outcomes");
  await app.button("Add every yes/no column").click();
  await app.page.getByLabel("Add an outcome").selectOption({ index: 1 });
  await app.set({ "Split at": 40, "Positive class of drug": "no" });
  await app.setOptions(BRIEF);
  assert.match(await app.run(), /2 of the 3 outcomes/);

  const { labels, plan } = await app.resultJson();
  assert.equal(plan.request.method, "ml-cfs");
  assert.deepEqual(
    labels.map((label) => label.positive),
    ["ill", "no", "above 40"],
  );
  await app.drop([files[0]], "Use");
  assert.match(await app.predictions.innerText(), /48 samples scored for 3 outcomes/);
  assert.deepEqual(thrown, []);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { simulated } from "./support/cohorts.js";
import { visit } from "./support/visit.js";

const HOSPITALS = simulated({
  samples: 60,
  columns: {
    hospital: (n) => ["north", "south", "west"][Math.floor(n / 20)],
    age: (n) => 40 + ((n * 7) % 31),
  },
});

async function ask(t) {
  const { app, thrown } = await visit(t);
  await app.drop(HOSPITALS);
  await app.set({ Outcome: "diagnosis" });
  await app.setOptions({ Repeats: 2, Permutations: 19 });
  return { app, thrown };
}

test("a column names the cohorts, and each is left out in turn", async (t) => {
  const { app, thrown } = await ask(t);
  await app.unfold("Refine");
  await app.set({ "Cohort column": "hospital" });
  assert.match(await app.run(), /It transfers between cohorts.*each of 3 cohorts left out in turn/s);
  assert.deepEqual(thrown, []);
});

test("a model that includes a clinical variable asks new patients for it", async (t) => {
  const { app, thrown } = await ask(t);
  await app.unfold("Clinical variables");
  await app.page.getByLabel("age", { exact: true }).check();
  await app.page.getByLabel("Choose genes for what they add").check();
  assert.match(await app.run(), /The genes add to age/);
  await app.drop(simulated({ samples: 4, sampleName: (n) => `new${n}` }), "Use");
  assert.match(await app.step("Use").innerText(), /needs the clinical variable “age”/);
  assert.deepEqual(thrown, []);
});

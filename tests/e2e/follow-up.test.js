import assert from "node:assert/strict";
import { test } from "node:test";
import { BRIEF, SURVIVAL, simulated } from "./support/cohorts.js";
import { visit } from "./support/visit.js";

test("a class tree predicts survival in one treatment group, with everyone in the curves", async (t) => {
  const { app } = await visit(t);
  await app.drop(SURVIVAL);
  await app.set({ Outcome: "os_status", "Read it as": "Status: survival", "Treatment group": "arm" });
  await app.page.getByRole("checkbox", { name: "control" }).uncheck();
  await app.unfold("Refine");
  await app.button("Use the paclitaxel genes").click();
  await app.setOptions({ ...BRIEF, Method: "Class tree" });
  assert.match(await app.page.getByTestId("classes").innerText(), /6 last seen before the horizon/);

  const text = await app.run();
  assert.match(text, /Each of 48 patients appears once/);
  assert.match(text, /Is it event by 5 years\?/);
  const { data, survival } = await app.resultJson();
  assert.deepEqual([data.samples, data.candidates], [42, 3]);
  assert.ok(survival.log_rank.p_value < 0.001);
});

test("a status with a time beside it is survival, from the question to a new patient", async (t) => {
  const { app } = await visit(t);
  await app.drop(SURVIVAL);
  await app.set({ Outcome: "os_status" });
  assert.match(await app.page.getByTestId("classes").innerText(), /censored 32\s+event 32/);
  await app.setOptions(BRIEF);

  const text = await app.run();
  assert.match(text, /C index/);
  assert.match(text, /Still at risk/);
  assert.ok((await app.resultJson()).performance.c_index.low > 0.6);

  await app.drop([SURVIVAL[0]], "Use");
  await app.set({ "Probability at, in years": 2.5 });
  assert.match(await app.step("Use").innerText(), /Event-free at 2.5 years/);
});

test("a measurement is predicted as a number, unless it is split", async (t) => {
  const { app } = await visit(t);
  await app.drop(simulated({ columns: { level: (n) => 10 * (n % 2) + n / 40 } }));
  await app.set({ Outcome: "level" });
  await app.setOptions(BRIEF);
  assert.match(await app.run(), /Observed against predicted/);
  assert.ok((await app.resultJson()).performance.r2.estimate > 0.8);

  await app.set({ "Split at": 5 });
  assert.match(await app.page.getByTestId("classes").innerText(), /above 5 18/);
});

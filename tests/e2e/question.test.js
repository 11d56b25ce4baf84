import assert from "node:assert/strict";
import { test } from "node:test";
import { BRIEF, simulated } from "./support/cohorts.js";
import { visit, without } from "./support/visit.js";

const COHORT = simulated({
  classes: ["mild", "none", "severe", "unsure"],
  samples: 96,
  columns: {
    site: (n) => (n < 64 ? "north" : "south"),
    age: (n) => 20 + ((n * 7) % 61),
    pair: (n) => `p${n >> 1}`,
  },
});

const classes = (app) => app.page.getByTestId("classes").getByRole("listitem").allTextContents();

test("levels are merged and left out, in a subset of the samples, grouped by patient", async (t) => {
  const { app } = await visit(t);
  await app.drop(COHORT);
  assert.ok(await app.button("Find signature").isDisabled(), "no outcome is guessed among several");
  await app.set({ Outcome: "diagnosis" });
  await app.unfold("Refine");
  await app.page.getByRole("checkbox", { name: "unsure" }).uncheck();
  for (const level of ["mild", "severe"]) await app.type(app.page.getByLabel(`Class of ${level}`), "ill");
  await app.set({ "Take a subset by": "site", "Patient column": "pair" });
  await app.page.getByRole("checkbox", { name: "south" }).uncheck();
  await app.set({ "Positive class": "none", "Candidate genes": "feature_1, feature_7\nfeature_9" });
  assert.deepEqual(await classes(app), ["ill 32", "none 16"]);

  await app.setOptions(BRIEF);
  await app.run();
  const { data, signature } = await app.resultJson();
  assert.deepEqual([data.samples, data.patients, data.candidates], [48, 32, 3]);
  assert.ok(signature.some((gene) => gene.id === "feature_1"));
});

test("a measurement is split at a threshold, and a small class is named", async (t) => {
  const { app } = await visit(t);
  await app.drop(COHORT);
  await app.set({ Outcome: "age" });
  await app.set({ "Split at": 50 });
  assert.match((await classes(app)).join(), /^at most 50 \d+,above 50 \d+$/);
  await app.set({ "Split at": 79 });
  assert.match(await app.alert.innerText(), /“above 79” has \d/);
});

test("options reach the study, and a result says when they have changed since", async (t) => {
  const { app } = await visit(t);
  await app.drop(simulated({ columns: { age: (n) => 30 + n } }));
  await app.unfold("Preparation");
  await app.set({ "Kind of values": "Targeted panel" });
  await app.setOptions({ ...BRIEF, Folds: 3, "Most genes": 2, "Prevalence (%)": 7, Classifier: "LDA" });
  await app.unfold("Clinical variables");
  await app.page.getByRole("checkbox", { name: "age", exact: true }).check();
  await app.compareWith("Elastic net");
  await app.run();
  const { plan, data, comparison } = await app.resultJson();
  assert.deepEqual(
    [plan.folds, plan.request.genes, plan.request.classifier, plan.prevalence, plan.clinical, data.scale],
    [3, 2, "lda", 0.07, ["age"], "panel"],
  );
  assert.equal(comparison.methods.length, 2);

  await app.setOptions({ "Most genes": 3 });
  await app.page.getByText("have changed since the result below").waitFor();
  await app.run();
  assert.equal((await app.resultJson()).comparison.methods.length, 4, "earlier runs still count");
});

test("a value out of bounds holds the run back, in sight", async (t) => {
  const { app } = await visit(t);
  await app.drop(simulated());
  await app.setOptions({ Folds: 1 });
  await app.page.locator("summary", { hasText: "Options" }).click();
  await app.button("Find signature").click();
  await app.idle();
  assert.ok(await app.field("Folds").isVisible());
  assert.equal(await app.result.count(), 0);
});

test("a new prevalence changes the result in place, and little passes to the worker and back", async (t) => {
  // With no service worker, Cancel replaces the worker, which then lacks the study.
  const { app } = await visit(t, { edit: without("sw.js") });
  await app.drop(simulated());
  await app.setOptions(BRIEF);
  await app.run();
  const study = (await app.takeAway("study.json")).buffer.length;
  await app.page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    const count = (data) => {
      window.passed += JSON.stringify(data, (_, it) => (typeof it === "bigint" ? 0 : it)).length;
    };
    window.passed = 0;
    Worker.prototype.postMessage = function (data) {
      if (data.Restate) {
        count(data);
        this.addEventListener("message", (reply) => count(reply.data), { once: true });
      }
      post.call(this, data);
    };
  });
  await app.setOptions({ "Prevalence (%)": 2 });
  const { passed } = await app.page.evaluate(() => ({ passed: window.passed }));
  assert.ok(passed > 0 && passed < study, `${passed} characters, against ${study} in the study`);
  assert.match(await app.result.textContent(), /for the prevalence that you gave/);
  assert.equal((await app.resultJson()).plan.prevalence, 0.02);
  assert.equal(await app.page.getByText("have changed since").count(), 0);

  await app.setOptions({ Repeats: 200, Permutations: 9999, Method: "PAFS" });
  await app.button("Find signature").click();
  await app.button("Cancel").click();
  assert.equal((await app.resultJson()).plan.prevalence, 0.02);
});

test("the picker offers a few methods, and the rest on request", async (t) => {
  const { app } = await visit(t);
  await app.drop(simulated());
  await app.unfold("Method ");
  const names = () => app.page.locator(".methods strong").allTextContents();
  const few = await names();
  assert.ok(few.length <= 6 && few[0] === "Recommended" && few.includes("iRDA"), `${few}`);
  await app.unfold("More methods");
  await app.page.getByRole("radio", { name: /^ReliefF/ }).check();
  assert.ok((await names()).length > 20);
  assert.equal(await app.page.getByRole("radio", { checked: true }).count(), 1);
});

// What the page shows must follow from the files and the settings, whatever came before.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BRIEF, file, simulated, table } from "./support/cohorts.js";
import { visit } from "./support/visit.js";

const [EXPRESSION, SAMPLES] = simulated();
const OTHER = simulated({ classes: ["early", "late"], genes: ["other_0"], sampleName: (n) => `T${n}` });
const SETS = file("sets.gmt", "mine\t\tfeature_0\tfeature_1\n");

const rail = (app) => app.page.getByRole("navigation", { name: "Steps" }).innerText();
const classes = (app) => app.page.getByTestId("classes").getByRole("listitem").allTextContents();

async function withResult(t, files = simulated()) {
  const { app } = await visit(t);
  await app.drop(files);
  await app.setOptions(BRIEF);
  await app.run();
  return app;
}

test("samples that were left out stay out when other files come and go, and in a replay", async (t) => {
  const { app } = await visit(t);
  await app.drop([EXPRESSION, SAMPLES, SETS]);
  await app.unfold("Checks");
  await app.set({ "Samples to leave out": "S0, S1" });
  await app.remove("sets.gmt");
  assert.deepEqual(await app.size(), [34, 40]);
  await app.drop([SAMPLES]);
  assert.deepEqual(await app.size(), [34, 40]);

  await app.setOptions(BRIEF);
  await app.run();
  const study = await app.takeAway("study.json");
  await app.reload();
  for (const one of [study, EXPRESSION, SAMPLES, SAMPLES]) await app.drop([one]);
  await app.button("Replay").click();
  await app.page.getByText("The replay gave the same").waitFor();
});

test("a mistyped sample is an error at its field, and the others are left out", async (t) => {
  const { app } = await visit(t);
  await app.drop(simulated());
  await app.unfold("Checks");
  await app.set({ "Samples to leave out": "S0, S999, S1" });
  assert.match(await app.page.getByTestId("checks").getByRole("alert").innerText(), /named “S999”/);
  assert.equal(await app.field("Samples to leave out").getAttribute("aria-invalid"), "true");
  assert.deepEqual(await app.size(), [34, 40]);
  await app.set({ "Samples to leave out": "S0, S9, S1" });
  assert.deepEqual([await app.size(), await app.alert.count()], [[33, 40], 0]);
});

test("a compared method runs with the settings that it shows", async (t) => {
  const { app } = await visit(t);
  await app.drop(simulated());
  await app.setOptions({ Method: "iRDA" });
  const width = app.page.getByLabel("Width of the middle bin");
  const usual = await width.inputValue();
  await app.type(width, 2);
  await app.setOptions({ Method: "Recommended", ...BRIEF });
  await app.compareWith("mRMR");
  assert.equal(await width.inputValue(), usual);
  const widthRun = async () => {
    await app.run();
    return (await app.resultJson()).plan.compare[0].settings["bin-width"];
  };
  assert.equal(await widthRun(), usual);
  await app.unfold("Compare methods");
  await app.type(width, 1.5);
  assert.equal(await widthRun(), "1.5");
});

test("a result and its model go with their files, and come back with them", async (t) => {
  const app = await withResult(t);
  const [result, model] = [await app.result.textContent(), app.page.getByTestId("model")];
  await app.button("Remove all files").click();
  await app.button("Bring them back").click();
  await app.idle();
  assert.equal(await app.result.textContent(), result);
  assert.doesNotMatch(await rail(app), /Out of date/);

  await app.button("Remove all files").click();
  await app.drop(OTHER);
  assert.deepEqual([await app.result.count(), await model.count()], [0, 0]);
  assert.match(await rail(app), /Find and test it/);
});

test("a result that its inputs have left behind says so everywhere, until they return", async (t) => {
  const app = await withResult(t);
  await app.setOptions({ Seed: 2 });
  assert.match(await rail(app), /Out of date/);
  assert.match(await app.step("Use").innerText(), /which is out of date/);
  await app.setOptions({ Seed: 1 });
  assert.doesNotMatch(await app.page.locator("body").innerText(), /out of date|have changed since/i);
});

test("another cohort starts with fresh settings, however the last one was removed", async (t) => {
  const { app } = await visit(t);
  await app.drop(simulated());
  for (const part of ["Refine", "Preparation"]) await app.unfold(part);
  await app.set({ "Candidate genes": "feature_1", "Kind of values": "Targeted panel" });
  await app.remove("samples.csv");
  await app.remove("expression.csv");
  await app.drop(OTHER);
  for (const part of ["Refine", "Preparation"]) await app.unfold(part);
  assert.equal(await app.field("Candidate genes").inputValue(), "");
  assert.match(await app.field("Kind of values").inputValue(), /^Recognise/);
});

test("settings that no longer fit a replaced sheet go, with a notice", async (t) => {
  const sheet = (columns) => simulated({ samples: 48, columns })[1];
  const { app } = await visit(t);
  await app.drop([
    simulated({ samples: 48 })[0],
    sheet({ grade: (n) => 20 + ((n * 7) % 61), site: (n) => (n < 36 ? "north" : "south") }),
  ]);
  await app.set({ Outcome: "grade" });
  await app.set({ "Split at": 50 });
  await app.unfold("Refine");
  await app.set({ "Take a subset by": "site" });
  await app.page.getByRole("checkbox", { name: "south" }).uncheck();

  await app.drop([sheet({ grade: (n) => ["I", "II", "III"][n % 3], site: (n) => "AB"[n % 2] })]);
  const notice = app.page.getByText("no longer fit");
  assert.match(await notice.innerText(), /classes made from “grade”, the subset by “site”/);
  assert.deepEqual(await classes(app), ["I 16", "II 16", "III 16"]);

  await app.page.getByRole("checkbox", { name: "III" }).uncheck();
  await app.idle();
  assert.equal(await notice.count(), 0);
  await app.drop([sheet({ grade: (n) => ["high", "low"][n % 2] })]);
  assert.match(await notice.innerText(), /classes made from “grade”/);
  assert.deepEqual((await classes(app)).sort(), ["high 24", "low 24"]);
});

test("a column of an annotation that is marked as the symbol names the genes", async (t) => {
  const rows = [...Array(40).keys()].map((n) => [`feature_${n}`, `OLD${n}`, `NEW${n}`]);
  const { app } = await visit(t);
  await app.drop([EXPRESSION, SAMPLES, table("genes.csv", [["ID", "Gene Symbol", "curated"], ...rows])]);
  await app.unfold("How the files were read");
  await app.set({ "File or sheet": "genes.csv", "Column 3": "symbol" });
  await app.setOptions(BRIEF);
  const result = await app.run();
  assert.match(result, /NEW0/);
  assert.doesNotMatch(result, /OLD0/);
});

test("the page warns before a model, a validation or a result would be lost", async (t) => {
  const app = await withResult(t);
  await app.download("Save the report");
  assert.equal(await app.warnsOnClosing(), true, "the model is not in the report");
  await app.takeAway("model.json");
  assert.equal(await app.warnsOnClosing(), false);
  const study = await app.takeAway("study.json");

  await app.drop(simulated({ samples: 12, sampleName: (n) => `new${n}` }), "Use");
  await app.predictions.waitFor();
  assert.equal(await app.warnsOnClosing(), true, "the validation is unsaved");
  await app.download(app.predictions.getByRole("button", { name: "scores.html" }));
  assert.equal(await app.warnsOnClosing(), false);

  await app.setOptions({ "Most genes": 3 });
  const unsaved = await app.run();
  const asked = [];
  const answering = (answer) =>
    app.page.once("dialog", (dialog) => {
      asked.push(dialog.message());
      dialog[answer]();
    });
  answering("dismiss");
  await app.drop([study]);
  assert.equal(await app.result.textContent(), unsaved);
  answering("accept");
  await app.drop([study]);
  await app.button("Replay").waitFor();
  assert.deepEqual(
    asked.map((words) => /not been saved/.test(words)),
    [true, true],
  );
});

test("any file can be removed, even one that a sheet refers to", async (t) => {
  const names = ["a", "b", "c", "d"];
  const counts = (name, at) => file(`${name}.counts.txt`, `TP53\t${5 + at}\nMYC\t${9 * at}\nEGFR\t7\n`);
  const sheet = table("sheet.csv", [
    ["sample", "file", "group"],
    ...names.map((it, at) => [`P${at}`, `${it}.counts.txt`, "xy"[at % 2]]),
  ]);
  const { app } = await visit(t);
  for (const [files, order] of [
    [[...names.map(counts), sheet], names.map((name) => `${name}.counts.txt`)],
    [
      [EXPRESSION, file("second.csv", simulated({ sampleName: (n) => `T${n}` })[0].buffer), SAMPLES],
      ["expression.csv"],
    ],
  ]) {
    await app.drop(files);
    for (const name of order) {
      await app.remove(name);
      assert.ok(!(await app.loadedFiles()).includes(name), name);
    }
    for (const name of await app.loadedFiles()) await app.remove(name);
  }
});

test("“Score new patients” under a result uses that result's model", async (t) => {
  const app = await withResult(t, OTHER);
  const other = await app.takeAway("model.json");
  await app.button("Remove all files").click();
  await app.drop(simulated());
  await app.setOptions(BRIEF);
  await app.run();
  const model = app.page.getByTestId("model");
  await app.choose("Open a model…", [other]);
  await app.page.getByText("not the model of the result above").waitFor();
  assert.match(await model.textContent(), /other_0/);
  await app.result.getByRole("link", { name: "Score new patients" }).click();
  assert.doesNotMatch(await model.textContent(), /other_0/);
  assert.match(await model.textContent(), /feature_0/);
});

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BRIEF, fewgenes, file, GOLUB, runNatively, simulated, table } from "./support/cohorts.js";
import { visit } from "./support/visit.js";

const QUICKLY = ["--outcome", "leukemia", "--repeats", "1", "--permutations", "0"];

const scores = async (app) =>
  `${(await app.download(app.predictions.getByRole("button", { name: "scores.tsv" }))).buffer}`;

test("with no training data, a model of each classifier scores as on the command line", async (t) => {
  const classifiers = fewgenes("run", "--help")
    .match(/--classifier .*?possible values: (.*?)]/s)[1]
    .split(/,\s+/);
  assert.ok(classifiers.includes("lda"));
  const { app, thrown } = await visit(t);
  for (const classifier of classifiers) {
    const model = runNatively(t, ...GOLUB, ...QUICKLY, "--classifier", classifier).path("model.json");
    await app.reload();
    await app.choose("Open a model…", [model]);
    await app.drop([GOLUB[0]], "Use");
    assert.equal(await scores(app), fewgenes("predict", model, GOLUB[0]), classifier);
  }
  assert.deepEqual(thrown, []);
});

test("labels make an external validation, and missing genes are named", async (t) => {
  const { app } = await visit(t);
  await app.drop(simulated());
  await app.setOptions(BRIEF);
  await app.run();
  const model = await app.takeAway("model.json");
  await app.reload();

  await app.drop([model, ...simulated({ samples: 10, classes: ["0", "1"], sampleName: (n) => `new${n}` })]);
  assert.match(await app.alert.innerText(), /No value of “diagnosis”/);
  await app.unfold("Which value means");
  await app.set({ "“0” means": "healthy", "“1” means": "ill" });
  assert.match(await app.predictions.innerText(), /AUC\s+1\.00/);

  await app.drop([simulated({ genes: ["other"], samples: 10, sampleName: (n) => `new${n}` })[0]], "Use");
  assert.match(await app.alert.innerText(), /lacks 1 of .* feature_0/);
  assert.equal(await app.predictions.count(), 0);
});

test("candidates can be limited to the genes of another platform", async (t) => {
  const { app } = await visit(t);
  await app.drop(simulated());
  await app.unfold("Refine");
  const rows = [["gene", "A", "B"], ...[1, 5, 99].map((gene) => [`feature_${gene}`, 6.5, 7.25])];
  await app.choose("Use the genes of another platform…", [table("panel.csv", rows)]);
  await app.page.getByText("2 of 40 features").waitFor();
});

test("a model that keeps patients' values says so before it is saved", async (t) => {
  const { app } = await visit(t);
  const card = app.result.getByRole("button", { name: "model.json" });
  await app.drop(simulated());
  await app.setOptions(BRIEF);
  await app.run();
  assert.doesNotMatch(await card.innerText(), /keeps/);
  await app.setOptions({ Classifier: "3 nearest" });
  await app.run();
  assert.match(await card.innerText(), /keeps .* 36 training samples/);
});

test("a saved study reopens without its files, and replays with them only", async (t) => {
  const { app, thrown } = await visit(t);
  const [expression, samples] = simulated();
  await app.drop([expression, samples]);
  await app.setOptions({ ...BRIEF, Seed: 5 });
  assert.equal(await app.warnsOnClosing(), false);
  const result = await app.run();
  assert.equal(await app.warnsOnClosing(), true);
  const study = await app.takeAway("study.json");
  assert.equal(await app.warnsOnClosing(), false);

  await app.reload();
  await app.drop([study]);
  assert.equal(await app.result.textContent(), result);
  await app.drop([expression]);
  await app.drop([file(samples.name, `${samples.buffer}`.replace("healthy", "ill"))]);
  await app.button("Replay").click();
  assert.match(await app.alert.innerText(), /samples\.csv has changed/);
  await app.drop([samples]);
  await app.button("Replay").click();
  await app.page.getByText("The replay gave the same").waitFor();
  await app.unfold("Options");
  assert.equal(await app.field("Seed").inputValue(), "5");
  assert.deepEqual(thrown, []);
});

test("a damaged model is refused, and the open one stays", async (t) => {
  const { app } = await visit(t);
  const model = runNatively(t, ...GOLUB, ...QUICKLY).text("model.json");
  await app.drop([file("model.json", model)]);
  await app.drop([file("model.json", model.slice(0, 500))]);
  assert.match(await app.alert.innerText(), /model\.json is damaged/);
  assert.match(await app.page.getByTestId("model").innerText(), /CST3/);
});

test("new patients that are dropped beside their place are scored all the same", async (t) => {
  const model = runNatively(t, ...GOLUB, ...QUICKLY).path("model.json");
  const { app } = await visit(t);
  await app.drop([GOLUB[0]]);
  await app.drop([model]);
  await app.step("Use").getByRole("button", { name: "Score the samples of the Data step" }).click();
  assert.match(await app.predictions.innerText(), /38 samples scored/);

  await app.reload();
  await app.drop([model]);
  await app.dragOnto(app.step("Question"), file("new.tsv.gz", readFileSync(GOLUB[0])));
  assert.match(await app.predictions.innerText(), /38 samples scored/);
});

test("the scores report fits the paper's width and has every sample, as the page's table says", async (t) => {
  const files = simulated({ samples: 77, genes: [...Array(40).keys()].map((n) => `ENSG0000010${1000 + n}`) });
  const { app, context } = await visit(t);
  await app.drop(files);
  await app.setOptions({ ...BRIEF, "Most genes": 20 });
  await app.run();
  await app.drop([files[0]], "Use");
  assert.match(await app.predictions.innerText(), /Each sample\s+77 rows/);
  const { buffer } = await app.download(app.predictions.getByRole("button", { name: "scores.html" }));

  const paper = await context.newPage();
  // A4 within the report's margins, at the size of its print.
  await paper.setViewportSize({ width: 688, height: 1000 });
  await paper.setContent(
    `${buffer}`.replaceAll("@media print", "@media all").replaceAll("@media screen", "@media print"),
  );
  assert.ok(await paper.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.doesNotMatch(await paper.locator("body").innerText(), /The first \d+ of 77 rows/);
});

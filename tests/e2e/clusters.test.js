import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { IN_FIREFOX } from "./support/app.js";
import { BRIEF } from "./support/cohorts.js";
import { ROOT } from "./support/server.js";
import { visit } from "./support/visit.js";

test("a gene tree can be explored, cut by hand and run again", async (t) => {
  const { app, thrown } = await visit(t);
  await app.openExample("Colon");
  await app.setOptions({ Method: "Selection by clustering", ...BRIEF, "Genes to cluster": 300 });
  await app.run();
  const trees = app.page.getByTestId("trees");
  const tree = trees.getByRole("slider", { name: "Cut of the dendrogram" });
  const cloud = trees.getByRole("img");
  const picture = (canvas) => canvas.evaluate((element) => element.toDataURL());

  const unturned = await picture(cloud);
  await cloud.press("ArrowLeft");
  assert.notEqual(await picture(cloud), unturned);
  await tree.press("+");
  await trees.getByText("Genes 76 to 225 of 300").waitFor();

  await app.set({ "Tree shown": "DIANA" });
  await tree.hover({ position: { x: 150, y: 100 } });
  await app.page.mouse.down();
  await app.page.mouse.move(0, 300, { steps: 3 });
  await app.page.mouse.up();
  await tree.press("ArrowRight");
  assert.match(await trees.getByRole("status").innerText(), /^3 clusters/);
  await app.button("Run again with this cut").click();
  await app.idle();
  const [{ linkage, clusters }] = (await app.resultJson()).details.clusters;
  assert.deepEqual([linkage, clusters, thrown], ["diana", 3, []]);
});

test("a cut moves only when it is meant to, says where it stops, and is run only on its own data", async (t) => {
  const { app } = await visit(t);
  await app.openExample("Colon");
  await app.setOptions({
    Method: "Selection by clustering",
    Repeats: 1,
    Permutations: 0,
    "Genes to cluster": 700,
  });
  await app.run();
  const trees = app.page.getByTestId("trees");
  const [cut, again] = [app.field("Clusters shown"), app.button("Run again with this cut")];
  const before = await cut.inputValue();
  const tree = trees.getByRole("slider", { name: "Cut of the dendrogram" });
  await tree.dblclick({ position: { x: 280, y: 100 } });
  // Firefox's driver sends two single clicks.
  if (IN_FIREFOX) await tree.dispatchEvent("dblclick");
  assert.doesNotMatch(await trees.innerText(), /Genes 1 to 700 of/);
  assert.equal(await cut.inputValue(), before);

  assert.match(await trees.innerText(), /a signature has at most 500, so the cut stops there/);
  await app.type(cut, 600);
  await again.click();
  await app.idle();
  assert.equal(await cut.inputValue(), "600", "nothing was run");
  assert.ok(await cut.evaluate((field) => field.validity.rangeOverflow));

  await app.unfold("Checks");
  const [sample] = readFileSync(join(ROOT, "www/examples/alon/samples.tsv"), "utf8")
    .split("\n")[1]
    .split("\t");
  await app.set({ "Samples to leave out": sample });
  assert.ok(await again.isDisabled());
});

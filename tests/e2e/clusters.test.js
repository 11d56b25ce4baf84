import assert from "node:assert/strict";
import { test } from "node:test";
import { BRIEF } from "./support/cohorts.js";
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

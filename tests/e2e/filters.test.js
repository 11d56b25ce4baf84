import assert from "node:assert/strict";
import { test } from "node:test";
import { BRIEF, GOLUB } from "./support/cohorts.js";
import { visit } from "./support/visit.js";

test("a click on one of iRDA's partners shows that pair's scatter", async (t) => {
  const { app } = await visit(t);
  await app.drop(GOLUB);
  await app.setOptions({ Method: "iRDA", ...BRIEF });
  await app.run();
  await app.unfold("How iRDA paired");
  const partner = app.result.locator(".choice").nth(1);
  const [seed, gene] = (await partner.getAttribute("aria-label")).split(" with ");
  await partner.click();
  const shown = await app.result.locator(".detail:visible text").allTextContents();
  assert.deepEqual(
    shown.filter((text) => text === seed || text === gene),
    [seed, gene],
  );
  assert.equal(await app.result.locator(".detail:visible").count(), 1);

  const { buffer } = await app.download("Download “Seeds and partners” as SVG");
  const details = [...`${buffer}`.matchAll(/class="detail" display="(\w+)"/g)];
  assert.equal(
    details.findIndex(([, display]) => display === "inline"),
    1,
    "the pair on show is saved",
  );
  assert.match(`${buffer}`, />Seeds and partners<\/text>/);
  assert.deepEqual(await app.result.locator(".detail:visible text").allTextContents(), shown);
});

test("a collection is tested when it is ticked, and a guiding one is called circular", async (t) => {
  const { app } = await visit(t);
  await app.drop(GOLUB);
  await app.setOptions({ Method: "Pathway-guided", ...BRIEF });
  await app.page.getByRole("checkbox", { name: "Hallmark" }).uncheck();
  await app.page.getByRole("checkbox", { name: "MicroRNA targets" }).check();
  await app.run();
  await app.unfold("Enrichment");
  assert.match(await app.result.innerText(), /guided by KEGG, so finding its sets here is circular/);
  const { collections } = (await app.resultJson()).meaning;
  assert.deepEqual(
    collections.map(({ collection, circular }) => [collection, circular]),
    [
      ["kegg", true],
      ["mirna-targets", false],
    ],
  );
});

test("GSEA draws a curve only for a set that passes its bar", async (t) => {
  const { app } = await visit(t);
  await app.drop(GOLUB);
  await app.setOptions(BRIEF);
  await app.page.getByRole("checkbox", { name: "MicroRNA targets" }).check();
  await app.run();
  const rows = (await app.resultJson()).meaning.collections.flatMap(({ gsea }) => gsea.rows);
  const failed = rows.filter(({ fdr }) => fdr >= 0.25).map(({ name }) => name);
  const drawn = await app.result.locator("figure h4").allTextContents();
  assert.ok(failed.length > 0);
  assert.deepEqual(
    drawn.filter((title) => failed.includes(title)),
    [],
  );
});

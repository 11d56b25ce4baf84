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
});

test("a collection is tested when it is ticked, and a guiding one is called circular", async (t) => {
  const { app } = await visit(t);
  await app.drop(GOLUB);
  await app.setOptions({ Method: "Pathway-guided", ...BRIEF });
  await app.page.getByRole("checkbox", { name: "Hallmark" }).uncheck();
  await app.page.getByRole("checkbox", { name: "MicroRNA targets" }).check();
  await app.run();
  await app.unfold("Enrichment: KEGG");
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

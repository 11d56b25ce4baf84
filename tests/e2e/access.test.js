import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { BRIEF, file, GOLUB, SURVIVAL } from "./support/cohorts.js";
import { visit } from "./support/visit.js";

async function assertAccessible(page, state) {
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => axe.run({ preload: false }));
  assert.ok(
    passes.some(({ id }) => id === "color-contrast"),
    "contrast was checked",
  );
  const grave = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  const findings = grave.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
  assert.deepEqual(findings, [], state);
}

for (const dark of [false, true]) {
  test(`no step has a serious axe-core finding, in the ${dark ? "dark" : "light"} theme`, async (t) => {
    const { app, context } = await visit(t, { dark });
    const check = async (state) => {
      await app.unfoldAll();
      await assertAccessible(app.page, state);
    };
    assert.equal(await app.page.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches), dark);
    await check("the first screen");
    await app.drop([file("counts.tsv", "A title\ngene\ts1\ts2\nTP53\t1,234\t5\nMYC\t6\t7\n")]);
    await check("a refused file");

    await app.drop(SURVIVAL);
    await app.set({ Outcome: "os_status", "Read it as": "Status: survival", "Treatment group": "arm" });
    await app.setOptions({ Method: "PAFS", Repeats: 200, Permutations: 9999 });
    await app.button("Find signature").click();
    await app.page.getByTestId("so-far").waitFor();
    await assertAccessible(app.page, "a run");
    await app.button("Cancel").click();
    await app.setOptions({ Method: "Selection by clustering", ...BRIEF });
    await app.compareWith("Elastic net");
    await app.run();
    await check("survival, gene trees and a comparison");

    await app.button("Remove all files").click();
    await app.drop(GOLUB);
    await app.setOptions({ Method: "iRDA", ...BRIEF });
    await app.run();
    await app.drop(GOLUB, "Use");
    await check("gene pairs, enrichment and new patients");

    const report = await context.newPage();
    await report.setContent(`${(await app.takeAway("report.html")).buffer}`);
    await assertAccessible(report, "the report");
  });
}

test("the main job takes the keyboard alone, and the focus is never lost", async (t) => {
  const { app } = await visit(t);
  const { keyboard } = app.page;
  // The driver takes a moment to start intercepting the dialog, and a key press does not wait for that.
  app.page.on("filechooser", () => {});
  const hasFocus = (control) => control.evaluate((element) => element === document.activeElement);
  const tabTo = async (control, most) => {
    for (let presses = 0; !(await hasFocus(control)); presses++) {
      assert.ok(presses < most, `${control} is over ${most} presses away`);
      await keyboard.press("Tab");
    }
  };
  const choose = async (files) => {
    const [dialog] = await Promise.all([app.page.waitForEvent("filechooser"), keyboard.press("Space")]);
    await dialog.setFiles(files);
    await app.idle();
  };

  await tabTo(app.step("Data").locator("input[type=file]"), 6);
  await choose(SURVIVAL);
  await tabTo(app.field("Outcome"), 5);
  await keyboard.type("diag");
  await app.page.getByTestId("classes").waitFor();
  await tabTo(app.button("Find signature"), 7);
  await keyboard.press("Enter");
  assert.match(await app.result.innerText(), /There is a signal/);
  assert.equal(await hasFocus(app.page.locator("body")), false);

  // Each term of the summary takes the focus, to explain itself.
  const terms = await app.result.getByTestId("verdict").locator("dfn").count();
  await tabTo(app.button("Save the report"), terms + 2);
  const [report] = await Promise.all([app.page.waitForEvent("download"), keyboard.press("Enter")]);
  assert.equal(report.suggestedFilename(), "report.html");
  await tabTo(app.result.getByRole("link", { name: "Score new patients" }), 2);
  await keyboard.press("Enter");
  await tabTo(app.step("Use").locator("input[type=file]"), 7);
  await choose([SURVIVAL[0]]);
  assert.match(await app.predictions.innerText(), /64 samples scored/);
});

test("the keys walk through a list that adds, and only Enter adds", async (t) => {
  const { app } = await visit(t);
  await app.drop(GOLUB);
  await app.unfold("Compare methods");
  const list = app.page.getByLabel("Add a method");
  const rivals = app.page.getByRole("group", { name: /^Comparison/ });
  const third = await list.locator("option").nth(3).textContent();
  for (let presses = 0; presses < 3; presses++) await list.press("ArrowDown");
  assert.equal(await rivals.count(), 0);
  await list.press("Enter");
  assert.equal(await app.field("Method 2").locator("option:checked").textContent(), third);
  assert.deepEqual([await rivals.count(), await app.result.count()], [1, 0]);
});

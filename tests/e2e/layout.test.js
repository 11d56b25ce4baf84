import assert from "node:assert/strict";
import { test } from "node:test";
import { BRIEF, GOLUB, simulated } from "./support/cohorts.js";
import { visit } from "./support/visit.js";

const TABLET = { width: 768, height: 1024 };
const LAPTOP = { width: 1280, height: 800 };

const LONG_NAMES = simulated({
  samples: 60,
  genes: [...Array(40).keys()].map((n) => `ENSG00000${n}.12|WWWMMM-antisense_transcript_variant_${n}`),
  classes: ["A", "B", "C", "D", "E"].map(
    (type) => `Acute myeloid leukaemia with maturation, WHO subtype ${type}`,
  ),
  sampleName: (n) => `TCGA-AB-${2800 + n}-03A-01T-0734-13_aligned_sorted_deduplicated.bam`,
  columns: {
    response_to_the_first_cycle_of_induction_chemotherapy: (n) => (n % 5 < 2 ? "yes" : "no"),
    measurable_residual_disease_after_consolidation_therapy: (n) => (n % 5 ? "yes" : "no"),
  },
});

/** In the page: what spills out of the window or its step, and each label that is cut or covered. */
function misfits() {
  const found = [];
  // A font's line box may be far taller than its letters, so the height is taken from the font size.
  const letters = (text) => {
    const { x, width } = text.getBBox();
    const [middle, half] = [text.y.baseVal[0].value, Number.parseFloat(getComputedStyle(text).fontSize) / 2];
    const { a, b, c, d, e, f } = text.getScreenCTM();
    const corners = [x, x + width].flatMap((x) => [middle - half, middle + half].map((y) => [x, y]));
    const xs = corners.map(([x, y]) => a * x + c * y + e);
    const ys = corners.map(([x, y]) => b * x + d * y + f);
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    return new DOMRect(left, top, Math.max(...xs) - left, Math.max(...ys) - top);
  };
  if (document.documentElement.scrollWidth > innerWidth) found.push("the page scrolls sideways");
  for (const step of document.querySelectorAll(".step")) {
    if (step.scrollWidth > step.clientWidth) found.push(`${step.id} overflows`);
  }
  for (const chart of document.querySelectorAll(".picture svg")) {
    const frame = chart.getBoundingClientRect();
    const labels = [...chart.querySelectorAll("text")]
      .filter((text) => text.getBoundingClientRect().width > 0)
      .map((text) => ({ text, box: letters(text) }));
    const complain = (words) =>
      found.push(`${chart.closest("figure").querySelector("h4").textContent}: ${words}`);
    // The upright box around a slanted label is mostly empty.
    const level = labels.filter(({ text }) => !text.getAttribute("transform")?.includes("-45"));
    const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
    for (const { text, box } of labels) {
      const isCut =
        shared(box, frame, "left", "right") < box.width - 2 ||
        shared(box, frame, "top", "bottom") < box.height - 2;
      if (isCut) complain(`“${text.textContent}” is cut`);
    }
    for (const [place, a] of level.entries()) {
      const covers = (b) =>
        shared(a.box, b.box, "left", "right") > 2 && shared(a.box, b.box, "top", "bottom") > 2;
      const other = level.slice(place + 1).find(covers);
      if (other) complain(`“${a.text.textContent}” meets “${other.text.textContent}”`);
    }
  }
  return found;
}

for (const viewport of [LAPTOP, TABLET]) {
  test(`long names are neither cut nor covered at ${viewport.width} px`, async (t) => {
    const { app } = await visit(t, { viewport });
    const check = async (state) => {
      await app.unfoldAll();
      // Whichever font the machine has for the figures, and one that is much wider.
      for (const font of ["", "monospace"]) {
        await app.page.locator(".picture svg").evaluateAll((charts, font) => {
          for (const chart of charts) chart.style.fontFamily = font;
        }, font);
        assert.deepEqual(await app.page.evaluate(misfits), [], `${state} ${font}`);
      }
    };
    await app.drop(LONG_NAMES);
    await app.set({ Outcome: "diagnosis" });
    for (const Method of ["Class tree", "iRDA", "Selection by clustering"]) {
      await app.setOptions({ Method, Repeats: 1, Permutations: 0 });
      await app.run();
      await check(Method);
    }
    await app.drop(LONG_NAMES, "Use");
    await check("new patients");

    await app.set({ Outcome: "response" });
    await app.unfold("More outcomes");
    await app.button("Add every yes/no column").click();
    await app.run();
    await check("several outcomes");
  });
}

test("the verdict comes into sight, and figures answer the pointer", async (t) => {
  const { app } = await visit(t, { viewport: LAPTOP });
  await app.drop(GOLUB);
  await app.setOptions(BRIEF);
  await app.run();
  const verdict = await app.result.getByTestId("verdict").boundingBox();
  assert.ok(verdict.y > 0 && verdict.y + verdict.height < LAPTOP.height, JSON.stringify(verdict));

  for (const [title, expected] of [
    ["ROC curve", /^AML, AUC .*Sensitivity: [\d.]+%/s],
    ["Against simpler predictions", /^Random genes: \d+% \(\d+% to \d+%\)/],
    ["Heatmap", / in AML: mean .* SD/],
  ]) {
    const figure = app.result.locator("figure", { has: app.page.getByRole("heading", { name: title }) });
    await figure.locator("path:has(> desc)").last().hover();
    assert.match(await app.page.getByRole("tooltip").innerText(), expected);
  }
  await app.page.mouse.move(0, 0);
  await app.page.getByRole("tooltip").waitFor({ state: "detached" });
});

test("at a phone's width, no heading is squeezed and nothing spills", async (t) => {
  const { app } = await visit(t, { viewport: { width: 360, height: 740 } });
  await app.drop(GOLUB);
  await app.setOptions({ ...BRIEF, "Most genes": 15 });
  await app.run();
  await app.drop(GOLUB, "Use");
  await app.unfoldAll();
  const squeezed = (headings) =>
    headings.filter((it) => it.offsetWidth > 0 && it.offsetWidth < 120).map((it) => it.textContent);
  assert.deepEqual(await app.page.locator(".heading h4").evaluateAll(squeezed), []);
  assert.deepEqual(await app.page.evaluate(misfits), []);
});

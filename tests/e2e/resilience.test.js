import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { IN_FIREFOX, NO_STALL } from "./support/app.js";
import { BRIEF, file, GOLUB, simulated } from "./support/cohorts.js";
import { replacing, visit, without } from "./support/visit.js";

for (const [where, edit, threads] of [
  ["on threads", undefined, 2],
  ["with no service worker, on one thread", without("sw.js"), 1],
]) {
  test(`${where}, a long run shows the time left, and Cancel keeps the files`, async (t) => {
    const { app, thrown } = await visit(t, { edit });
    assert.equal(await app.threads(), threads);
    await app.drop(GOLUB);
    await app.setOptions({ Method: "Pathway-guided", Repeats: 200, Permutations: 9999 });
    await app.button("Find signature").click();
    await app.progress.getByText(/ left$/).waitFor();
    await app.page.getByTestId("so-far").waitFor();
    assert.equal(await app.result.count(), 0);

    await app.button("Cancel").click();
    await app.page.getByText("Cancelled.").waitFor();
    assert.equal(await app.page.evaluate(() => document.activeElement.id), "findings");
    await app.setOptions({ Method: "Recommended", ...BRIEF });
    assert.match(await app.run(), /CST3/);
    assert.deepEqual(thrown, []);
  });
}

test("a thread of the pool that dies becomes a message, and the next run works", async (t) => {
  const fail =
    'if (location.protocol === "blob:" && bulletin.Progress?.total > 5000) throw new Error("boom");';
  const edit = replacing("bulletins.js", "page?.postMessage(bulletin);", `${fail} $&`);
  const { app } = await visit(t, { edit });
  await app.drop(simulated());
  await app.setOptions({ Repeats: 1, Permutations: 9999 });
  await app.button("Find signature").click();
  assert.match(await app.alert.innerText(), /fault of its own.*boom/);
  // The next run starts a pool, where Firefox may stall. Its recovery is tested for lack of memory.
  if (IN_FIREFOX) return;
  await app.setOptions(BRIEF);
  assert.match(await app.run(), /feature_0/);
});

test("a panic becomes a message that says where it happened", async (t) => {
  const edit = replacing("coordinator.js", /engine\.start\(.*\);/, "0;");
  const { app } = await visit(t, { edit, starts: false });
  assert.match(await app.alert.innerText(), /fault of its own.*panicked at src\/bin\/worker/);
});

test("lack of memory becomes a message, and what was loaded still works", async (t) => {
  const edit = replacing("worker.js", /maximum:\s*65536/, "maximum:1600");
  const { app } = await visit(t, { edit, query: NO_STALL });
  await app.drop(simulated());
  const numbers = (count) => [...Array(count).keys()];
  const values = `${numbers(1000)
    .map((n) => `\t${n % 9}`)
    .join("")}\n`;
  const header = `gene${numbers(1000)
    .map((n) => `\tS${n}`)
    .join("")}\n`;
  const large = gzipSync(
    header +
      numbers(30_000)
        .map((gene) => `feature_${gene}${values}`)
        .join(""),
  );
  await app.drop([file("expression.csv", large)]);
  assert.match(await app.alert.innerText(), /memory/);
  await app.setOptions(BRIEF);
  assert.match(await app.run(), /feature_0/);
});

const REFUSE_LARGE_MEMORY = `WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct(Memory, [limits]) {
    if (limits.maximum > 16384) throw new RangeError("Out of memory");
    return new Memory(limits);
  },
});`;

for (const [lack, script] of [
  ["has no SharedArrayBuffer", "delete globalThis.SharedArrayBuffer;"],
  ["refuses a memory of 4 GiB", REFUSE_LARGE_MEMORY],
]) {
  test(`a browser that ${lack} works on one thread`, async (t) => {
    const { app, thrown } = await visit(t, { edit: replacing("coordinator.js", /$/, script) });
    assert.equal(await app.threads(), 1);
    await app.drop(simulated());
    await app.setOptions(BRIEF);
    assert.match(await app.run(), /feature_0/);
    assert.deepEqual(thrown, []);
  });
}

test("a worker that cannot be loaded becomes a message", async (t) => {
  const { app } = await visit(t, { edit: without("worker.js"), starts: false });
  assert.match(await app.alert.innerText(), /could not be loaded/);
});

test("a site without the KEGG file falls back on Reactome, and still goes offline", async (t) => {
  const { app } = await visit(t, { edit: without("kegg.tsv.gz") });
  await app.readyForOffline();
  await app.drop(GOLUB);
  await app.setOptions({ Method: "Pathway-guided", Repeats: 1, Permutations: 0 });
  await app.run();
  assert.equal((await app.resultJson()).method.collection, "reactome");
});

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { App, IN_FIREFOX, NO_STALL } from "./support/app.js";
import { BRIEF, GOLUB } from "./support/cohorts.js";
import { Host, ROOT } from "./support/server.js";
import { replacing, visit, without } from "./support/visit.js";

const isSiteFile = (host, url) =>
  url.startsWith(host.url) && existsSync(join(ROOT, "dist", url.slice(host.url.length)));

async function analyse(app) {
  await app.setOptions({ Method: "Pathway-guided", ...BRIEF });
  assert.match(await app.run(), /Hematopoietic cell lineage/);
  await app.takeAway("report.html");
  await app.drop(GOLUB, "Use");
  await app.predictions.waitFor();
}

for (const [where, edit] of [
  ["with", undefined],
  ["without", without("sw.js")],
]) {
  test(`${where} the service worker, every request is a GET for a file of the site`, async (t) => {
    const { app, host, requests } = await visit(t, { edit, query: "" });
    await app.drop(GOLUB);
    await analyse(app);
    const sent = requests.filter((request) => !request.url().startsWith("blob:"));
    assert.ok(
      sent.some((request) => request.resourceType() === "xhr"),
      "the worker's requests are seen",
    );
    for (const request of sent) {
      assert.deepEqual([request.method(), request.postData()], ["GET", null]);
      assert.ok(isSiteFile(host, request.url()), request.url());
    }
    for (const { method, url } of host.requests) {
      assert.ok(method === "GET" && isSiteFile(host, new URL(url, host.url).href), `${method} ${url}`);
    }
  });

  test(`${where} the service worker, neither the page nor a worker can reach another origin`, async (t) => {
    const other = await Host.start();
    t.after(() => other.stop());
    const attempt = `fetch("${other.url}", { mode: "no-cors" }).then(() => "sent", () => "refused")`;
    // Firefox's driver cannot run a script in a worker, so the host adds one.
    const tell = `${attempt}.then((fate) => setInterval(() => new BroadcastChannel("test").postMessage(fate), 50));`;
    const probing = replacing("coordinator.js", /$/, tell);
    const { app } = await visit(t, { edit: (path, body) => probing(path, edit ? edit(path, body) : body) });
    const heard = () =>
      new Promise((resolve) => {
        window.channel = new BroadcastChannel("test");
        window.channel.onmessage = ({ data }) => resolve(data);
      });
    assert.deepEqual(
      [await app.page.evaluate(attempt), await app.page.evaluate(heard)],
      ["refused", "refused"],
    );
    assert.deepEqual(other.requests, []);
  });
}

test("the whole analysis works with the server stopped, and leaves nothing behind", async (t) => {
  const { app, host, context } = await visit(t);
  await app.readyForOffline();
  host.stop();
  await app.reload();
  assert.equal(await app.threads(), 2);
  await app.openExample("ALL or AML");
  await analyse(app);

  const stored = await app.page.evaluate(async () => {
    const cached = [];
    for (const name of await caches.keys()) cached.push(...(await (await caches.open(name)).keys()));
    const other = localStorage.length + sessionStorage.length + (await indexedDB.databases()).length;
    return { cached: cached.map((request) => request.url), other };
  });
  assert.deepEqual(
    stored.cached.filter((url) => !isSiteFile(host, url)),
    [],
  );
  assert.deepEqual([stored.other, await context.cookies()], [0, []]);
});

const skip = IN_FIREFOX && "only Chromium's driver can ask this";
test("the site can be installed as an app", { skip }, async (t) => {
  const { app, context } = await visit(t);
  const devtools = await context.newCDPSession(app.page);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );
});

test("an update waits until no other tab uses the old version, and then replaces all of it", async (t) => {
  const { app, host, context } = await visit(t);
  await app.readyForOffline();
  const version = (tab) =>
    tab.page.evaluate(() => document.querySelector("script").src.match(/code-(\d+)/)[1]);
  const old = await version(app);
  host.release(old, "2");

  const second = await App.open(context, host.url);
  await second.page.evaluate(async () => {
    const registration = await (await navigator.serviceWorker.ready).update();
    while (!registration.waiting) await new Promise((resolve) => setTimeout(resolve, 50));
  });
  await second.reload();
  assert.equal(await version(second), old);

  await second.page.close();
  await app.reload();
  assert.equal(await version(app), "2");
  assert.ok(app.page.workers().some((worker) => worker.url().includes("code-2/")));
  assert.equal((await app.page.evaluate(() => caches.keys())).length, 1);
});

/** A page that the site's security policy would stop, since it has an inline script. */
const FOREIGN = {
  status: 200,
  headers: { "Content-Type": "text/html" },
  body: '<!doctype html><title>waiting</title><script>document.title = "another app"</script>',
};

test("the service worker leaves a neighbouring page alone", async (t) => {
  const { app, host } = await visit(t);
  await app.readyForOffline();
  host.quirk = (path, answer) => (path === "rota/week.html" ? FOREIGN : answer);
  await app.page.goto(`${host.url}rota/week.html`);
  assert.deepEqual(await app.page.evaluate(() => [document.title, crossOriginIsolated]), [
    "another app",
    false,
  ]);
});

/** Shows the site that has taken the address, and tells what is left of ours. */
async function traces({ page }) {
  await page.reload();
  // A host that takes over a second to answer is left behind the stored page, in time for the next visit.
  const isStored = async () => (await caches.keys()).length > 0;
  const deadline = Date.now() + 30_000;
  while (Date.now() < deadline && (await page.evaluate(isStored))) await page.waitForTimeout(100);
  await page.reload();
  return page.evaluate(async () => [
    document.title,
    await caches.keys(),
    await navigator.serviceWorker.getRegistrations(),
  ]);
}

test("the service worker outlasts a failing host, and leaves when another site takes its address", async (t) => {
  const { app, host } = await visit(t);
  await app.readyForOffline();
  host.quirk = () => ({ status: 503 });
  await app.reload();
  host.quirk = () => FOREIGN;
  assert.deepEqual(await traces(app), ["another app", [], []]);
});

test("a tab that is still open does not store the site again after it has left", async (t) => {
  const { app, host, context } = await visit(t);
  await app.readyForOffline();
  const second = await App.open(context, host.url + NO_STALL);
  host.quirk = () => FOREIGN;
  assert.deepEqual(await traces(second), ["another app", [], []]);
  const stored = await app.page.evaluate(async () => {
    navigator.serviceWorker.controller.postMessage("keep-offline");
    // The service worker answers this after it has heard the message.
    await fetch("icon.svg");
    return caches.keys();
  });
  assert.deepEqual(stored, []);
});

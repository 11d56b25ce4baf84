import assert from "node:assert/strict";
import { test } from "node:test";
import { fewgenes, GOLUB, runNatively } from "../support/cohorts.js";
import { Host } from "../support/server.js";
import { WebKit } from "./driver.js";

const marked = (id) => `//*[@data-testid="${id}"]`;
const orAlert = (xpath) => `${xpath} | //*[@role="alert"]`;

/** In the page: keeps the content of each download, which WebKit's driver has no way to fetch. */
function keepDownloads() {
  const create = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    window.downloaded = blob;
    return create(blob);
  };
  HTMLAnchorElement.prototype.click = () => {};
}

test("in WebKit, files give the command line's signature, which scores new patients", async (t) => {
  const host = await Host.start();
  t.after(() => host.stop());
  const browser = await WebKit.launch(t);
  const download = async (name) => {
    await browser.press(`//button[contains(., "${name}")]`);
    return browser.evaluate(() => window.downloaded.text());
  };
  await browser.send("POST", "/url", { url: host.url });
  assert.match(await browser.text(orAlert(marked("threads"))), /^\d+ threads?$/);
  await browser.evaluate(keepDownloads);

  await browser.choose('//*[@id="data"]//input[@type="file"]', GOLUB);
  assert.match(await browser.text(orAlert(marked("classes"))), /AML 11/);
  await browser.press('//button[@id="launch"][not(@disabled)]');
  assert.match(await browser.text(orAlert(marked("result"))), /There is a signal.*CST3/s);
  const native = runNatively(t, ...GOLUB, "--outcome", "leukemia");
  assert.equal(await download("model.json"), native.text("model.json"));

  await browser.choose('//*[@id="use"]//input[@type="file"]', [GOLUB[0]]);
  assert.match(await browser.text(orAlert(marked("predictions"))), /38 samples/);
  assert.equal(await download("scores.tsv"), fewgenes("predict", native.path("model.json"), GOLUB[0]));
});

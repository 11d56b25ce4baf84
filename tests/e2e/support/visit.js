import assert from "node:assert/strict";
import { basename } from "node:path";
import { after } from "node:test";
import { App, launch, NO_STALL } from "./app.js";
import { Host } from "./server.js";

const browsers = new Map();
after(() => Promise.all([...browsers.values()].map(async (browser) => (await browser).close())));

/** Makes the host lack a file. */
export function without(name) {
  return (path, body) => (basename(path) === name ? null : body);
}

/** Makes the host alter a script. */
export function replacing(name, pattern, replacement) {
  return (path, body) => {
    if (basename(path) !== name) return body;
    const altered = `${body}`.replace(pattern, replacement);
    assert.notEqual(altered, `${body}`, `${name} no longer has ${pattern}`);
    return altered;
  };
}

/** Opens the site in a new profile, from a host of its own. Both end with the test. */
export async function visit(
  test,
  { edit, starts = true, query = starts ? "?threads=2" : NO_STALL, dark = false, viewport } = {},
) {
  if (!browsers.has(dark)) browsers.set(dark, launch({ dark }));
  const browser = await browsers.get(dark);
  const colorScheme = dark ? "dark" : "light";
  const context = await browser.newContext({ colorScheme, reducedMotion: "reduce", viewport });
  const host = await Host.start(edit);
  test.after(async () => {
    host.stop();
    await context.close();
  });
  const thrown = [];
  context.on("weberror", (error) => thrown.push(error.error().message));
  const requests = [];
  context.on("request", (request) => requests.push(request));
  const app = await App.open(context, host.url + query, starts);
  return { app, host, context, requests, thrown };
}

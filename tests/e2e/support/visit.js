import { after } from "node:test";
import { App, launch } from "./app.js";
import { Host } from "./server.js";

let sharedBrowser;
after(async () => (await sharedBrowser)?.close());

/** Opens the site in a new profile, from a host of its own. Both end with the test. */
export async function visit(test, { edit, query = "?threads=2" } = {}) {
  sharedBrowser ??= launch();
  const host = await Host.start(edit);
  const context = await (await sharedBrowser).newContext();
  const thrown = [];
  context.on("weberror", (error) => thrown.push(error.error().message));
  test.after(async () => {
    await context.close();
    host.stop();
  });
  const requests = [];
  context.on("request", (request) => requests.push(request));
  const app = await App.open(context, host.url + query);
  return { app, host, context, requests, thrown };
}

// Takes docs/screenshot.png from the built site.
// Usage: ./x build && CHROME=$(command -v chromium) node tools/screenshot.js
import { join } from "node:path";
import { App, launch } from "../tests/e2e/support/app.js";
import { Host, ROOT } from "../tests/e2e/support/server.js";

const [host, browser] = await Promise.all([Host.start(), launch()]);
try {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 900 },
    reducedMotion: "reduce",
  });
  const app = await App.open(context, host.url);
  await app.openExample("BCR/ABL");
  await app.run();
  await app.result.evaluate((result) => scrollBy(0, result.getBoundingClientRect().top - 12));
  await app.page.mouse.move(0, 0);
  await app.page.screenshot({ path: join(ROOT, "docs/screenshot.png") });
} finally {
  await browser.close();
  host.stop();
}

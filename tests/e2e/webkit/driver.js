// Playwright drives only its own build of WebKit, so the system's is driven over plain WebDriver.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 120_000;
/** The key under which WebDriver names an element. */
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const ENTER = "\uE007";

/** @returns {Promise<number>} */
async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/**
 * Asks again until there is an answer, as while a page loads.
 * @template T
 * @param {() => Promise<T>} ask
 * @returns {Promise<T>}
 */
async function eventually(ask) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(100)) {
    try {
      return await ask();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export class WebKit {
  /** @param {import("node:test").TestContext} test with which the browser ends */
  static async launch(test) {
    const [browser, port] = [new WebKit(), await freePort()];
    const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
    test.after(() => browser.send("DELETE", "").finally(() => driver.kill()));
    browser.address = `http://127.0.0.1:${port}`;
    await eventually(() => browser.send("GET", "/status"));
    const { sessionId } = await browser.send("POST", "/session", { capabilities: {} });
    browser.address += `/session/${sessionId}`;
    return browser;
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {object} [body]
   */
  async send(method, path, body) {
    const response = await fetch(this.address + path, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path} ${JSON.stringify(body)}: ${value.error} ${value.message}`);
    return value;
  }

  /**
   * @param {string} xpath
   * @returns {Promise<string>} the element's own path in the protocol, once the page has it
   */
  async find(xpath) {
    const found = await eventually(() => this.send("POST", "/element", { using: "xpath", value: xpath }));
    return `/element/${found[ELEMENT]}`;
  }

  /** @param {string} xpath */
  async text(xpath) {
    return this.send("GET", `${await this.find(xpath)}/property/textContent`);
  }

  /**
   * With the keyboard, since the driver's click does not wait for a smooth scroll to end.
   * @param {string} xpath of a button
   */
  async press(xpath) {
    await this.send("POST", `${await this.find(xpath)}/value`, { text: ENTER });
  }

  /**
   * @param {string} xpath of a file input
   * @param {string[]} paths
   */
  async choose(xpath, paths) {
    await this.send("POST", `${await this.find(xpath)}/value`, { text: paths.join("\n") });
  }

  /** @param {() => unknown} script which runs in the page */
  evaluate(script) {
    return this.send("POST", "/execute/sync", { script: `return (${script})()`, args: [] });
  }
}

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { chromium, firefox } from "playwright-core";

const PATIENCE_MS = Number(process.env.TEST_PATIENCE_MS ?? 120_000);
const STALL_MS = 10_000;

/** Most tests run once in each browser. ./x finds them, and names them in $CHROME and $FIREFOX. */
export const IN_FIREFOX = process.env.TEST_BROWSER === "firefox";

/** For a test in which the worker starts where no reload can help. With no pool, Firefox cannot stall. */
export const NO_STALL = IN_FIREFOX ? "?threads=1" : "?threads=2";

export function launch({ dark = false } = {}) {
  if (!IN_FIREFOX) return chromium.launch({ executablePath: process.env.CHROME, args: ["--disable-quic"] });
  // This channel drives an unpatched Firefox over WebDriver BiDi, which cannot emulate media features.
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX,
    firefoxUserPrefs: { "ui.systemUsesDarkTheme": Number(dark), "ui.prefersReducedMotion": 1 },
  });
}

/** The page, as its user knows it. */
export class App {
  static async open(context, url, starts = true) {
    const app = new App(await context.newPage());
    await app.page.goto(url, { waitUntil: "commit" });
    if (starts) await app.threads();
    return app;
  }

  constructor(page) {
    page.setDefaultTimeout(PATIENCE_MS);
    this.page = page;
    this.result = page.getByTestId("result");
    this.predictions = page.getByTestId("predictions");
    this.progress = page.getByTestId("progress");
    this.alert = page.getByRole("alert");
  }

  step(name) {
    return this.page.getByRole("region", { name, exact: true });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** A control, by the words above it. */
  field(name) {
    return this.page.locator(
      `label:has(> span:text-is(${JSON.stringify(name)})) > :is(input, select, textarea)`,
    );
  }

  async threads() {
    const label = this.page.getByTestId("threads");
    // The known stall and no other failure: the page is up and has no complaint, but its pool never starts.
    const stalls = () =>
      label.waitFor({ timeout: STALL_MS }).then(
        () => false,
        async () =>
          (await this.page.locator(".rail").getByText("Loading…").isVisible()) && !(await this.alert.count()),
      );
    // With a driver attached, and only then, Firefox freezes in about one nested `new Worker` in forty.
    for (let reloads = 0; IN_FIREFOX && reloads < 3 && (await stalls()); reloads++) {
      await this.page.reload({ waitUntil: "commit" });
    }
    return Number.parseInt(await label.textContent(), 10);
  }

  async reload() {
    await this.page.reload({ waitUntil: "commit" });
    await this.threads();
  }

  async readyForOffline() {
    await this.threads();
    await this.page.getByText("Ready to work offline").waitFor();
  }

  /** Whether the browser would ask before closing the tab. */
  warnsOnClosing() {
    return this.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  }

  /** The numbers of samples and features. */
  async size() {
    return (await this.page.getByTestId("overview").locator("dd").allTextContents()).slice(0, 2).map(Number);
  }

  async remove(name) {
    await this.step("Data")
      .getByRole("button", { name: `Remove ${name}`, exact: true })
      .click();
    await this.idle();
  }

  async idle() {
    await this.page.locator("main:not([data-busy=true])").waitFor();
  }

  async drop(files, step = "Data") {
    await this.step(step).locator("input[type=file]").setInputFiles(files);
    await this.idle();
  }

  dragOnto(target, { name, buffer }) {
    const drop = (element, [name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    };
    return target.evaluate(drop, [name, buffer.toJSON().data]);
  }

  async openExample(title) {
    await this.page.getByTestId("examples").getByRole("button", { name: title }).click();
    await this.page.getByTestId("overview").waitFor();
    await this.idle();
  }

  /** Presses a button that asks for files, and gives it these. */
  async choose(button, files) {
    const [dialog] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(button).click()]);
    await dialog.setFiles(files);
  }

  loadedFiles() {
    return this.page.getByRole("list", { name: "Loaded files" }).locator("strong").allTextContents();
  }

  async unfold(title) {
    const summary = this.page.locator("details:not([open]) > summary", { hasText: new RegExp(`^${title}`) });
    if (await summary.count()) await summary.first().click();
  }

  unfoldAll() {
    return this.page.locator("details:not([open]) > summary").evaluateAll((summaries) => {
      for (const summary of summaries) summary.click();
    });
  }

  /** With real keys, since in Firefox `fill` neither clears a number nor leads to a change event. */
  async type(field, value) {
    await field.press("ControlOrMeta+a");
    await field.pressSequentially(`${value}`);
    assert.equal(await field.inputValue(), `${value}`);
    await field.blur();
  }

  /** Fills in fields by name; a list is set by the start of an option's words. */
  async set(values) {
    for (const [name, value] of Object.entries(values)) {
      const field = this.field(name);
      await field.waitFor();
      if (await field.evaluate((element) => element.tagName === "SELECT")) {
        const options = await field.locator("option").allTextContents();
        const index = options.findIndex((words) => words.startsWith(value));
        assert.notEqual(index, -1, `${name} offers ${options.join(", ")}`);
        await field.selectOption({ index });
      } else {
        await this.type(field, value);
      }
    }
    await this.idle();
  }

  /** @param {Record<string, string | number>} options whose `Method` is the start of a method's name */
  async setOptions({ Method, ...values }) {
    if (Method) {
      await this.unfold("Method ");
      await this.unfold("More methods");
      await this.page
        .locator(".methods label", { hasText: new RegExp(`^${Method}`) })
        .first()
        .click();
    }
    await this.unfold("Options");
    await this.set(values);
  }

  async compareWith(label) {
    await this.unfold("Compare methods");
    await this.page.getByLabel("Add a method").selectOption({ label });
  }

  /** Presses the button, and returns the text of the finished result, folded parts and all. */
  async run() {
    await this.button("Find signature").click();
    await this.idle();
    assert.deepEqual(await this.step("Signature").getByRole("alert").allTextContents(), []);
    return this.result.textContent();
  }

  /** Saves one of the result's files. */
  takeAway(name) {
    return this.download(this.page.getByTestId("downloads").getByRole("button", { name }));
  }

  async resultJson() {
    return JSON.parse((await this.takeAway("result.json")).buffer);
  }

  /** Presses the button, and returns the file that it saves. */
  async download(button) {
    const control = typeof button === "string" ? this.button(button) : button;
    const [download] = await Promise.all([this.page.waitForEvent("download"), control.click()]);
    const buffer = await readFile(await download.path());
    return { name: download.suggestedFilename(), mimeType: "application/octet-stream", buffer };
  }
}

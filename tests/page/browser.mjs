// Drives headless Chromium through its DevTools pipe. CHROMIUM names the program, if it is not `chromium`.

import { spawn } from "node:child_process";
import { once } from "node:events";

const FLAGS = [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
  "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe",
  // Chromium refuses to start as root with its sandbox.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export class Browser {
  #child;
  #session;
  #replies = new Map();
  #nextId = 0;
  #onLoad;
  /** Uncaught exceptions, and the addresses that were requested, since the page was opened. */
  errors = [];
  requests = [];

  static async start(profile) {
    const browser = new Browser(profile);
    const { targetId } = await browser.#send("Target.createTarget", { url: "about:blank" });
    browser.#session = (await browser.#send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Page", "Runtime", "Network"]) await browser.#send(`${domain}.enable`);
    return browser;
  }

  constructor(profile) {
    this.#child = spawn(process.env.CHROMIUM ?? "chromium", [...FLAGS, `--user-data-dir=${profile}`], {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    let unread = "";
    this.#child.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      messages.forEach((message) => this.#receive(JSON.parse(message)));
    });
  }

  #receive(message) {
    this.#replies.get(message.id)?.(message);
    if (message.method === "Page.loadEventFired") this.#onLoad?.();
    if (message.method === "Runtime.exceptionThrown") this.errors.push(message.params.exceptionDetails);
    if (message.method === "Network.requestWillBeSent") this.requests.push(message.params.request.url);
  }

  #send(method, params = {}) {
    const id = this.#nextId++;
    this.#child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`);
    return new Promise((resolve, reject) => {
      this.#replies.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
    });
  }

  async #navigate(url) {
    const loaded = new Promise((resolve) => (this.#onLoad = resolve));
    await this.#send("Page.navigate", { url });
    await loaded;
  }

  async open(url, { width = 1400, height = 800, scheme = "light" } = {}) {
    // A change of fragment alone would not load the page afresh.
    await this.#navigate("about:blank");
    await this.#send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
    await this.#send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: scheme }] });
    Object.assign(this, { errors: [], requests: [] });
    await this.#navigate(url);
  }

  async evaluate(expression) {
    const { result, exceptionDetails } = await this.#send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  /** The text of each element that matches, with runs of blanks made one. */
  texts(selector) {
    return this.evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})]
      .map((element) => element.textContent.trim().replace(/\\s+/g, " "))`);
  }

  async press(...keys) {
    for (const key of keys) await this.#send("Input.dispatchKeyEvent", { type: "keyDown", key });
  }

  async screenshot() {
    return Buffer.from((await this.#send("Page.captureScreenshot")).data, "base64");
  }

  async close() {
    this.#session = undefined;
    this.#send("Browser.close");
    await once(this.#child, "exit");
  }
}
